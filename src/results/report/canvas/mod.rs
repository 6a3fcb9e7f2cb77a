//! A picture as a list of marks, which plotters turns into SVG or PNG.
//!
//! Charts lay themselves out from the top down and learn their height last, hence the list. Text is
//! measured with a font in the program, so a chart is the same on every machine.

mod font;
mod raster;

use std::ops::Range;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

pub(super) use font::Font;
use font::LINE_PER_EM;
pub(super) use raster::Point;
use raster::Raster;

use super::wording;
use crate::base::error::{Error, Result};

/// Plotters takes whole coordinates, so it is given tenths of a pixel.
const UNITS_PER_PIXEL: f64 = 10.0;

enum Mark {
    Rectangle([Point; 2], RGBAColor),
    Line(Vec<Point>, f64, RGBAColor),
    /// Convex, and clockwise as seen.
    Polygon(Vec<Point>, RGBAColor),
    Disc(Point, f64, RGBAColor),
    Text(String, Point, Font, HPos),
}

pub(super) struct Canvas {
    pub(super) width: f64,
    /// How far down the drawing has come.
    pub(super) bottom: f64,
    marks: Vec<Mark>,
    /// Where a printed page may end: the number of marks above, and the depth.
    breaks: Vec<(usize, f64)>,
}

impl Canvas {
    pub(super) fn new(width: f64) -> Self {
        Self { width, bottom: 0.0, marks: Vec::new(), breaks: Vec::new() }
    }

    /// From the top left corner to the bottom right.
    pub(super) fn rectangle(&mut self, from: Point, to: Point, colour: impl Color) {
        self.marks.push(Mark::Rectangle([from, to], colour.to_rgba()));
    }

    pub(super) fn line(&mut self, points: impl Into<Vec<Point>>, width: f64, colour: impl Color) {
        self.marks.push(Mark::Line(points.into(), width, colour.to_rgba()));
    }

    pub(super) fn dashed(&mut self, from: Point, to: Point, colour: impl Color) {
        let dashes = ((to.0 - from.0).hypot(to.1 - from.1) / 8.0).ceil();
        let at =
            |dash: f64| (from.0 + (to.0 - from.0) * dash / dashes, from.1 + (to.1 - from.1) * dash / dashes);
        for dash in (0..dashes as u32).map(f64::from) {
            self.line([at(dash), at(dash + 0.55)], 1.0, colour.to_rgba());
        }
    }

    /// The corners must make a convex shape, clockwise.
    pub(super) fn polygon(&mut self, corners: Vec<Point>, colour: impl Color) {
        self.marks.push(Mark::Polygon(corners, colour.to_rgba()));
    }

    pub(super) fn disc(&mut self, centre: Point, radius: f64, colour: impl Color) {
        self.marks.push(Mark::Disc(centre, radius, colour.to_rgba()));
    }

    /// One line of text, with the middle of its small letters at the height of `at`.
    pub(super) fn text(&mut self, text: impl Into<String>, at: Point, font: Font, anchor: HPos) {
        let text = text.into();
        if !text.is_empty() {
            self.marks.push(Mark::Text(text, at, font, anchor));
        }
    }

    /// Text below what is drawn so far, in as many lines as it needs.
    pub(super) fn paragraph(&mut self, text: &str, margin: f64, font: Font) {
        let (room, leading) = (self.width - 2.0 * margin, font.size * 1.45);
        for line in wording::lines(text, |line| font.width(line) <= room) {
            self.text(font.fit(&line, room), (margin, self.bottom + leading / 2.0), font, HPos::Left);
            self.bottom += leading;
        }
    }

    pub(super) fn allow_page_break(&mut self) {
        self.breaks.push((self.marks.len(), self.bottom));
    }

    pub(super) fn svg(&self, title: &str) -> Result<String> {
        self.svg_of(0..self.marks.len(), 0.0..self.bottom, title)
    }

    /// The picture in parts, each no taller than `tallest` where the breaks allow it.
    pub(super) fn svg_parts(&self, tallest: f64, title: &str) -> Result<Vec<String>> {
        let mut cuts = vec![(0, 0.0)];
        for &cut in self.breaks.iter().chain([&(self.marks.len(), self.bottom)]) {
            match &mut cuts[..] {
                [.., start, end] if cut.1 - start.1 <= tallest || cut.0 == end.0 => *end = cut,
                _ => cuts.push(cut),
            }
        }
        cuts.windows(2).map(|ends| self.svg_of(ends[0].0..ends[1].0, ends[0].1..ends[1].1, title)).collect()
    }

    fn svg_of(&self, marks: Range<usize>, depths: Range<f64>, title: &str) -> Result<String> {
        let mut svg = String::new();
        self.draw(marks, &SVGBackend::with_string(&mut svg, self.size()).into_drawing_area())?;
        // Plotters' opening tag would show each unit as a pixel.
        let body = svg.split_once('\n').map_or("", |(_, body)| body);
        let (width, height) = (self.width, (depths.end - depths.start).ceil());
        let [top, across, down] = [depths.start, width, height].map(units);
        Ok(format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 {top} {across} {down}\" stroke-linejoin=\"round\" role=\"img\" aria-label=\"{}\">\n\
             <rect y=\"{top}\" width=\"{across}\" height=\"{down}\" fill=\"#FFFFFF\"/>\n{body}",
            quick_xml::escape::escape(title)
        ))
    }

    pub(super) fn png(&self) -> Result<Vec<u8>> {
        // Sharp on dense screens, unless that would take a great deal of memory.
        let zoom = if self.bottom < 3000.0 { 1.5 } else { 1.0 };
        let mut raster = Raster::new(self.size(), zoom / UNITS_PER_PIXEL);
        self.draw(0..self.marks.len(), &(&mut raster).into_drawing_area())?;
        raster.png().map_err(Error::internal)
    }

    fn size(&self) -> (u32, u32) {
        (units(self.width) as u32, units(self.bottom.ceil()) as u32)
    }

    fn draw<Backend: DrawingBackend<ErrorType: 'static>>(
        &self,
        marks: Range<usize>,
        area: &DrawingArea<Backend, Shift>,
    ) -> Result<()> {
        let at = |&(x, y): &Point| (units(x), units(y));
        let all = |points: &[Point]| points.iter().map(at).collect::<Vec<_>>();
        for mark in &self.marks[marks] {
            match mark {
                Mark::Rectangle([from, to], colour) => {
                    area.draw(&Rectangle::new([at(from), at(to)], colour.filled()))
                }
                Mark::Line(points, width, colour) => {
                    area.draw(&PathElement::new(all(points), colour.stroke_width(units(*width) as u32)))
                }
                Mark::Polygon(corners, colour) => area.draw(&Polygon::new(all(corners), colour.filled())),
                Mark::Disc(centre, radius, colour) => {
                    area.draw(&Circle::new(at(centre), units(*radius), colour.filled()))
                }
                Mark::Text(text, point, font, anchor) => {
                    let weight = if font.bold { FontStyle::Bold } else { FontStyle::Normal };
                    let face = FontDesc::new(
                        font::FAMILIES.into(),
                        font.size * UNITS_PER_PIXEL * LINE_PER_EM,
                        weight,
                    );
                    area.draw_text(
                        text,
                        &face.color(&font.colour).pos(Pos::new(*anchor, VPos::Center)),
                        at(point),
                    )
                }
            }
            .map_err(Error::internal)?;
        }
        area.present().map_err(Error::internal)
    }
}

#[cfg(test)]
impl Canvas {
    /// Some text that leaves the picture or runs into other text.
    pub(super) fn misplaced_text(&self) -> Option<String> {
        let mut placed: Vec<(&str, Point, Point)> = Vec::new();
        for mark in &self.marks {
            let Mark::Text(text, (x, y), font, anchor) = mark else { continue };
            let width = font.width(text);
            let left = x - width * font::share_before(*anchor);
            let (from, to) = ((left, y - font.size / 2.0), (left + width, y + font.size / 2.0));
            if !(from.0 >= 0.0 && from.1 >= 0.0 && to.0 <= self.width && to.1 <= self.bottom) {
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

fn units(pixels: f64) -> i32 {
    (pixels * UNITS_PER_PIXEL).round() as i32
}
