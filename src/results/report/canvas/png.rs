//! The marks as PNG. Plotters' own bitmaps have jagged edges, so tiny-skia paints them.

use owned_ttf_parser::OutlineBuilder;
use plotters::style::{Color as _, RGBAColor};
use tiny_skia::{Color, FillRule, LineJoin, Paint, Path, PathBuilder, Pixmap, Stroke, StrokeDash, Transform};

use super::drawing::{Canvas, Mark, Shape};
use crate::base::error::{Error, Result};
use crate::results::folder::FIGURE_MARK;

const DOTS_PER_INCH: f64 = 300.0;
const MOST_PIXELS: f64 = 2e8;

impl Canvas {
    pub(crate) fn png(&self) -> Result<Vec<u8>> {
        let zoom = match &self.print {
            Some(print) => print.points_per_pixel / 72.0 * DOTS_PER_INCH,
            // Sharp on dense screens, unless that would take a great deal of memory.
            None if self.bottom < 3000.0 => 1.5,
            None => 1.0,
        };
        let (left, width) = self.shown();
        let [width, height] = [width, self.bottom].map(|pixels| (pixels * zoom).round());
        let mut pixmap = (width * height <= MOST_PIXELS)
            .then(|| Pixmap::new(width as u32, height as u32))
            .flatten()
            .ok_or_else(|| Error::Invalid(format!("{width} by {height} pixels is too large for a PNG")))?;
        pixmap.fill(Color::WHITE);
        let view = Transform::from_scale(zoom as f32, zoom as f32).pre_translate(-left as f32, 0.0);
        for mark in &self.marks {
            self.paint(mark, &mut pixmap, view);
        }
        self.encode(&pixmap).map_err(Error::internal)
    }

    fn paint(&self, mark: &Mark, pixmap: &mut Pixmap, view: Transform) {
        match mark {
            Mark::Shape(shape, colour) => {
                let Some(path) = path(shape) else { return };
                if let Shape::Line { width, dashes, .. } = shape {
                    let (width, dash) = (*width as f32, StrokeDash::new(dashes.to_vec(), 0.0));
                    let stroke = Stroke { width, dash, line_join: LineJoin::Round, ..Stroke::default() };
                    pixmap.stroke_path(&path, &paint(*colour), &stroke, view, None);
                } else {
                    pixmap.fill_path(&path, &paint(*colour), FillRule::Winding, view, None);
                }
            }
            Mark::Text(text, at, font, anchor) => {
                let (mut x, y) = self.typeface.origin(*font, text, *at, *anchor);
                // A baseline on the edge of a pixel keeps small letters crisp.
                let y = (y as f32 * view.sy).round() / view.sy;
                for glyph in text.chars().map(|letter| self.typeface.glyph(*font, letter)) {
                    let (face, mut outline) = (self.typeface.face(glyph.face), Outline(PathBuilder::new()));
                    if let Some(path) = face.outline_glyph(glyph.id, &mut outline).and(outline.0.finish()) {
                        let scale = font.size as f32 / f32::from(face.units_per_em());
                        let place = view.pre_translate(x as f32, y).pre_scale(scale, -scale);
                        pixmap.fill_path(
                            &path,
                            &paint(font.colour.to_rgba()),
                            FillRule::Winding,
                            place,
                            None,
                        );
                    }
                    x += glyph.advance * font.size;
                }
            }
            Mark::Solver(_) | Mark::Value(_) | Mark::End => {}
        }
    }

    fn encode(&self, pixmap: &Pixmap) -> Result<Vec<u8>, png::EncodingError> {
        let (mut file, per_metre) = (Vec::new(), (DOTS_PER_INCH / 0.0254).round() as u32);
        let mut encoder = png::Encoder::new(&mut file, pixmap.width(), pixmap.height());
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_deflate_compression(png::DeflateCompression::Level(3));
        encoder.set_filter(png::Filter::NoFilter);
        let density = png::PixelDimensions { xppu: per_metre, yppu: per_metre, unit: png::Unit::Meter };
        encoder.set_pixel_dims(self.print.as_ref().map(|_| density));
        encoder.add_text_chunk("Software".to_owned(), FIGURE_MARK.to_owned())?;
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&without_alpha(pixmap.data()))?;
        writer.finish()?;
        Ok(file)
    }
}

/// The paper is opaque, so the pixmap's premultiplied colours are the plain ones.
fn without_alpha(pixels: &[u8]) -> Vec<u8> {
    let pixels = pixels.as_chunks::<4>().0.iter();
    pixels.map(|&[red, green, blue, _]| [red, green, blue]).collect::<Vec<_>>().into_flattened()
}

/// `None` if there is nothing to the shape.
fn path(shape: &Shape) -> Option<Path> {
    let points = match shape {
        &Shape::Disc((x, y), radius) => return PathBuilder::from_circle(x as f32, y as f32, radius as f32),
        Shape::Polygon(points) | Shape::Line { points, .. } => points,
    };
    let (mut path, (first, rest)) = (PathBuilder::new(), points.split_first()?);
    path.move_to(first.0 as f32, first.1 as f32);
    rest.iter().for_each(|&(x, y)| path.line_to(x as f32, y as f32));
    path.finish()
}

fn paint(RGBAColor(red, green, blue, alpha): RGBAColor) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, (alpha * 255.0).round() as u8);
    paint
}

struct Outline(PathBuilder);

impl OutlineBuilder for Outline {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to(x1, y1, x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.cubic_to(x1, y1, x2, y2, x, y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}
