//! Draws the pictures of the matrix in the docs by following the solver's own links, and checks that
//! the files are up to date. `UPDATE_DRAWINGS=1 cargo test drawing` rewrites them.

use std::path::Path;

use super::Dlx;
use super::matrix::{Link, Matrix};
use crate::algorithms::shared::candidates::Candidates;
use crate::algorithms::shared::geometry::{Geometry, Size4, Size9};
use crate::puzzle::Grid;

/// The title and colour of each quarter of the columns.
const CONSTRAINTS: [(&str, &str); 4] = [
    ("cell has a digit", "#0072b2"),
    ("row has the digit", "#d55e00"),
    ("column has the digit", "#009e73"),
    ("box has the digit", "#cc79a7"),
];
const WIDTH: usize = 648;
const LEFT: usize = 72;
const TOP: usize = 64;

/// The matrix of an empty grid, drawn with `row_height` pixels to a row.
struct Drawing<G> {
    dlx: Dlx<G>,
    row_height: usize,
}

impl<G: Geometry> Drawing<G> {
    const COLUMN_WIDTH: usize = WIDTH / Dlx::<G>::COLUMNS;
    const QUARTER: usize = G::CELLS * Self::COLUMN_WIDTH;

    fn new(row_height: usize) -> Self {
        let empty = Grid::from_cells(vec![0; G::CELLS]).unwrap();
        let mut dlx = Dlx::new();
        dlx.encode(&Candidates::new(empty.puzzle()).unwrap());
        Self { dlx, row_height }
    }

    /// The picture, with the rows that make up `solution` shaded.
    fn svg(&self, solution: Option<&Grid>) -> String {
        let (rows, columns, side) = (self.dlx.placements.len(), Dlx::<G>::COLUMNS, G::SIDE);
        let (width, height) = (LEFT + 4 * Self::QUARTER + 16, TOP + rows * self.row_height + 16);
        let title = format!("The exact-cover matrix of {side}x{side} Sudoku: {rows} rows, {columns} columns");
        let mut lines = vec![
            format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}""#),
            format!(r#" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="13">"#),
            format!(r#"<rect width="{width}" height="{height}" fill="white"/>"#),
            format!(r#"<text x="{LEFT}" y="26" font-size="16" font-weight="bold">{title}</text>"#),
        ];
        lines.extend((0..rows).flat_map(|row| self.label_and_shade(row, solution)));
        lines.extend((0..4).flat_map(|quarter| self.quarter(quarter)));
        lines.join("\n") + "\n</svg>\n"
    }

    /// Every row has a label if there is room; otherwise the first of each row of the grid has.
    fn label_and_shade(&self, row: usize, solution: Option<&Grid>) -> impl Iterator<Item = String> {
        let (cell, digit) = (usize::from(self.dlx.placements[row].0), self.dlx.placements[row].1);
        let (top, width, height) = (TOP + row * self.row_height, 4 * Self::QUARTER, self.row_height);
        let text = format!("r{}c{} = {digit}", cell / G::SIDE + 1, cell % G::SIDE + 1);
        let label = format!(
            r#"<text x="{}" y="{}" font-size="10" text-anchor="end">{text}</text>"#,
            LEFT - 6,
            top + 9
        );
        let shade =
            format!(r##"<rect x="{LEFT}" y="{top}" width="{width}" height="{height}" fill="#fbf3c4"/>"##);
        let labelled = height >= 10 || row.is_multiple_of(G::CELLS);
        let chosen = solution.is_some_and(|grid| grid.puzzle().cells()[cell] == digit);
        labelled.then_some(label).into_iter().chain(chosen.then_some(shade))
    }

    fn quarter(&self, quarter: usize) -> [String; 3] {
        let (title, colour) = CONSTRAINTS[quarter];
        let (left, width) = (LEFT + quarter * Self::QUARTER, Self::QUARTER);
        let height = self.dlx.placements.len() * self.row_height;
        let ones: String =
            (quarter * G::CELLS..(quarter + 1) * G::CELLS).map(|column| self.ones(column)).collect();
        [
            format!(r#"<text x="{}" y="{}" text-anchor="middle">{title}</text>"#, left + width / 2, TOP - 8),
            format!(r##"<path d="M{left} {TOP}h{width}v{height}h-{width}z" fill="none" stroke="#bbb"/>"##),
            format!(r#"<path fill="{colour}" d="{ones}"/>"#),
        ]
    }

    /// A rectangle for each 1 on the way down a column.
    fn ones(&self, column: usize) -> String {
        let (matrix, header) = (&self.dlx.matrix, column as Link);
        let (left, width, height) =
            (LEFT + column * Self::COLUMN_WIDTH, Self::COLUMN_WIDTH, self.row_height.max(2));
        let links = std::iter::successors(Some(matrix.below(header)), |&one| Some(matrix.below(one)));
        let tops = links
            .take_while(|&one| one != header)
            .map(|one| TOP + Matrix::row_of(one, Dlx::<G>::COLUMNS) * self.row_height);
        tops.map(|top| format!("M{left} {top}h{width}v{height}h-{width}z")).collect()
    }
}

#[test]
fn the_drawings_in_the_docs_are_those_of_the_real_matrix() {
    let solution = "1234341221434321".parse().unwrap();
    let drawings = [
        ("exact-cover-4x4.svg", Drawing::<Size4>::new(11).svg(Some(&solution)), 64),
        ("exact-cover-9x9.svg", Drawing::<Size9>::new(1).svg(None), 729),
    ];
    for (name, svg, rows) in drawings {
        let frames = 4;
        assert_eq!(svg.matches("h-").count() - frames, 4 * rows, "each row has four 1s");
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/algorithms").join(name);
        if std::env::var_os("UPDATE_DRAWINGS").is_some() {
            std::fs::write(&path, &svg).unwrap();
        }
        let stored = std::fs::read_to_string(&path).unwrap();
        assert!(
            stored.lines().eq(svg.lines()),
            "{name} is out of date: run this test with UPDATE_DRAWINGS=1"
        );
    }
}
