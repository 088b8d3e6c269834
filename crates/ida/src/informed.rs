//! What a depth-first search asks of a puzzle. Moves are numbered from 0, in move order.

use fewest_space::Length;

use crate::{Ended, Searcher, Seeding, Seeds, Subtree, fringe, in_place};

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

    /// Whether some move costs other than 1. The heuristic then counts in costs.
    #[inline(always)]
    fn has_costs(&self) -> bool {
        false
    }

    /// What a legal move costs. The position must see to it that free moves make no cycle.
    #[inline(always)]
    fn cost(&self, _step: usize) -> Length {
        1
    }

    /// Makes a legal move. It may leave the heuristic to [`Informed::look_up`].
    fn apply(&mut self, step: usize) -> Self::Undo;

    /// Reads the table entry that was last asked for, and asks the CPU to load the next. Returns `false` once there is
    /// no next, or the heuristic is above `enough`.
    #[inline(always)]
    fn look_up(&mut self, _enough: Length) -> bool {
        false
    }

    /// Takes back the last move.
    fn undo(&mut self, step: usize, undo: Self::Undo);

    /// Searches the subtree of this position, which has moves left, and leaves the position as it was unless it fails.
    ///
    /// A position that reads tables and is cheap to copy does better with [`in_batches`](crate::in_batches).
    fn search(&mut self, subtree: &Subtree<'_>, searcher: &mut Searcher<'_>) -> Result<(), Ended> {
        in_place(self, subtree, searcher)
    }

    /// What [`Informed::search`] keeps of the nodes at which it turns back.
    fn seeding(&self) -> Seeding {
        Seeding::Routes
    }

    /// The nodes that [`Informed::search`] counts for each that a walk by [`Informed::heuristic`] makes.
    fn work_per_node(&self) -> f64 {
        1.0
    }

    /// Searches below such nodes. This position is the start.
    fn search_seeds(&self, seeds: &Seeds<'_>, searcher: &mut Searcher<'_>) -> Result<(), Ended> {
        fringe::search_routes(self, seeds, searcher)
    }
}

/// The heuristic after a move, with every look-up made at once.
#[inline(always)]
pub(crate) fn settled(position: &mut impl Informed, enough: Length) -> Option<Length> {
    while position.look_up(enough) {}
    position.heuristic(enough)
}
