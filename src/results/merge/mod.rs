//! Making one run folder of a run's shards, or of runs of different solvers on the same puzzles.

mod whole;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs::{self, File};
use std::io;
use std::path::Path;

use super::folder::{
    Chunk, CurvePoint, Destination, Encoder, Manifest, RecordReader, RecordWriter, Run, RunFolder, Tally,
    agreement,
};
use crate::base::control::Control;
use crate::base::error::{Context, Error, Result, ensure};
use crate::base::overwrite::Overwrite;

/// Joins into the folder `out` a run's shards, or runs of different solvers on the same puzzles. A single
/// run is copied, finished or not. `force` replaces a run that is there.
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
    let merged = whole::combine(parts, &manifests)?;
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
        .and_then(|()| gather_side_files(parts, &manifests, out, &merged))
        .and_then(|()| copy_experiment(parts, &merged, &destination));
    if written.is_err() {
        destination.clear()?;
    }
    written.and_then(|()| out.write_manifest(&merged))
}

/// The index in `merged` of a part's first solver.
fn first_solver(part: &Manifest, merged: &Manifest) -> usize {
    part.solvers.first().and_then(|solver| merged.solver_named(&solver.label).ok()).unwrap_or(0)
}

/// Each part's chunks are in serial order, so taking the lowest each time restores the schedule. The
/// chunks of a joined run follow those of the one before, and are numbered on from them.
fn interleave(parts: &[RunFolder], manifests: &[Manifest], out: &RunFolder, merged: &Manifest) -> Result<()> {
    let (encoder, mut writer) = (Encoder::new(merged)?, RecordWriter::create(out, merged)?);
    let (mut heads, mut order) = (Vec::new(), BinaryHeap::new());
    for (part, manifest) in parts.iter().zip(manifests) {
        let (mut reader, mut attempts) = (RecordReader::open(part, manifest)?, Vec::new());
        heads.first().into_iter().for_each(|(first, _, _)| reader.share_sample_with(first));
        if let Some(chunk) = reader.next(&mut attempts)? {
            order.push(Reverse((first_solver(manifest, merged), chunk.serial, heads.len())));
            heads.push((reader, chunk, attempts));
        }
    }
    let (mut current_run, mut first_serial, mut next_serial) = (0, 0, 0);
    while let Some(Reverse((first_solver, _, index))) = order.pop() {
        if std::mem::replace(&mut current_run, first_solver) != first_solver {
            first_serial = next_serial;
        }
        let (reader, chunk, attempts) = &mut heads[index];
        let serial = chunk.serial.saturating_add(first_serial);
        let renumbered = Chunk { serial, solver: first_solver + chunk.solver, ..*chunk };
        writer.append(&encoder.encode(&renumbered, attempts), reader.counters())?;
        next_serial = serial.saturating_add(1);
        if let Some(next) = reader.next(attempts)? {
            *chunk = next;
            order.push(Reverse((first_solver, next.serial, index)));
        }
    }
    writer.flush()?;
    if !merged.settings.rows {
        let mut tally = Tally::new(merged);
        for (part, manifest) in parts.iter().zip(manifests) {
            tally.absorb(Tally::load(part, manifest)?, first_solver(manifest, merged));
        }
        out.write_json(RunFolder::TALLY, &tally)?;
    }
    Ok(())
}

fn gather_side_files(
    parts: &[RunFolder],
    manifests: &[Manifest],
    out: &RunFolder,
    merged: &Manifest,
) -> Result<()> {
    let (mut boards, mut curves) = (Vec::new(), Vec::new());
    for (part, manifest) in parts.iter().zip(manifests) {
        let renumbered = |point: CurvePoint| CurvePoint {
            solver: point.solver.saturating_add(first_solver(manifest, merged)),
            ..point
        };
        boards.extend(part.read_boards()?);
        curves.extend(part.read_curves()?.into_iter().map(renumbered));
        if part.is_own(RunFolder::PUZZLES) && !out.file(RunFolder::PUZZLES).exists() {
            copy(part, out, RunFolder::PUZZLES)?;
        }
    }
    boards.sort();
    boards.dedup();
    out.write_table(RunFolder::BOARDS, &boards)?;
    out.write_curves(merged, &curves)
}

fn copy(from: &RunFolder, to: &RunFolder, name: &str) -> Result<()> {
    to.write_with(name, |out| io::copy(&mut File::open(from.file(name))?, out).map(drop))
}

/// Copies the first part's experiment file, less its shard and with the solvers of any joined runs, and
/// the copies of piped input that it names.
fn copy_experiment(parts: &[RunFolder], merged: &Manifest, destination: &Destination) -> Result<()> {
    let (part, path) = (&parts[0], parts[0].file(RunFolder::EXPERIMENT));
    if !path.exists() || destination.overwrite.is_input(&destination.folder.file(RunFolder::EXPERIMENT)) {
        return Ok(());
    }
    for input in fs::read_dir(part.file(RunFolder::INPUTS)).into_iter().flatten().flatten() {
        let name = format!("{}/{}", RunFolder::INPUTS, input.file_name().display());
        if part.is_own(&name) {
            destination.check(&name)?;
            copy(part, &destination.folder, &name)?;
        }
    }
    if parts.len() > 1 && merged.solvers.iter().any(|solver| solver.part > 0) {
        return destination.folder.write(RunFolder::EXPERIMENT, joined_experiment(parts, merged)?);
    }
    let text = fs::read_to_string(&path).cannot("read", &path)?;
    let is_kept = |line: &&str| line.split('=').next().map(str::trim) != Some("shard");
    destination
        .folder
        .write(RunFolder::EXPERIMENT, text.split_inclusive('\n').filter(is_kept).collect::<String>())
}

fn joined_experiment(parts: &[RunFolder], merged: &Manifest) -> Result<String> {
    #[derive(serde::Deserialize)]
    struct Programs {
        #[serde(default)]
        external: Vec<toml::Table>,
    }
    let (mut experiment, mut programs) = (None, Vec::new());
    for path in parts.iter().map(|part| part.file(RunFolder::EXPERIMENT)).filter(|path| path.exists()) {
        let (text, damaged) =
            (fs::read_to_string(&path).cannot("read", &path)?, |error| Error::damaged(&path, None, error));
        programs.extend(toml::from_str::<Programs>(&text).map_err(damaged)?.external);
        experiment = experiment.or(Some(toml::from_str::<toml::Table>(&text).map_err(damaged)?));
    }
    let mut experiment = experiment.unwrap_or_default();
    experiment
        .insert("solvers".into(), Vec::from_iter(merged.solvers.iter().map(|solver| &*solver.label)).into());
    experiment.insert("external".into(), programs.into());
    Ok(format!(
        "{}\n{}",
        RunFolder::EXPERIMENT_HEADING,
        toml::to_string_pretty(&experiment).map_err(Error::internal)?
    ))
}
