//! The list of marks, and the ways to add to it.

use std::collections::BTreeSet;

use plotters::style::text_anchor::HPos;
use plotters::style::{Color, RGBAColor, RGBColor};

use super::font::{Font, Typeface};
use crate::results::report::wording;

/// Pixels from the left and from the top.
pub(crate) type Point = (f64, f64);

pub(super) enum Shape {
    Polygon(Vec<Point>),
    Disc(Point, f64),
    /// `dashes` are the lengths of strokes and gaps in turn, and none for a solid line.
    Line {
        points: Vec<Point>,
        width: f64,
        dashes: &'static [f32],
    },
}

pub(super) enum Mark {
    Shape(Shape, RGBAColor),
    Text(String, Point, Font, HPos),
    /// The marks from here to the matching `End` belong to this solver.
    Solver(usize),
    /// They show the value that these words give.
    Value(String),
    End,
}

/// How a picture is fitted to paper.
#[derive(Clone)]
pub(crate) struct Print {
    pub(crate) points_per_pixel: f64,
    /// The pixels to cut from each side, since the paper has margins of its own.
    pub(crate) trim: f64,
    pub(crate) greyscale: bool,
}

pub(crate) struct Canvas {
    pub(crate) width: f64,
    /// How far down the drawing has come.
    pub(crate) bottom: f64,
    /// `None` for a screen.
    pub(crate) print: Option<Print>,
    pub(crate) typeface: Typeface,
    pub(super) marks: Vec<Mark>,
    /// Where a printed page may end: the number of marks above, and the depth.
    pub(super) breaks: Vec<(usize, f64)>,
}

impl Canvas {
    pub(crate) fn new(width: f64) -> Self {
        let (marks, breaks) = (Vec::new(), Vec::new());
        Self { width, bottom: 0.0, print: None, typeface: Typeface::default(), marks, breaks }
    }

    pub(crate) fn measure(&self, font: Font, text: &str) -> f64 {
        self.typeface.width(font, text)
    }

    pub(crate) fn fit(&self, font: Font, text: &str, room: f64) -> String {
        self.typeface.fit(font, text, room)
    }

    /// Draws marks that a page can hide with their solver.
    pub(crate) fn of_solver(&mut self, solver: impl Into<Option<usize>>, draw: impl FnOnce(&mut Self)) {
        let solver = solver.into();
        self.marks.extend(solver.map(Mark::Solver));
        draw(self);
        self.marks.extend(solver.map(|_| Mark::End));
    }

    /// Draws marks whose value a page can show in these words.
    pub(crate) fn of_value(&mut self, words: String, draw: impl FnOnce(&mut Self)) {
        self.marks.push(Mark::Value(words));
        draw(self);
        self.marks.push(Mark::End);
    }

    pub(crate) fn rectangle(&mut self, from: Point, to: Point, colour: impl Color) {
        self.polygon(vec![from, (to.0, from.1), to, (from.0, to.1)], colour);
    }

    pub(crate) fn line(&mut self, points: impl Into<Vec<Point>>, width: f64, colour: impl Color) {
        self.dashed(points, width, &[], colour);
    }

    pub(crate) fn dashed(
        &mut self,
        points: impl Into<Vec<Point>>,
        width: f64,
        dashes: &'static [f32],
        colour: impl Color,
    ) {
        let points = points.into();
        if points.len() > 1 {
            self.shape(Shape::Line { points, width, dashes }, colour.to_rgba());
        }
    }

    pub(crate) fn polygon(&mut self, corners: Vec<Point>, colour: impl Color) {
        self.shape(Shape::Polygon(corners), colour.to_rgba());
    }

    pub(crate) fn disc(&mut self, centre: Point, radius: f64, colour: impl Color) {
        self.shape(Shape::Disc(centre, radius), colour.to_rgba());
    }

    fn shape(&mut self, shape: Shape, RGBAColor(red, green, blue, alpha): RGBAColor) {
        self.marks.push(Mark::Shape(shape, self.shade(RGBColor(red, green, blue)).mix(alpha)));
    }

    fn shade(&self, colour @ RGBColor(red, green, blue): RGBColor) -> RGBColor {
        let grey = (0.3 * f64::from(red) + 0.59 * f64::from(green) + 0.11 * f64::from(blue)).round() as u8;
        if self.print.as_ref().is_some_and(|print| print.greyscale) {
            RGBColor(grey, grey, grey)
        } else {
            colour
        }
    }

    /// One line of text, with the middle of its small letters at the height of `at`.
    pub(crate) fn text(&mut self, text: impl Into<String>, at: Point, font: Font, anchor: HPos) {
        let text = text.into();
        if !text.is_empty() {
            self.marks.push(Mark::Text(text, at, Font { colour: self.shade(font.colour), ..font }, anchor));
        }
    }

    /// Text in as many lines as it needs, down from a top left corner. Returns where it ends.
    pub(crate) fn wrapped(&mut self, text: &str, (left, mut top): Point, room: f64, font: Font) -> f64 {
        let leading = font.size * 1.45;
        for line in wording::lines(text, |line| self.measure(font, line) <= room) {
            self.text(self.fit(font, &line, room), (left, top + leading / 2.0), font, HPos::Left);
            top += if line.is_empty() { 0.0 } else { leading };
        }
        top
    }

    /// Text below what is drawn so far.
    pub(crate) fn paragraph(&mut self, text: &str, margin: f64, font: Font) {
        self.bottom = self.wrapped(text, (margin, self.bottom), self.width - 2.0 * margin, font);
    }

    pub(crate) fn allow_page_break(&mut self) {
        self.breaks.push((self.marks.len(), self.bottom));
    }

    /// The letters that no face has, which a PNG or a PDF shows as boxes.
    pub(crate) fn missing_letters(&self) -> String {
        let glyphs = self.texts().flat_map(|(text, _, font)| text.chars().map(move |letter| (font, letter)));
        let missing = glyphs.filter(|&(font, letter)| self.typeface.glyph(font, letter).id.0 == 0);
        missing.map(|(_, letter)| letter).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Each text, with the start of its baseline.
    fn texts(&self) -> impl Iterator<Item = (&str, Point, Font)> {
        self.marks.iter().filter_map(|mark| match mark {
            Mark::Text(text, at, font, anchor) => {
                Some((&**text, self.typeface.origin(*font, text, *at, *anchor), *font))
            }
            _ => None,
        })
    }

    /// The left edge and the width of the part that is shown.
    pub(super) fn shown(&self) -> (f64, f64) {
        let trim = self.print.as_ref().map_or(0.0, |print| print.trim);
        (trim, self.width - 2.0 * trim)
    }
}

#[cfg(test)]
impl Canvas {
    /// Some text that leaves the picture or runs into other text.
    pub(crate) fn misplaced_text(&self) -> Option<String> {
        let (mut placed, (edge, width)): (Vec<(&str, Point, Point)>, _) = (Vec::new(), self.shown());
        for (text, (left, baseline), font) in self.texts() {
            let from = (left, baseline - 0.77 * font.size);
            let to = (left + self.measure(font, text), baseline + 0.22 * font.size);
            if !(from.0 >= edge && from.1 >= 0.0 && to.0 <= edge + width && to.1 <= self.bottom) {
                return Some(format!("`{text}` is outside"));
            }
            let overlaps = |other: &&(_, Point, Point)| {
                from.1 < other.2.1 && other.1.1 < to.1 && from.0 < other.2.0 && other.1.0 < to.0
            };
            if let Some(other) = placed.iter().find(overlaps) {
                return Some(format!("`{text}` runs into `{}`", other.0));
            }
            placed.push((text, from, to));
        }
        None
    }
}
