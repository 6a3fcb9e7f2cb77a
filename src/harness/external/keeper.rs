//! Starting programs so that they, and whatever they start, can be ended for certain.
//!
//! Each program leads a process group, which is killed as a whole. A watchdog kills the
//! groups if this process dies without warning. On Linux this process also adopts the orphans that
//! left their group, and ends them.

use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::Instant;

use rustix::process::{Pid, Signal, kill_process_group};

/// Reads the list of live groups, a line for each change. Its input ends when this process does.
const WATCHDOG: &str = r#"trap '' HUP INT TERM
    while read -r line; do groups=$line; done
    [ -z "$groups" ] || kill -s KILL -- $groups"#;

pub(super) struct Keeper(Mutex<Family>);

struct Family {
    groups: Vec<Pid>,
    /// `None` where there is no `sh`.
    watchdog: Option<Child>,
}

impl Keeper {
    /// The one keeper, which lasts while anything holds it.
    pub(super) fn shared() -> Arc<Self> {
        static SHARED: Mutex<Weak<Keeper>> = Mutex::new(Weak::new());
        let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
        shared.upgrade().unwrap_or_else(|| {
            let keeper = Arc::new(Self(Mutex::new(Family::new())));
            *shared = Arc::downgrade(&keeper);
            keeper
        })
    }

    /// Starts a program, and says when.
    pub(super) fn start(&self, command: &mut Command) -> io::Result<(Child, Instant)> {
        // Held throughout, so that no other thread takes the new child for a stray.
        let mut family = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let started = Instant::now();
        let child = command.process_group(0).spawn()?;
        family.groups.push(Pid::from_child(&child));
        family.tell_watchdog();
        Ok((child, started))
    }

    /// Ends a program and its descendants.
    pub(super) fn end(&self, child: &mut Child) {
        let group = Pid::from_child(child);
        // These fail only if there is nothing left to end.
        let _ = kill_process_group(group, Signal::KILL);
        let _ = child.kill();
        let _ = child.wait();
        let mut family = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        family.groups.retain(|&live| live != group);
        family.tell_watchdog();
        #[cfg(target_os = "linux")]
        family.end_strays();
    }
}

impl Family {
    fn new() -> Self {
        #[cfg(target_os = "linux")]
        let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
        let watchdog = Command::new("/bin/sh")
            .args(["-c", WATCHDOG, "dokubench-watchdog"])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn();
        Self { groups: Vec::new(), watchdog: watchdog.ok() }
    }

    fn tell_watchdog(&mut self) {
        if let Some(input) = self.watchdog.as_mut().and_then(|watchdog| watchdog.stdin.as_mut()) {
            let groups = self.groups.iter().map(|group| format!("-{}", group.as_raw_nonzero()));
            let _ = input.write_all((groups.collect::<Vec<_>>().join(" ") + "\n").as_bytes());
        }
    }

    /// Ends the adopted children that belong to no running program. Each may orphan more.
    #[cfg(target_os = "linux")]
    fn end_strays(&self) {
        use rustix::process::{WaitOptions, getpgid, getpgrp, kill_process, waitpid};

        // The children that this process starts for other purposes share its own group.
        let mut spared = vec![getpgrp()];
        spared.extend(self.groups.iter().copied().chain(self.watchdog.as_ref().map(Pid::from_child)));
        let is_stray = |child: &Pid| {
            !spared.contains(child) && getpgid(Some(*child)).is_ok_and(|group| !spared.contains(&group))
        };
        loop {
            let mut strays = children();
            strays.retain(|child| is_stray(child) && kill_process(*child, Signal::KILL).is_ok());
            strays.retain(|&stray| waitpid(Some(stray), WaitOptions::empty()).is_ok());
            if strays.is_empty() {
                return;
            }
        }
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        // Waiting closes its input first, which is what ends it.
        let _ = self.watchdog.as_mut().map(Child::wait);
    }
}

#[cfg(target_os = "linux")]
fn children() -> Vec<Pid> {
    let threads = std::fs::read_dir("/proc/self/task").into_iter().flatten().flatten();
    let lists: String =
        threads.filter_map(|thread| std::fs::read_to_string(thread.path().join("children")).ok()).collect();
    lists.split_whitespace().filter_map(|id| Pid::from_raw(id.parse().ok()?)).collect()
}
