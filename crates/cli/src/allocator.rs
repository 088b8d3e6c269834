//! The process's allocator.

use std::sync::OnceLock;

pub(crate) static PURGE: OnceLock<fn()> = OnceLock::new();

/// Returns unused pages to the system now.
pub(crate) fn purge() {
    PURGE.get().inspect(|purge| purge());
}

/// Where the system gives huge pages unasked, every stack and corner of the heap takes 2 MiB. A small `memory`
/// has no room for that, so it goes without any.
pub(crate) fn limit_huge_pages(memory: u64) {
    #[cfg(target_os = "linux")]
    // Only the command owns its process.
    if PURGE.get().is_some()
        && memory < 512 << 20
        && std::fs::read_to_string("/sys/kernel/mm/transparent_hugepage/enabled")
            .is_ok_and(|mode| mode.contains("[always]"))
    {
        // SAFETY: the call takes only numbers, and changes how this process's pages are backed.
        unsafe { libc::prctl(libc::PR_SET_THP_DISABLE, 1_usize, 0_usize, 0_usize, 0_usize) };
    }
    let _ = memory;
}
