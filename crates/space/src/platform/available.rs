//! The memory that this process may really have.

#[cfg(target_os = "linux")]
use linux as system;
#[cfg(not(target_os = "linux"))]
use other as system;

/// What the system has free and the process's control groups allow, or a guess where the system does not say.
pub fn free_memory() -> u64 {
    const GUESS: u64 = 2 << 30;
    system::free_memory().unwrap_or(GUESS)
}

/// What `ulimit -v` and `ulimit -d` leave for searches. Half is kept back, since stacks and an allocator take
/// addresses that they never touch.
pub fn free_addresses() -> Option<u64> {
    #[cfg(unix)]
    let limit =
        [rlimit::Resource::AS, rlimit::Resource::DATA].into_iter().flat_map(|limit| limit.get_soft()).min();
    #[cfg(not(unix))]
    let limit = None::<u64>;
    let limit = limit.filter(|&limit| limit < 1 << 60)?;
    Some(limit.saturating_sub(system::used_addresses().unwrap_or(0)) / 2)
}

#[cfg(not(target_os = "linux"))]
mod other {
    use sysinfo::{MemoryRefreshKind, RefreshKind, System};

    pub(super) fn free_memory() -> Option<u64> {
        let memory = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
        Some(System::new_with_specifics(memory).available_memory()).filter(|&free| free > 0)
    }

    pub(super) fn used_addresses() -> Option<u64> {
        None
    }
}

/// sysinfo pairs the tightest limit with the use of the process's own group, and does not read `memory.high`.
#[cfg(target_os = "linux")]
mod linux {
    use std::fs::read_to_string;
    use std::path::Path;

    pub(super) fn free_memory() -> Option<u64> {
        let free = field(Path::new("/proc/meminfo"), "MemAvailable:").map(|kilobytes| kilobytes << 10);
        let groups = read_to_string("/proc/self/cgroup").unwrap_or_default();
        free.into_iter().chain(room_in_groups(Path::new("/sys/fs/cgroup"), &groups)).min()
    }

    pub(super) fn used_addresses() -> Option<u64> {
        field(Path::new("/proc/self/status"), "VmSize:").map(|kilobytes| kilobytes << 10)
    }

    /// The number that follows `name` at the start of a line.
    fn field(path: &Path, name: &str) -> Option<u64> {
        let text = read_to_string(path).ok()?;
        text.lines().find_map(|line| line.strip_prefix(name)?.split_whitespace().next()?.parse().ok())
    }

    /// The least that any group of the process, or any above those, has left under its own limit.
    fn room_in_groups(mount: &Path, groups: &str) -> Option<u64> {
        let room = |line: &str| {
            let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
            let (mount, limits, usage, cache): (_, &[&str], _, _) = match controllers {
                "" => (mount.into(), &["memory.max", "memory.high"], "memory.current", ""),
                _ if controllers.split(',').any(|name| name == "memory") => {
                    (mount.join("memory"), &["memory.limit_in_bytes"], "memory.usage_in_bytes", "total_")
                }
                _ => return None,
            };
            let left = |group: &Path| {
                let file = |name: &str| Path::join(&mount, group).join(name);
                let limit = limits.iter().filter_map(|name| field(&file(name), "")).min()?;
                // A group's file cache counts as used, but gives way.
                let cached = ["active_file ", "inactive_file "]
                    .map(|kind| field(&file("memory.stat"), &format!("{cache}{kind}")).unwrap_or(0));
                let used = field(&file(usage), "").unwrap_or(0).saturating_sub(cached.iter().sum());
                Some(limit.saturating_sub(used))
            };
            Path::new(group).ancestors().filter_map(left).min()
        };
        groups.lines().filter_map(room).min()
    }

    #[test]
    fn each_group_is_held_to_its_own_limit_and_use() {
        let mount = tempfile::tempdir().unwrap();
        let write = |group: &str, files: &[(&str, &str)]| {
            let folder = mount.path().join(group);
            std::fs::create_dir_all(&folder).unwrap();
            files.iter().for_each(|(name, text)| std::fs::write(folder.join(name), text).unwrap());
        };
        let room = |groups| room_in_groups(mount.path(), groups);
        write("job/step", &[("memory.max", "max\n"), ("memory.current", "10\n")]);
        assert_eq!(room("0::/job/step\n"), None);
        let stat = "anon 600\ninactive_file 70\nactive_file 30\n";
        write("job", &[("memory.max", "1000\n"), ("memory.current", "700\n"), ("memory.stat", stat)]);
        assert_eq!(room("0::/job/step\n"), Some(400));
        write("job/step", &[("memory.high", "250\n")]);
        assert_eq!(room("0::/job/step\n"), Some(240));
        write("memory", &[("memory.limit_in_bytes", "90\n"), ("memory.usage_in_bytes", "20\n")]);
        assert_eq!(room("5:cpu:/job\n4:memory:/outside/the/container\n"), Some(70));
    }
}
