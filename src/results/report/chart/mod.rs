//! The charts: which there are, when each is drawn, and what it says.

mod axis;
mod curves;
mod matrix;
mod plot;
mod rows;
mod source;
mod standings;
mod style;

pub(super) use source::Source;

use super::canvas::{Canvas, Font};
use super::caveats;
use crate::base::error::Result;
use style::{LABEL, MARGIN, MUTED, NOTE, TITLE};

/// The widths of a chart, in pixels: in a file or on a wide screen, and on a phone.
pub(super) const WIDE: f64 = 900.0;
pub(super) const NARROW: f64 = 380.0;

pub(super) struct Chart {
    /// Of its files.
    pub(super) name: &'static str,
    pub(super) title: &'static str,
    caption: &'static str,
    /// Whether it has a panel for each group.
    by_group: bool,
    applies: fn(&Source<'_>) -> bool,
    draw: fn(&Source<'_>, &mut Canvas),
}

pub(super) const CHARTS: [Chart; 11] = [
    Chart {
        name: "time",
        title: "Time per solved puzzle",
        caption: "All the time a solver spent, divided by the puzzles it solved, on a logarithmic scale. Solvers \
                  are in order of rank. A hollow marker means that some attempts failed; whiskers are 95% intervals.",
        by_group: true,
        applies: |_| true,
        draw: standings::time,
    },
    Chart {
        name: "distribution",
        title: "Distribution of times",
        caption: "The box holds the middle half of the attempts, and the stroke and the figure are the median. \
                  Whiskers reach the fastest and slowest success. Failures count as slower than any success, \
                  and an arrow points to them.",
        by_group: true,
        applies: |source| source.rows().any(|row| row.median.is_some()),
        draw: standings::distribution,
    },
    Chart {
        name: "cactus",
        title: "Cactus plot",
        caption: "Each solver's successes in order of time: how long it must be allowed in order to solve a \
                  given share of its attempts. Lower and further right is better. Batch solvers are left out.",
        by_group: true,
        applies: |source| source.rows().any(|row| row.median.is_some()),
        draw: curves::cactus,
    },
    Chart {
        name: "failures",
        title: "Failure rate by cause",
        caption: "The share of attempts that gave no correct verdict. Whiskers are 95% Wilson intervals.",
        by_group: true,
        applies: |_| true,
        draw: standings::failures,
    },
    Chart {
        name: "nodes",
        title: "Nodes, guesses and trials",
        caption: "Means for an attempt, on a logarithmic scale: the marker and the figure are nodes, the ring \
                  is guesses and the cross is trial placements. Each algorithm has its own kind of node.",
        by_group: true,
        applies: |_| true,
        draw: standings::nodes,
    },
    Chart {
        name: "time-nodes",
        title: "Time against nodes",
        caption: "A random sample of the successful attempts. Of two solvers with as many nodes, the lower one \
                  has the cheaper nodes.",
        by_group: true,
        applies: |source| source.rows().flat_map(|row| &row.scatter).any(|point| point.0 > 0.0),
        draw: curves::time_against_nodes,
    },
    Chart {
        name: "clues",
        title: "Cost against clue count",
        caption: "The median time at each number of clues. A line breaks where most attempts failed.",
        by_group: false,
        applies: |source| source.rows().any(|row| row.median.is_some()),
        draw: curves::clues,
    },
    Chart {
        name: "rating",
        title: "Cost against difficulty",
        caption: "The median time at each rating. A line breaks where most attempts failed.",
        by_group: false,
        applies: |source| !source.summary.by_rating.is_empty(),
        draw: curves::rating,
    },
    Chart {
        name: "givens",
        title: "Success and cost against the share of givens",
        caption: "A phase transition shows as a dip in success and a peak in cost. The mean counts a failed \
                  attempt at the time that it took.",
        by_group: false,
        applies: |source| source.summary.sweeps_of_givens().next().is_some(),
        draw: curves::givens,
    },
    Chart {
        name: "fitness",
        title: "Fitness by generation",
        caption: "The conflicts in the best grid so far, averaged over the traced puzzles. A solved one counts 0.",
        by_group: true,
        applies: |source| !source.curves.is_empty(),
        draw: curves::fitness,
    },
    Chart {
        name: "head-to-head",
        title: "Head to head",
        caption: "Row against column, on the puzzles that both saw. 12× is twelve times as fast on a typical \
                  puzzle, and ÷12 twelve times as slow. Where one solves clearly more, the cell gives the \
                  difference in the share solved instead.",
        by_group: false,
        applies: |source| !source.summary.pooled.0.is_empty(),
        draw: matrix::head_to_head,
    },
];

impl Chart {
    /// The paths of its SVG and its PNG within the run folder.
    pub(super) fn files(&self) -> [String; 2] {
        ["svg", "png"].map(|extension| format!("charts/{}.{extension}", self.name))
    }

    /// Its two files, with their contents.
    pub(super) fn render(&self, source: &Source<'_>) -> Result<[(String, Vec<u8>); 2]> {
        let (canvas, [svg, png]) = (self.complete(source), self.files());
        Ok([(svg, canvas.svg(self.title)?.into_bytes()), (png, canvas.png()?)])
    }

    pub(super) fn applies_to(&self, source: &Source<'_>) -> bool {
        (self.applies)(source)
    }

    pub(super) fn caption(&self, source: &Source<'_>) -> String {
        let (shown, all) = (source.groups.len(), source.summary.groups.len());
        if self.by_group && shown < all {
            format!("{} The {shown} largest of {all} groups are shown.", self.caption)
        } else {
            self.caption.to_owned()
        }
    }

    /// The drawing alone, for a page that sets the title and caption itself.
    pub(super) fn bare(&self, source: &Source<'_>, width: f64) -> Canvas {
        let mut canvas = Canvas::new(width);
        canvas.bottom = 4.0;
        (self.draw)(source, &mut canvas);
        canvas
    }

    /// With all that it needs to stand alone: title, caption and the conditions of the run.
    pub(super) fn complete(&self, source: &Source<'_>) -> Canvas {
        let mut canvas = Canvas::new(WIDE);
        canvas.bottom = MARGIN - 4.0;
        canvas.paragraph(self.title, MARGIN, TITLE);
        canvas.paragraph(&self.caption(source), MARGIN, Font { colour: MUTED, ..LABEL });
        canvas.bottom += 10.0;
        (self.draw)(source, &mut canvas);
        canvas.paragraph(&caveats::conditions(source.summary), MARGIN, Font { size: 10.0, ..NOTE });
        canvas.bottom += MARGIN - 4.0;
        canvas
    }
}
