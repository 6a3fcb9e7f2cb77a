//! A picture as a list of marks, and that list as SVG, PNG or PDF.
//!
//! Charts lay themselves out from the top down and learn their height last, hence the list. Text is
//! measured with a font in the program, so a chart is the same on every machine.
//!
//! # What a page may rely on in the SVG
//!
//! - Every mark and name of a solver is inside a `<g data-solver="INDEX">`, by its index in the
//!   manifest. A head-to-head cell is inside two: its row's and its column's.
//! - Every point, bar or cell is a `<g class="value">` whose first child is a `<title>` that gives
//!   the solver, the place and the value in words. A curve has a few such points.
//! - The neutral colours are always written as these `fill` and `stroke` attributes, so that a style
//!   sheet can replace them, as in `[fill="#FFFFFF"] { fill: black }`: paper `#FFFFFF`, ink `#1F2328`,
//!   muted text `#626A73`, rules `#B4BAC1` and grid `#E8EAED`. Tints are translucent, so they suit any paper.

mod drawing;
mod font;
mod pdf;
mod png;
mod svg;

pub(super) use drawing::{Canvas, Point, Print};
pub(super) use font::{Font, Typeface};
