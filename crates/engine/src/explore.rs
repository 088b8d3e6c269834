//! Chooses how to count a whole space.

use fewest_space::platform::HAS_FILES;
use fewest_space::{Budget, Census, Length, Limit};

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
    pub fn dense_or_hashed<P>(
        &self,
        dense: &dyn Fn() -> Result<Census<P>, Limit>,
        hashed: &dyn Fn(&Budget<'_>) -> Census<P>,
        states: Option<u128>,
        bytes: Option<u128>,
        budget: &Budget<'_>,
    ) -> Result<Census<P>, TooLarge> {
        let fits = bytes.is_some_and(|bytes| bytes <= budget.room().into());
        if HAS_FILES && budget.scratch.is_some() {
            let probe = (!fits).then(|| probe(hashed, budget));
            return Ok(match probe {
                Some(census) if census.stopped != Some(Limit::Memory) => census,
                Some(census) if reaches_few(&census.layers, states, budget) => hashed(budget),
                _ => dense().unwrap_or_else(|_| hashed(budget)),
            });
        }
        let dense = || if fits { dense() } else { Err(Limit::Memory) };
        if budget.max_length.is_none() {
            return dense().map_err(|_| self.too_large(states, bytes));
        }
        if bytes.is_some_and(|bytes| bytes <= LARGE_BITS) {
            return Ok(dense().unwrap_or_else(|_| hashed(budget)));
        }
        Ok(match hashed(budget) {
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

/// A hashed count in little memory. A space that it finishes has narrow layers, whose steps on disk would be mostly overhead.
fn probe<P>(hashed: &dyn Fn(&Budget<'_>) -> Census<P>, budget: &Budget<'_>) -> Census<P> {
    const PROBE_BYTES: u64 = 16 << 20;
    let free = budget.memory().free();
    let _withheld = budget.memory().lease(free - PROBE_BYTES.min(free / 2));
    hashed(&Budget { scratch: None, observer: None, ..*budget })
}

/// Whether layers that go on growing as these do stay a small share of all `states`, up to the greatest length.
fn reaches_few(layers: &[u64], states: Option<u128>, budget: &Budget<'_>) -> bool {
    /// A hashed state on disk costs about as much as this many positions of a dense layer.
    const POSITIONS_A_KEY: f64 = 500.0;
    let (Some(depth), &[.., before, _, last]) = (budget.max_length, layers) else { return false };
    let growth = (last as f64 / before as f64).sqrt().max(1.0);
    let widest = last as f64 * growth.powf(depth.saturating_sub(layers.len() as Length - 1) as f64);
    states.is_none_or(|states| widest * POSITIONS_A_KEY < states as f64)
}
