//! A running program, read a line at a time against a deadline, in bounded memory.
//!
//! A thread serves each of its three streams, so nothing that the program does or fails to do can
//! block the worker.

use std::io::{self, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::footprint::{self, Footprint};
use super::no_answer::{Exit, MOST_UNANSWERED, NoAnswer};
use super::supervisor::Supervisor;
use crate::base::spawning::pipe;
use crate::solver::Limits;

const STDERR_KEPT: usize = 2048;
/// How often a wait looks for cancellation, at memory, and for an exit that left the pipe open.
const POLL: Duration = Duration::from_millis(20);
/// The time that a program gets to exit, once it has done its work or closed its output.
pub(super) const GRACE: Duration = Duration::from_millis(200);

/// Dropping it ends the program and its descendants.
pub(super) struct Process {
    child: Child,
    /// `None` once the program has been ended.
    supervisor: Option<Arc<Supervisor>>,
    pub(super) started: Instant,
    /// When the latest line arrived, or else when the program started.
    pub(super) arrived: Instant,
    pub(super) ended_mid_line: bool,
    input: Option<Sender<String>>,
    last_write: Arc<Mutex<Instant>>,
    output: Receiver<(Vec<u8>, Instant)>,
    stderr_tail: Receiver<Vec<u8>>,
    /// Output received, of which the first `consumed` bytes have been returned as lines.
    pending: Vec<u8>,
    consumed: usize,
    unanswered: usize,
    status: Option<ExitStatus>,
    pub(super) memory_limit: Option<u64>,
    /// The highest figures seen so far.
    pub(super) footprint: Footprint,
    /// The least time between two looks at it. A young process gets more of them, as it may soon be gone.
    pub(super) shortest_poll: Duration,
    looked: Instant,
}

impl Process {
    pub(super) fn start(command: &mut Command, supervisor: &Arc<Supervisor>) -> io::Result<Self> {
        let ((stdin, to_stdin), (from_stdout, stdout), (from_stderr, stderr)) = (pipe()?, pipe()?, pipe()?);
        let (input, to_write) = mpsc::channel();
        let (received, output) = mpsc::sync_channel(16);
        let (drained, stderr_tail) = mpsc::channel();
        let last_write = Arc::new(Mutex::new(Instant::now()));
        let stamp = Arc::clone(&last_write);
        let write = move |text: String| {
            *stamp.lock().unwrap_or_else(PoisonError::into_inner) = Instant::now();
            (&to_stdin).write_all(text.as_bytes())
        };
        // The threads come first, so that starting them is no part of the program's time.
        thread::Builder::new().spawn(move || to_write.iter().try_for_each(write))?;
        thread::Builder::new()
            .spawn(move || pieces(from_stdout).try_for_each(|piece| received.send(piece)))?;
        thread::Builder::new().spawn(move || drained.send(tail_of(from_stderr)))?;
        let spawned = supervisor.start(command.stdin(stdin).stdout(stdout).stderr(stderr));
        // The command holds copies of the program's ends, which would keep the pipes open.
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        let (child, started) = spawned?;
        Ok(Self {
            child,
            supervisor: Some(Arc::clone(supervisor)),
            started,
            arrived: started,
            ended_mid_line: false,
            input: Some(input),
            last_write,
            output,
            stderr_tail,
            pending: Vec::new(),
            consumed: 0,
            unanswered: 0,
            status: None,
            memory_limit: None,
            footprint: Footprint::default(),
            shortest_poll: POLL / 4,
            looked: started,
        })
    }

    /// Queues `text` for standard input. If the program is dead, the next read says so.
    pub(super) fn send(&mut self, text: String) {
        let _ = self.input.as_ref().map(|input| input.send(text));
    }

    /// From when the writing of the latest text began, to the latest line.
    pub(super) fn response_time(&self) -> Duration {
        self.arrived - *self.last_write.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn close_input(&mut self) {
        self.input = None;
    }

    /// Notes that the output so far has led to an answer.
    pub(super) fn answered(&mut self) {
        self.unanswered = 0;
    }

    /// Drops the lines that came after the last answer, so that they are not taken for the next.
    pub(super) fn discard_output(&mut self) {
        self.pending.clear();
        self.consumed = 0;
        self.output.try_iter().take(16).for_each(drop);
    }

    pub(super) fn read_line(
        &mut self,
        deadline: Option<Instant>,
        limits: &Limits,
    ) -> Result<String, NoAnswer> {
        let mut searched = 0;
        loop {
            let unread = &self.pending[self.consumed..];
            if self.unanswered + searched > MOST_UNANSWERED {
                return Err(NoAnswer::TooMuchOutput);
            }
            if let Some(end) = memchr::memchr(b'\n', &unread[searched..]).map(|offset| searched + offset) {
                let text = String::from_utf8_lossy(&unread[..end]).trim().to_owned();
                self.consumed += end + 1;
                self.unanswered += end + 1;
                return Ok(text);
            }
            searched = unread.len();
            self.pending.drain(..std::mem::take(&mut self.consumed));
            self.receive(deadline, limits)?;
        }
    }

    /// Waits for more output.
    fn receive(&mut self, deadline: Option<Instant>, limits: &Limits) -> Result<(), NoAnswer> {
        let mut died = None;
        while !limits.is_cancelled() {
            let poll = (self.started.elapsed() / 8).clamp(self.shortest_poll, POLL);
            if self.looked.elapsed() >= poll {
                self.check_memory()?;
            }
            let left = deadline.map_or(poll, |deadline| deadline.saturating_duration_since(Instant::now()));
            match self.output.recv_timeout(if died.is_some() { GRACE } else { left.min(poll) }) {
                Ok((bytes, at)) => {
                    self.pending.extend(bytes);
                    self.arrived = at;
                    return if deadline.is_some_and(|deadline| at > deadline) {
                        Err(NoAnswer::Timeout)
                    } else {
                        Ok(())
                    };
                }
                Err(RecvTimeoutError::Timeout) if died.is_none() => {
                    if self.has_exited() {
                        // A child of its own may be holding the pipe open.
                        died = Some(Instant::now());
                        self.end();
                    } else if left.is_zero() {
                        return Err(NoAnswer::Timeout);
                    }
                }
                Err(_) if !self.pending.is_empty() => {
                    self.pending.push(b'\n');
                    self.ended_mid_line = true;
                    return Ok(());
                }
                Err(_) => return Err(self.exited(died.unwrap_or_else(Instant::now), limits)),
            }
        }
        Err(NoAnswer::Cancelled)
    }

    /// Brings the footprint up to date, and fails if it is over the limit.
    pub(super) fn check_memory(&mut self) -> Result<(), NoAnswer> {
        if self.supervisor.is_some() {
            let Footprint { bytes, waited_ns } = footprint::of(self.child.id());
            self.footprint.bytes = self.footprint.bytes.max(bytes);
            self.footprint.waited_ns = self.footprint.waited_ns.max(waited_ns);
        }
        self.looked = Instant::now();
        let is_over = self.memory_limit.is_some() && self.footprint.bytes > self.memory_limit;
        if is_over { Err(NoAnswer::TooMuchMemory) } else { Ok(()) }
    }

    fn has_exited(&mut self) -> bool {
        self.supervisor.is_none() || Supervisor::has_exited(&mut self.child)
    }

    fn exited(&mut self, at: Instant, limits: &Limits) -> NoAnswer {
        let status = self.finish();
        let tail = self.stderr_tail.recv_timeout(GRACE).unwrap_or_default();
        let tail = String::from_utf8_lossy(&tail);
        let last_error = tail.lines().map(str::trim).rfind(|line| !line.is_empty()).unwrap_or_default();
        if status.is_some_and(was_told_to_stop) {
            // A scheduler signals all the processes of a job, and ours may get it a moment later.
            thread::sleep(GRACE);
        }
        if limits.is_cancelled() {
            return NoAnswer::Cancelled;
        }
        self.check_memory().err().unwrap_or(NoAnswer::Exited(Exit {
            status,
            last_error: last_error.to_owned(),
            at,
        }))
    }

    /// Lets the program exit by itself if it does so promptly, then ends whatever is left.
    pub(super) fn finish(&mut self) -> Option<ExitStatus> {
        self.close_input();
        let (began, mut pause) = (Instant::now(), Duration::from_micros(50));
        while !self.has_exited() && began.elapsed() < GRACE {
            thread::sleep(pause);
            pause = POLL.min(pause * 2);
        }
        let left_by_itself = self.has_exited();
        self.end();
        self.status.filter(|_| left_by_itself)
    }

    pub(super) fn end(&mut self) {
        if let Some(supervisor) = self.supervisor.take() {
            let (status, peak) = supervisor.end(&mut self.child);
            (self.status, self.footprint.bytes) = (status, self.footprint.bytes.max(peak));
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
    }
}

/// Whether `SIGTERM` ended it, or the child of a wrapper that passes the status on.
fn was_told_to_stop(status: ExitStatus) -> bool {
    #[cfg(unix)]
    if std::os::unix::process::ExitStatusExt::signal(&status) == Some(15) {
        return true;
    }
    status.code() == Some(128 + 15)
}

fn tail_of(stderr: impl Read) -> Vec<u8> {
    let mut tail = Vec::new();
    for (piece, _) in pieces(stderr) {
        tail.extend(piece);
        tail.drain(..tail.len().saturating_sub(STDERR_KEPT));
    }
    tail
}

/// Each piece of the stream as it arrives, and when it did.
fn pieces(mut stream: impl Read) -> impl Iterator<Item = (Vec<u8>, Instant)> {
    let mut buffer = vec![0; 1 << 16];
    std::iter::from_fn(move || {
        loop {
            match (stream.read(&mut buffer), Instant::now()) {
                (Ok(length @ 1..), at) => return Some((buffer[..length].to_vec(), at)),
                (Err(error), _) if error.kind() == io::ErrorKind::Interrupted => {}
                _ => return None,
            }
        }
    })
}

/// The moment `wait` after `start`, if there is one.
pub(super) fn deadline(start: Instant, wait: Option<Duration>) -> Option<Instant> {
    start.checked_add(wait?)
}
