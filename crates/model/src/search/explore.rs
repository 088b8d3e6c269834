//! Counts the positions of a defined puzzle.

use crate::group::Numbering;
use fewest_engine::{Engine, TooLarge};
use fewest_packed::{Pack, census_by_key, census_over};
use fewest_space::{AnyOf, Budget, Census, Reversible, Space};

use super::{Defined, ObjectiveKey};
use crate::search::twisty;
use crate::{Cells, Packed, Position, Task, with_width};

pub(super) fn census(
    domain: &Defined,
    start: &Position,
    engine: &Engine,
    budget: &Budget<'_>,
) -> Result<Census<Position>, TooLarge> {
    let (definition, task) = (&domain.0, Task::of_position(&domain.0, start));
    let numbering =
        twisty::moves(definition).and_then(|moves| Numbering::new(&moves, &task.start, budget.memory()));
    let census = match numbering.filter(|numbering| numbering.bytes <= budget.memory().free().into()) {
        Some(numbering) => {
            let hashed = || {
                with_width!(definition.cells(), |N| census_by_key(
                    &*domain.packed::<N>(&task.objective.pieces, engine),
                    &task.start,
                    budget
                ))
            };
            engine.dense_or_hashed(
                || numbering.census(budget),
                hashed,
                Some(numbering.size),
                Some(numbering.bytes),
                budget,
            )
        }
        None => with_width!(definition.cells(), |N| {
            let key = ObjectiveKey(definition.clone(), task.objective.clone());
            let known_size = || Option::as_ref(&*key.round_trips(engine, budget).ok()?)?.positions();
            census_packed(
                &domain.packed::<N>(&task.objective.pieces, engine),
                &task.start,
                &known_size,
                engine,
                budget,
            )
        }),
    };
    Ok(census?.map(|kinds| task.position(start, &kinds)))
}

/// Moves may reach few of the arrangements, so a count is refused only for a size that is known.
pub(super) fn census_packed<const N: usize>(
    space: &Packed<N>,
    start: &Vec<u8>,
    known_size: &dyn Fn() -> Option<u128>,
    engine: &Engine,
    budget: &Budget<'_>,
) -> Result<Census<Vec<u8>>, TooLarge>
where
    Cells<N>: Pack,
{
    const SMALL_BITS: u64 = 16 << 20;
    if space.has_costs() {
        return Ok(census_by_key(space, start, budget));
    }
    let no_goal = AnyOf(Vec::new());
    let (ranks, free) = (space.ranks(&no_goal), u128::from(budget.memory().free()));
    let bits = ranks.as_ref().map(|ranks| u128::from(ranks.size / 4));
    let is_small = bits.is_some_and(|bits| bits <= free.min(SMALL_BITS.into()));
    let size = if is_small || budget.max_length.is_some() { None } else { known_size() };
    let listed = size.and_then(|size| size.checked_mul(3 * N as u128));
    let ranks = ranks.filter(|_| listed.is_none_or(|listed| bits <= Some(listed)));
    if size.is_none() && bits.is_none_or(|bits| bits + (2 << 20) > free) && !is_small {
        return Ok(census_by_key(space, start, budget));
    }
    let states = size.or(ranks.as_ref().map(|ranks| ranks.size.into()));
    census_over(space, ranks, start, states, engine, budget)
}
