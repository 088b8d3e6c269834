//! What finds solutions without proving them shortest.

use crate::{Budget, Counters, Length, Limit, Solution};

/// The searches for short solutions of one case. It does no work until it is asked.
pub trait Approximator<M> {
    /// Hears that a solution of this length will do, before any search.
    fn aim(&mut self, _enough: Length) {}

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

/// The same searches, with other names for the moves.
pub fn renamed<'a, M: 'a, N>(
    approximator: Box<dyn Approximator<M> + 'a>,
    name: impl Fn(M) -> N + 'a,
) -> Box<dyn Approximator<N> + 'a> {
    respelled(approximator, move |moves| moves.into_iter().map(&name).collect())
}

/// The same where a name depends on the moves before it.
pub fn respelled<'a, M: 'a, N>(
    approximator: Box<dyn Approximator<M> + 'a>,
    spell: impl Fn(Vec<M>) -> Vec<N> + 'a,
) -> Box<dyn Approximator<N> + 'a> {
    adjusted(approximator, move |Solution { length, moves }| Solution { length, moves: spell(moves) })
}

/// The same searches, with each solution changed.
pub fn adjusted<'a, M: 'a, N>(
    approximator: Box<dyn Approximator<M> + 'a>,
    adjust: impl Fn(Solution<M>) -> Solution<N> + 'a,
) -> Box<dyn Approximator<N> + 'a> {
    Box::new(Respelled(approximator, adjust))
}

struct Respelled<'a, M, F>(Box<dyn Approximator<M> + 'a>, F);

impl<M, N, F: Fn(Solution<M>) -> Solution<N>> Approximator<N> for Respelled<'_, M, F> {
    fn aim(&mut self, enough: Length) {
        self.0.aim(enough);
    }

    fn construct(&mut self, budget: &Budget<'_>) -> Option<Solution<N>> {
        self.0.construct(budget).map(&self.1)
    }

    fn search(
        &mut self,
        width: usize,
        budget: &Budget<'_>,
        counters: &mut Counters,
    ) -> Result<Option<Solution<N>>, Limit> {
        Ok(self.0.search(width, budget, counters)?.map(&self.1))
    }
}
