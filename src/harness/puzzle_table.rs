//! `puzzles.csv`: the puzzles of a run, for joining to its rows.

use std::io::{self, Write};

use super::corpus::Corpus;
use super::plan::Plan;
use crate::base::control::Control;
use crate::base::error::Result;
use crate::results::folder::{Destination, RESULT_COLUMNS, RunFolder, spreadsheet_cell, spreadsheet_text};

const COLUMNS: [&str; 5] = ["dataset", "puzzle", "grid", "size", "rating"];

/// Of a run's shards, only the first has the table.
pub(super) fn write(plan: &Plan, destination: &Destination, control: &Control) -> Result<()> {
    let (settings, folder) = (&plan.manifest.settings, &destination.folder);
    if !settings.rows || settings.shard.is_some_and(|shard| shard.index > 1) {
        Ok(())
    } else if !folder.file(RunFolder::PUZZLES).exists() {
        folder.write_with(RunFolder::PUZZLES, |out| write_rows(plan, out))
    } else {
        if !folder.is_own(RunFolder::PUZZLES)
            || destination.overwrite.is_input(&folder.file(RunFolder::PUZZLES))
        {
            control.note(format_args!(
                "{} is kept, so the run has no table of its puzzles",
                folder.file(RunFolder::PUZZLES).display()
            ));
        }
        Ok(())
    }
}

fn write_rows(plan: &Plan, out: &mut dyn Write) -> io::Result<()> {
    let mut names: Vec<&str> = Vec::new();
    for column in plan.corpora().flat_map(|corpus| &corpus.columns.0) {
        if column.name != "rating" && !names.contains(&&*column.name) {
            names.push(&column.name);
        }
    }
    let mut table = csv::Writer::from_writer(out);
    let heading = |name: &&str| {
        let is_taken = COLUMNS.contains(name) || RESULT_COLUMNS.contains(name);
        if is_taken { format!("file_{name}") } else { spreadsheet_text(name).into_owned() }
    };
    table.write_record(COLUMNS.map(String::from).into_iter().chain(names.iter().map(heading)))?;
    for (dataset, corpus @ Corpus { info, store, columns, .. }) in plan.corpora().enumerate() {
        let columns =
            Vec::from_iter(names.iter().map(|name| columns.0.iter().find(|column| column.name == *name)));
        let name = spreadsheet_text(&info.name);
        for position in plan.sample_of(dataset) {
            let (grid, size) =
                store.with_puzzle(position, |puzzle| (puzzle.to_string(), puzzle.shape().side()));
            let rating = corpus.rating(position).map(|rating| rating.to_string());
            let others = Vec::from_iter(
                columns.iter().map(|column| (*column)?.get(position as usize).map(spreadsheet_cell)),
            );
            table.serialize((&name, position + 1, grid, size, rating, others))?;
        }
    }
    table.flush()
}
