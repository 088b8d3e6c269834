//! The platform under an operating system.

mod available;

use std::num::NonZeroUsize;
pub use std::thread::sleep;
pub use std::time::Instant;

pub use available::{free_addresses, free_memory};
pub(crate) use memmap2::MmapMut as Mapping;
use rayon_core::{ThreadPool, ThreadPoolBuilder};

use super::Start;

pub(crate) const HUGE_PAGE: usize = 2 << 20;

pub(super) fn map_zeros(bytes: usize) -> Option<Mapping> {
    let map = Mapping::map_anon(bytes).ok()?;
    // Only advice: small pages work too.
    #[cfg(target_os = "linux")]
    let _ = map.advise(memmap2::Advice::HugePage);
    Some(map)
}

/// Whether this thread belongs to a rayon pool, where a wait for rayon runs other tasks of that pool.
pub fn is_in_a_pool() -> bool {
    rayon_core::current_thread_index().is_some()
}

/// The cores that this process may use.
pub fn every_core() -> NonZeroUsize {
    std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN)
}

/// At most a few threads for each core. More only take turns, and pay to wake each other.
pub fn useful_threads(asked: NonZeroUsize) -> NonZeroUsize {
    const ALWAYS: NonZeroUsize = NonZeroUsize::new(16).unwrap();
    const PER_CORE: NonZeroUsize = NonZeroUsize::new(2).unwrap();
    if asked <= ALWAYS { asked } else { asked.min(every_core().saturating_mul(PER_CORE).max(ALWAYS)) }
}

/// Threads that join a search. None starts until one is needed.
#[derive(Debug, Default)]
pub(crate) struct Helpers(std::sync::OnceLock<Option<ThreadPool>>);

impl Helpers {
    /// Runs `lead` here, with a function that starts a helper, and returns when all of them have ended.
    pub(crate) fn scope<'a>(&self, most: usize, lead: &mut dyn FnMut(Start<'_, 'a>)) {
        if is_in_a_pool() {
            // A wait for our pool would run the caller's next task, which may wait for what this one holds.
            return std::thread::scope(|scope| {
                lead(&|help| drop(std::thread::Builder::new().spawn_scoped(scope, help)));
            });
        }
        match self.0.get_or_init(|| ThreadPoolBuilder::new().num_threads(most).build().ok()) {
            Some(pool) => pool.in_place_scope(|scope| lead(&|help| scope.spawn(|_| help()))),
            None => lead(&drop),
        }
    }
}
