//! The process's allocator.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Returns unused pages to the system now. mimalloc would keep them for a while, which is faster.
pub(crate) fn purge() {
    // SAFETY: `mi_collect` has no precondition, may be called on any thread, and touches no live block. Without
    // it a batch of large searches passes a `--memory` of 64M by half.
    unsafe { libmimalloc_sys::mi_collect(true) }
}
