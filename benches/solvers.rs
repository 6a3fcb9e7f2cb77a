//! Every solver on every built-in dataset, with every time for one puzzle: `cargo bench -- hard/dlx`.
//! The report, with its plots, is `target/criterion/report/index.html`.
//!
//! Each iteration takes the next puzzle of the dataset, so branch predictors cannot learn them.
//! Attempts are cut off at 10 ms. Where that happens often (`cartesian` and the optimisers), and for
//! `singles` when it is stuck, the figure is for an attempt; `dokubench run` counts the failures.

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::{
    AxisScale, Criterion, PlotConfiguration, PlottingBackend, SamplingMode, Throughput, criterion_group,
    criterion_main,
};
use dokubench::{Dataset, Goal, Limits, Meter, Outcome, Registry, Shape, Solver, Task};

const GRADES: [&str; 4] = ["easy", "medium", "hard", "diabolical"];
const TIMEOUT: Duration = Duration::from_millis(10);

fn one_at_a_time(solver: &mut dyn Solver, dataset: &Dataset, limits: &Limits) -> impl FnMut() {
    let puzzles: Vec<_> = dataset.iter().collect();
    let (mut attempts, mut answer) = ((0..puzzles.len()).cycle().zip(0..), [0; 81]);
    move || {
        let (index, seed) = attempts.next().expect("the cycle never ends");
        black_box(solver.solve(
            Task::new(puzzles[index], Goal::FIRST, seed),
            &mut Meter::new(limits),
            &mut answer,
        ));
    }
}

/// The time for so many puzzles, at the pace of the whole calls that hold them. Calls are of the size
/// that `dokubench run` makes.
fn in_batches(solver: &mut dyn Solver, dataset: &Dataset, limits: &Limits) -> impl FnMut(u64) -> Duration {
    const CALL: usize = 1024;
    let (mut answers, mut outcomes) = (vec![0; CALL * 81], vec![Outcome::default(); CALL]);
    let calls: Vec<_> = dataset.batches().flat_map(|batch| batch.chunks(CALL)).collect();
    let mut calls = calls.into_iter().cycle();
    move |wanted| {
        let (start, mut solved) = (Instant::now(), 0);
        while solved < wanted {
            let puzzles = calls.next().expect("the cycle never ends");
            let count = puzzles.len();
            let (answers, outcomes) = (&mut answers[..count * 81], &mut outcomes[..count]);
            solver.solve_batch(puzzles, Goal::FIRST, &[0; CALL][..count], limits, answers, outcomes);
            solved += black_box(outcomes).len() as u64;
        }
        start.elapsed().mul_f64(wanted as f64 / solved as f64)
    }
}

fn solvers(criterion: &mut Criterion) {
    let (registry, limits) = (Registry::builtin(), Limits::new(Some(TIMEOUT), None));
    for grade in GRADES {
        let dataset = Dataset::open(grade).expect("the dataset is built in");
        let mut group = criterion.benchmark_group(grade);
        group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(1));
        group.plot_config(PlotConfiguration::default().summary_scale(AxisScale::Logarithmic));
        for name in registry.names() {
            let built = registry.select(name).and_then(|contestant| contestant.build(Shape::CLASSIC));
            let mut solver = built.expect("every built-in solver takes 9x9 puzzles");
            if name.ends_with("-batch") {
                let mut timed = in_batches(&mut *solver, &dataset, &limits);
                group.bench_function(name, |bencher| bencher.iter_custom(&mut timed));
            } else {
                let mut attempt = one_at_a_time(&mut *solver, &dataset, &limits);
                group.bench_function(name, |bencher| bencher.iter(&mut attempt));
            }
        }
        group.finish();
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .plotting_backend(PlottingBackend::Plotters)
        .sample_size(20)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_millis(1500))
        .nresamples(10_000);
    targets = solvers
}
criterion_main!(benches);
