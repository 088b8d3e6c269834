//! What a depth-first search asks of a puzzle. Moves are numbered from 0, in move order.

use crate::Length;

/// A position that is edited in place, and knows roughly how far its goal is.
pub trait Informed: Clone + Send + Sync {
    /// What it takes to reverse a move.
    type Undo;

    /// A number of moves that no solution from here is shorter than, or `None` if there is no solution.
    ///
    /// Any value above `enough` prunes the position, so the first such value found may be returned.
    fn heuristic(&self, enough: Length) -> Option<Length>;

    /// Whether this is a goal. It is asked only where the heuristic is 0.
    fn is_goal(&self) -> bool;

    /// The first legal move whose number is at least `from`.
    fn next_move(&self, from: usize) -> Option<usize>;

    /// A number for a legal move that rises with `step`, and is the same whatever the tables and the pruning.
    /// Checkpoints and parts are written in these.
    fn name(&self, step: usize) -> u32 {
        step as u32
    }

    /// Whether some move costs more than 1. The heuristic then counts in costs.
    #[inline(always)]
    fn has_costs(&self) -> bool {
        false
    }

    /// What a legal move costs, from 1.
    #[inline(always)]
    fn cost(&self, _step: usize) -> Length {
        1
    }

    /// Makes a legal move.
    fn apply(&mut self, step: usize) -> Self::Undo;

    /// Takes back the last move.
    fn undo(&mut self, step: usize, undo: Self::Undo);
}

/// A space of at most four moves whose heuristics lie in tables too large for the cache.
///
/// A look-up comes in three stages, so that a search can have many under way at once. The space has one or two
/// views. Each gives a heuristic that every move changes by exactly 1, and that is 0 at the goal alone.
pub trait Staged: Sync {
    /// A position with its heuristics, as plain bytes so that many can be kept in huge pages.
    type Node: bytemuck::Pod + Send + Sync;
    /// What one move does to one view.
    type Change: Copy + Default;

    /// The number of views: 1 or 2.
    const VIEWS: usize;

    /// A bit for each legal move.
    fn moves(&self, node: &Self::Node) -> u8;

    /// The heuristic in one view.
    fn heuristic(&self, node: &Self::Node, view: usize) -> u32;

    /// Works out a legal move in one view.
    fn begin(&self, node: &Self::Node, step: usize, view: usize, change: &mut Self::Change);

    /// Finds the table entry of a change that is begun, and asks the CPU to load it.
    fn fetch(&self, change: &mut Self::Change);

    /// Reads the table entry, and tells whether the heuristic rises.
    fn finish(&self, change: &mut Self::Change) -> bool;

    /// Writes the child of `parent` whose change in each view is finished.
    fn apply(&self, child: &mut Self::Node, parent: &Self::Node, changes: [&Self::Change; 2]);

    /// The result of a legal move, all stages at once.
    #[inline(always)]
    fn child(&self, parent: &Self::Node, step: usize) -> Self::Node {
        let (mut child, mut changes) = (*parent, [Self::Change::default(); 2]);
        for (view, change) in changes.iter_mut().enumerate().take(Self::VIEWS) {
            self.begin(parent, step, view, change);
            self.fetch(change);
            self.finish(change);
        }
        self.apply(&mut child, parent, changes.each_ref());
        child
    }
}
