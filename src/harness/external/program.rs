//! A checked command, and what is known of how its program behaves.

use std::fmt::Display;
use std::fs::File;
use std::hash::Hasher;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::Notify;
use super::definition::{Definition, Mode};
use super::keeper::Keeper;
use super::listener::Style;
use super::process::Process;
use super::protocol::{self, Greeting};
use crate::puzzle::Batch;

pub(super) const FILE: &str = "{file}";
pub(super) const PUZZLE: &str = "{puzzle}";

const STARTUP_TIMEOUT: Duration = Duration::from_secs(10);
/// The breakdowns of one program that are described. The rest are only recorded.
const MOST_COMPLAINTS: u32 = 3;

/// What probing found.
#[derive(Clone, Debug, Default)]
pub(super) struct Habits {
    pub(super) mode: Mode,
    pub(super) blank: char,
    pub(super) style: Style,
    /// All that an unmodified program declares is the default.
    pub(super) greeting: Greeting,
    /// Whether it answered at all. If not, `startup` is only a guess.
    pub(super) answers: bool,
    pub(super) startup: Duration,
    /// The exit status with which it passes over a puzzle that has no solution, in silence.
    pub(super) no_solution_status: Option<i32>,
}

/// A program, shared by all the instances of its solver.
pub(super) struct Program {
    pub(super) definition: Definition,
    pub(super) habits: Habits,
    words: Vec<String>,
    keeper: Arc<Keeper>,
    notify: Notify,
    complaints: AtomicU32,
}

impl Program {
    pub(super) fn new(definition: &Definition, notify: Notify) -> Result<Self> {
        let name = &definition.name;
        ensure!(
            !name.is_empty() && name != "all" && !name.contains([':', ',', '|']),
            "a name cannot be empty or `all`, nor hold `:`, `,` or `|`"
        );
        ensure!(
            definition.blank.is_none_or(|blank| blank.is_ascii() && !blank.is_ascii_control()),
            "the blank must be a printable ASCII character"
        );
        ensure!(
            definition.no_solution.iter().all(|text| !text.trim().is_empty()),
            "the text for no solution is empty"
        );
        // On Windows a backslash separates folders and escapes nothing.
        let command = definition.command.replace('\\', if cfg!(windows) { r"\\" } else { r"\" });
        let words = shlex::split(&command).context("a quote in the command is not closed")?;
        ensure!(!words.is_empty(), "the command is empty");
        Ok(Self {
            definition: definition.clone(),
            habits: Habits::default(),
            words,
            keeper: Keeper::shared(),
            notify,
            complaints: AtomicU32::new(0),
        })
    }

    pub(super) fn words(&self) -> &[String] {
        &self.words
    }

    pub(super) fn mentions(&self, placeholder: &str) -> bool {
        self.words[1..].iter().any(|word| word.contains(placeholder))
    }

    /// Starts the program. An `argument` replaces its placeholder, or else comes last.
    pub(super) fn start(&self, argument: Option<(&str, &str)>) -> io::Result<Process> {
        let mut command = Command::new(&self.words[0]);
        match argument {
            Some((placeholder, value)) if self.mentions(placeholder) => {
                command.args(self.words[1..].iter().map(|word| word.replace(placeholder, value)))
            }
            _ => command.args(&self.words[1..]).args(argument.map(|(_, value)| value)),
        };
        // Python would hold its output back on a pipe, and could then be timed only by the chunk.
        command.env("PYTHONUNBUFFERED", "1").env("DOKUBENCH_PROTOCOL", protocol::VERSION);
        Process::start(&mut command, &self.keeper)
    }

    /// The longest wait for the program to become ready.
    pub(super) fn startup_timeout(&self) -> Option<Duration> {
        self.definition.startup_timeout.map_or(Some(STARTUP_TIMEOUT), |limit| limit.0)
    }

    /// `timeout`, widened for an attempt that includes a start-up, whose length varies.
    pub(super) fn with_startup(&self, timeout: Option<Duration>) -> Option<Duration> {
        timeout?.checked_add(self.habits.startup * 2 + Duration::from_millis(20))
    }

    /// The puzzles as an unmodified program reads them, one a line.
    pub(super) fn input(&self, puzzles: Batch<'_>) -> String {
        let lines = puzzles.iter().map(|puzzle| format!("{puzzle}\n"));
        lines.collect::<String>().replace('.', self.habits.blank.encode_utf8(&mut [0; 4]))
    }

    pub(super) fn note(&self, message: impl Display) {
        (self.notify)(&format!("{}: {message}", self.definition.name));
    }

    /// Describes a breakdown, unless enough have been.
    pub(super) fn complain(&self, message: impl Display) {
        match self.complaints.fetch_add(1, Ordering::Relaxed) {
            earlier if earlier < MOST_COMPLAINTS => self.note(message),
            MOST_COMPLAINTS => self.note("further breakdowns are recorded without a message"),
            _ => {}
        }
    }

    /// XXH3 of the executable and of each argument that names a file.
    pub(super) fn checksum(&self) -> Option<String> {
        let arguments = self.words[1..].iter().map(PathBuf::from).filter(|path| path.is_file());
        let mut hasher = twox_hash::XxHash3_64::new();
        let mut buffer = vec![0; 1 << 16];
        for path in std::iter::once(locate(&self.words[0])?).chain(arguments) {
            let mut file = File::open(path).ok()?;
            while let length @ 1.. = file.read(&mut buffer).ok()? {
                hasher.write(&buffer[..length]);
            }
        }
        Some(format!("{:016x}", hasher.finish()))
    }
}

/// The file that the system runs for `program`.
fn locate(program: &str) -> Option<PathBuf> {
    if Path::new(program).components().count() > 1 {
        return Some(program.into());
    }
    let name = format!("{program}{}", std::env::consts::EXE_SUFFIX);
    std::env::split_paths(&std::env::var_os("PATH")?)
        .map(|folder| folder.join(&name))
        .find(|path| path.is_file())
}
