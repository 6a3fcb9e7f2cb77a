//! Text that is no table: a puzzle a line, grids over several lines, and the prose between them.

mod grid;
mod line;
mod marks;
mod parser;
mod prose;
mod row;
mod run;
mod search;

pub(super) use line::{cell_run, grid_on, is_numbering, records_on};
pub(super) use marks::spans_lines;
pub(super) use parser::Text;
pub(super) use prose::{Headings, comment, is_comment, is_footer};
pub(super) use row::{Row, is_decoration};
pub(super) use search::{attempts_in, grid_of, grids_in, puzzle_in};
