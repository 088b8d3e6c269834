//! Counts the positions of a space at each distance from a start.

use fewest_engine::{Engine, TooLarge};
use fewest_space::{AnyOf, Budget, Census, Coded, Encodes, Limit, Ranks, Reversible};

use crate::edges::Edges;
use crate::{ByKey, Pack, Spread, Width};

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
        || ranks.is_none()
            && (budget.scratch.is_some() || bytes.is_some_and(|bytes| bytes <= budget.memory().free().into()))
    {
        return Ok(census_by_key(space, start, budget));
    }
    let dense = || {
        let Ranks { size, code, graph } = ranks.as_ref().ok_or(Limit::Memory)?;
        let census = fewest_parallel::census_ranked(&**graph, *size, code.key(space.encode(start)), budget)?;
        Ok(census.map(|rank| space.decode(&code.state(&rank))))
    };
    engine.dense_or_hashed(&dense, &|budget| census_by_key(space, start, budget), states, bytes, budget)
}

/// Counts a space by keeping its states, until it ends or a limit is met.
pub fn census_by_key<P, S: Reversible<State: Pack> + Encodes<P>>(
    space: &S,
    start: &P,
    budget: &Budget<'_>,
) -> Census<P> {
    census_from(space, vec![space.encode(start)], budget).map(|state| space.decode(&state))
}

/// The same from some states that all differ.
pub fn census_from<S: Reversible<State: Pack>>(
    space: &S,
    origins: Vec<S::State>,
    budget: &Budget<'_>,
) -> Census<S::State> {
    let (searches, origins) =
        (<S::State as Pack>::Key::searches(), origins.into_iter().map(Pack::pack_key).collect());
    let census = if space.has_costs() {
        let edges = Edges::new(space);
        let moves =
            &|parents: &[_], children: &mut _, links: &mut _| edges.transitions(parents, children, links);
        (searches.census_by_cost)(Spread { moves, origins, heap_bytes: space.heap_bytes() }, budget)
    } else {
        searches.census(&Coded { space, goal: &AnyOf(Vec::new()), code: &ByKey }, origins, budget)
    };
    census.map(|key| Pack::unpack_key(&key))
}
