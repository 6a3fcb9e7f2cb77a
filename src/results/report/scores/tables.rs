//! The scores as people read them: in the terminal, on the page and in LaTeX.

use std::fmt;

use crate::base::table::{self, Align};
use crate::base::text::{counted, percent, thousands};
use crate::results::report::columns::Cell;
use crate::results::report::latex::escape;
use crate::results::report::terminal::wrapped;
use crate::results::report::wording::{self, NO_FIGURE, amount, printable};
use crate::results::score::{Score, ScorePair, Scores};
use crate::results::stats::LEVEL;

pub(super) const LATEX_MARK: &str = "% Scored by dokubench.";

pub(super) struct Column {
    pub(super) heading: &'static str,
    pub(super) meaning: Option<&'static str>,
    /// Whether only the page has room for it.
    is_detail: bool,
    cell: fn(&Score) -> Option<Cell>,
}

fn count(count: u64) -> Option<Cell> {
    Some(Cell { text: thousands(count), interval: None, key: Some(count as f64) })
}

fn share(share: Option<f64>) -> Option<Cell> {
    share.map(|share| Cell { text: percent(share), interval: None, key: Some(share) })
}

const fn column(
    heading: &'static str,
    meaning: Option<&'static str>,
    cell: fn(&Score) -> Option<Cell>,
) -> Column {
    Column { heading, meaning, is_detail: false, cell }
}

const fn detail(
    heading: &'static str,
    meaning: Option<&'static str>,
    cell: fn(&Score) -> Option<Cell>,
) -> Column {
    Column { is_detail: true, ..column(heading, meaning, cell) }
}

static COLUMNS: [Column; 14] = [
    column("puzzles", None, |score| count(score.puzzles)),
    column("answers", None, |score| count(score.answers).filter(|_| score.answers > score.puzzles)),
    column("exact", Some("The share of puzzles solved."), |score| {
        let interval = score.exact_accuracy.interval.map(|ends| wording::interval(ends, percent));
        share(Some(score.exact_accuracy.value)).map(|cell| Cell { interval, ..cell })
    }),
    column("pass@k", Some("The share solved by any of k samples."), |score| {
        let &(k, pass) = score.pass_at.last()?;
        share(Some(pass)).map(|cell| Cell { text: format!("{} @{k}", cell.text), ..cell })
    }),
    column("majority", Some("The share solved by the most frequent grid."), |score| {
        share(score.majority_accuracy)
    }),
    column("blank cells", Some("The share of blanks filled in right."), |score| share(score.blank_accuracy)),
    column("all cells", Some("The same, with the givens counted too."), |score| share(score.cell_accuracy)),
    column("invalid", Some("Full grids that are no solution."), |score| count(score.invalid)),
    column("incomplete", Some("Grids with a blank."), |score| count(score.incomplete)),
    column("unreadable", Some("Answers with no grid of the right size."), |score| count(score.unreadable)),
    detail("changed", Some("Answers that do not keep the givens."), |score| count(score.changed_givens)),
    detail("rows", Some("Rows that hold a digit twice; likewise columns and boxes."), |score| {
        count(score.broken[0])
    }),
    detail("columns", None, |score| count(score.broken[1])),
    detail("boxes", None, |score| count(score.broken[2])),
];

impl Column {
    pub(super) fn in_use(scores: &Scores, with_details: bool) -> Vec<&'static Self> {
        let has_figures = |column: &Self| scores.scores.iter().any(|score| (column.cell)(score).is_some());
        COLUMNS.iter().filter(|column| has_figures(column) && (with_details || !column.is_detail)).collect()
    }

    pub(super) fn cell(&self, score: &Score) -> Cell {
        (self.cell)(score).unwrap_or_else(|| Cell { text: NO_FIGURE.to_owned(), ..Cell::default() })
    }
}

/// A sentence for each two models, over all the puzzles.
pub(super) fn comparisons(scores: &Scores) -> impl Iterator<Item = String> {
    scores.pairs.iter().filter(|pair| pair.group == "all").map(|pair: &ScorePair| {
        let [leader, other] = if pair.ahead[0] >= pair.ahead[1] { [0, 1] } else { [1, 0] };
        let [first, second] = [leader, other].map(|side| printable(&pair.models[side]));
        let verdict = if pair.p_value < LEVEL {
            format!("{first} beats {second}")
        } else {
            format!("No clear difference between {first} and {second}")
        };
        let p =
            if pair.p_value < 0.001 { "p < 0.001".to_owned() } else { format!("p = {:.3}", pair.p_value) };
        let [better, worse] = [leader, other].map(|side| thousands(pair.ahead[side]));
        format!(
            "{verdict}: better on {better} and worse on {worse} of {} ({p}).",
            counted(pair.puzzles, "puzzle")
        )
    })
}

fn write_table(f: &mut fmt::Formatter<'_>, rows: &[Vec<String>]) -> fmt::Result {
    let align = |column| if column < 2 { Align::Left(0) } else { Align::Right(0) };
    writeln!(f, "{}", table::lines(&Vec::from_iter((0..rows[0].len()).map(align)), rows).concat())
}

impl fmt::Display for Scores {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let columns = Column::in_use(self, false);
        let headings = ["model", "group"].into_iter().chain(columns.iter().map(|column| column.heading));
        let mut rows = vec![Vec::from_iter(headings.map(str::to_owned))];
        for score in &self.scores {
            let cells = columns.iter().map(|column| match column.cell(score) {
                Cell { text, interval: Some(interval), .. } => format!("{text} ({interval})"),
                cell => cell.text,
            });
            rows.push(
                [&score.model, &score.group].map(|name| printable(name)).into_iter().chain(cells).collect(),
            );
        }
        write_table(f, &rows)?;
        let mut rows = vec![["model", "compute", "mean", "puzzles", "exact"].map(str::to_owned).to_vec()];
        for curve in self.curves.iter().filter(|curve| curve.points.len() > 1) {
            let (model, column) = (printable(&self.sheets[curve.model].name), printable(&curve.column));
            rows.extend(curve.points.iter().map(|&(compute, puzzles, accuracy)| {
                vec![
                    model.clone(),
                    column.clone(),
                    amount(compute),
                    thousands(puzzles),
                    percent(accuracy.value),
                ]
            }));
        }
        if rows.len() > 1 {
            write_table(f, &rows)?;
        }
        for score in self.scores.iter().filter(|score| {
            score.group_index == 0 && score.changed_givens + score.broken.iter().sum::<u64>() > 0
        }) {
            let [rows, columns, boxes] = score.broken.map(thousands);
            let (model, answers) = (printable(&score.model), counted(score.changed_givens, "answer"));
            writeln!(
                f,
                "{model} changes givens in {answers}. Broken rows: {rows}, columns: {columns}, boxes: {boxes}."
            )?;
        }
        comparisons(self).try_for_each(|sentence| writeln!(f, "{sentence}"))?;
        let legend = "exact: puzzles solved, with a 95% interval. blank cells: blanks filled in right. all cells: the same with the givens.";
        writeln!(f, "{}", wrapped(legend))
    }
}

pub(super) fn latex(scores: &Scores) -> String {
    let mut columns = Column::in_use(scores, false);
    // With the columns for samples, the counts no longer fit a page.
    if columns.len() > 7 {
        columns
            .retain(|column| !["answers", "invalid", "incomplete", "unreadable"].contains(&column.heading));
    }
    let mut body = String::new();
    for group in scores.scores.chunk_by(|a, b| a.group_index == b.group_index) {
        let name = escape(&printable(&group[0].group));
        body += &format!(
            "\\midrule\n\\multicolumn{{{}}}{{@{{}}l}}{{\\emph{{{name}}}}} \\\\\n",
            columns.len() + 1
        );
        for score in group {
            let cells = columns.iter().map(|column| {
                let Cell { text, interval, .. } = column.cell(score);
                escape(&text)
                    + &interval.map(|ends| format!(" {{\\scriptsize {}}}", escape(&ends))).unwrap_or_default()
            });
            body += &format!(
                "{} & {} \\\\\n",
                escape(&printable(&score.model)),
                Vec::from_iter(cells).join(" & ")
            );
        }
    }
    format!(
        "{LATEX_MARK} Needs \\usepackage{{booktabs}}\n\\begin{{table*}}\n\\centering\\footnotesize\\setlength{{\\tabcolsep}}{{3pt}}\n\
         \\caption{{Exact accuracy counts any valid completion, with Wilson's 95\\% interval in small type. Blank cells leave \
         out the givens, and all cells count them.}}\\label{{tab:scores}}\n\\smallskip\n\
         \\begin{{tabular}}{{@{{}}l{}@{{}}}}\n\\toprule\nmodel & {} \\\\\n{body}\\bottomrule\n\\end{{tabular}}\n\\end{{table*}}\n",
        "r".repeat(columns.len()),
        Vec::from_iter(columns.iter().map(|column| column.heading)).join(" & "),
    )
}
