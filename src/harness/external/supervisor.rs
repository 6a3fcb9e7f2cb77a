//! Starting programs so that they, and whatever they start, can be ended for certain.
//!
//! Each program leads a process group, which is killed as a whole. It also gets a mark in its
//! environment, by which descendants that left the group are found on Linux. A watchdog kills both
//! kinds if this process dies without warning. No other process is signalled or waited for, so the
//! program that hosts the library keeps its own children.

use std::collections::HashSet;
use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::os::unix::fs::DirEntryExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process, kill_process_group, waitid};

use crate::base::spawning::spawn;

/// Reads the list of live groups, a line for each change, until told to stop or its input ends.
/// Then it kills them, and every process with the variable `$1`. Those may be forking, so it repeats.
const WATCHDOG: &str = r#"trap '' HUP INT TERM
    while read -r line && [ "$line" != stop ]; do groups=$line; done
    [ -z "$groups" ] || kill -s KILL -- $groups
    for pass in 1 2 3 4 5 6 7 8; do
        marked=$(grep -ls "$1=" /proc/[0-9]*/environ)
        [ -n "$marked" ] || break
        for path in $marked; do path=${path#/proc/}; kill -s KILL "${path%/environ}"; done
    done"#;

/// Starts and ends the processes of one solver.
pub(super) struct Supervisor {
    /// The variable that marks them. Its name is unique, so a nested dokubench adds a mark of its own.
    variable: String,
    /// The processes that were there first. Skipping them keeps each search for a mark short.
    older: HashSet<(Pid, u64)>,
    /// The live groups, each with the value of its mark.
    groups: Mutex<Vec<(Pid, String)>>,
    /// `None` where there is no `sh`.
    watchdog: Option<Child>,
}

impl Supervisor {
    pub(super) fn new() -> Self {
        let variable = format!("DOKUBENCH_MARK_{}", unique_word());
        let watchdog = spawn(
            Command::new("/bin/sh")
                .args(["-c", WATCHDOG, "dokubench-watchdog", &variable])
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .process_group(0),
        )
        .ok()
        .map(|(child, _)| child);
        Self { variable, older: processes().collect(), groups: Mutex::default(), watchdog }
    }

    /// Starts a program, and says when.
    pub(super) fn start(&self, command: &mut Command) -> io::Result<(Child, Instant)> {
        let value = unique_word();
        command.process_group(0).env(&self.variable, &value);
        let (child, started) = spawn(command)?;
        self.change_groups(|groups| groups.push((Pid::from_child(&child), value)));
        Ok((child, started))
    }

    /// It leaves the program for [`end`](Self::end) to collect.
    pub(super) fn has_exited(child: &mut Child) -> bool {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        !matches!(waitid(WaitId::Pid(Pid::from_child(child)), options), Ok(None))
    }

    /// Ends a program and its descendants. Returns its status and its peak memory, where they are known.
    pub(super) fn end(&self, child: &mut Child) -> (Option<ExitStatus>, Option<u64>) {
        let group = Pid::from_child(child);
        // These fail only if there is nothing left to end.
        let _ = kill_process_group(group, Signal::KILL);
        let _ = child.kill();
        let ended = self.change_groups(|groups| groups.extract_if(.., |(live, _)| *live == group).next());
        let collected = collect(group);
        if let Some((_, value)) = ended {
            self.kill_marked(format!("{}={value}", self.variable).as_bytes());
        }
        collected
    }

    /// Searches until no new process has the mark, since one may fork before it is killed.
    fn kill_marked(&self, mark: &[u8]) {
        let is_marked = |pid: Pid| {
            let environment = fs::read(format!("/proc/{pid}/environ")).unwrap_or_default();
            environment.split(|&byte| byte == 0).any(|entry| entry == mark)
        };
        let mut killed = HashSet::new();
        loop {
            let killed_before = killed.len();
            for (pid, _) in processes().filter(|process| !self.older.contains(process)) {
                if is_marked(pid) && kill_process(pid, Signal::KILL).is_ok() {
                    killed.insert(pid);
                }
            }
            if killed.len() == killed_before {
                return;
            }
        }
    }

    fn change_groups<T>(&self, change: impl FnOnce(&mut Vec<(Pid, String)>) -> T) -> T {
        let mut groups = self.groups.lock().unwrap_or_else(PoisonError::into_inner);
        let result = change(&mut groups);
        self.tell_watchdog(&groups.iter().map(|(group, _)| format!("-{group} ")).collect::<String>());
        result
    }

    fn tell_watchdog(&self, line: &str) {
        if let Some(mut input) = self.watchdog.as_ref().and_then(|watchdog| watchdog.stdin.as_ref()) {
            let _ = input.write_all(format!("{line}\n").as_bytes());
        }
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        // Closing its input is not enough, since a fork of the host may hold the pipe too.
        self.tell_watchdog("stop");
        let _ = self.watchdog.as_mut().map(Child::wait);
    }
}

#[expect(unsafe_code, reason = "only `wait4` gives the memory of one process that has ended")]
fn collect(process: Pid) -> (Option<ExitStatus>, Option<u64>) {
    // SAFETY: the structure holds only numbers, so zeros are a valid value.
    let (mut status, [mut theirs, mut ours]) = (0, unsafe { std::mem::zeroed::<[libc::rusage; 2]>() });
    // SAFETY: both pointers are to live values of the types that it writes.
    while unsafe { libc::wait4(process.as_raw_nonzero().get(), &mut status, 0, &mut theirs) } < 0 {
        if io::Error::last_os_error().kind() != io::ErrorKind::Interrupted {
            return (None, None);
        }
    }
    // SAFETY: likewise.
    unsafe { libc::getrusage(libc::RUSAGE_SELF, &mut ours) };
    // Linux starts a child's peak at its parent's, so only a higher one is its own.
    let is_own = cfg!(target_vendor = "apple") || theirs.ru_maxrss > ours.ru_maxrss;
    let unit = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
    (Some(ExitStatus::from_raw(status)), is_own.then_some(theirs.ru_maxrss as u64 * unit))
}

fn unique_word() -> String {
    format!("{:016X}", RandomState::new().hash_one(std::process::id()))
}

/// The processes in `/proc`. The inode tells apart two that had the same id.
fn processes() -> impl Iterator<Item = (Pid, u64)> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    entries.filter_map(|entry| Some((Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?, entry.ino())))
}
