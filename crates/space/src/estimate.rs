//! What a depth-first search asks of a puzzle. Moves are numbered from 0, in move order.

/// A position that is edited in place, and knows roughly how far its goal is.
pub trait Estimated: Clone + Send + Sync {
    /// What it takes to reverse a move.
    type Undo;

    /// A number of moves that no solution from here is shorter than, or `None` if there is no solution.
    ///
    /// Any value above `enough` prunes the position, so the first such value found may be returned.
    fn estimate(&self, enough: u32) -> Option<u32>;

    /// Whether this is a goal. It is asked only where the estimate is 0.
    fn is_goal(&self) -> bool;

    /// The first legal move whose number is at least `from`.
    fn next_move(&self, from: usize) -> Option<usize>;

    /// Makes a legal move.
    fn apply(&mut self, step: usize) -> Self::Undo;

    /// Takes back the last move.
    fn undo(&mut self, step: usize, undo: Self::Undo);
}

/// A space of at most four moves whose estimates lie in tables too large for the cache.
///
/// A look-up comes in two halves, so that a search can have many under way at once. The space has one or two
/// views. Each gives an estimate that every move changes by exactly 1, and that is 0 at the goal alone.
pub trait Staged: Sync {
    /// A position with its estimates.
    type Node: Copy + Send + Sync;
    /// What one move does to one view.
    type Change: Copy + Default;

    /// The number of views: 1 or 2.
    const VIEWS: usize;

    /// A bit for each legal move.
    fn moves(&self, node: &Self::Node) -> u8;

    /// The estimate in one view.
    fn estimate(&self, node: &Self::Node, view: usize) -> u32;

    /// Works out a legal move in one view, and asks the CPU for its table entry.
    fn begin(&self, node: &Self::Node, step: usize, view: usize) -> Self::Change;

    /// Reads the table entry, and tells whether the estimate rises.
    fn finish(&self, change: &mut Self::Change) -> bool;

    /// Makes a move, given its finished change in each view.
    fn apply(&self, node: &mut Self::Node, step: usize, changes: [&Self::Change; 2]);
}
