//! The charts' type: DejaVu Sans, which is built into the program, or a face of the user's.

use std::fs;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use owned_ttf_parser::{AsFaceRef, Face, GlyphId, OwnedFace, name_id};
use plotters::style::RGBColor;
use plotters::style::text_anchor::HPos;

use crate::base::error::{Context, Error, Result, ensure};

/// An SVG viewer without DejaVu Sans finds a face that is no wider, so the layout holds.
const FAMILIES: &str = "DejaVu Sans, Verdana, sans-serif";
/// Half the height of small letters, in ems.
const HALF_EX: f64 = 0.273;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Font {
    /// The em, in pixels.
    pub(crate) size: f64,
    pub(crate) bold: bool,
    pub(crate) colour: RGBColor,
}

/// The user's face, if there is one. DejaVu Sans supplies the letters that it lacks.
#[derive(Clone, Default)]
pub(crate) struct Typeface(Option<Arc<OwnedFace>>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum FaceId {
    Regular,
    Bold,
    Chosen,
}

#[derive(Clone, Copy)]
pub(super) struct Glyph {
    pub(super) letter: char,
    pub(super) face: FaceId,
    /// 0, which shows as a box, if no face has the letter.
    pub(super) id: GlyphId,
    /// In ems.
    pub(super) advance: f64,
}

impl Typeface {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let refusal = || format!("{} is not a TrueType or OpenType font file", path.display());
        ensure!(path.metadata().cannot("read", path)?.is_file(), Invalid, "{}", refusal());
        let face = OwnedFace::from_vec(fs::read(path).cannot("read", path)?, 0).ok().filter(|face| {
            let tables = face.as_face_ref().tables();
            tables.glyf.is_some() || tables.cff.is_some()
        });
        Ok(Self(Some(Arc::new(face.ok_or_else(|| Error::Invalid(refusal()))?))))
    }

    pub(super) fn face(&self, id: FaceId) -> &Face<'_> {
        static BUILT_IN: LazyLock<[Face<'static>; 2]> = LazyLock::new(|| {
            [dejavu::sans::regular(), dejavu::sans::bold()]
                .map(|bytes| Face::parse(bytes, 0).expect("the built-in font is sound"))
        });
        match &self.0 {
            Some(face) if id == FaceId::Chosen => face.as_face_ref(),
            _ => &BUILT_IN[usize::from(id == FaceId::Bold)],
        }
    }

    /// One of a face's names, less the signs that mean something in CSS or PDF.
    pub(super) fn name(&self, id: FaceId, kind: u16) -> String {
        let mut names = self.face(id).names().into_iter().filter(|name| name.name_id == kind);
        let name = names.find_map(|name| name.to_string()).unwrap_or_default();
        name.replace(|letter: char| !letter.is_alphanumeric() && !" -".contains(letter), "")
    }

    /// As CSS lists them.
    pub(super) fn families(&self) -> String {
        match self.0 {
            Some(_) => format!("'{}', {FAMILIES}", self.name(FaceId::Chosen, name_id::FAMILY)),
            None => FAMILIES.to_owned(),
        }
    }

    /// A user's face has one weight.
    pub(super) fn is_bold(&self, font: Font) -> bool {
        font.bold && self.0.is_none()
    }

    /// A letter that no face has is taken to be square, as Chinese ones are.
    pub(super) fn glyph(&self, font: Font, letter: char) -> Glyph {
        let built_in = if self.is_bold(font) { FaceId::Bold } else { FaceId::Regular };
        let within = |face: FaceId| {
            let (tables, id) = (self.face(face), self.face(face).glyph_index(letter)?);
            let advance = f64::from(tables.glyph_hor_advance(id)?) / f64::from(tables.units_per_em());
            Some(Glyph { letter, face, id, advance })
        };
        let found = self.0.as_ref().and_then(|_| within(FaceId::Chosen)).or_else(|| within(built_in));
        found.unwrap_or(Glyph { letter, face: built_in, id: GlyphId(0), advance: 1.0 })
    }

    pub(super) fn width(&self, font: Font, text: &str) -> f64 {
        text.chars().map(|letter| self.glyph(font, letter).advance).sum::<f64>() * font.size
    }

    /// The start of the baseline of a text whose small letters are centred on the height of its anchor.
    pub(super) fn origin(&self, font: Font, text: &str, (x, y): (f64, f64), anchor: HPos) -> (f64, f64) {
        let share_before = match anchor {
            HPos::Left => 0.0,
            HPos::Center => 0.5,
            HPos::Right => 1.0,
        };
        (x - share_before * self.width(font, text), y + HALF_EX * font.size)
    }

    /// The text, less as much of its middle as it must lose to fit. Names often differ only at the end.
    pub(super) fn fit(&self, font: Font, text: &str, room: f64) -> String {
        if self.width(font, text) <= room {
            return text.to_owned();
        }
        let half = (room - self.width(font, "…")) / 2.0;
        let fitting = || {
            let mut width = 0.0;
            move |letter: &char| {
                width += self.glyph(font, *letter).advance * font.size;
                width <= half
            }
        };
        let tail: Vec<char> = text.chars().rev().take_while(fitting()).collect();
        text.chars().take_while(fitting()).chain(['…']).chain(tail.into_iter().rev()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_name_loses_its_middle_and_then_fits() {
        let (face, font) = (Typeface::default(), Font { size: 12.0, bold: false, colour: RGBColor(0, 0, 0) });
        let fitted = face.fit(font, "genetic:population=200:mutation=0.15", 120.0);
        assert!(
            fitted.starts_with("genetic") && fitted.ends_with("=0.15") && fitted.contains('…'),
            "{fitted}"
        );
        assert!((100.0..=120.0).contains(&face.width(font, &fitted)));
        assert_eq!(face.fit(font, "dlx", 120.0), "dlx");
    }
}
