//! The charts: which there are, when each is drawn, and what it says.

mod axis;
mod curves;
mod matrix;
mod names;
mod plot;
mod rows;
mod scaling;
pub(super) mod scores;
mod source;
mod standings;
mod steps;
mod style;

#[cfg(test)]
mod tests;

pub(super) use source::Source;

use super::canvas::Canvas;
use super::caveats;
use crate::base::error::Result;
pub(super) use style::{MARGIN, NOTE};

use style::TITLE;

/// The widths of a chart, in pixels: in a file or on a wide screen, and on a phone.
pub(super) const WIDE: f64 = 900.0;
pub(super) const NARROW: f64 = 380.0;

pub(super) struct Chart {
    /// Of its files.
    pub(super) name: &'static str,
    pub(super) title: &'static str,
    caption: &'static str,
    /// Whether it shows groups apart.
    pub(super) by_group: bool,
    /// What `applies` asks of a run, in words.
    pub(super) needs: &'static str,
    applies: fn(&Source<'_>) -> bool,
    draw: fn(&Source<'_>, &mut Canvas),
}

pub(super) static CHARTS: [Chart; 16] = [
    Chart {
        name: "grades",
        title: "Cost by difficulty",
        caption: "Means for an attempt, on logarithmic scales, and the share of attempts that failed. A hollow \
                  marker means that some failed; where a limit ended them, the mean is a lower bound. A solver \
                  that gave up on every puzzle has no mean. Each algorithm has its own kind of node.",
        by_group: true,
        needs: "two groups of one size, such as easy and hard",
        applies: |source| !scaling::grades(source).is_empty(),
        draw: |source, canvas| scaling::grades(source).iter().for_each(|chart| chart.draw(canvas)),
    },
    Chart {
        name: "sizes",
        title: "Cost by size of grid",
        caption: "Means for an attempt, on logarithmic scales, and the share of attempts that failed. A hollow \
                  marker means that some failed; where a limit ended them, the mean is a lower bound. Groups \
                  of one size are weighted by their puzzles.",
        by_group: true,
        needs: "grids of two sizes",
        applies: |source| !scaling::sizes(source).is_empty(),
        draw: |source, canvas| scaling::sizes(source).iter().for_each(|chart| chart.draw(canvas)),
    },
    Chart {
        name: "sweep",
        title: "Cost by parameter",
        caption: "A line joins solvers that differ in one parameter alone, with its values evenly spaced. A \
                  hollow marker means that some attempts failed; where a limit ended them, the mean is a lower \
                  bound.",
        by_group: true,
        needs: "two solvers that differ in one parameter alone",
        applies: |source| !scaling::sweeps(source).is_empty(),
        draw: |source, canvas| scaling::sweeps(source).iter().for_each(|chart| chart.draw(canvas)),
    },
    Chart {
        name: "time",
        title: "Mean time for a puzzle",
        caption: "The table's mean, on a logarithmic scale, in order of rank. A hollow marker means that some \
                  attempts failed, and a figure after > is a lower bound. Whiskers are 95% intervals.",
        by_group: true,
        needs: "nothing",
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
        needs: "a solver that is timed by the puzzle",
        applies: |source| source.rows().any(|row| row.median.is_some()),
        draw: standings::distribution,
    },
    Chart {
        name: "cactus",
        title: "Cactus plot",
        caption: "Each solver's successes in order of time: how long it must be allowed in order to solve a \
                  given share of its attempts. Lower and further right is better. Batch solvers are left out.",
        by_group: true,
        needs: "a solver that is timed by the puzzle",
        applies: |source| source.rows().any(|row| row.median.is_some()),
        draw: curves::cactus,
    },
    Chart {
        name: "profile",
        title: "Performance profile",
        caption: "After Dolan and Moré: the share of attempts that a solver finished within a multiple of the \
                  best time for each, on those that all solvers made. Higher and further left is better. The \
                  virtual best solver is the fastest on every attempt. Batch solvers are left out.",
        by_group: true,
        needs: "two solvers that are timed by the puzzle, and a success",
        applies: |source| source.profiles().next().is_some(),
        draw: curves::profile,
    },
    Chart {
        name: "failures",
        title: "Failure rate by cause",
        caption: "The share of attempts that gave no correct verdict. Whiskers are 95% Wilson intervals.",
        by_group: true,
        needs: "nothing",
        applies: |_| true,
        draw: standings::failures,
    },
    Chart {
        name: "nodes",
        title: "Nodes, guesses and trials",
        caption: "Means for an attempt, on a logarithmic scale: the marker and the figure are nodes, the ring \
                  is guesses and the cross is trial placements. Each algorithm has its own kind of node.",
        by_group: true,
        needs: "nothing",
        applies: |_| true,
        draw: standings::nodes,
    },
    Chart {
        name: "memory",
        title: "Peak memory",
        caption: "The most that one instance held, on a logarithmic scale. For a solver in the harness's process it \
                  is the heap, without stack or code. For any other it is all that was resident, runtime included.",
        by_group: true,
        needs: "a run that recorded memory",
        applies: |source| source.rows().any(|row| row.peak_bytes > Some(0)),
        draw: standings::memory,
    },
    Chart {
        name: "time-nodes",
        title: "Time against nodes",
        caption: "A random sample of the successful attempts. Of two solvers with as many nodes, the lower one \
                  has the cheaper nodes.",
        by_group: true,
        needs: "successes with both a time and nodes",
        applies: |source| source.rows().flat_map(|row| &row.scatter).any(|point| point.0 > 0.0),
        draw: curves::time_against_nodes,
    },
    Chart {
        name: "clues",
        title: "Cost against clue count",
        caption: "The median time at each number of clues. A line breaks where most attempts failed.",
        by_group: false,
        needs: "a solver that is timed by the puzzle",
        applies: |source| source.rows().any(|row| row.median.is_some()),
        draw: curves::clues,
    },
    Chart {
        name: "rating",
        title: "Cost against rating",
        caption: "The median time at each rating. A line breaks where most attempts failed.",
        by_group: false,
        needs: "puzzles with ratings: run with --group-by rating",
        applies: |source| !source.summary.by_rating.is_empty(),
        draw: curves::rating,
    },
    Chart {
        name: "givens",
        title: "Success and cost against the share of givens",
        caption: "A phase transition shows as a dip in success and a peak in cost. The mean counts a failed \
                  attempt at the time that it took.",
        by_group: false,
        needs: "puzzles with a wide range of givens",
        applies: |source| source.summary.sweeps_of_givens().next().is_some(),
        draw: curves::givens,
    },
    Chart {
        name: "fitness",
        title: "Fitness by effort",
        caption: "The conflicts in the best grid so far, averaged over the traced puzzles. A solved one counts 0.",
        by_group: true,
        needs: "a run of an optimiser with --curves",
        applies: |source| !source.curves.is_empty(),
        draw: curves::fitness,
    },
    Chart {
        name: "head-to-head",
        title: "Head to head",
        caption: "Row against column, on the puzzles that both saw. 12× is twelve times as fast on a typical \
                  puzzle, and ÷12 twelve times as slow. Where one solves clearly more, the cell gives the \
                  difference in the share solved instead.",
        by_group: true,
        needs: "two solvers that have attempts in common",
        applies: |source| source.groups.iter().any(|&group| !source.summary.groups[group].pairs.0.is_empty()),
        draw: matrix::head_to_head,
    },
];

impl Chart {
    /// The first that applies, which sums the run up.
    pub(super) fn leading(source: &Source<'_>) -> &'static Self {
        CHARTS.iter().find(|chart| chart.applies_to(source)).expect("`time` always applies")
    }

    /// The paths of its SVG and its PNG within the run folder.
    pub(super) fn files(&self) -> [String; 2] {
        ["svg", "png"].map(|extension| format!("charts/{}.{extension}", self.name))
    }

    /// Its two files, with their contents.
    pub(super) fn render(&self, source: &Source<'_>) -> Result<[(String, Vec<u8>); 2]> {
        let (canvas, [svg, png]) = (self.complete(source, Canvas::new(WIDE)), self.files());
        Ok([(svg, canvas.svg(self.title)?.into_bytes()), (png, canvas.png()?)])
    }

    pub(super) fn applies_to(&self, source: &Source<'_>) -> bool {
        (self.applies)(source)
    }

    pub(super) fn caption(&self, source: &Source<'_>) -> String {
        let (shown, all) = (source.groups.len(), source.summary.groups.len());
        let groups = (self.by_group && shown < all).then(|| format!("{shown} of {all} groups are shown."));
        let sentences = [Some(self.caption.to_owned()), groups, source.names_note.clone()];
        sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    /// The drawing alone, for a page that sets the title and caption itself.
    pub(super) fn bare(&self, source: &Source<'_>, width: f64) -> Canvas {
        self.untitled(source, Canvas::new(width))
    }

    pub(super) fn untitled(&self, source: &Source<'_>, mut canvas: Canvas) -> Canvas {
        canvas.bottom += 4.0;
        (self.draw)(source, &mut canvas);
        canvas
    }

    /// With all that it needs to stand alone: title, caption and the conditions of the run.
    pub(super) fn complete(&self, source: &Source<'_>, mut canvas: Canvas) -> Canvas {
        canvas.bottom = MARGIN - 4.0;
        canvas.paragraph(self.title, MARGIN, TITLE);
        canvas.paragraph(&self.caption(source), MARGIN, NOTE);
        canvas.bottom += 4.0;
        let mut canvas = self.untitled(source, canvas);
        canvas.paragraph(&caveats::conditions(source.summary), MARGIN, NOTE);
        canvas.bottom += MARGIN - 4.0;
        canvas
    }
}
