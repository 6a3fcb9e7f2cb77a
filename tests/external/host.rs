//! A program that hosts the library keeps its own children, and is left none of a solver's.

use std::os::unix::process::CommandExt;
use std::process::Stdio;

use dokubench::harness::{Program, ProgramMode};
use dokubench::{Claim, Control, Error, Goal, Grid, Limits, Meter, Registry, Shape, Solver, Stop, Task};

use super::*;

/// `unruly.c` in the bench's folder, as `script` starts it with `"$@"`.
fn program(bench: &Bench, script: &str) -> Program {
    let (folder, unruly) = (quoted(&bench.path("")), unruly("lines").replacen("lines=", "", 1));
    let command = format!(r#"sh -c 'cd "$0" && {script}' {folder} {unruly}"#);
    Program::new("mine", command).mode(ProgramMode::Lines).startup_timeout(None)
}

fn registry(bench: &Bench) -> Registry {
    Registry::builtin().with(program(bench, r#"exec "$@""#).probe(&Control::default()).unwrap())
}

fn instance(registry: &Registry) -> Box<dyn Solver> {
    registry.select("mine").unwrap().build(Shape::CLASSIC).unwrap()
}

fn claim(solver: &mut dyn Solver, blanks: usize, timeout: Option<Duration>) -> Claim {
    let grid: Grid = with_blanks(blanks).parse().unwrap();
    let limits = Limits::new(timeout, None);
    solver.solve(Task::new(grid.puzzle(), Goal::FIRST, 1), &mut Meter::new(&limits), &mut [0; 81]).claim
}

#[test]
fn a_time_out_ends_the_solvers_descendants_and_none_of_the_hosts_children() {
    let child = |script: &str| {
        let mut command = Command::new("sh");
        command.args(["-c", script]).stdin(Stdio::piped());
        command
    };
    let waits = "read -r _; exit 7";
    let mut children = vec![
        child(waits).spawn(),
        child(waits).process_group(0).spawn(),
        child("exit 7").process_group(0).spawn(),
    ];

    let bench = Bench::with(&[]);
    let registry = registry(&bench);
    children.push(child(waits).process_group(0).spawn());
    let mut solver = instance(&registry);
    with_growing_limit(|limit| {
        assert_eq!(claim(&mut *solver, HANG, Some(limit)), Stop::Timeout.into());
        bench.path("hanging").exists()
    });
    bench.wait_for_no_survivors();
    #[cfg(target_os = "linux")]
    assert_eq!(rustix::process::child_subreaper(), Ok(None));
    drop((solver, registry));

    for child in children {
        assert_eq!(child.unwrap().wait().unwrap().code(), Some(7));
    }
}

#[test]
fn cancelling_ends_the_solvers_descendants() {
    let (bench, control) = (Bench::with(&[]), Control::default());
    let hangs = program(&bench, &format!(r#"echo {} | "$@""#, with_blanks(HANG)));
    std::thread::scope(|scope| {
        let probing = scope.spawn(|| hangs.probe(&control).err());
        wait_until("the program hangs", || bench.path("hanging").exists());
        assert_eq!(bench.survivors().len(), 3);
        control.cancel();
        assert!(matches!(probing.join().unwrap(), Some(Error::Cancelled)));
    });
    bench.wait_for_no_survivors();
}

#[test]
fn ending_one_instance_spares_the_descendants_of_another() {
    let bench = Bench::with(&[]);
    let registry = registry(&bench);
    let (mut kept, mut ended) = (instance(&registry), instance(&registry));
    bench.wait_for_no_survivors();
    assert_eq!(claim(&mut *kept, CHILDREN, None), Claim::Solved(1));
    let of_kept = bench.survivors();
    assert_eq!(of_kept.len(), 3);
    assert_eq!(claim(&mut *ended, CHILDREN, None), Claim::Solved(1));
    drop(ended);
    wait_until("the other instance is gone", || bench.survivors().len() <= 3);
    assert_eq!(claim(&mut *kept, HARMLESS, None), Claim::Solved(1));
    assert_eq!(bench.survivors(), of_kept);
}
