//! The memory that this process may really have.

use sysinfo::{MemoryRefreshKind, Process, ProcessRefreshKind, ProcessesToUpdate, System};

/// What the system has free and the process's control group allows, or a guess where the system does not say.
pub(crate) fn memory() -> u64 {
    const GUESS: u64 = 2 << 30;
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let free = Some(system.available_memory()).filter(|&free| free > 0).unwrap_or(GUESS);
    let limits = own_process(&mut system).and_then(Process::cgroup_limits).or_else(|| system.cgroup_limits());
    // A group's file cache counts as used, but gives way.
    limits.map_or(free, |limits| free.min(limits.total_memory.saturating_sub(limits.rss)))
}

/// What `ulimit -v` and `ulimit -d` leave for searches. Half is kept back, since stacks and an allocator take
/// addresses that they never touch.
pub(crate) fn addresses() -> Option<u64> {
    #[cfg(unix)]
    let limit =
        [rlimit::Resource::AS, rlimit::Resource::DATA].into_iter().flat_map(|limit| limit.get_soft()).min();
    #[cfg(not(unix))]
    let limit = None::<u64>;
    let limit = limit.filter(|&limit| limit < 1 << 60)?;
    Some(limit.saturating_sub(own_process(&mut System::new()).map_or(0, Process::virtual_memory)) / 2)
}

fn own_process(system: &mut System) -> Option<&Process> {
    let own = sysinfo::get_current_pid().ok()?;
    system.refresh_processes_specifics(
        ProcessesToUpdate::Some(&[own]),
        false,
        ProcessRefreshKind::nothing().without_tasks().with_memory(),
    );
    system.process(own)
}
