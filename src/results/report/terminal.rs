//! The results table as plain text.

use unicode_width::UnicodeWidthStr;

use super::columns::{self, Column};
use super::{caveats, wording};
use crate::base::text::counted;
use crate::results::stats::Summary;

const WIDTH: usize = 100;
const GAP: &str = "  ";

/// A table for each group, all with the same columns, and a legend.
pub(crate) fn terminal_table(summary: &Summary) -> String {
    let columns = fitted_columns(summary);
    let line = |text_of: &dyn Fn(Column) -> String| {
        let cells = columns.iter().map(|&(column, width)| {
            let text = text_of(column);
            let padding = " ".repeat(width - text.width());
            if column.is_text() { text + &padding } else { padding + &text }
        });
        cells.collect::<Vec<_>>().join(GAP).trim_end().to_owned() + "\n"
    };
    let mut table = String::new();
    for (index, (group, standings)) in summary.manifest.groups.iter().zip(&summary.groups).enumerate() {
        let name = wording::group_name(&summary.manifest, index);
        table += &format!("{name} ({})\n", counted(group.puzzles, "puzzle"));
        table += &line(&|column| column.heading().to_owned());
        table.extend(standings.rows.iter().map(|row| line(&|column| column.cell(summary, row).text)));
        table.push('\n');
    }
    table + &wrapped(&format!("{} {}", caveats::conditions(summary), columns::legend(summary))) + "\n"
}

/// The columns with their widths. Long names push out the least needed.
fn fitted_columns(summary: &Summary) -> Vec<(Column, usize)> {
    use Column::*;
    let wanted =
        Column::in_use(&[Rank, Solver, Seen, Solved, Mean, Median, P99, Par2, Nodes, Notes], summary);
    let width_of = |column: Column| {
        let widths = summary.rows().map(|(_, row)| column.cell(summary, row).text.width());
        widths.fold(column.heading().width(), usize::max)
    };
    let mut columns: Vec<_> = wanted.into_iter().map(|column| (column, width_of(column))).collect();
    for spare in [P99, Nodes] {
        if columns.iter().map(|(_, width)| width + GAP.len()).sum::<usize>() > WIDTH + 2 * GAP.len() {
            columns.retain(|&(column, _)| column != spare);
        }
    }
    columns
}

/// A paragraph broken into lines of the table's width.
pub(crate) fn wrapped(paragraph: &str) -> String {
    wording::lines(paragraph, |line| line.width() <= WIDTH).join("\n")
}
