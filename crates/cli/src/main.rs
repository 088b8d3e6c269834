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

fn main() -> ExitCode {
    fewest_cli::main(std::env::args_os(), purge).into()
}
