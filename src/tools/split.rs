//! Dividing puzzles into parts, such as a training set and a test set, with no leak between them.
//!
//! A puzzle and all its scrambles are one *class*. The classes are sorted by grade and then by a
//! seeded hash, and each in turn goes to the part that is furthest below its share. Nothing in that
//! depends on the order of the input.

use std::collections::HashMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::blocks::for_each_block;
use crate::base::control::Control;
use crate::base::error::{Error, Result, ensure};
use crate::formats::{Dataset, ReadOptions, Record, Source};
use crate::puzzle::Fingerprint;

/// What the parts get equal shares of: the size, and the label or else the whole part of the rating.
type Stratum = (usize, Option<Arc<str>>, Option<i32>);

struct Class {
    /// The least of its members'.
    stratum: Stratum,
    order: u64,
    puzzles: u64,
}

/// Hands `take` each puzzle of the inputs, in order, with the index of its part. The parts get the
/// puzzles of each grade in proportion to `shares`, and all scrambles of a puzzle go to the same part.
///
/// ```
/// use dokubench::formats::{ReadOptions, Source};
///
/// let (inputs, mut sizes) = ([Source::resolve("easy")?], [0, 0]);
/// dokubench::tools::split(&inputs, &ReadOptions::new(), &[80.0, 20.0], 1, &Default::default(), |part, _| {
///     Ok(sizes[part] += 1)
/// })?;
/// assert_eq!(sizes, [8000, 2000]);
/// # Ok::<(), dokubench::Error>(())
/// ```
pub fn split(
    inputs: &[Source],
    reading: &ReadOptions,
    shares: &[f64],
    seed: u64,
    control: &Control,
    mut take: impl FnMut(usize, Record<'_>) -> Result<()>,
) -> Result<()> {
    let are_shares = !shares.is_empty() && shares.iter().all(|share| share.is_normal() && *share > 0.0);
    ensure!(are_shares, Invalid, "each part needs a share above 0");
    // The inputs are read twice, so a pipe is kept in memory.
    let kept = |input: &Source| match input.is_fleeting() {
        true => Ok(Dataset::read(&mut input.open(reading)?)?.named(input.name()).into()),
        false => Ok(input.clone()),
    };
    let inputs = inputs.iter().map(kept).collect::<Result<Vec<Source>>>()?;
    let (classes, members) = classify(&inputs, reading, seed, control)?;
    let (parts, mut members, mut previous) = (deal(&classes, shares), members.into_iter(), None);
    let changed = || Error::Invalid("an input changed while it was being split".to_owned());
    for input in &inputs {
        for_each_block(input, reading, &control.clone().on_note(|_| {}), |block| {
            block.records().try_for_each(|record| {
                let class = members.next().ok_or_else(changed)?;
                take(parts[class], Record { is_copy: previous.replace(class) == Some(class), ..record })
            })
        })?;
    }
    members.next().map_or(Ok(()), |_| Err(changed()))
}

/// The classes, and the index of each puzzle's.
fn classify(
    inputs: &[Source],
    reading: &ReadOptions,
    seed: u64,
    control: &Control,
) -> Result<(Vec<Class>, Vec<usize>)> {
    let (pool, mut indices, mut label) = (control.pool()?, HashMap::new(), None::<Arc<str>>);
    let (mut classes, mut members) = (Vec::<Class>::new(), Vec::new());
    for input in inputs {
        for_each_block(input, reading, control, |block| {
            let puzzles = block.puzzles();
            let class_of = |index| Fingerprint::of_class(puzzles.get(index)).0;
            let fingerprints: Vec<_> =
                pool.install(|| (0..puzzles.len()).into_par_iter().map(class_of).collect());
            for (record, fingerprint) in block.records().zip(fingerprints) {
                if label.as_deref() != record.label {
                    label = record.label.map(Arc::from);
                }
                let band = record.rating.filter(|_| label.is_none()).map(|rating| rating.floor() as i32);
                let stratum = (puzzles.shape().side(), label.clone(), band);
                let index = *indices.entry(fingerprint).or_insert(classes.len());
                match classes.get_mut(index) {
                    Some(class) => {
                        (class.stratum, class.puzzles) =
                            (stratum.min(class.stratum.clone()), class.puzzles + 1)
                    }
                    None => classes.push(Class { stratum, order: fingerprint.seeded(seed), puzzles: 1 }),
                }
                members.push(index);
            }
            Ok(())
        })?;
    }
    Ok((classes, members))
}

/// The part of each class.
fn deal(classes: &[Class], shares: &[f64]) -> Vec<usize> {
    let mut order = Vec::from_iter(0..classes.len());
    order.sort_unstable_by_key(|&index| (&classes[index].stratum, classes[index].order));
    let (mut parts, mut owed, total) =
        (vec![0; classes.len()], vec![0.0; shares.len()], shares.iter().sum::<f64>());
    for index in order {
        let puzzles = classes[index].puzzles as f64;
        owed.iter_mut().zip(shares).for_each(|(owed, share)| *owed += puzzles * (share / total));
        parts[index] = (0..shares.len()).rev().max_by(|&a, &b| owed[a].total_cmp(&owed[b])).unwrap_or(0);
        owed[parts[index]] -= puzzles;
    }
    parts
}
