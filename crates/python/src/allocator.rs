//! What the command may ask of the system's allocator, when it is the whole process.

use fewest_cli::Allocator;

/// glibc keeps freed blocks in the arena of each thread, and ever larger ones as it sees them freed.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub(crate) const SYSTEM: Allocator = Allocator {
    // SAFETY: the call touches no live block, and may be made on any thread.
    purge: || _ = unsafe { libc::malloc_trim(0) },
    stop_keeping: || {
        // These are the defaults, but setting them stops their growth.
        for threshold in [libc::M_MMAP_THRESHOLD, libc::M_TRIM_THRESHOLD] {
            // SAFETY: the call takes only numbers, and comes before the command starts a search.
            unsafe { libc::mallopt(threshold, 128 << 10) };
        }
    },
};

/// Others return large blocks as soon as they are freed.
#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub(crate) const SYSTEM: Allocator = Allocator { purge: || (), stop_keeping: || () };
