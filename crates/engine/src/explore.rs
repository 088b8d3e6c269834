//! Chooses how to count a whole space.

use fewest_space::{Budget, Census, Limit};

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
    /// Counts in a dense form that takes `bytes`, if that fits, unless a count to some depth is cheaper hashed.
    /// With a scratch folder, hashed layers always fit.
    pub fn dense_or_hashed<P>(
        &self,
        dense: impl FnOnce() -> Result<Census<P>, Limit>,
        hashed: impl FnOnce() -> Census<P>,
        states: Option<u128>,
        bytes: Option<u128>,
        budget: &Budget<'_>,
    ) -> Result<Census<P>, TooLarge> {
        let fits = bytes.is_some_and(|bytes| bytes <= budget.room().into());
        let dense = || if fits { dense() } else { Err(Limit::Memory) };
        if budget.scratch.is_some() {
            return Ok(dense().unwrap_or_else(|_| hashed()));
        }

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
