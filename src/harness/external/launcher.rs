//! A checked command, and what is known of how its program behaves.

use std::fmt::Display;
use std::fs::File;
use std::hash::Hasher;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, LazyLock, Mutex, Once};
use std::time::Duration;

use super::greeting::{Greeting, VERSION};
use super::hosts;
use super::no_answer::quoted;
use super::output::OutputStyle;
use super::process::Process;
use super::program::{InputLayout, Program, ProgramMode};
use super::supervisor::Supervisor;
use crate::base::control::Control;
use crate::base::workers::lock;
use crate::puzzle::{Batch, Grid};
use crate::solver::Counter;

pub(super) const FILE: &str = "{file}";
pub(super) const PUZZLE: &str = "{puzzle}";

const STARTUP_TIMEOUT: Duration = Duration::from_secs(10);
/// The faults of one program that are described. The rest are only recorded.
const MOST_FAULT_NOTES: u32 = 3;
const MOST_COUNTERS: usize = 64;

/// Puzzles that cost any solver next to nothing.
pub(super) static TRIVIAL: LazyLock<[Grid; 2]> = LazyLock::new(|| {
    [
        "1.345678945678912378912345623156489756489.231897231564312645978645978312978312.45",
        "98765432.654321987321987654879546213546213879213.79546798465132465132798.32798465",
    ]
    .map(grid)
});

pub(super) fn grid(text: &str) -> Grid {
    text.parse().expect("the probe puzzles are well formed")
}

/// What probing found.
#[derive(Clone, Debug)]
pub(super) struct Behaviour {
    pub(super) mode: ProgramMode,
    pub(super) layout: InputLayout,
    pub(super) blank: char,
    pub(super) style: OutputStyle,
    /// All that an unmodified program declares is the default.
    pub(super) greeting: Greeting,
    /// Whether it answered at all. If not, `startup` is only a guess.
    pub(super) answers: bool,
    pub(super) startup: Duration,
    /// How much the start-up varies. No shorter time can be told from it.
    pub(super) resolution: Duration,
    /// The peak memory that a trivial puzzle takes, for a program that is gone before it can be watched.
    pub(super) startup_bytes: Option<u64>,
    /// The exit status that it gives, with no output, for a puzzle that has no solution.
    pub(super) no_solution_status: Option<i32>,
}

impl Behaviour {
    pub(super) fn new(mode: ProgramMode, layout: InputLayout, blank: char) -> Self {
        let (style, greeting) = Default::default();
        Self {
            mode,
            layout,
            blank,
            resolution: Duration::ZERO,
            startup_bytes: None,
            style,
            greeting,
            answers: false,
            startup: Duration::ZERO,
            no_solution_status: None,
        }
    }
}

/// A program, shared by all the instances of its solver.
pub(super) struct Launcher {
    pub(super) definition: Program,
    pub(super) behaviour: Behaviour,
    pub(super) words: Vec<String>,
    pub(super) memory_limit: Option<u64>,
    /// Whether it is looked at so often that its times mean nothing.
    pub(super) is_watched_closely: bool,
    supervisor: Arc<Supervisor>,
    control: Control,
    faults: AtomicU32,
    remarked: Once,
    /// The names of its counters so far.
    counters: Mutex<Vec<Arc<str>>>,
}

impl Launcher {
    pub(super) fn new(definition: &Program, control: &Control) -> Result<Self, String> {
        let name = &definition.name;
        if name.is_empty() || name == "all" || name.contains([':', ',', '|']) {
            return Err("a name cannot be empty or `all`, nor hold `:`, `,` or `|`".into());
        }
        if definition.blank.is_some_and(|blank| !blank.is_ascii() || blank.is_ascii_control()) {
            return Err("the blank must be a printable ASCII character".into());
        }
        if definition.no_solution.iter().any(|text| text.trim().is_empty()) {
            return Err("the text for no solution is empty".into());
        }
        let words = hosts::words(definition)?;
        Ok(Self {
            definition: definition.clone(),
            behaviour: Behaviour::new(ProgramMode::Batch, InputLayout::Line, '.'),
            words,
            supervisor: Arc::new(Supervisor::new()),
            control: control.clone(),
            memory_limit: None,
            is_watched_closely: false,
            remarked: Once::new(),
            counters: Mutex::default(),
            faults: AtomicU32::new(0),
        })
    }

    pub(super) fn mentions(&self, placeholder: &str) -> bool {
        self.definition.is_command() && self.words[1..].iter().any(|word| word.contains(placeholder))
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
        command.env("PYTHONUNBUFFERED", "1").env("DOKUBENCH_PROTOCOL", VERSION);
        let mut process = Process::start(&mut command, &self.supervisor)?;
        process.memory_limit = self.memory_limit;
        if self.is_watched_closely {
            process.shortest_poll = Duration::from_micros(10);
        }
        Ok(process)
    }

    pub(super) fn cannot_start(&self, error: &io::Error) -> String {
        let name = &self.words[0];
        let hint = match error.kind() {
            ErrorKind::NotFound if Path::new(name).is_file() && !name.contains(std::path::is_separator) => {
                format!("; did you mean `./{name}`?")
            }
            ErrorKind::NotFound if name.contains('=') => "; to set a variable, begin with `env`".to_owned(),
            ErrorKind::PermissionDenied => "; make it executable, or begin with its interpreter".to_owned(),
            _ => String::new(),
        };
        format!("cannot start `{name}`: {error}{hint}")
    }

    /// The longest wait for the program to become ready.
    pub(super) fn startup_timeout(&self) -> Option<Duration> {
        self.definition.startup_timeout.map_or(Some(STARTUP_TIMEOUT), |limit| limit.0)
    }

    /// `timeout`, widened for an attempt that includes a start-up, whose length varies.
    pub(super) fn with_startup(&self, timeout: Option<Duration>) -> Option<Duration> {
        timeout?.checked_add(self.behaviour.startup * 2 + Duration::from_millis(20))
    }

    /// The puzzles as an unmodified program reads them.
    pub(super) fn input(&self, puzzles: Batch<'_>) -> String {
        let Behaviour { layout, blank, .. } = self.behaviour;
        puzzles.iter().map(|puzzle| layout.write(puzzle, blank)).collect()
    }

    /// The name to record one of its counters under. `None` if it cannot be a column.
    pub(super) fn counter(&self, name: &str) -> Option<Arc<str>> {
        let mut names = lock(&self.counters);
        if let Some(known) = names.iter().find(|known| ***known == *name) {
            return Some(known.clone());
        } else if names.len() < MOST_COUNTERS && Counter::is_name(name) {
            names.push(name.into());
            return names.last().cloned();
        }
        self.note_once(format_args!(
            "{} is not recorded: up to {MOST_COUNTERS} keys are, each a letter and then letters, digits, `_`, `-` or `.`",
            quoted(name)
        ));
        None
    }

    /// Shows the first such message and no other.
    pub(super) fn note_once(&self, message: impl Display) {
        self.remarked.call_once(|| self.note(message));
    }

    pub(super) fn note(&self, message: impl Display) {
        self.control.note(format_args!("{}: {message}", self.definition.name));
    }

    /// Describes a fault, unless enough have been.
    pub(super) fn note_fault(&self, message: impl Display) {
        match self.faults.fetch_add(1, Ordering::Relaxed) {
            earlier if earlier < MOST_FAULT_NOTES => self.note(message),
            MOST_FAULT_NOTES => self.note("further breakdowns are recorded without a message"),
            _ => {}
        }
    }

    /// The executable, and each argument that names a file.
    pub(super) fn files(&self) -> Option<Vec<PathBuf>> {
        let arguments = self.words[1..].iter().map(PathBuf::from).filter(|path| path.is_file());
        Some(std::iter::once(locate(&self.words[0])?).chain(arguments).collect())
    }

    /// XXH3 of those files.
    pub(super) fn checksum(&self) -> Option<String> {
        let mut hasher = twox_hash::XxHash3_64::new();
        let mut buffer = vec![0; 1 << 16];
        for path in self.files()? {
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
