//! Counts the positions of a defined puzzle.

use std::sync::Arc;

use fewest_defined::{Cells, Definition, Packed, Pieces, Position, Task, with_width};
use fewest_puzzles::Encodes;
use fewest_space::{Budget, Census, Ranked};

use super::ObjectiveKey;
use crate::{Engine, TooLarge};

impl Engine {
    /// Counts the positions at each distance from `start`, in which `?` is a label like any other.
    pub fn explore_defined(
        &self,
        definition: &Arc<Definition>,
        start: &Position,
    ) -> Result<Census<Position>, TooLarge> {
        let (_permit, budget) = (self.resources.threads.permit(), self.budget());
        let task = Task::of_position(definition, start);
        let census = match Pieces::new(definition, &task.start) {
            Some(pieces) if pieces.size() / 4 <= budget.memory().free() => {
                self.census(&pieces, Some(&pieces), &task.start, Some(pieces.size().into()), &budget)
            }
            _ => with_width!(definition.cells(), |N| {
                let key = ObjectiveKey(definition.clone(), task.objective.clone());
                let known_size = || self.round_trips(&key, &budget.halved()).ok().flatten()?.positions();
                self.census_packed(
                    &self.packed::<N>(definition, &task.objective.pieces),
                    &task.start,
                    known_size,
                    &budget,
                )
            }),
        };
        Ok(census?.map(|kinds| task.position(start, &kinds)))
    }

    /// Moves may reach few of the arrangements, so a count is refused only for a size that is known.
    pub(super) fn census_packed<const N: usize>(
        &self,
        space: &Packed<N>,
        start: &Vec<u8>,
        known_size: impl FnOnce() -> Option<u128>,
        budget: &Budget<'_>,
    ) -> Result<Census<Vec<u8>>, TooLarge> {
        const SMALL_BITS: u64 = 16 << 20;
        let (ranked, free) = (space.ranked(), u128::from(budget.memory().free()));
        let bits = ranked.map(|ranked| u128::from(ranked.size() / 4));
        let is_small = bits.is_some_and(|bits| bits <= free.min(SMALL_BITS.into()));
        let size = if is_small || budget.max_length.is_some() { None } else { known_size() };
        let listed = size.and_then(|size| size.checked_mul(3 * N as u128));
        let ranked = ranked.filter(|_| listed.is_none_or(|listed| bits <= Some(listed)));
        if size.is_none() && bits.is_none_or(|bits| bits + (2 << 20) > free) && !is_small {
            let census = fewest_parallel::census_hashed(space, &Cells::new(start), budget);
            return Ok(census.map(|cells| space.decode(&cells)));
        }
        let states = size.or(ranked.map(|ranked| ranked.size().into()));
        self.census(space, ranked.as_ref(), start, states, budget)
    }
}
