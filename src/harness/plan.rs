//! Everything that a run needs, loaded and checked before any work starts.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Result, ensure};

use super::corpus::{Corpus, Origin};
use super::grouping::{self, Group};
use super::judge::Ruling;
use super::{Experiment, Listener, lineup, provenance, rating};
use crate::base::random::{Rng, derive_seed, hash_bytes};
use crate::formats::Source;
use crate::puzzle::{Batch, Puzzles, Shape, Symmetry};
use crate::results::folder::{
    self, Chunk, FORMAT_VERSION, GroupInfo, Manifest, Mode, RunSettings, SolverInfo,
};
use crate::solver::{Contestant, Goal, Limits, Registry};

const DEFAULT_INPUTS: [&str; 3] = ["easy", "medium", "hard"];

pub(crate) struct Plan {
    pub(crate) manifest: Manifest,
    pub(super) contestants: Vec<Contestant>,
    pub(super) pool: rayon::ThreadPool,
    experiment: Experiment,
    datasets: Vec<Dataset>,
    /// Each with the index of its dataset, in the manifest's order.
    groups: Vec<(usize, Group)>,
}

struct Dataset {
    corpus: Corpus,
    /// What referees have found of each puzzle.
    rulings: Vec<Ruling>,
}

impl Plan {
    pub(crate) fn new(experiment: Experiment, registry: &Registry, listener: &dyn Listener) -> Result<Self> {
        let settings = experiment.settings()?;
        let contestants = lineup::choose(&experiment.solvers, registry)?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(settings.threads).build();
        let pool = pool.context("cannot start the worker threads")?;
        let (mut datasets, mut groups) = (Vec::new(), Vec::new());
        for mut corpus in pool.install(|| load(&experiment, listener))? {
            let sample = folder::sample(corpus.store.len(), settings.limit.0, settings.seed);
            let grades =
                pool.install(|| rating::rate_if_needed(&mut corpus, &sample, settings.group_by, listener));
            let split = grouping::split(&corpus, sample, settings.group_by, &grades);
            groups.extend(split.into_iter().map(|group| (datasets.len(), group)));
            let rulings = std::iter::repeat_with(Ruling::default).take(corpus.store.len()).collect();
            datasets.push(Dataset { corpus, rulings });
        }
        check_buildable(&contestants, &groups)?;
        let mut plan =
            Self { manifest: Manifest::default(), contestants, pool, experiment, datasets, groups };
        plan.manifest = plan.describe(settings);
        Ok(plan)
    }

    fn describe(&self, settings: RunSettings) -> Manifest {
        let group_info = |(dataset, group): &(usize, Group)| GroupInfo {
            dataset: self.datasets[*dataset].corpus.info.name.clone(),
            grade: group.name.clone(),
            side: group.kind.shape.side(),
            puzzles: group.members.len() as u64,
        };
        Manifest {
            format_version: FORMAT_VERSION,
            finished: false,
            title: self.experiment.title.clone(),
            started: provenance::now(),
            command: provenance::command(),
            settings,
            datasets: self.datasets.iter().map(|dataset| dataset.corpus.info.clone()).collect(),
            groups: self.groups.iter().map(group_info).collect(),
            solvers: self.contestants.iter().map(solver_info).collect(),
            program: provenance::program(),
            machine: provenance::machine(&self.pool),
            other_machines: Vec::new(),
        }
    }

    /// The experiment that repeats this run from inside `folder`, where it saves any piped input.
    pub(super) fn repeatable_in(&self, folder: &std::path::Path) -> Result<Experiment> {
        let mut inputs = Vec::new();
        for Dataset { corpus, .. } in &self.datasets {
            match &corpus.origin {
                Origin::Input(input) => inputs.push(input.clone()),
                Origin::Fleeting => {
                    let copy = format!("inputs/{}.csv", corpus.info.name);
                    let path = folder.join(&copy);
                    corpus.save(&path).with_context(|| format!("cannot write {}", path.display()))?;
                    inputs.push(copy);
                }
                Origin::Generated => {}
            }
        }
        let solvers = self.contestants.iter().map(|contestant| contestant.label.clone()).collect();
        Ok(self.experiment.spelled_out(&self.manifest.settings, inputs, solvers))
    }

    pub(super) fn goal(&self) -> Goal {
        match self.manifest.settings.mode {
            Mode::First => Goal::FIRST,
            Mode::Unique => Goal::UNIQUE,
        }
    }

    pub(super) fn limits(&self, cancel: Arc<AtomicBool>) -> Limits {
        let settings = &self.manifest.settings;
        Limits { cancel: Some(cancel), ..Limits::new(settings.timeout.0, settings.node_limit.0) }
    }

    pub(super) fn dataset_of(&self, group: usize) -> (&Corpus, &[Ruling]) {
        let Dataset { corpus, rulings } = &self.datasets[self.groups[group].0];
        (corpus, rulings)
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
    pub(super) fn fill_seeds(&self, solver: usize, repeat: u32, puzzles: Batch<'_>, seeds: &mut [u64]) {
        let spec = hash_bytes(self.manifest.solvers[solver].spec.as_bytes());
        let round_seed = derive_seed(derive_seed(self.manifest.settings.seed, spec), repeat.into());
        for (seed, puzzle) in seeds.iter_mut().zip(puzzles.iter()) {
            *seed = derive_seed(round_seed, hash_bytes(puzzle.cells()));
        }
    }
}

fn load(experiment: &Experiment, listener: &dyn Listener) -> Result<Vec<Corpus>> {
    let names_no_dataset = experiment.inputs.is_empty() && experiment.generate.is_empty();
    let inputs = if names_no_dataset { &DEFAULT_INPUTS.map(String::from)[..] } else { &experiment.inputs };
    let sources: Vec<_> = inputs.iter().map(|input| Source::resolve(input)).collect::<Result<_, _>>()?;
    let mut corpora = Vec::new();
    for (input, source) in inputs.iter().zip(sources) {
        corpora.push(Corpus::read(input, &source, &experiment.reading, listener)?);
    }
    for generated in &experiment.generate {
        corpora.push(generated.make(listener)?);
    }
    let mut names = std::collections::HashSet::new();
    for corpus in &mut corpora {
        ensure!(corpus.store.len() > 0, "{} holds no puzzle", corpus.info.source);
        let stem = corpus.info.name.replace(char::is_control, " ");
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
        for contestant in contestants.iter().filter(|contestant| contestant.algorithm.external.is_none()) {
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
        node: algorithm.node.clone(),
        complete: algorithm.complete,
        stochastic: algorithm.stochastic,
        batched: algorithm.batched,
        external: algorithm.external.clone(),
    }
}
