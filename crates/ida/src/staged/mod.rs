//! The kernel for a [`Staged`] space.

mod batch;
mod candidates;

use batch::{Batch, Entry, PackedRoute};
use fewest_encoding::cpu::accelerated;
use fewest_encoding::ones;
use fewest_space::Length;

use crate::{Ended, Informed, Searcher, Seeding, Seeds, Subtree};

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
    #[inline(never)]
    fn child(&self, parent: &Self::Node, step: usize) -> Self::Node {
        let (mut child, mut changes) = (*parent, [Self::Change::default(); 2]);
        accelerated(
            #[inline(always)]
            || {
                for (view, change) in changes.iter_mut().enumerate().take(Self::VIEWS) {
                    self.begin(parent, step, view, change);
                    self.fetch(change);
                    self.finish(change);
                }
                self.apply(&mut child, parent, changes.each_ref());
            },
        );
        child
    }
}

/// A position of a solvable case in a staged space.
pub struct StagedPosition<'a, S: Staged> {
    space: &'a S,
    start: S::Node,
    node: S::Node,
}

impl<'a, S: Staged> StagedPosition<'a, S> {
    /// The start of a case.
    pub fn new(space: &'a S, start: S::Node) -> Self {
        Self { space, start, node: start }
    }

    fn batch(&self, searcher: &Searcher<'_>) -> Batch<'_, S> {
        Batch { space: self.space, base: self.start, above: &[], left: searcher.threshold() as u32 }
    }
}

impl<S: Staged> Clone for StagedPosition<'_, S> {
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

impl<S: Staged> Informed for StagedPosition<'_, S> {
    type Undo = S::Node;

    fn heuristic(&self, _: Length) -> Option<Length> {
        Some(self.space.heuristic(&self.node, 0).max(self.space.heuristic(&self.node, S::VIEWS - 1)).into())
    }

    fn is_goal(&self) -> bool {
        self.space.heuristic(&self.node, 0) == 0
    }

    fn next_move(&self, from: usize) -> Option<usize> {
        ones(self.space.moves(&self.node).into()).find(|&step| step >= from)
    }

    fn apply(&mut self, step: usize) -> S::Node {
        let child = self.space.child(&self.node, step);
        std::mem::replace(&mut self.node, child)
    }

    fn undo(&mut self, _: usize, before: S::Node) {
        self.node = before;
    }

    fn search(&mut self, subtree: &Subtree<'_>, searcher: &mut Searcher<'_>) -> Result<(), Ended> {
        let (route, history, left) = (PackedRoute::of(subtree.moves), subtree.history, subtree.left as u32);
        self.batch(searcher)
            .search(&mut Some(Entry { node: self.node, route, history, left }).into_iter(), searcher)
    }

    fn seeding(&self) -> Seeding {
        Seeding::Nodes { bytes: Entry::<S::Node>::BYTES }
    }

    fn search_seeds(&self, seeds: &Seeds<'_>, searcher: &mut Searcher<'_>) -> Result<(), Ended> {
        self.batch(searcher).search(&mut seeds.iter().map(Entry::load), searcher)
    }
}
