//! A grid as SVG.

use crate::puzzle::{Puzzle, Shape, symbol};

/// A picture of `grid` that needs no page. Digits that `puzzle` does not give are blue.
pub fn board_svg(grid: Puzzle<'_>, puzzle: Puzzle<'_>) -> String {
    let class_of = |cell| if puzzle.cells().get(cell) == grid.cells().get(cell) { "" } else { "filled" };
    let size = 30 * grid.shape().side();
    let start = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{size}\" height=\"{size}\" font-family=\"sans-serif\" \
        font-size=\"6.8\" text-anchor=\"middle\" style=\"background:white\""
    );
    let looks = [
        ("<svg class=\"board\"", &*start),
        ("class=\"cells\"", "stroke=\"#B4BAC1\" stroke-width=\"0.25\""),
        ("class=\"boxes\"", "stroke=\"#1F2328\" stroke-width=\"0.6\" stroke-linecap=\"square\""),
        ("class=\"filled\"", "fill=\"#0B62A0\""),
    ];
    looks
        .into_iter()
        .fold(board(grid.shape(), grid.cells(), class_of), |svg, (class, look)| svg.replace(class, look))
}

/// The page's style sheet gives the lines and symbols their look. A cell is 10 units wide.
pub(super) fn board(shape: Shape, cells: &[u8], class_of: impl Fn(usize) -> &'static str) -> String {
    let side = shape.side();
    let length = 10 * side;
    let lines = |rows: usize, columns: usize| -> String {
        let across = (0..=side).step_by(rows).map(|row| format!("M0 {}h{length}", 10 * row));
        across
            .chain((0..=side).step_by(columns).map(|column| format!("M{} 0v{length}", 10 * column)))
            .collect()
    };
    let mut svg = format!(
        "<svg class=\"board\" viewBox=\"-1 -1 {0} {0}\" role=\"img\" aria-label=\"A {shape} puzzle\">\
         <path class=\"cells\" d=\"{1}\"/><path class=\"boxes\" d=\"{2}\"/>",
        length + 2,
        lines(1, 1),
        lines(shape.box_height(), shape.box_width())
    );
    for (cell, &digit) in cells.iter().enumerate().filter(|&(_, &digit)| digit != 0) {
        let (x, y) = (10 * (cell % side) + 5, 10 * (cell / side) + 7);
        let class = Some(class_of(cell)).filter(|class| !class.is_empty());
        let class = class.map(|class| format!(" class=\"{class}\"")).unwrap_or_default();
        let letter = if digit <= 25 { char::from(symbol(digit)) } else { '?' };
        svg += &format!("<text x=\"{x}\" y=\"{y}.4\"{class}>{letter}</text>");
    }
    svg + "</svg>"
}
