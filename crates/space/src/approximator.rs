//! What finds solutions without proving them shortest.

use crate::{Budget, Counters, Limit, Solution};

/// The searches for short solutions of one case. It does no work until it is asked.
pub trait Approximator<M> {
    /// A solution by a method that always ends, if the puzzle has one and it ends in time.
    fn construct(&mut self, budget: &Budget<'_>) -> Option<Solution<M>>;

    /// Searches for a solution shorter than those that it has given, with work in proportion to `width`.
    /// [`Limit::Memory`] says that no greater width would help.
    fn search(
        &mut self,
        width: usize,
        budget: &Budget<'_>,
        counters: &mut Counters,
    ) -> Result<Option<Solution<M>>, Limit>;
}
