//! Joining the shards of a run into the folder that the unsplit run would have left.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs::{self, File};
use std::io;
use std::path::Path;

use super::folder::{
    Destination, Encoder, Manifest, RecordReader, RecordWriter, Run, RunFolder, Tally, agreement,
};
use crate::base::control::Control;
use crate::base::error::{Context, Result, bail, ensure};
use crate::base::overwrite::Overwrite;

/// Joins the folders of a run's shards into the folder `out`. A single folder is copied, whole run
/// or not. `force` replaces a run that is there.
pub fn merge(
    parts: &[impl AsRef<Path>],
    out: impl AsRef<Path>,
    force: bool,
    control: &Control,
) -> Result<Run> {
    let parts: Vec<_> = parts.iter().map(|part| RunFolder::at(part.as_ref())).collect();
    merge_folders(&parts, out.as_ref(), force, control)?;
    Ok(Run::open(out)?.force(force))
}

fn merge_folders(parts: &[RunFolder], out: &Path, force: bool, control: &Control) -> Result<()> {
    let manifests = parts.iter().map(RunFolder::read_manifest).collect::<Result<Vec<_>>>()?;
    let merged = combine(parts, &manifests)?;
    if let Some(warning) = manifests.iter().find_map(|part| agreement::mixed_builds(&merged, part)) {
        control.note(warning);
    }
    let is_out = |part: &RunFolder| same_file::is_same_file(part.path(), out).unwrap_or(false);
    ensure!(!parts.iter().any(is_out), WouldOverwrite, "--out must not be one of the folders read");
    let inputs = parts.iter().flat_map(RunFolder::records).collect();
    let destination = Destination::take(out, Overwrite { force, inputs }, false)?;
    destination.clear()?;
    let out = &destination.folder;
    let written = interleave(parts, &manifests, out, &merged)
        .and_then(|()| gather_side_files(parts, out))
        .and_then(|()| copy_experiment(&parts[0], &destination));
    if written.is_err() {
        destination.clear()?;
    }
    written.and_then(|()| out.write_manifest(&merged))
}

/// The manifest of the whole, if the parts make one.
fn combine(parts: &[RunFolder], manifests: &[Manifest]) -> Result<Manifest> {
    let name = |index: usize| parts[index].path().display();
    let Some(mut merged) = manifests.first().cloned() else {
        bail!(Invalid, "there is no run folder to merge")
    };
    if parts.len() == 1 && merged.settings.shard.is_none() {
        return Ok(merged);
    }
    let count = merged.settings.shard.map_or(0, |shard| shard.count);
    let mut holders = std::collections::BTreeMap::new();
    for (index, manifest) in manifests.iter().enumerate() {
        let Some(shard) = manifest.settings.shard else {
            bail!(
                Mismatch,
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
            Mismatch,
            "{} and {} are not shards of one run: {}",
            name(0),
            name(index),
            changes.join("; ")
        );
        if let Some(other) = holders.insert(shard.index, index) {
            bail!(Mismatch, "shard {shard} is given twice: {} and {}", name(other), name(index));
        }
        ensure!(
            manifest.finished,
            Mismatch,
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
        Mismatch,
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
        out.write_json(RunFolder::TALLY, &tally)?;
    }
    Ok(())
}

fn gather_side_files(parts: &[RunFolder], out: &RunFolder) -> Result<()> {
    let (mut boards, mut curves) = (Vec::new(), Vec::new());
    for part in parts {
        boards.extend(part.read_boards()?);
        curves.extend(part.read_curves()?);
    }
    boards.sort();
    boards.dedup();
    out.write_table(RunFolder::BOARDS, &boards)?;
    out.write_table(RunFolder::CURVES, &curves)
}

/// Copies a part's experiment file, less its shard, and the copies of piped input that it names.
fn copy_experiment(part: &RunFolder, destination: &Destination) -> Result<()> {
    let path = part.file(RunFolder::EXPERIMENT);
    if !path.exists() || destination.overwrite.is_input(&destination.folder.file(RunFolder::EXPERIMENT)) {
        return Ok(());
    }
    for copy in fs::read_dir(part.file(RunFolder::INPUTS)).into_iter().flatten().flatten() {
        let name = format!("{}/{}", RunFolder::INPUTS, copy.file_name().display());
        if part.is_own(&name) {
            destination.check(&name)?;
            destination
                .folder
                .write_with(&name, |out| io::copy(&mut File::open(copy.path())?, out).map(drop))?;
        }
    }
    let text = fs::read_to_string(&path).cannot("read", &path)?;
    let is_kept = |line: &&str| line.split('=').next().map(str::trim) != Some("shard");
    destination
        .folder
        .write(RunFolder::EXPERIMENT, text.split_inclusive('\n').filter(is_kept).collect::<String>())
}
