//! The charts' typeface, which is built into the program.

use std::sync::LazyLock;

use ab_glyph::{Font as _, FontRef};
use plotters::style::RGBColor;
use plotters::style::text_anchor::HPos;

/// An SVG viewer without DejaVu Sans finds a face that is no wider, so the layout holds.
pub(super) const FAMILIES: &str = "DejaVu Sans, Verdana, sans-serif";
/// Plotters takes the height of a line, and divides by this for the size of the letters.
pub(super) const LINE_PER_EM: f64 = 1.24;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Font {
    /// The em, in pixels.
    pub(crate) size: f64,
    pub(crate) bold: bool,
    pub(crate) colour: RGBColor,
}

impl Font {
    pub(crate) fn width(self, text: &str) -> f64 {
        text.chars().map(|letter| advance(self.bold, letter)).sum::<f64>() * self.size
    }

    /// The text, less as much of its middle as it must lose to fit. Names often differ only at the end.
    pub(crate) fn fit(self, text: &str, room: f64) -> String {
        if self.width(text) <= room {
            return text.to_owned();
        }
        let half = (room - self.width("…")) / 2.0;
        let fitting = || {
            let mut width = 0.0;
            move |letter: &char| {
                width += advance(self.bold, *letter) * self.size;
                width <= half
            }
        };
        let tail: Vec<char> = text.chars().rev().take_while(fitting()).collect();
        text.chars().take_while(fitting()).chain(['…']).chain(tail.into_iter().rev()).collect()
    }
}

pub(super) fn face(bold: bool) -> &'static FontRef<'static> {
    static FACES: LazyLock<[FontRef<'static>; 2]> = LazyLock::new(|| {
        [dejavu::sans::regular(), dejavu::sans::bold()]
            .map(|bytes| FontRef::try_from_slice(bytes).expect("the built-in font is sound"))
    });
    &FACES[usize::from(bold)]
}

/// A letter's width in ems. One that the face lacks is taken to be square, as Chinese ones are.
pub(super) fn advance(bold: bool, letter: char) -> f64 {
    let face = face(bold);
    let glyph = face.glyph_id(letter);
    face.units_per_em()
        .filter(|_| glyph.0 != 0)
        .map_or(1.0, |em| (face.h_advance_unscaled(glyph) / em).into())
}

/// The share of a text's width that lies to the left of its anchor.
pub(super) fn share_before(anchor: HPos) -> f64 {
    match anchor {
        HPos::Left => 0.0,
        HPos::Center => 0.5,
        HPos::Right => 1.0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_name_loses_its_middle_and_then_fits() {
        let font = Font { size: 12.0, bold: false, colour: RGBColor(0, 0, 0) };
        let fitted = font.fit("genetic:population=200:mutation=0.15", 120.0);
        assert!(
            fitted.starts_with("genetic") && fitted.ends_with("=0.15") && fitted.contains('…'),
            "{fitted}"
        );
        assert!((100.0..=120.0).contains(&font.width(&fitted)));
        assert_eq!(font.fit("dlx", 120.0), "dlx");
    }
}
