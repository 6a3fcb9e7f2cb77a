//! A plotters back end that draws with smooth edges. Plotters' own bitmaps have jagged ones.
//!
//! A pixel takes as much of a shape's colour as its centre's distance from the edge suggests.

use std::collections::HashMap;
use std::convert::Infallible;
use std::ops::Range;

use ab_glyph::Font as _;

use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind, FontStyle,
};

use super::font::{self, LINE_PER_EM, share_before};

/// Pixels from the left and from the top.
pub(crate) type Point = (f64, f64);

/// Half the height of the face's small letters, in ems.
const HALF_EX: f64 = 0.273;
/// The places within a pixel at which a letter can start.
const PHASES: f64 = 4.0;

type Drawn = Result<(), DrawingErrorKind<Infallible>>;

/// The pixels that a letter covers, relative to its origin, and how fully.
type Glyph = Vec<(i64, i64, f64)>;

pub(super) struct Raster {
    /// In plotters' units.
    size: (u32, u32),
    pixels_per_unit: f64,
    width: usize,
    height: usize,
    pixels: Vec<[u8; 3]>,
    /// By letter, boldness, the bits of the size, and phase.
    glyphs: HashMap<(char, bool, u64, u8), Glyph>,
}

impl Raster {
    pub(super) fn new(size: (u32, u32), pixels_per_unit: f64) -> Self {
        let [width, height] =
            [size.0, size.1].map(|units| (f64::from(units) * pixels_per_unit).ceil() as usize);
        let pixels = vec![[u8::MAX; 3]; width * height];
        Self { size, pixels_per_unit, width, height, pixels, glyphs: HashMap::new() }
    }

    pub(super) fn png(&self) -> Result<Vec<u8>, png::EncodingError> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_deflate_compression(png::DeflateCompression::Level(3));
        encoder.set_filter(png::Filter::NoFilter);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        writer.finish()?;
        Ok(file)
    }

    fn point(&self, (x, y): BackendCoord) -> Point {
        (f64::from(x) * self.pixels_per_unit, f64::from(y) * self.pixels_per_unit)
    }

    #[inline]
    fn blend(&mut self, index: usize, colour: BackendColor, cover: f64) {
        let weight = (cover.clamp(0.0, 1.0) * colour.alpha * 256.0) as u32;
        let mix = |old: u8, new: u8| ((u32::from(old) * (256 - weight) + u32::from(new) * weight) >> 8) as u8;
        let ([red, green, blue], new) = (self.pixels[index], colour.rgb);
        self.pixels[index] = [mix(red, new.0), mix(green, new.1), mix(blue, new.2)];
    }

    /// Paints a shape that lies within `reach` of the box round `points`, given each place's depth in it.
    fn paint(&mut self, points: &[Point], reach: f64, colour: BackendColor, depth: impl Fn(Point) -> f64) {
        let span = |coordinate: fn(&Point) -> f64, limit: usize| -> Range<usize> {
            let low = points.iter().map(coordinate).fold(f64::INFINITY, f64::min) - reach;
            let high = points.iter().map(coordinate).fold(f64::NEG_INFINITY, f64::max) + reach;
            low.floor() as usize..(high.ceil() as usize).min(limit)
        };
        let columns = span(|point| point.0, self.width);
        for y in span(|point| point.1, self.height) {
            for x in columns.clone() {
                let cover = depth((x as f64 + 0.5, y as f64 + 0.5)) + 0.5;
                if cover > 0.0 {
                    self.blend(y * self.width + x, colour, cover);
                }
            }
        }
    }

    /// A segment with round ends, which make the joints of a path.
    fn stroke(&mut self, from: Point, to: Point, radius: f64, colour: BackendColor) {
        let along = (to.0 - from.0, to.1 - from.1);
        let square = (along.0 * along.0 + along.1 * along.1).max(f64::MIN_POSITIVE);
        self.paint(&[from, to], radius + 0.5, colour, |(x, y)| {
            let (x, y) = (x - from.0, y - from.1);
            let share = ((x * along.0 + y * along.1) / square).clamp(0.0, 1.0);
            let (x, y) = (x - share * along.0, y - share * along.1);
            radius - (x * x + y * y).sqrt()
        });
    }

    fn letter(&mut self, letter: char, bold: bool, em: f64, origin: Point, colour: BackendColor) {
        let phase = (origin.0.fract() * PHASES) as u8;
        let key = (letter, bold, em.to_bits(), phase);
        let glyph =
            self.glyphs.remove(&key).unwrap_or_else(|| outline(letter, bold, em, f64::from(phase) / PHASES));
        for &(x, y, cover) in &glyph {
            let (x, y) = (x + origin.0 as i64, y + origin.1.round() as i64);
            if (0..self.width as i64).contains(&x) && (0..self.height as i64).contains(&y) {
                self.blend(y as usize * self.width + x as usize, colour, cover);
            }
        }
        self.glyphs.insert(key, glyph);
    }
}

fn outline(letter: char, bold: bool, em: f64, shift: f64) -> Glyph {
    let face = font::face(bold);
    let scale = em as f32 * face.height_unscaled() / face.units_per_em().unwrap_or(1.0);
    let mut glyph = Glyph::new();
    if let Some(shape) =
        face.outline_glyph(face.glyph_id(letter).with_scale_and_position(scale, (shift as f32, 0.0)))
    {
        let corner = shape.px_bounds().min;
        shape.draw(|x, y, cover| {
            glyph.push((i64::from(x) + corner.x as i64, i64::from(y) + corner.y as i64, cover.into()))
        });
    }
    glyph.retain(|pixel| pixel.2 > 0.0);
    glyph
}

/// Only what `Canvas` draws is covered: every shape is filled, and text is level and centred.
impl DrawingBackend for &mut Raster {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        self.size
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, at: BackendCoord, colour: BackendColor) -> Drawn {
        self.draw_rect(at, (at.0 + 1, at.1 + 1), &colour, true)
    }

    fn draw_rect<S: BackendStyle>(
        &mut self,
        from: BackendCoord,
        to: BackendCoord,
        style: &S,
        _: bool,
    ) -> Drawn {
        let (from, to) = (self.point(from), self.point(to));
        let depth = |(x, y): Point| (x - from.0).min(to.0 - x).min(y - from.1).min(to.1 - y);
        self.paint(&[from, to], 0.0, style.color(), depth);
        Ok(())
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        path: I,
        style: &S,
    ) -> Drawn {
        let points: Vec<Point> = path.into_iter().map(|at| self.point(at)).collect();
        let radius = f64::from(style.stroke_width()) * self.pixels_per_unit / 2.0;
        points.windows(2).for_each(|ends| self.stroke(ends[0], ends[1], radius, style.color()));
        Ok(())
    }

    fn draw_circle<S: BackendStyle>(
        &mut self,
        centre: BackendCoord,
        radius: u32,
        style: &S,
        _: bool,
    ) -> Drawn {
        let (centre, radius) = (self.point(centre), f64::from(radius) * self.pixels_per_unit);
        self.stroke(centre, centre, radius, style.color());
        Ok(())
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        corners: I,
        style: &S,
    ) -> Drawn {
        let corners: Vec<Point> = corners.into_iter().map(|at| self.point(at)).collect();
        let inward = |(&from, to): (&Point, &Point)| {
            let length = (to.0 - from.0).hypot(to.1 - from.1);
            (from, ((from.1 - to.1) / length, (to.0 - from.0) / length))
        };
        let edges: Vec<(Point, Point)> =
            corners.iter().zip(corners.iter().cycle().skip(1)).map(inward).collect();
        self.paint(&corners, 0.5, style.color(), |(x, y)| {
            let depths = edges.iter().map(|(from, inward)| (x - from.0) * inward.0 + (y - from.1) * inward.1);
            depths.fold(f64::INFINITY, f64::min)
        });
        Ok(())
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, at: BackendCoord) -> Drawn {
        let (bold, em) =
            (matches!(style.style(), FontStyle::Bold), style.size() / LINE_PER_EM * self.pixels_per_unit);
        let width: f64 = text.chars().map(|letter| font::advance(bold, letter) * em).sum();
        let (mut x, y) = self.point(at);
        x -= width * share_before(style.anchor().h_pos);
        for letter in text.chars() {
            self.letter(letter, bold, em, (x, y + HALF_EX * em), style.color());
            x += font::advance(bold, letter) * em;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BLACK: BackendColor = BackendColor { alpha: 1.0, rgb: (0, 0, 0) };

    fn ink(draw: impl FnOnce(&mut &mut Raster) -> Drawn) -> f64 {
        let mut raster = Raster::new((400, 400), 0.1);
        draw(&mut &mut raster).unwrap();
        assert!(raster.pixels.iter().any(|pixel| (1..u8::MAX).contains(&pixel[0])), "no edge is smoothed");
        raster.pixels.iter().map(|pixel| 1.0 - f64::from(pixel[0]) / 255.0).sum()
    }

    #[test]
    fn shapes_take_as_much_ink_as_their_area() {
        let disc = ink(|raster| raster.draw_circle((200, 200), 100, &BLACK, true));
        let triangle = ink(|raster| raster.fill_polygon([(200, 50), (350, 350), (50, 350)], &BLACK));
        let overhanging = ink(|raster| raster.draw_rect((-50, 305), (105, 999), &BLACK, true));
        for (found, area) in [(disc, 314.16), (triangle, 450.0), (overhanging, 99.75)] {
            assert!((found - area).abs() < 2.0, "{found} for {area}");
        }
    }
}
