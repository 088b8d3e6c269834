//! What the cases of one objective share, by way of the engine's cache.

use std::sync::Arc;

use fewest_engine::{Cached, Engine, Key};
use fewest_space::{Budget, Limit};

use crate::filters::analysis::Analysis;
use crate::gaps::Gaps;
use crate::grid::Grid;
use crate::group::round_trips;
use crate::{Definition, Objective, Packed, RoundTrips, Sequences};

/// The bytes that may be shuffled to find the group of a puzzle before a search: a few tenths of a second.
const GROUP_WORK: u64 = 1 << 28;

/// Tells what is kept for one objective of one definition from all else.
#[derive(Clone, PartialEq)]
pub(crate) struct ObjectiveKey(pub(crate) Arc<Definition>, pub(crate) Objective);

impl ObjectiveKey {
    fn pieces_key(&self) -> Key {
        Key::new((self.0.clone(), self.1.pieces.clone()))
    }

    pub(crate) fn packed<const N: usize>(&self, engine: &Engine) -> Arc<Packed<N>> {
        engine.cache().get_counted(&self.pieces_key(), || Packed::new(&self.0, &self.1.pieces), Packed::bytes)
    }

    pub(crate) fn sequences(&self, engine: &Engine, budget: &Budget<'_>) -> Arc<Sequences> {
        let list = || Sequences::new(&self.0, &self.1.pieces, budget.memory());
        engine.cache().get_counted(&self.pieces_key(), list, Sequences::bytes)
    }

    /// The `Err` says why there are no filters.
    pub(crate) fn analysis(&self, engine: &Engine) -> Result<Arc<Analysis>, &'static str> {
        let analyse = || Analysis::new(&self.0, &self.1).map(Arc::new);
        (*engine.cache().get(&Key::new(self.clone()), analyse)).clone()
    }

    pub(crate) fn gaps(&self, engine: &Engine) -> Option<Arc<Gaps>> {
        (*engine.cache().get(&Key::new(self.clone()), || Gaps::strong(&self.0, &self.1).map(Arc::new)))
            .clone()
    }

    pub(crate) fn grid(&self, engine: &Engine) -> Option<Arc<Grid>> {
        (*engine.cache().get(&Key::new(self.clone()), || Grid::new(&self.0, &self.1).map(Arc::new))).clone()
    }

    /// A twisty puzzle's proof comes before any search, and spares it a race, so that is worth any work.
    fn proof_work(&self) -> u64 {
        if self.0.is_twisty { u64::MAX } else { GROUP_WORK }
    }

    fn cached_round_trips(&self, work: u64, engine: &Engine) -> Arc<Cached<Option<RoundTrips>>> {
        let Self(definition, objective) = self;
        let home = round_trips::home(objective);
        engine.cache().entry(&Key::new((definition.clone(), objective.guards().to_vec(), home, work)))
    }

    /// It holds `None` where they take more than `work`, or cannot be found at all.
    pub(crate) fn round_trips(
        &self,
        work: u64,
        engine: &Engine,
        budget: &Budget<'_>,
    ) -> Result<Arc<Option<RoundTrips>>, Limit> {
        let find = |_: &mut _| RoundTrips::new(&self.0, &self.1, work, budget);
        self.cached_round_trips(work, engine).get_or_build(budget, find)
    }

    pub(crate) fn is_proof_ready(&self, engine: &Engine) -> bool {
        self.cached_round_trips(self.proof_work(), engine).get().is_some()
    }

    /// What `ask` learns from the round trips, if they are found in half of the time.
    pub(crate) fn ask_round_trips<T>(
        &self,
        engine: &Engine,
        budget: &Budget<'_>,
        ask: impl FnOnce(&RoundTrips) -> Option<T>,
    ) -> Option<T> {
        ask(Option::as_ref(&*self.round_trips(self.proof_work(), engine, &budget.halved()).ok()?)?)
    }
}
