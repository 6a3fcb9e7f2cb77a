//! `table.tex`: the results table for a paper.

use super::columns::{self, Column};
use super::{caveats, wording};
use crate::base::text::counted;
use crate::results::stats::Summary;

/// More lines than this do not fit in a float.
const MOST_LINES: usize = 42;

pub(super) fn table(summary: &Summary) -> String {
    use Column::*;
    let columns = Column::in_use(&[Rank, Solver, Seen, Solved, Mean, Median, P99, Par2, Nodes], summary);
    let line = |text_of: &dyn Fn(Column) -> String| {
        columns.iter().map(|&column| escape(&text_of(column))).collect::<Vec<_>>().join(" & ") + " \\\\\n"
    };
    let mut body = String::new();
    for (index, (group, standings)) in summary.manifest.groups.iter().zip(&summary.groups).enumerate() {
        let (name, puzzles) =
            (escape(&wording::group_name(&summary.manifest, index)), counted(group.puzzles, "puzzle"));
        body += &format!(
            "\\midrule\n\\multicolumn{{{}}}{{l}}{{\\emph{{{name}}} ({puzzles})}} \\\\\n",
            columns.len()
        );
        body.extend(standings.rows.iter().map(|row| {
            line(&|column| match column {
                Solved if row.is_unsupported() => "unsupported".to_owned(),
                Solver if row.disqualified => column.cell(summary, row).text + " (disqualified)",
                _ => column.cell(summary, row).text,
            })
        }));
    }
    let alignment: String = columns.iter().map(|column| if column.is_text() { 'l' } else { 'r' }).collect();
    let head = format!("\\toprule\n{}", line(&|column| column.heading().to_owned()));
    let title = wording::title(&summary.manifest);
    let caption = escape(&format!("{title}. {} {}", caveats::conditions(summary), columns::legend(summary)));
    let caption = format!("\\caption[{{{}}}]{{{caption}}}", escape(&title));
    let style = "\\footnotesize\\setlength{\\tabcolsep}{4pt}";
    if body.lines().count() <= MOST_LINES {
        format!(
            "% Needs \\usepackage{{booktabs}}\n\\begin{{table}}\n\\centering{style}\n{caption}\n\
             \\begin{{tabular}}{{{alignment}}}\n{head}{body}\\bottomrule\n\\end{{tabular}}\n\\end{{table}}\n"
        )
    } else {
        format!(
            "% Needs \\usepackage{{booktabs,longtable}}\n\\begingroup{style}\n\\begin{{longtable}}{{{alignment}}}\n\
             {caption} \\\\\n{head}\\endfirsthead\n{head}\\midrule\n\\endhead\n{body}\\bottomrule\n\
             \\end{{longtable}}\n\\endgroup\n"
        )
    }
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for letter in text.chars() {
        match letter {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => escaped.extend(['\\', letter]),
            // After the end of a line, a bracket or a star would be read as its option.
            '[' | '*' => escaped.extend(['{', letter, '}']),
            '-' if escaped.ends_with('-') => escaped += "{}-",
            '\\' => escaped += "\\textbackslash{}",
            '~' => escaped += "\\textasciitilde{}",
            '^' => escaped += "\\textasciicircum{}",
            '<' => escaped += "\\textless{}",
            '>' => escaped += "\\textgreater{}",
            '|' => escaped += "\\textbar{}",
            'µ' => escaped += "\\textmu{}",
            '–' => escaped += "--",
            _ => escaped.push(letter),
        }
    }
    escaped
}
