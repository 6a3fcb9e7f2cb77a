//! Scoring what models made of puzzles. `docs/scoring.md` gives each figure's formula.

mod figures;
mod groups;
mod marking;
mod options;
mod questions;
mod sheet;

use std::collections::HashSet;

pub(crate) use figures::{ComputeCurve, Outcome};
pub use figures::{Score, ScorePair};
pub(crate) use marking::Verdict;
pub use options::ScoreOptions;
pub(crate) use questions::Questions;
pub(crate) use sheet::{Mistake, Sheet};

use self::groups::Groups;
use crate::base::control::Control;
use crate::base::error::{Result, ensure};
use crate::formats::{Decoder, Source};
use crate::solver::Registry;

/// The figures of some models on the same puzzles. It displays as the table that `dokubench score` prints.
pub struct Scores {
    pub(crate) questions: Questions,
    pub(crate) sheets: Vec<Sheet>,
    pub(crate) groups: Groups,
    pub(crate) scores: Vec<Score>,
    pub(crate) pairs: Vec<ScorePair>,
    pub(crate) curves: Vec<ComputeCurve>,
    /// What was read, and what a reader of the figures should know.
    pub(crate) notes: Vec<String>,
    /// The files that were read, which no output may replace.
    pub(crate) inputs: Vec<std::path::PathBuf>,
}

impl Scores {
    /// A row for each group and model. The group `all` comes first.
    pub fn scores(&self) -> &[Score] {
        &self.scores
    }

    /// Each two models on each group, compared on the puzzles that both answered.
    pub fn pairs(&self) -> &[ScorePair] {
        &self.pairs
    }
}

/// Scores each model's predictions, given with its name. A wrong or unreadable answer is a result.
///
/// ```
/// use dokubench::formats::Source;
/// use dokubench::results::{ScoreOptions, score};
///
/// let file = "puzzle,prediction\n1..4..1..3..4..3,It is 1234341223414123.\n.2..3..2..4..1..,No idea\n";
/// let model = ("mine".to_owned(), Source::Bytes("answers".to_owned(), file.as_bytes().into()));
/// let scores = score(&[model], &ScoreOptions::default(), &Default::default())?;
/// let all = &scores.scores()[0];
/// assert_eq!((all.solved, all.unreadable, all.exact_accuracy.value), (1, 1, 0.5));
/// # Ok::<(), dokubench::Error>(())
/// ```
pub fn score(models: &[(String, Source)], options: &ScoreOptions, control: &Control) -> Result<Scores> {
    ensure!(!models.is_empty(), Invalid, "there are no predictions to score");
    let mut names = HashSet::new();
    for name in models.iter().map(|model| &model.0).chain(&options.baselines) {
        ensure!(names.insert(name), Invalid, "two models are called `{name}`: name them, as in NAME=PATH");
    }
    let (decoder, registry) = (Decoder::new(options.extract.as_deref())?, Registry::builtin());
    let baselines =
        options.baselines.iter().map(|spec| registry.select(spec)).collect::<Result<Vec<_>, _>>()?;

    let pool = control.pool()?;
    let (mut questions, mut sheets, mut notes) = (Questions::default(), Vec::new(), Vec::new());
    if let Some(puzzles) = &options.puzzles {
        notes.push(questions.read(puzzles, options, &pool, control)?);
    }
    for (name, source) in models {
        let (sheet, said) = Sheet::read(name, source, &mut questions, &decoder, options, &pool, control)?;
        sheets.push(sheet);
        notes.extend(said);
    }
    notes.extend(questions.remarks());
    for baseline in baselines {
        let (sheet, said) = Sheet::of_solver(baseline, &questions, control)?;
        sheets.extend(Some(sheet).filter(|sheet| !sheet.marks.is_empty()));
        notes.extend(said);
    }
    let groups = Groups::new(&mut questions, options, &pool, control, &mut notes)?;
    let curves = sheets
        .iter_mut()
        .enumerate()
        .filter_map(|(model, sheet)| ComputeCurve::new(model, sheet, &mut notes));
    let curves = curves.collect();
    let (scores, pairs) = figures::work_out(&sheets, &questions, &groups);
    notes.iter().for_each(|note| control.note(note));
    let sources = models.iter().map(|model| &model.1).chain(&options.puzzles).chain(&options.train);
    let inputs = sources.flat_map(Source::files).collect();
    Ok(Scores { questions, sheets, groups, scores, pairs, curves, notes, inputs })
}
