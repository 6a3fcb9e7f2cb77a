//! Tables for the terminal.

use unicode_width::UnicodeWidthStr;

/// How a column is aligned, and its least width.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Align {
    Left(usize),
    Right(usize),
}

/// The rows as lines, each with its line break. A column grows to fit its widest cell.
pub(crate) fn lines<Row: AsRef<[String]>>(columns: &[Align], rows: &[Row]) -> Vec<String> {
    let mut lines = vec![String::new(); rows.len()];
    for (column, &align) in columns.iter().enumerate() {
        let cells = || rows.iter().map(|row| &row.as_ref()[column]);
        let (Align::Left(least) | Align::Right(least)) = align;
        let width = cells().map(|cell| cell.width()).fold(least, usize::max);
        for (line, cell) in lines.iter_mut().zip(cells()) {
            let padding = " ".repeat(width - cell.width());
            line.extend(match align {
                Align::Left(_) => [cell, &padding, "  "],
                Align::Right(_) => [&padding, cell, "  "],
            });
        }
    }
    lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up_on_the_screen() {
        let rows = [["数独", "1", "x"], ["a", "22", ""]].map(|row| row.map(String::from));
        let columns = [Align::Left(0), Align::Right(3), Align::Left(0)];
        assert_eq!(lines(&columns, &rows), ["数独    1  x\n", "a      22\n"]);
    }
}
