//! Counts the positions of a space at each distance from a start.

use fewest_engine::{Engine, TooLarge};
use fewest_space::{AnyOf, Budget, Census, Coded, Encodes, Limit, Ranks, Reversible};

use crate::edges::Edges;
use crate::{ByKey, Pack, Width};

/// Counts a space of `states` positions, in two bits each if it has ranks and no costs.
pub fn census<P, S: Reversible<State: Pack> + Encodes<P>>(
    space: &S,
    start: &P,
    states: Option<u128>,
    engine: &Engine,
    budget: &Budget<'_>,
) -> Result<Census<P>, TooLarge> {
    census_over(space, space.ranks(&AnyOf(Vec::new())), start, states, engine, budget)
}

/// The same over ranks that the caller may withhold.
pub fn census_over<P, S: Reversible<State: Pack> + Encodes<P>>(
    space: &S,
    ranks: Option<Ranks<'_, S::State>>,
    start: &P,
    states: Option<u128>,
    engine: &Engine,
    budget: &Budget<'_>,
) -> Result<Census<P>, TooLarge> {
    let each = (size_of::<S::State>() + space.heap_bytes()) as u128 * 3;
    let bytes = ranks
        .as_ref()
        .map_or(states.and_then(|states| states.checked_mul(each)), |ranks| Some(u128::from(ranks.size) / 4));
    if space.has_costs()
        || ranks.is_none() && bytes.is_some_and(|bytes| bytes <= budget.memory().free().into())
    {
        return Ok(census_by_key(space, start, budget));
    }
    let dense = || {
        let Ranks { size, code, graph } = ranks.ok_or(Limit::Memory)?;
        let census = fewest_parallel::census_ranked(&*graph, size, code.key(space.encode(start)), budget)?;
        Ok(census.map(|rank| space.decode(&code.state(&rank))))
    };
    engine.dense_or_hashed(dense, || census_by_key(space, start, budget), states, bytes, budget)
}

/// Counts a space by keeping its states, until it ends or a limit is met.
pub fn census_by_key<P, S: Reversible<State: Pack> + Encodes<P>>(
    space: &S,
    start: &P,
    budget: &Budget<'_>,
) -> Census<P> {
    let (searches, start) = (<S::State as Pack>::Key::searches(), space.encode(start).pack_key());
    let census = match space.has_costs() {
        true => (searches.census_by_cost)(&Edges::new(space), &start, budget),
        false => searches.census(&Coded { space, goal: &AnyOf(Vec::new()), code: &ByKey }, start, budget),
    };
    census.map(|key| space.decode(&Pack::unpack_key(&key)))
}
