//! Joining the shards of a run into the folder that the unsplit run would have left.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs;

use anyhow::{Context, Result, bail, ensure};

use super::agreement;
use crate::harness::{Destination, Experiment};
use crate::results::folder::Tally;
use crate::results::folder::{Encoder, Manifest, RecordReader, RecordWriter, RunFolder};

/// Writes the records of all `parts` to `out`. A single folder is copied, whole run or not.
pub(crate) fn merge(parts: &[RunFolder], out: &RunFolder, force: bool, note: fn(String)) -> Result<Manifest> {
    let manifests = parts.iter().map(RunFolder::read_manifest).collect::<Result<Vec<_>>>()?;
    let merged = combine(parts, &manifests)?;
    if let Some(warning) = manifests.iter().find_map(|part| agreement::mixed_builds(&merged, part)) {
        note(warning);
    }
    let real_path = |folder: &RunFolder| fs::canonicalize(folder.path()).ok();
    ensure!(
        parts.iter().all(|part| real_path(part) != real_path(out)),
        "--out must not be one of the folders read"
    );
    let destination = Destination::claim(Some(out.path()), force, false)?;
    destination.clear()?;
    let written =
        interleave(parts, &manifests, out, &merged).and_then(|()| gather_side_files(parts, out, &merged));
    if written.is_err() {
        destination.clear()?;
    }
    written.and_then(|()| out.write_manifest(&merged))?;
    Ok(merged)
}

/// The manifest of the whole, if the parts make one.
fn combine(parts: &[RunFolder], manifests: &[Manifest]) -> Result<Manifest> {
    let name = |index: usize| parts[index].path().display();
    let Some(mut merged) = manifests.first().cloned() else { bail!("there is no run folder to merge") };
    if parts.len() == 1 && merged.settings.shard.is_none() {
        return Ok(merged);
    }
    let count = merged.settings.shard.map_or(0, |shard| shard.count);
    let mut holders = std::collections::BTreeMap::new();
    for (index, manifest) in manifests.iter().enumerate() {
        let Some(shard) = manifest.settings.shard else {
            bail!(
                "{} is a whole run, not a shard; `dokubench compare` sets two runs side by side",
                name(index)
            );
        };
        let mut changes = agreement::differences(&manifests[0], manifest);
        if shard.count != count {
            changes.push(format!("the number of shards changed from {count} to {}", shard.count));
        }
        ensure!(
            changes.is_empty(),
            "{} and {} are not shards of one run: {}",
            name(0),
            name(index),
            changes.join("; ")
        );
        if let Some(other) = holders.insert(shard.index, index) {
            bail!("shard {shard} is given twice: {} and {}", name(other), name(index));
        }
        ensure!(
            manifest.finished,
            "shard {shard} is unfinished: run `dokubench run --resume --out {}`",
            parts[index].as_argument()
        );
        for machine in std::iter::once(&manifest.machine).chain(&manifest.other_machines) {
            agreement::note_machine(&mut merged, machine);
        }
        merged.settings.threads = merged.settings.threads.max(manifest.settings.threads);
        merged.started = merged.started.min(manifest.started.clone());
    }
    let missing = (1..=count).filter(|index| !holders.contains_key(index));
    let missing: Vec<_> = missing.take(50).map(|index| format!("{index}/{count}")).collect();
    ensure!(
        missing.is_empty(),
        "missing shard{}: {}",
        if missing.len() > 1 { "s" } else { "" },
        missing.join(", ")
    );
    merged.settings.shard = None;
    Ok(merged)
}

/// Each part's chunks are in serial order, so taking the lowest each time restores the schedule.
fn interleave(parts: &[RunFolder], manifests: &[Manifest], out: &RunFolder, merged: &Manifest) -> Result<()> {
    let (encoder, mut writer) = (Encoder::new(merged)?, RecordWriter::create(out, merged)?);
    let (mut heads, mut order) = (Vec::new(), BinaryHeap::new());
    for (part, manifest) in parts.iter().zip(manifests) {
        let (mut reader, mut attempts) = (RecordReader::open(part, manifest)?, Vec::new());
        if let Some(chunk) = reader.next(&mut attempts)? {
            order.push(Reverse((chunk.serial, heads.len())));
            heads.push((reader, chunk, attempts));
        }
    }
    while let Some(Reverse((_, index))) = order.pop() {
        let (reader, chunk, attempts) = &mut heads[index];
        writer.append(&encoder.encode(chunk, attempts))?;
        if let Some(next) = reader.next(attempts)? {
            *chunk = next;
            order.push(Reverse((next.serial, index)));
        }
    }
    writer.flush()?;
    if !merged.settings.rows {
        let mut tally = Tally::new(merged);
        for (part, manifest) in parts.iter().zip(manifests) {
            tally.absorb(Tally::load(part, manifest)?);
        }
        out.write(RunFolder::TALLY, serde_json::to_vec(&tally)?)?;
    }
    Ok(())
}

fn gather_side_files(parts: &[RunFolder], out: &RunFolder, merged: &Manifest) -> Result<()> {
    let (mut boards, mut curves) = (Vec::new(), Vec::new());
    for part in parts {
        boards.extend(part.read_boards()?);
        curves.extend(part.read_curves()?);
    }
    boards.sort();
    boards.dedup();
    out.write_table(RunFolder::BOARDS, &boards)?;
    out.write_table(RunFolder::CURVES, &curves)?;
    let Some(path) = parts.iter().map(|part| part.file(RunFolder::EXPERIMENT)).find(|path| path.exists())
    else {
        return Ok(());
    };
    let mut experiment = Experiment::load(&path)?;
    experiment.shard = merged.settings.shard;
    // A copy of piped input stays in its shard's folder, which must be found from the new one.
    for input in experiment
        .inputs
        .iter_mut()
        .filter(|input| std::path::Path::new(input).starts_with(path.with_file_name("inputs")))
    {
        *input = std::path::absolute(&*input)
            .context("cannot locate a shard's input")?
            .to_string_lossy()
            .into_owned();
    }
    experiment.save_in(out)
}
