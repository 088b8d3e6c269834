//! The `fewest` command, on mimalloc.

use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Returns unused pages to the system now. mimalloc would keep them for a while, which is faster.
fn purge() {
    // SAFETY: `mi_collect` has no precondition, may be called on any thread, and touches no live block. Without
    // it a batch of large searches passes a `--memory` of 64M by half.
    unsafe { libmimalloc_sys::mi_collect(true) }
}

fn stop_keeping() {
    /// `mi_option_purge_delay` of mimalloc.h, which the bindings do not name.
    const PURGE_DELAY: libmimalloc_sys::mi_option_t = 15;
    // SAFETY: an option may be set at any time while no other thread sets one, and only the main thread calls this.
    // Without it two threads on a busy machine pass a `--memory` of 64M by a fifth.
    unsafe { libmimalloc_sys::mi_option_set(PURGE_DELAY, 0) }
}

fn main() -> ExitCode {
    fewest_cli::main(std::env::args_os(), fewest_cli::Allocator { purge, stop_keeping }).into()
}
