//! The marks as a PDF page, with real text in embedded subsets of its fonts.

use std::collections::BTreeMap;
use std::io::Read;

use owned_ttf_parser::{RawFace, Tag, name_id};
use pdf_writer::types::{CidFontType, FontFlags, LineJoinStyle, SystemInfo, UnicodeCmap};
use pdf_writer::{Content, Filter, Finish, Name, Pdf, Rect, Ref, Str, TextStr};
use plotters::style::{Color, RGBAColor};
use subsetter::GlyphRemapper;

use super::drawing::{Canvas, Mark, Point, Shape};
use super::font::{FaceId, Font, Glyph, Typeface};
use crate::base::error::{Error, Result};
use crate::base::random::hash_bytes;
use crate::results::folder::FIGURE_MARK;

const GLYPH_NUMBERS: SystemInfo<'_> =
    SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };

/// The glyphs that the page takes from one face, by their numbers in the subset.
#[derive(Default)]
struct Subset {
    numbers: GlyphRemapper,
    glyphs: BTreeMap<u16, Glyph>,
}

impl Canvas {
    pub(crate) fn pdf(&self, title: &str) -> Result<Vec<u8>> {
        let scale = self.print.as_ref().map_or(0.75, |print| print.points_per_pixel);
        let (left, width) = self.shown();
        let [scale, left, width, height] =
            [1.0, left, width, self.bottom].map(|pixels| (pixels * scale) as f32);
        let (mut content, mut subsets) = (Content::new(), BTreeMap::new());
        content.transform([scale, 0.0, 0.0, -scale, -left, height]).set_line_join(LineJoinStyle::RoundJoin);
        for mark in &self.marks {
            match mark {
                Mark::Shape(shape, colour) => draw(&mut content, shape, *colour),
                Mark::Text(text, at, font, anchor) => {
                    let origin = self.typeface.origin(*font, text, *at, *anchor);
                    let glyphs: Vec<_> =
                        text.chars().map(|letter| self.typeface.glyph(*font, letter)).collect();
                    write(&mut content, &glyphs, origin, *font, &mut subsets);
                }
                Mark::Solver(_) | Mark::Value(_) | Mark::End => {}
            }
        }

        let (mut pdf, mut next) = (Pdf::new(), Ref::new(1));
        // Older pdfLaTeX warns of anything newer.
        pdf.set_version(1, 5);
        let [info, catalog, pages, page, drawing] = [(); 5].map(|()| next.bump());
        pdf.document_info(info).producer(TextStr(FIGURE_MARK)).title(TextStr(title));
        pdf.catalog(catalog).pages(pages);
        pdf.pages(pages).kids([page]).count(1);
        pdf.stream(drawing, &deflated(&content.finish())?).filter(Filter::FlateDecode);
        let embed =
            |(&face, subset)| Ok((resource(face), embed(&mut pdf, &mut next, &self.typeface, face, subset)?));
        let fonts: Vec<_> = subsets.iter().map(embed).collect::<Result<_>>()?;
        let mut page = pdf.page(page);
        page.parent(pages).media_box(Rect::new(0.0, 0.0, width, height)).contents(drawing);
        page.resources().fonts().pairs(fonts);
        page.finish();
        Ok(pdf.finish())
    }
}

/// Printers often refuse transparency, so a tint is mixed with the white of the paper.
fn channels(RGBAColor(red, green, blue, alpha): RGBAColor) -> [f32; 3] {
    [red, green, blue].map(|channel| (1.0 - alpha * f64::from(u8::MAX - channel) / 255.0) as f32)
}

fn draw(content: &mut Content, shape: &Shape, colour: RGBAColor) {
    let [red, green, blue] = channels(colour);
    let trace = |content: &mut Content, points: &[Point]| {
        for (index, &(x, y)) in points.iter().enumerate() {
            if index == 0 {
                content.move_to(x as f32, y as f32)
            } else {
                content.line_to(x as f32, y as f32)
            };
        }
    };
    match shape {
        Shape::Polygon(corners) => {
            trace(content.set_fill_rgb(red, green, blue), corners);
            content.fill_nonzero();
        }
        Shape::Line { points, width, dashes } => {
            content.set_stroke_rgb(red, green, blue).set_line_width(*width as f32);
            trace(content.set_dash_pattern(dashes.iter().copied(), 0.0), points);
            content.stroke();
        }
        &Shape::Disc((x, y), radius) => {
            // A Bézier curve for each quarter, with its handles this share of the radius long.
            const HANDLE: f32 = 0.5523;
            let [x, y, radius] = [x, y, radius].map(|length| length as f32);
            content.set_fill_rgb(red, green, blue).move_to(x + radius, y);
            for (dx, dy) in [(radius, 0.0), (0.0, radius), (-radius, 0.0), (0.0, -radius)] {
                let (from, to) = ((x + dx, y + dy), (x - dy, y + dx));
                let (first, second) =
                    ((from.0 - HANDLE * dy, from.1 + HANDLE * dx), (to.0 + HANDLE * dx, to.1 + HANDLE * dy));
                content.cubic_to(first.0, first.1, second.0, second.1, to.0, to.1);
            }
            content.fill_nonzero();
        }
    }
}

fn write(
    content: &mut Content,
    glyphs: &[Glyph],
    (x, y): Point,
    font: Font,
    subsets: &mut BTreeMap<FaceId, Subset>,
) {
    let [red, green, blue] = channels(font.colour.to_rgba());
    content
        .set_fill_rgb(red, green, blue)
        .begin_text()
        .set_text_matrix([1.0, 0.0, 0.0, -1.0, x as f32, y as f32]);
    for run in glyphs.chunk_by(|a, b| a.face == b.face) {
        let subset = subsets.entry(run[0].face).or_default();
        let number = |glyph: &Glyph| {
            let number = subset.numbers.remap(glyph.id.0);
            subset.glyphs.insert(number, *glyph);
            number.to_be_bytes()
        };
        let numbers: Vec<u8> = run.iter().flat_map(number).collect();
        content.set_font(resource(run[0].face), font.size as f32).show(Str(&numbers));
    }
    content.end_text();
}

fn resource(face: FaceId) -> Name<'static> {
    Name([b"F0", b"F1", b"F2"][face as usize])
}

/// Writes the objects of a font, and returns the one that a page refers to.
fn embed(pdf: &mut Pdf, next: &mut Ref, typeface: &Typeface, id: FaceId, subset: &Subset) -> Result<Ref> {
    let (face, name) = (typeface.face(id), typeface.name(id, name_id::POST_SCRIPT_NAME));
    let program = subsetter::subset(face.raw_face().data, 0, &subset.numbers)
        .map_err(|cause| Error::Invalid(format!("the font {name} cannot be put in a PDF: {cause}")))?;
    // Six capitals before the name mark a subset, and must differ between subsets in one document.
    let tag = hash_bytes(&program).to_le_bytes().map(|byte| char::from(b'A' + byte % 26));
    let name = format!("{}+{name}", String::from_iter(&tag[..6]));
    let (name, is_true_type) = (Name(name.as_bytes()), face.tables().glyf.is_some());
    let [font, glyphs, descriptor, letters, file] = [(); 5].map(|()| next.bump());
    pdf.type0_font(font)
        .base_font(name)
        .encoding_predefined(Name(b"Identity-H"))
        .descendant_font(glyphs)
        .to_unicode(letters);

    let mut described = pdf.cid_font(glyphs);
    described.base_font(name).system_info(GLYPH_NUMBERS).font_descriptor(descriptor);
    if is_true_type {
        described.subtype(CidFontType::Type2).cid_to_gid_map_predefined(Name(b"Identity"));
    } else {
        described.subtype(CidFontType::Type0);
    }
    let (mut widths, mut map) = (described.widths(), UnicodeCmap::new(Name(b"Letters"), GLYPH_NUMBERS));
    for (&number, glyph) in &subset.glyphs {
        widths.consecutive(number, [1000.0 * glyph.advance as f32]);
        map.pair(number, if number == 0 { char::REPLACEMENT_CHARACTER } else { glyph.letter });
    }
    widths.finish();
    described.finish();
    pdf.cmap(letters, &map.finish());

    let scaled = |units: i16| 1000.0 * f32::from(units) / f32::from(face.units_per_em());
    let (bounds, mut metrics) = (face.global_bounding_box(), pdf.font_descriptor(descriptor));
    metrics
        .name(name)
        .flags(FontFlags::SYMBOLIC)
        .bbox(Rect::new(
            scaled(bounds.x_min),
            scaled(bounds.y_min),
            scaled(bounds.x_max),
            scaled(bounds.y_max),
        ))
        .italic_angle(face.italic_angle())
        .ascent(scaled(face.ascender()))
        .descent(scaled(face.descender()))
        .cap_height(scaled(face.capital_height().unwrap_or(face.ascender())))
        .stem_v(80.0);
    if is_true_type {
        metrics.font_file2(file)
    } else {
        metrics.font_file3(file)
    };
    metrics.finish();

    // PDF 1.5 takes the outlines of an OpenType font without the file round them.
    let outlines = RawFace::parse(&program, 0).ok().and_then(|file| file.table(Tag::from_bytes(b"CFF ")));
    let packed = deflated(outlines.unwrap_or(&program))?;
    let mut stream = pdf.stream(file, &packed);
    stream.filter(Filter::FlateDecode);
    if is_true_type {
        stream.pair(Name(b"Length1"), program.len() as i32);
    } else {
        stream.pair(Name(b"Subtype"), Name(b"CIDFontType0C"));
    }
    Ok(font)
}

fn deflated(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut packed = Vec::new();
    let mut encoder = flate2::read::ZlibEncoder::new(bytes, flate2::Compression::default());
    encoder.read_to_end(&mut packed).map_err(Error::internal)?;
    Ok(packed)
}
