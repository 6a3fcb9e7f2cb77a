//! The results table as plain text.

use std::fmt;

use unicode_width::UnicodeWidthStr;

use super::columns::{self, Column};
use super::{caveats, wording};
use crate::base::table::{self, Align};
use crate::results::stats::Summary;

const WIDTH: usize = 100;

/// A table for each group, all with the same columns, and a legend.
impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use Column::*;
        let mut columns = Column::in_use(
            &[Rank, Solver, Seen, Solved, Mean, Median, P99, Par2, Nodes, Memory, Notes],
            self,
        );
        // Long names push out the least needed columns.
        for spare in [P99, Nodes] {
            if lines(self, &columns).iter().any(|line| line.trim_end().width() > WIDTH + 2) {
                columns.retain(|&column| column != spare);
            }
        }
        let lines = lines(self, &columns);
        for (group, rows) in lines[1..].chunks(self.manifest.solvers.len().max(1)).enumerate() {
            writeln!(f, "{}\n{}{}", wording::group_heading(&self.manifest, group), lines[0], rows.concat())?;
        }
        writeln!(
            f,
            "{}",
            wrapped(&format!("{} {}", caveats::conditions(self), columns::legend(self, &columns)))
        )
    }
}

/// The headings, then every group's rows.
fn lines(summary: &Summary, columns: &[Column]) -> Vec<String> {
    let mut rows = vec![Vec::from_iter(columns.iter().map(|column| column.heading().to_owned()))];
    rows.extend(
        summary.figures().map(|row| columns.iter().map(|column| column.cell(summary, row).text).collect()),
    );
    let align = |column: &Column| if column.is_text() { Align::Left(0) } else { Align::Right(0) };
    table::lines(&Vec::from_iter(columns.iter().map(align)), &rows)
}

/// A paragraph broken into lines of the table's width.
pub(crate) fn wrapped(paragraph: &str) -> String {
    wording::lines(paragraph, |line| line.width() <= WIDTH).join("\n")
}
