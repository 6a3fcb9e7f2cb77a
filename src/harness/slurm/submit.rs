//! Running the script that submits the jobs.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

#[cfg(unix)]
use rustix::process::{Pid, Signal, kill_process_group};

use super::script::{LOGS, SUBMITTED, SlurmScript};
use crate::base::control::Control;
use crate::base::error::{Context, Result, bail, ensure};
use crate::base::spawning::{pipe, spawn};

/// What was submitted to Slurm.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Submission {
    /// The ids of the array and of the merge, or none under `sbatch --test-only`.
    pub jobs: Vec<u64>,
    /// Whether `sbatch --wait` saw the run end with a wrong answer or a crash.
    pub failed: bool,
}

impl SlurmScript {
    /// Submits the jobs, with a line to `out` for each as Slurm accepts it.
    ///
    /// `control` is told what `sbatch` says. Cancelling it ends a `--wait`, and leaves the jobs queued.
    pub fn submit(&self, mut out: impl Write, control: &Control) -> Result<Submission> {
        control.check_cancelled()?;
        let mut version = Command::new("sbatch");
        version.arg("--version").stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        match spawn(&mut version).and_then(|(mut child, _)| child.wait()) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                bail!(
                    Invalid,
                    "there is no `sbatch` here: run this on a login node, or see the script with --print-script"
                )
            }
            started => started.context("cannot start `sbatch`")?,
        };
        let mut jobs = Vec::new();
        let status = run_script(&self.text, control, |line| {
            if !line.starts_with(SUBMITTED) {
                return control.note(line);
            }
            jobs.extend(line.rsplit(' ').next().and_then(|id| id.parse::<u64>().ok()));
            // A closed pipe must not leave the array without its merge.
            let _ = writeln!(out, "{line}");
        });
        control.check_cancelled()?;
        let status = status.context("cannot run the script with `sh`")?;
        ensure!(matches!(status, Some(0 | 1)), GaveUp, "Slurm did not complete the run");
        control
            .note(format_args!("the report goes to {}, with the logs under {LOGS}", self.folder.display()));
        Ok(Submission { jobs, failed: status == Some(1) })
    }
}

/// Hands over each line that the script prints, and returns its exit status.
fn run_script(script: &str, control: &Control, mut on_line: impl FnMut(&str)) -> io::Result<Option<i32>> {
    let mut file = tempfile::NamedTempFile::new()?;
    file.write_all(script.as_bytes())?;
    let ((reader, writer), (sender, lines)) = (pipe()?, mpsc::channel());
    let read = move || {
        BufReader::new(reader).split(b'\n').map_while(io::Result::ok).try_for_each(|line| sender.send(line))
    };
    std::thread::Builder::new().spawn(read)?;
    let _deferred = control.defer_exit();
    let mut command = Command::new("sh");
    // The group is what ends a waiting `sbatch` too.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let (mut shell, _) =
        spawn(command.arg(file.path()).stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer))?;
    drop(command);
    while !control.is_cancelled() {
        match lines.recv_timeout(Duration::from_millis(50)) {
            Ok(line) => on_line(&String::from_utf8_lossy(&line)),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Ok(shell.wait()?.code()),
        }
    }
    #[cfg(unix)]
    let _ = kill_process_group(Pid::from_child(&shell), Signal::KILL);
    shell.kill()?;
    Ok(shell.wait()?.code())
}
