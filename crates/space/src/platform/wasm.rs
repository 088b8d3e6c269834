//! The platform in WebAssembly: the host's clock, one thread, and pages from the heap.

use std::num::NonZeroUsize;
use std::time::Duration;

pub use web_time::Instant;

use super::Start;

/// The unit in which the memory grows.
pub(crate) const HUGE_PAGE: usize = 64 << 10;

/// Half of the addresses, since the memory never shrinks and freed blocks leave gaps in it.
const USABLE_BYTES: u64 = 2 << 30;

pub(crate) type Mapping = Vec<u8>;

pub(super) fn map_zeros(bytes: usize) -> Option<Mapping> {
    bytemuck::allocation::try_zeroed_vec(bytes).ok()
}

/// A guess, since the host does not say.
pub fn free_memory() -> u64 {
    USABLE_BYTES
}

/// What addresses of 32 bits leave for searches.
pub fn free_addresses() -> Option<u64> {
    Some(USABLE_BYTES)
}

/// Returns at once, since there is no other thread to wait for.
pub fn sleep(_: Duration) {}

/// There are no pools.
pub fn is_in_a_pool() -> bool {
    false
}

/// One.
pub fn every_core() -> NonZeroUsize {
    NonZeroUsize::MIN
}

/// One, however many are asked for.
pub fn useful_threads(_: NonZeroUsize) -> NonZeroUsize {
    NonZeroUsize::MIN
}

/// No thread ever joins a search.
#[derive(Debug, Default)]
pub(crate) struct Helpers(());

impl Helpers {
    pub(crate) fn scope<'a>(&self, _most: usize, lead: &mut dyn FnMut(Start<'_, 'a>)) {
        lead(&drop);
    }
}
