//! The process's allocator.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Returns unused pages to the system now. mimalloc would keep them for a while, which is faster.
pub(crate) fn purge() {
    // SAFETY: `mi_collect` has no precondition, may be called on any thread, and touches no live block. Without
    // it a batch of large searches passes a `--memory` of 64M by half.
    unsafe { libmimalloc_sys::mi_collect(true) }
}

/// Where the system gives huge pages unasked, every stack and corner of the heap takes 2 MiB. A small `memory`
/// has no room for that, so it goes without any.
pub(crate) fn limit_huge_pages(memory: u64) {
    #[cfg(target_os = "linux")]
    if memory < 512 << 20
        && std::fs::read_to_string("/sys/kernel/mm/transparent_hugepage/enabled")
            .is_ok_and(|mode| mode.contains("[always]"))
    {
        // SAFETY: the call takes only numbers, and changes how this process's pages are backed.
        unsafe { libc::prctl(libc::PR_SET_THP_DISABLE, 1_usize, 0_usize, 0_usize, 0_usize) };
    }
    let _ = memory;
}
