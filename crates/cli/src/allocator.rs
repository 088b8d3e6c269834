//! The process's allocator.

use std::sync::OnceLock;

/// What the command may ask of an allocator that keeps unused pages for a while.
#[derive(Clone, Copy, Debug)]
pub struct Allocator {
    /// Returns them to the system now.
    pub purge: fn(),
    /// Keeps none from now on.
    pub stop_keeping: fn(),
}

/// It is set only by the command, which owns its process.
pub(crate) static ALLOCATOR: OnceLock<Allocator> = OnceLock::new();

const SMALL_MEMORY: u64 = 512 << 20;

/// Returns unused pages to the system now.
pub(crate) fn purge() {
    ALLOCATOR.get().inspect(|allocator| (allocator.purge)());
}

/// Gives up some speed where `memory` is too small for pages that are not in use.
pub(crate) fn fit_to(memory: u64) {
    let Some(allocator) = ALLOCATOR.get().filter(|_| memory < SMALL_MEMORY) else { return };
    // A purge misses the small blocks that one thread has freed for another.
    (allocator.stop_keeping)();
    // Where the system gives huge pages unasked, every stack and corner of the heap takes 2 MiB.
    #[cfg(target_os = "linux")]
    if std::fs::read_to_string("/sys/kernel/mm/transparent_hugepage/enabled")
        .is_ok_and(|mode| mode.contains("[always]"))
    {
        // SAFETY: the call takes only numbers, and changes how this process's pages are backed.
        unsafe { libc::prctl(libc::PR_SET_THP_DISABLE, 1_usize, 0_usize, 0_usize, 0_usize) };
    }
}
