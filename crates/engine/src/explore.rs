//! Chooses how to count a whole space.

use fewest_space::{Budget, Census, Encodes, Limit, MaybeRanked, Ranked, Reversible};

use crate::Engine;

/// A space of up to this many positions is small enough to count unasked, as a stuck climb does.
pub const COUNTABLE: u128 = 1 << 28;

/// Past this many bytes of bits, a count that stops at some depth is first tried with hashed layers.
const LARGE_BITS: u128 = 128 << 20;

/// A space is known not to fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooLarge {
    /// Its positions, unless they are too many to count.
    pub states: Option<u128>,
    /// The memory that it needs.
    pub bytes: Option<u128>,
    /// The memory allowed.
    pub allowed: u64,
}

impl Engine {
    /// Counts a space of `states` positions, in two bits each if it has a rank.
    pub fn census<P, S: MaybeRanked + Encodes<P, State: Ord>>(
        &self,
        space: &S,
        start: &P,
        states: Option<u128>,
        budget: &Budget<'_>,
    ) -> Result<Census<P>, TooLarge> {
        self.census_over(space, space.ranked().as_ref(), start, states, budget)
    }

    /// The same over a `ranked` view that the caller chooses.
    pub fn census_over<P, S: Encodes<P, State: Ord>>(
        &self,
        space: &S,
        ranked: Option<&(impl Ranked + Reversible<State = S::State>)>,
        start: &P,
        states: Option<u128>,
        budget: &Budget<'_>,
    ) -> Result<Census<P>, TooLarge> {
        let dense = || {
            let census =
                fewest_parallel::census_ranked(ranked.ok_or(Limit::Memory)?, &space.encode(start), budget)?;
            Ok(census.map(|state| space.decode(&state)))
        };
        // Without a rank, the states themselves are kept.
        let each = (size_of::<S::State>() + space.heap_bytes()) as u128 * 3;
        let bytes = ranked.map_or(states.and_then(|states| states.checked_mul(each)), |ranked| {
            Some(u128::from(ranked.size()) / 4)
        });
        if ranked.is_none() && bytes.is_some_and(|bytes| bytes <= budget.memory().free().into()) {
            return Ok(census_hashed(space, start, budget));
        }
        self.dense_or_hashed(dense, || census_hashed(space, start, budget), states, bytes, budget)
    }

    /// Counts in a dense form that takes `bytes`, if that fits, unless a count to some depth is cheaper hashed.
    pub fn dense_or_hashed<P>(
        &self,
        dense: impl FnOnce() -> Result<Census<P>, Limit>,
        hashed: impl FnOnce() -> Census<P>,
        states: Option<u128>,
        bytes: Option<u128>,
        budget: &Budget<'_>,
    ) -> Result<Census<P>, TooLarge> {
        let fits = bytes.is_some_and(|bytes| bytes <= budget.memory().free().into());
        let dense = || if fits { dense() } else { Err(Limit::Memory) };
        if budget.max_length.is_none() {
            return dense().map_err(|_| self.too_large(states, bytes));
        }
        if bytes.is_some_and(|bytes| bytes <= LARGE_BITS) {
            return Ok(dense().unwrap_or_else(|_| hashed()));
        }
        Ok(match hashed() {
            partial @ Census { stopped: Some(Limit::Memory), .. } => dense().unwrap_or(partial),
            census => census,
        })
    }

    /// The refusal of a space whose count takes `bytes`.
    pub fn too_large(&self, states: Option<u128>, bytes: Option<u128>) -> TooLarge {
        let kept_aside = self.settings.memory - self.settings.search_memory();
        TooLarge {
            states,
            bytes: bytes.map(|bytes| bytes + u128::from(kept_aside)),
            allowed: self.settings.memory,
        }
    }
}

/// Counts a space over a hash set of its states.
pub fn census_hashed<P, S: Encodes<P, State: Ord>>(space: &S, start: &P, budget: &Budget<'_>) -> Census<P> {
    fewest_parallel::census_hashed(space, &space.encode(start), budget).map(|state| space.decode(&state))
}
