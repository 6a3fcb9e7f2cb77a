//! Rating the puzzles of a sample whose file does not say what `--group-by` needs.

use super::corpus::Corpus;
use super::store::Kind;
use crate::base::control::Control;
use crate::base::error::Result;
use crate::logic::Difficulty;
use crate::puzzle::{Grade, GroupBy, GroupKey, Puzzles};
use crate::tools::rate::rate_all;

const COMPUTED: &str = "the Sudoku Explainer scale, computed for this run (9.0+ is recorded as 9)";

/// Gives the corpus ratings if it has none of its own, and returns the grades found, by position.
pub(super) fn rate_if_needed(
    corpus: &mut Corpus,
    sample: &[u32],
    by: Option<&GroupBy>,
    control: &Control,
) -> Result<Vec<Option<Grade>>> {
    let (has_own_ratings, by) = (corpus.has_own_ratings, by.map(|by| &by.key));
    let is_wanted = |corpus: &Corpus, position: u32| {
        let lacks =
            if by == Some(&GroupKey::Grade) { corpus.label(position).is_none() } else { !has_own_ratings };
        lacks && corpus.store.kind(position) == Kind::PLAIN
    };
    if !matches!(by, Some(GroupKey::Grade | GroupKey::Rating))
        || !sample.iter().any(|&position| is_wanted(corpus, position))
    {
        return Ok(Vec::new());
    }
    const BLOCK: usize = 1024;
    let mut grades = vec![None; corpus.store.len()];
    for (done, block) in sample.chunks(BLOCK).enumerate() {
        control
            .progress(&format!("rating {}", corpus.info.name), (done * BLOCK) as f64 / sample.len() as f64);
        let wanted: Vec<u32> =
            block.iter().copied().filter(|&position| is_wanted(corpus, position)).collect();
        let mut puzzles = Puzzles::default();
        wanted.iter().for_each(|&position| corpus.store.with_puzzle(position, |puzzle| puzzles.push(puzzle)));
        let ratings = rate_all(puzzles.batch(), control)?;
        for (position, difficulty) in wanted.into_iter().zip(ratings) {
            let Ok(Difficulty { rating, .. }) = difficulty else { continue };
            grades[position as usize] = Some(rating.grade());
            if !has_own_ratings {
                corpus.set_rating(position, rating.as_number());
            }
        }
    }
    corpus.info.rated_by.get_or_insert(COMPUTED.to_owned());
    if by == Some(&GroupKey::Grade) {
        let labelled =
            corpus.info.graded_by.take().map_or_else(String::new, |labels| format!("{labels}, or else "));
        corpus.info.graded_by = Some(format!("{labelled}the Sudoku Explainer scale, computed for this run"));
    }
    Ok(grades)
}
