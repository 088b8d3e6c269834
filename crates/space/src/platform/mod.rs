//! All that the library asks of the system: the clock, threads, pages, files and the amount of free memory.

#[cfg_attr(not(target_family = "wasm"), path = "native.rs")]
#[cfg_attr(target_family = "wasm", path = "wasm.rs")]
mod system;

/// Files. Where there are none, as in a browser, every call gives an error.
pub use std::fs;
use std::ops::Range;

pub(crate) use system::{HUGE_PAGE, Helpers, Mapping};
pub use system::{Instant, every_core, free_addresses, free_memory, is_in_a_pool, sleep, useful_threads};

/// The stack of a thread that searches. It is as large as a main thread's, since a search may recurse for each move.
pub const STACK_BYTES: usize = 8 << 20;

/// Whether there are files, so that code which needs them can be left out.
pub const HAS_FILES: bool = !cfg!(target_family = "wasm");

/// Starts a helper on some work.
pub(crate) type Start<'s, 'a> = &'s dyn Fn(Box<dyn FnOnce() + Send + 'a>);

/// Fresh zeros from the system, and the `bytes` of them that begin on a huge page.
pub(crate) fn map_huge_pages(bytes: usize) -> Option<(Mapping, Range<usize>)> {
    let map = system::map_zeros(bytes.next_multiple_of(HUGE_PAGE) + HUGE_PAGE)?;
    let offset = (map.as_ptr() as usize).wrapping_neg() % HUGE_PAGE;
    Some((map, offset..offset + bytes))
}

/// Locks a file until it is closed. `None` means that another process holds it, and `false` that the file
/// system has no locks.
pub fn try_lock_file(file: &fs::File) -> Option<bool> {
    match file.try_lock() {
        Err(fs::TryLockError::WouldBlock) => None,
        result => Some(result.is_ok()),
    }
}
