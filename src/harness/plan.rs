//! Everything that a run needs, loaded and checked before any work starts.

use super::corpus::Corpus;
use super::experiment::Experiment;
use super::grouping::{self, Group};
use super::{external, lineup, provenance, rating};
use crate::base::control::Control;
use crate::base::error::{Result, ensure};
use crate::base::random::{Rng, derive_seed, hash_bytes};
use crate::puzzle::{Batch, Puzzles, Shape, Symmetry};
use crate::referee::KnownCount;
use crate::results::folder::{self, Chunk, FORMAT_VERSION, GroupInfo, Manifest, RunSettings, SolverInfo};
use crate::solver::{Contestant, Goal, Limits, Registry};

pub(super) struct Plan {
    pub(super) manifest: Manifest,
    pub(super) contestants: Vec<Contestant>,
    pub(super) pool: rayon::ThreadPool,
    datasets: Vec<Dataset>,
    /// Whether all solvers are kept on one core.
    pub(super) pins: bool,
    /// Each with the index of its dataset, in the manifest's order.
    groups: Vec<(usize, Group)>,
}

struct Dataset {
    corpus: Corpus,
    /// What referees have found of each puzzle.
    known_counts: Vec<KnownCount>,
}

impl Plan {
    /// Probes the experiment's programs and loads its datasets.
    pub(super) fn new(experiment: &Experiment, registry: &Registry, control: &Control) -> Result<Self> {
        let settings = experiment.settings(control)?;
        let control = &control.clone().threads(settings.threads);
        let pool = control.pool()?;
        let registry = external::enlist(registry, &experiment.external, settings.memory_limit.0, control)?;
        let contestants = lineup::choose(&experiment.solvers, &registry)?;
        let (mut datasets, mut groups) = (Vec::new(), Vec::new());
        for mut corpus in load(experiment, control)? {
            let sample = folder::sample(corpus.store.len(), settings.limit.0, settings.seed);
            let grades = pool.install(|| {
                rating::rate_if_needed(&mut corpus, &sample, settings.group_by.as_ref(), control)
            })?;
            let split = grouping::split(&corpus, sample, settings.group_by.as_ref(), &grades)?;
            groups.extend(split.into_iter().map(|group| (datasets.len(), group)));
            let known_counts = std::iter::repeat_with(KnownCount::default).take(corpus.store.len()).collect();
            datasets.push(Dataset { corpus, known_counts });
        }
        check_buildable(&contestants, &groups)?;
        let pins =
            cfg!(target_os = "linux") && settings.threads == 1 && settings.repeats > 1 && !experiment.no_pin;
        if pins && contestants.iter().any(|contestant| !contestant.algorithm.in_process) {
            control.note("the solvers take turns on one core; --no-pin frees one that uses several");
        }
        let mut plan = Self { manifest: Manifest::default(), contestants, pool, datasets, pins, groups };
        plan.manifest = plan.describe(experiment, settings);
        Ok(plan)
    }

    fn describe(&self, experiment: &Experiment, settings: RunSettings) -> Manifest {
        let group_info = |(dataset, group): &(usize, Group)| GroupInfo {
            dataset: self.datasets[*dataset].corpus.info.name.clone(),
            grade: group.name.clone(),
            side: group.kind.shape.side(),
            tall_boxes: group.kind.shape.is_tall(),
            puzzles: group.members.len() as u64,
        };
        Manifest {
            format_version: FORMAT_VERSION,
            finished: false,
            title: experiment.title.clone(),
            started: provenance::now(),
            command: experiment.command.clone(),
            settings,
            datasets: self.datasets.iter().map(|dataset| dataset.corpus.info.clone()).collect(),
            groups: self.groups.iter().map(group_info).collect(),
            solvers: self.contestants.iter().map(solver_info).collect(),
            program: provenance::program(),
            machine: provenance::machine(&self.pool),
            other_machines: Vec::new(),
        }
    }

    pub(super) fn corpora(&self) -> impl Iterator<Item = &Corpus> {
        self.datasets.iter().map(|dataset| &dataset.corpus)
    }

    /// The positions of a dataset's puzzles that are in the run, rising.
    pub(super) fn sample_of(&self, dataset: usize) -> Vec<u32> {
        let groups = self.groups.iter().filter(|group| group.0 == dataset);
        let mut positions = Vec::from_iter(groups.flat_map(|(_, group)| group.members.iter().copied()));
        positions.sort_unstable();
        positions
    }

    pub(super) fn goal(&self) -> Goal {
        self.manifest.settings.mode.goal()
    }

    pub(super) fn limits(&self) -> Limits {
        Limits::new(self.manifest.settings.timeout.0, self.manifest.settings.node_limit.0)
    }

    pub(super) fn dataset_of(&self, group: usize) -> (&Corpus, &[KnownCount]) {
        let Dataset { corpus, known_counts } = &self.datasets[self.groups[group].0];
        (corpus, known_counts)
    }

    /// The positions of a group's puzzles in their dataset, in the seeded order.
    pub(super) fn members(&self, group: usize) -> &[u32] {
        &self.groups[group].1.members
    }

    pub(super) fn positions(&self, chunk: &Chunk) -> &[u32] {
        &self.members(chunk.group)[chunk.offset as usize..][..chunk.puzzles as usize]
    }

    /// Replaces the contents of `out` with these puzzles, as every solver gets them in this round.
    pub(super) fn fetch(&self, group: usize, positions: &[u32], repeat: u32, out: &mut Puzzles) {
        let (store, settings) = (&self.dataset_of(group).0.store, &self.manifest.settings);
        let round_seed = derive_seed(derive_seed(settings.seed, hash_bytes(b"scramble")), repeat.into());
        out.clear();
        store.prefetch(positions);
        for &position in positions {
            store.with_puzzle(position, |puzzle| {
                if settings.scramble {
                    let mut rng = Rng::new(derive_seed(round_seed, position.into()));
                    Symmetry::random(puzzle.shape(), &mut rng).apply(puzzle, out);
                } else {
                    out.push(puzzle);
                }
            });
        }
    }

    /// A seed depends on the grid and not on its place, so an attempt can be replayed on its own.
    pub(super) fn seeds(&self, solver: usize, repeat: u32, puzzles: Batch<'_>) -> impl Iterator<Item = u64> {
        let spec = hash_bytes(self.manifest.solvers[solver].spec.as_bytes());
        let round_seed = derive_seed(derive_seed(self.manifest.settings.seed, spec), repeat.into());
        puzzles.iter().map(move |puzzle| derive_seed(round_seed, hash_bytes(puzzle.cells())))
    }
}

fn load(experiment: &Experiment, control: &Control) -> Result<Vec<Corpus>> {
    let mut corpora = Vec::new();
    let keeps_columns =
        !experiment.no_rows || experiment.group_by.as_ref().is_some_and(|by| by.column().is_some());
    for (input, source) in experiment.sources()? {
        corpora.push(Corpus::read(&input, &source, &experiment.reading, keeps_columns, control)?);
    }
    for generated in &experiment.generate {
        corpora.push(generated.make(control)?);
    }
    let mut names = std::collections::HashSet::new();
    for corpus in &mut corpora {
        ensure!(corpus.store.len() > 0, Invalid, "{} holds no puzzle", corpus.info.source);
        let stem = corpus.info.name.replace(|c: char| c.is_control() || std::path::is_separator(c), " ");
        let mut candidates =
            std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}-{number}")));
        corpus.info.name = candidates.find(|name| names.insert(name.clone())).unwrap_or_default();
    }
    Ok(corpora)
}

/// Finds now what only building shows, such as a missing model file.
fn check_buildable(contestants: &[Contestant], groups: &[(usize, Group)]) -> Result<()> {
    for shape in
        Shape::ALL.into_iter().filter(|&shape| groups.iter().any(|(_, group)| group.kind.shape == shape))
    {
        for contestant in contestants.iter().filter(|contestant| contestant.algorithm.in_process) {
            if contestant.supports(Batch::new(shape, &[]), Goal::FIRST) {
                contestant.build(shape)?;
            }
        }
    }
    Ok(())
}

fn solver_info(contestant: &Contestant) -> SolverInfo {
    let algorithm = &contestant.algorithm;
    SolverInfo {
        label: contestant.label.clone(),
        name: algorithm.name.clone(),
        spec: contestant.full_spec(),
        summary: algorithm.summary.clone(),
        node: algorithm.node.clone(),
        complete: algorithm.complete,
        stochastic: algorithm.stochastic,
        batched: algorithm.batched,
        external: algorithm.external.clone(),
        part: 0,
        stored: None,
    }
}
