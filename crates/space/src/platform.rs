//! All that the searches ask of the operating system: clocks, threads, huge pages and file locks.

use std::fs::{File, TryLockError};
use std::num::NonZeroUsize;
use std::ops::Range;
pub use std::thread::sleep;
pub use std::time::Instant;

use memmap2::MmapMut;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// The stack of a thread that searches. It is as large as a main thread's, since a search may recurse for each move.
pub const STACK_BYTES: usize = 8 << 20;

pub(crate) const HUGE_PAGE: usize = 2 << 20;

/// Fresh zeros from the system, and the `bytes` of them that begin on a huge page.
pub(crate) fn map_huge_pages(bytes: usize) -> Option<(MmapMut, Range<usize>)> {
    let map = MmapMut::map_anon(bytes.next_multiple_of(HUGE_PAGE) + HUGE_PAGE).ok()?;
    // Only advice: small pages work too.
    #[cfg(target_os = "linux")]
    let _ = map.advise(memmap2::Advice::HugePage);
    let offset = (map.as_ptr() as usize).wrapping_neg() % HUGE_PAGE;
    Some((map, offset..offset + bytes))
}

/// Locks a file until it is closed. `None` means that another process holds it, and `false` that the file
/// system has no locks.
pub fn try_lock_file(file: &File) -> Option<bool> {
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => None,
        result => Some(result.is_ok()),
    }
}

/// Whether this thread belongs to a rayon pool, where a wait for rayon runs other tasks of that pool.
pub fn is_in_a_pool() -> bool {
    rayon::current_thread_index().is_some()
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

/// Starts a helper on some work.
pub(crate) type Start<'s, 'a> = &'s dyn Fn(Box<dyn FnOnce() + Send + 'a>);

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
