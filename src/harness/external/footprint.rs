//! What the system knows of a running program and its descendants.

/// A figure that the system does not give is `None`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Footprint {
    /// The sum of the processes' peak resident memory.
    pub(super) bytes: Option<u64>,
    /// The longest that any of their threads has waited for a core, in all its life.
    pub(super) waited_ns: Option<u64>,
}

#[cfg(target_os = "linux")]
pub(super) fn of(process: u32) -> Footprint {
    use std::fs;
    const MOST_PROCESSES: usize = 256;
    let word = |text: &str, index| text.split_whitespace().nth(index)?.parse::<u64>().ok();
    let (mut footprint, mut processes) = (Footprint::default(), vec![process.to_string()]);
    for _ in 0..MOST_PROCESSES {
        let Some(process) = processes.pop() else { break };
        let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap_or_default();
        if let Some(kibibytes) = status.split_once("VmHWM:").and_then(|(_, rest)| word(rest, 0)) {
            *footprint.bytes.get_or_insert(0) += kibibytes << 10;
        }
        for thread in fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten() {
            let read = |name| fs::read_to_string(thread.path().join(name)).unwrap_or_default();
            footprint.waited_ns = footprint.waited_ns.max(word(&read("schedstat"), 1));
            processes.extend(read("children").split_whitespace().map(str::to_owned));
        }
    }
    footprint
}

/// Other systems give the memory of the moment, and of the program alone.
#[cfg(not(target_os = "linux"))]
pub(super) fn of(process: u32) -> Footprint {
    use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};
    let (mut system, process) = (System::new(), Pid::from_u32(process));
    let wanted = ProcessRefreshKind::nothing().with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[process]), false, wanted);
    Footprint { bytes: system.process(process).map(sysinfo::Process::memory), waited_ns: None }
}
