//! The marks as SVG, drawn by plotters.

use std::ops::Range;

use plotters::prelude::*;
use plotters::style::text_anchor::{Pos, VPos};
use quick_xml::escape::escape;

use super::drawing::{Canvas, Mark, Point, Shape};
use crate::base::error::{Error, Result};
use crate::results::folder::FIGURE_MARK;

/// Plotters takes whole coordinates, so it is given tenths of a pixel.
const UNITS_PER_PIXEL: f64 = 10.0;
/// Plotters takes the height of a line, and divides by this for the size of the letters.
const LINE_PER_EM: f64 = 1.24;

impl Canvas {
    pub(crate) fn svg(&self, title: &str) -> Result<String> {
        self.svg_of(0..self.marks.len(), 0.0..self.bottom, title)
    }

    /// The picture in parts, each no taller than `tallest` where the breaks allow it.
    pub(crate) fn svg_parts(&self, tallest: f64, title: &str) -> Result<Vec<String>> {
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
        let ((left, width), height) = (self.shown(), (depths.end - depths.start).ceil());
        let [left, top, across, down] = [left, depths.start, width, height].map(units);
        let [width, height] = [width, height].map(|pixels| match &self.print {
            Some(print) => format!("{:.2}pt", pixels * print.points_per_pixel),
            None => pixels.to_string(),
        });
        let families = self.typeface.families();
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"{left} {top} {across} {down}\" stroke-linejoin=\"round\" role=\"img\" aria-label=\"{}\">\n\
             <metadata>{FIGURE_MARK}</metadata>\n\
             <rect x=\"{left}\" y=\"{top}\" width=\"{across}\" height=\"{down}\" fill=\"#FFFFFF\"/>\n",
            escape(title)
        );
        for mark in &self.marks[marks] {
            svg += &match mark {
                Mark::Solver(solver) => format!("<g data-solver=\"{solver}\">"),
                Mark::Value(words) => format!("<g class=\"value\"><title>{}</title>", escape(words)),
                Mark::End => "</g>".to_owned(),
                Mark::Shape(shape, colour) => shape_element(shape, *colour)?,
                Mark::Text(text, point, font, anchor) => {
                    let weight =
                        if self.typeface.is_bold(*font) { FontStyle::Bold } else { FontStyle::Normal };
                    let size = font.size * UNITS_PER_PIXEL * LINE_PER_EM;
                    let face = FontDesc::new(FontFamily::Name(&families), size, weight);
                    let style = face.color(&font.colour).pos(Pos::new(*anchor, VPos::Center));
                    element(|backend| backend.draw_text(text, &style, at(point)))?
                }
            };
        }
        Ok(svg + "</svg>\n")
    }
}

fn shape_element(shape: &Shape, colour: RGBAColor) -> Result<String> {
    match shape {
        Shape::Polygon(corners) => element(|backend| backend.fill_polygon(corners.iter().map(at), &colour)),
        Shape::Disc(centre, radius) => {
            element(|backend| backend.draw_circle(at(centre), units(*radius) as u32, &colour, true))
        }
        Shape::Line { points, width, dashes } => {
            let style = colour.stroke_width(units(*width) as u32);
            let line = element(|backend| backend.draw_path(points.iter().map(at), &style))?;
            let dashes: Vec<_> = dashes.iter().map(|&length| units(length.into()).to_string()).collect();
            Ok(if dashes.is_empty() {
                line
            } else {
                format!("<g stroke-dasharray=\"{}\">{line}</g>", dashes.join(" "))
            })
        }
    }
}

/// What plotters draws, without the document round it: it has no way to put elements in groups.
fn element<Failure: std::error::Error + Send + Sync + 'static>(
    draw: impl FnOnce(&mut SVGBackend<'_>) -> Result<(), Failure>,
) -> Result<String> {
    let mut svg = String::new();
    draw(&mut SVGBackend::with_string(&mut svg, (0, 0))).map_err(Error::internal)?;
    let body = svg.split_once('\n').map_or("", |(_, body)| body);
    Ok(body.trim_end_matches("</svg>\n").replace(" opacity=\"1\"", ""))
}

fn at(&(x, y): &Point) -> (i32, i32) {
    (units(x), units(y))
}

fn units(pixels: f64) -> i32 {
    (pixels * UNITS_PER_PIXEL).round() as i32
}
