//! The charts' colours, type and markers.

use plotters::style::text_anchor::HPos;
use plotters::style::{Color, RGBAColor, RGBColor, WHITE};

use crate::base::random::hash_bytes;
use crate::results::folder::SolverInfo;
use crate::results::report::canvas::{Canvas, Font, Point};

pub(crate) const MARGIN: f64 = 16.0;

// The canvas promises these four to pages, which replace them.
pub(super) const INK: RGBColor = RGBColor(0x1f, 0x23, 0x28);
pub(super) const MUTED: RGBColor = RGBColor(0x62, 0x6a, 0x73);
pub(super) const RULE: RGBColor = RGBColor(0xb4, 0xba, 0xc1);
pub(super) const GRID: RGBColor = RGBColor(0xe8, 0xea, 0xed);

pub(super) const TITLE: Font = Font { size: 17.0, bold: true, colour: INK };
pub(super) const HEADING: Font = Font { size: 12.5, bold: true, colour: INK };
pub(super) const LABEL: Font = Font { size: 12.0, bold: false, colour: INK };
pub(crate) const NOTE: Font = Font { size: 11.0, bold: false, colour: MUTED };

// Okabe and Ito's palette for colour-blind readers.
pub(super) const BLUE: RGBColor = RGBColor(0x00, 0x72, 0xb2);
pub(super) const SKY: RGBColor = RGBColor(0x56, 0xb4, 0xe9);
pub(super) const GREEN: RGBColor = RGBColor(0x00, 0x9e, 0x73);
pub(super) const ORANGE: RGBColor = RGBColor(0xe6, 0x9f, 0x00);
pub(super) const VERMILION: RGBColor = RGBColor(0xd5, 0x5e, 0x00);
pub(super) const PINK: RGBColor = RGBColor(0xcc, 0x79, 0xa7);
pub(super) const GREY: RGBColor = RGBColor(0x8c, 0x8c, 0x8c);

/// No fifteen colours are distinct to everyone, so the alike ones have different markers. The default
/// solvers have Okabe and Ito's colours, and the rest have Paul Tol's.
const BUILT_IN: [(&str, RGBColor, Marker); 15] = [
    ("logic", RGBColor(0x88, 0x22, 0x55), Marker::Square),
    ("norvig", RGBColor(0x33, 0x22, 0x88), Marker::Down),
    ("sat", RGBColor(0x99, 0x99, 0x33), Marker::Diamond),
    ("anneal", RGBColor(0xaa, 0x44, 0x99), Marker::Up),
    ("ants", RGBColor(0xee, 0x66, 0x77), Marker::Circle),
    ("memetic", RGBColor(0x11, 0x77, 0x33), Marker::Down),
    ("learned", RGBColor(0x44, 0xaa, 0x99), Marker::Square),
    ("singles", GREY, Marker::Circle),
    ("cartesian", PINK, Marker::Down),
    ("backtrack", VERMILION, Marker::Square),
    ("mrv", ORANGE, Marker::Up),
    ("genetic", GREEN, Marker::Diamond),
    ("dlx", SKY, Marker::Square),
    ("simd", BLUE, Marker::Circle),
    ("simd-batch", INK, Marker::Diamond),
];
/// Other labels start among the first colours above, which a default run leaves free.
const SPARE_COLOURS: usize = 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Marker {
    Circle,
    Square,
    Diamond,
    Up,
    Down,
    Plus,
    Cross,
    Star,
}

const MARKERS: [Marker; 8] = {
    use Marker::*;
    [Circle, Square, Diamond, Up, Down, Plus, Cross, Star]
};
/// With colours, the plainest markers are enough.
const PLAIN_MARKERS: usize = 5;
const GREYS: [RGBColor; 3] = [INK, RGBColor(0x99, 0x99, 0x99), RGBColor(0x60, 0x60, 0x60)];
const DASHES: [&[f32]; 5] = [&[], &[], &[6.0, 2.5], &[1.8, 1.8], &[7.0, 2.0, 1.8, 2.0]];

/// How a solver is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Style {
    pub(super) colour: RGBColor,
    opacity: f64,
    marker: Marker,
    dashes: &'static [f32],
}

impl Style {
    fn new(colour: RGBColor, marker: Marker) -> Self {
        Self { colour, opacity: 1.0, marker, dashes: &[] }
    }

    /// A square of colour, for a key to things other than solvers.
    pub(super) fn swatch(colour: impl Color) -> Self {
        let RGBAColor(red, green, blue, opacity) = colour.to_rgba();
        Self::new(RGBColor(red, green, blue), Marker::Square).faded(opacity)
    }

    pub(super) fn css_colour(self) -> String {
        format!("#{:02X}{:02X}{:02X}", self.colour.0, self.colour.1, self.colour.2)
    }

    pub(super) fn faded(self, opacity: f64) -> Self {
        Self { opacity, ..self }
    }

    /// The style at this place in a list. In greys, markers and dashes do the work of colours.
    pub(super) fn numbered(index: usize, greyscale: bool) -> Self {
        let (marker, colours) =
            (MARKERS[index % MARKERS.len()], [BLUE, VERMILION, GREEN, ORANGE, PINK, SKY, INK]);
        if greyscale {
            Self { dashes: DASHES[index % DASHES.len()], ..Self::new(GREYS[index % GREYS.len()], marker) }
        } else {
            Self::new(colours[index % colours.len()], marker)
        }
    }

    /// Each solver's style. It follows from the label in the run alone, unless it would be too like
    /// that of another solver.
    pub(super) fn of_all(solvers: &[SolverInfo]) -> Vec<Self> {
        let own = |solver: &SolverInfo| {
            let entry = BUILT_IN.iter().find(|entry| entry.0 == solver.stored_label())?;
            Some(Self::new(entry.1, entry.2))
        };
        let (built_in, mut derived): (Vec<Self>, _) = (solvers.iter().filter_map(own).collect(), Vec::new());
        let mut derive = |label: &str| {
            let style = Self::derived(hash_bytes(label.as_bytes()), &built_in, &derived);
            derived.push(style);
            style
        };
        solvers.iter().map(|solver| own(solver).unwrap_or_else(|| derive(solver.stored_label()))).collect()
    }

    fn derived(hash: u64, built_in: &[Self], derived: &[Self]) -> Self {
        let (colour, marker) = ((hash % SPARE_COLOURS as u64) as usize, (hash >> 48) as usize);
        let candidate = |step: usize| {
            Self::new(
                BUILT_IN[(colour + step) % BUILT_IN.len()].1,
                MARKERS[(marker + step + step / BUILT_IN.len()) % PLAIN_MARKERS],
            )
        };
        let taken = || built_in.iter().chain(derived);
        let faults = |style: &Self| {
            (
                taken().any(|other| other == style),
                taken().filter(|other| other.colour == style.colour).count(),
                derived.iter().filter(|other| are_alike(other.colour, style.colour)).count(),
                derived.iter().filter(|other| other.marker == style.marker).count(),
            )
        };
        (0..BUILT_IN.len() * PLAIN_MARKERS).map(candidate).min_by_key(faults).unwrap_or_else(|| candidate(0))
    }

    pub(super) fn line(self, canvas: &mut Canvas, points: Vec<Point>) {
        canvas.dashed(points, 1.6, self.dashes, self.colour);
    }

    pub(super) fn mark(self, canvas: &mut Canvas, at: Point, radius: f64) {
        self.mark_in(canvas, at, radius, self.colour.mix(self.opacity));
    }

    pub(super) fn mark_hollow(self, canvas: &mut Canvas, at: Point, radius: f64) {
        self.mark(canvas, at, radius);
        self.mark_in(canvas, at, radius * 0.62, WHITE);
    }

    /// Markers of one radius look about the same size.
    fn mark_in(self, canvas: &mut Canvas, at: Point, radius: f64, colour: impl Color) {
        // Spokes, as corners that go round at these distances in turn, from this share of a turn.
        let spokes = |count: u32, reach: &[f64], first: f64| -> Vec<Point> {
            let angle = |corner: u32| (f64::from(corner) / f64::from(count) + first) * std::f64::consts::TAU;
            let corners = (0..count).map(angle).zip(reach.iter().cycle());
            corners.map(|(angle, reach)| (reach * angle.sin(), -reach * angle.cos())).collect()
        };
        let corners: &[Point] = match self.marker {
            Marker::Circle => return canvas.disc(at, radius, colour),
            Marker::Square => &[(-0.88, -0.88), (0.88, -0.88), (0.88, 0.88), (-0.88, 0.88)],
            Marker::Diamond => &[(0.0, -1.22), (1.22, 0.0), (0.0, 1.22), (-1.22, 0.0)],
            Marker::Up => &[(0.0, -1.3), (1.2, 0.8), (-1.2, 0.8)],
            Marker::Down => &[(0.0, 1.3), (-1.2, -0.8), (1.2, -0.8)],
            Marker::Plus => &spokes(12, &[1.3, 1.3, 0.55], -1.0 / 24.0),
            Marker::Cross => &spokes(12, &[1.3, 1.3, 0.55], 1.0 / 12.0),
            Marker::Star => &spokes(10, &[1.45, 0.65], 0.0),
        };
        canvas.polygon(corners.iter().map(|(x, y)| (at.0 + x * radius, at.1 + y * radius)).collect(), colour);
    }
}

/// Whether two colours are close in lightness and in blueness, which is all that many eyes tell apart.
fn are_alike(first: RGBColor, second: RGBColor) -> bool {
    let [red, green, blue] = [(first.0, second.0), (first.1, second.1), (first.2, second.2)]
        .map(|(first, second)| f64::from(first) - f64::from(second));
    (0.3 * red + 0.6 * green + 0.1 * blue).hypot((blue - f64::midpoint(red, green)) / 2.0) < 50.0
}

/// A colour that lets the paper show through, wholly so at a `strength` of 0.
pub(super) fn tint(colour: RGBColor, strength: f64) -> RGBAColor {
    colour.mix(strength)
}

/// A key below what is drawn so far, in as many lines as it needs. An entry may be a solver's.
pub(super) fn legend(canvas: &mut Canvas, entries: impl IntoIterator<Item = (Option<usize>, Style, String)>) {
    const INDENT: f64 = 16.0;
    const LINE: f64 = 18.0;
    let (mut x, right) = (MARGIN, canvas.width - MARGIN);
    for (solver, style, name) in entries {
        let name = canvas.fit(LABEL, &name, right - MARGIN - INDENT);
        let width = INDENT + canvas.measure(LABEL, &name);
        if x + width > right {
            (x, canvas.bottom) = (MARGIN, canvas.bottom + LINE);
        }
        let y = canvas.bottom + LINE / 2.0;
        canvas.of_solver(solver, |canvas| {
            style.mark(canvas, (x + 5.5, y), 4.5);
            canvas.text(name, (x + INDENT, y), LABEL, HPos::Left);
        });
        x += width + 14.0;
    }
    if x > MARGIN {
        canvas.bottom += LINE + 6.0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn styles<Label: ToString>(labels: impl IntoIterator<Item = Label>) -> Vec<Style> {
        let solver = |label: Label| SolverInfo { label: label.to_string(), ..SolverInfo::default() };
        Style::of_all(&labels.into_iter().map(solver).collect::<Vec<_>>())
    }

    #[test]
    fn a_solver_keeps_its_style_in_other_company() {
        let (one, other) = (styles(["dlx", "mine"]), styles(["mine", "simd", "backtrack", "dlx"]));
        assert_eq!([one[0], one[1]], [other[3], other[0]]);
    }

    #[test]
    fn no_two_solvers_of_a_large_sweep_look_alike() {
        let all = styles((0..60).map(|size| format!("genetic:population={size}")).chain(["sat".to_owned()]));
        for (index, style) in all.iter().enumerate() {
            assert!(!all[..index].contains(style), "{index}");
            assert!(index >= 14 || all[..index].iter().all(|other| other.colour != style.colour), "{index}");
        }
    }
}
