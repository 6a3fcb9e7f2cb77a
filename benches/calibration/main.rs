//! Races each kind of solver against its twin, and against a copy with 3% more work, and counts the
//! verdicts. `docs/comparing.md` has the tables.
//!
//! `cargo bench --bench calibration` does all of it. Words after `--` choose among the cases, as in
//! `-- library 1us`. Each run is a process of its own: this program again, as `dokubench`.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;
use std::{env, fs, thread};

use dokubench::results::{self, Change, Run, Verdict};
use dokubench::{Algorithm, Control, Grid, Meter, Outcome, Registry, Solver, Task};

const RUNS: usize = 20;
const AS_DOKUBENCH: &str = "CALIBRATION_RUN";

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// `mrv`, which solves the transpose too for `extra` puzzles in 100.
struct Padded {
    solver: Box<dyn Solver>,
    extra: u64,
    calls: u64,
}

impl Solver for Padded {
    fn solve(&mut self, task: Task<'_>, meter: &mut Meter<'_>, answer: &mut [u8]) -> Outcome {
        self.calls += 1;
        if self.calls * 37 % 100 < self.extra {
            let cells = Vec::from_iter((0..81).map(|cell| task.puzzle.cells()[cell % 9 * 9 + cell / 9]));
            let transpose = Grid::from_cells(cells).expect("a transpose is a grid");
            self.solver.solve(Task::new(transpose.puzzle(), task.goal, task.seed), meter, answer);
        }
        self.solver.solve(task, meter, answer)
    }
}

fn registry() -> Registry {
    [("old", 0), ("twin", 0), ("more", 3)].into_iter().fold(Registry::builtin(), |registry, (name, extra)| {
        registry.with(Algorithm::new(&format!("built-in-{name}"), "", move |_, shape| {
            let solver = Registry::builtin().select("mrv").and_then(|mrv| mrv.build(shape));
            Ok(Box::new(Padded { solver: solver.map_err(|error| error.to_string())?, extra, calls: 0 }))
        }))
    })
}

struct Case<'a> {
    folder: &'a Path,
    kind: &'static str,
    puzzles: &'static str,
}

impl Case<'_> {
    fn label(&self, solver: &str) -> String {
        format!("{}-{solver}", self.kind)
    }

    fn run(&self, solvers: &[&str], flags: &str, out: &str) -> Result<Run> {
        let labels = Vec::from_iter(solvers.iter().map(|solver| self.label(solver))).join(",");
        let mut arguments = format!("run {} --solvers {labels} --out {out} --force {flags}", self.puzzles);
        for solver in solvers {
            match self.kind {
                "protocol" => arguments += &format!(" --external {}=./{solver}", self.label(solver)),
                "library" => arguments += &format!(" --library {}=./{solver}.so:solve", self.label(solver)),
                _ => {}
            }
        }
        dokubench(self.folder, &arguments)?;
        Ok(Run::open(self.folder.join(out))?)
    }

    /// The time of a puzzle, the longest run, the twin's false alarms and spread, and the 3% found.
    fn in_rounds(&self) -> Result<String> {
        let (mut twins, mut found, mut longest, mut time) = (Vec::new(), 0, 0f64, 0.0);
        for _ in 0..RUNS {
            let began = Instant::now();
            let run =
                self.run(&["old", "twin", "more"], "--threads 1 --repeats 10 --budget none", "rounds")?;
            longest = longest.max(began.elapsed().as_secs_f64());
            let mut changes = run.compare_with(&self.label("old"), 0)?.changes;
            found += usize::from(changes[1].verdict == Verdict::Slower);
            twins.push(changes.swap_remove(0));
            let summary = run.summary(&Control::default())?;
            time = summary.figures().find_map(|row| row.mean).map_or(0.0, |mean| mean.value / 1e3);
        }
        Ok(format!("{time:.1} µs | {longest:.1} s | {} | {found}", alarms(&twins)))
    }

    /// A twin's false alarms and spread in default runs, and between two of them.
    fn by_default(&self) -> Result<String> {
        let (mut together, mut apart) = (Vec::new(), Vec::new());
        for index in 0..=RUNS {
            let run = self.run(&["old", "twin"], "", &format!("default-{}", index % 2))?;
            if index > 0 {
                together.push(run.compare_with(&self.label("old"), 0)?.changes.swap_remove(0));
                let before = self.folder.join(format!("default-{}", 1 - index % 2));
                apart.push(results::compare(before, &run, 0)?.changes.swap_remove(0));
            }
        }
        Ok(format!("{} | {}", alarms(&together), alarms(&apart)))
    }
}

/// The false alarms, and the root mean square of the log ratios.
fn alarms(twins: &[Change]) -> String {
    let alarms =
        twins.iter().filter(|twin| matches!(twin.verdict, Verdict::Faster | Verdict::Slower)).count();
    let squares: f64 = twins.iter().filter_map(|twin| twin.time).map(|time| time.value.ln().powi(2)).sum();
    format!("{alarms} ({:.1}%)", 100.0 * (squares / twins.len() as f64).sqrt())
}

fn succeed(command: &mut Command) -> Result<()> {
    let output = command.stdin(Stdio::null()).output()?;
    if output.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&output.stderr).into()) }
}

fn dokubench(folder: &Path, arguments: &str) -> Result<()> {
    succeed(
        Command::new(env::current_exe()?)
            .args(arguments.split_whitespace())
            .env(AS_DOKUBENCH, "1")
            .current_dir(folder),
    )
}

fn prepare(folder: &Path) -> Result<()> {
    let source = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("benches/calibration/solver.c");
    for (suffix, flags) in [("", &[][..]), (".so", &["-shared", "-fPIC"])] {
        for (name, extra) in [("old", "-DEXTRA=0"), ("more", "-DEXTRA=3")] {
            let out = folder.join(format!("{name}{suffix}"));
            succeed(Command::new("cc").args(["-O2", extra]).args(flags).arg(&source).arg("-o").arg(out))?;
        }
        fs::copy(folder.join(format!("old{suffix}")), folder.join(format!("twin{suffix}")))?;
    }
    dokubench(folder, "generate --count 5000 --clues 55 --seed 1 --out 1us")?;
    dokubench(folder, "generate --count 768 --clues 22 --seed 1 --out 100us")
}

/// Runs `work` while every core has something else to do.
fn while_busy<T>(work: impl FnOnce() -> T) -> T {
    let done = AtomicBool::new(false);
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| while !std::hint::black_box(&done).load(Ordering::Relaxed) {});
        }
        let result = work();
        done.store(true, Ordering::Relaxed);
        result
    })
}

fn calibrate(words: &[String]) -> Result<()> {
    let folder = tempfile::tempdir()?;
    prepare(folder.path())?;
    println!(
        "| machine | solver | a puzzle | longest run | twin, 10 rounds | 3% found | twin, default run | twin, two runs |"
    );
    println!("|---|---|--:|--:|--:|--:|--:|--:|");
    for machine in ["idle", "busy"] {
        for (kind, puzzles) in
            ["protocol", "library", "built-in"].into_iter().flat_map(|kind| [(kind, "1us"), (kind, "100us")])
        {
            if words.iter().all(|word| [machine, kind, puzzles].contains(&&**word)) {
                let case = Case { folder: folder.path(), kind, puzzles };
                let measure = || Ok::<_, Box<dyn Error>>([case.in_rounds()?, case.by_default()?].join(" | "));
                println!(
                    "| {machine} | {kind} | {} |",
                    if machine == "busy" { while_busy(measure) } else { measure() }?
                );
            }
        }
    }
    Ok(())
}

fn main() -> Result<ExitCode> {
    if env::var_os(AS_DOKUBENCH).is_some() {
        return Ok(dokubench::main_with(registry()));
    }
    calibrate(&Vec::from_iter(env::args().skip(1).filter(|word| !word.starts_with('-'))))
        .map(|()| ExitCode::SUCCESS)
}
