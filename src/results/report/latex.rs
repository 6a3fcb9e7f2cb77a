//! `table.tex`: the results table for a paper.

use super::columns::{self, Cell, Column};
use super::{caveats, wording};
use crate::base::text::{counted, three_digits};
use crate::results::stats::{Figures, Summary};

/// More solvers' rows and groups' headings than this do not fit in a float.
const MOST_ROWS: usize = 27;
/// A longer name is broken over lines.
const LONGEST_NAME: usize = 16;

/// Signs for which pdfLaTeX has outline fonts only in mathematics.
const MATHS: &str = "αalpha βbeta γgamma δdelta εvarepsilon ζzeta ηeta θtheta ιiota κkappa λlambda μmu µmu νnu ξxi πpi \
                     ρrho ςvarsigma σsigma τtau υupsilon φvarphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΞXi \
                     ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega ≥geq ≤leq ≠neq ≈approx ±pm ×times ÷div ∞infty →to \
                     ←gets ·cdot ∈in ∧wedge ∨vee ¬neg √surd";
/// The letters of Western and Central Europe that LaTeX's default font encoding lacks.
const NOT_IN_OT1: &str = "ÐðÞþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲųſ";

pub(super) fn table(summary: &Summary) -> String {
    use Column::*;
    let manifest = &summary.manifest;
    let columns =
        Column::in_use(&[Rank, Solver, Seen, Solved, Mean, Median, P99, Par2, Nodes, Memory], summary);
    let mut body = String::new();
    for (index, (group, standings)) in manifest.groups.iter().zip(&summary.groups).enumerate() {
        let (name, puzzles) =
            (escape(&wording::group_name(manifest, index)), counted(group.puzzles, "puzzle"));
        body += &format!(
            "\\midrule\n\\multicolumn{{{}}}{{@{{}}l}}{{\\emph{{{name}}} ({puzzles})}} \\\\*\n",
            columns.len()
        );
        body.extend(standings.rows.iter().map(|row| lines(summary, &columns, row)));
    }
    let alignment: String = columns.iter().map(|column| if column.is_text() { 'l' } else { 'r' }).collect();
    let head = format!(
        "\\toprule\n{} \\\\\n",
        Vec::from_iter(columns.iter().map(|column| column.heading())).join(" & ")
    );
    let title = wording::title(manifest);
    let caption = format!(
        "{title}, with 95% intervals in small type. {} {}",
        caveats::conditions(summary),
        columns::legend(summary, &Column::in_use(&[Rank, Seen, P99, Par2], summary))
    );
    let caption =
        format!("\\caption[{{{}}}]{{{}}}\\label{{tab:{}}}", escape(&title), escape(&caption), key(&title));
    let style = "\\footnotesize\\setlength{\\tabcolsep}{2.5pt}\\renewcommand{\\arraystretch}{0.92}";
    if summary.figures().count() + summary.groups.len() <= MOST_ROWS {
        format!(
            "% Needs \\usepackage{{booktabs}}\n\\begin{{table*}}\n\\centering{style}\n{caption}\n\\smallskip\n\
             \\begin{{tabular}}{{@{{}}{alignment}@{{}}}}\n{head}{body}\\bottomrule\n\\end{{tabular}}\n\\end{{table*}}\n"
        )
    } else {
        format!(
            "% Needs \\usepackage{{booktabs,longtable}}\n\\begingroup{style}\n\\begin{{longtable}}{{@{{}}{alignment}@{{}}}}\n\
             {caption} \\\\\n{head}\\endfirsthead\n{head}\\midrule\n\\endhead\n{body}\\bottomrule\n\
             \\end{{longtable}}\n\\endgroup\n"
        )
    }
}

/// A solver's figures, and under them their intervals and the rest of a long name.
fn lines(summary: &Summary, columns: &[Column], row: &Figures) -> String {
    let cell = |&column: &Column| {
        let Cell { text, interval, .. } = column.cell(summary, row);
        match column {
            Column::Solved if row.is_unsupported() => vec!["unsupported".to_owned()],
            Column::Solver if row.disqualified => name(&(text + " (disqualified)")),
            Column::Solver => name(&text),
            _ => {
                let small =
                    interval.map(|ends| format!("{{\\scriptsize {}}}", escape(&in_unit_of(&text, &ends))));
                [escape(&text)].into_iter().chain(small).collect()
            }
        }
    };
    let cells: Vec<Vec<String>> = columns.iter().map(cell).collect();
    let line = |index| {
        Vec::from_iter(cells.iter().map(|cell| cell.get(index).map_or("", String::as_str))).join(" & ")
    };
    let lines: Vec<_> = (0..cells.iter().map(Vec::len).max().unwrap_or(0)).map(line).collect();
    lines.join(" \\\\*[-1.5pt]\n") + " \\\\\n"
}

/// An interval's ends as bare numbers in the unit of its figure, which keeps the columns narrow.
fn in_unit_of(figure: &str, interval: &str) -> String {
    let size = |text: &str| {
        let units = [(" ns", 1.0), (" µs", 1e3), (" ms", 1e6), (" s", 1e9)];
        units.into_iter().find(|unit| text.ends_with(unit.0)).map(|unit| unit.1)
    };
    let (sign, interval) = interval.strip_suffix(" or more").map_or(("", interval), |low| ("≥", low));
    let convert = |end: &str| {
        let number: f64 = end.split(' ').next()?.replace(',', "").parse().ok()?;
        Some(three_digits(number * size(end).or(size(interval))? / size(figure)?))
    };
    let ends =
        interval.split('–').map(|end| convert(end).unwrap_or_else(|| end.trim_end_matches('%').to_owned()));
    sign.to_owned() + &Vec::from_iter(ends).join("–")
}

/// A name in lines, broken after colons and spaces.
fn name(text: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for part in text.split_inclusive([':', ' ']) {
        match lines.last_mut() {
            Some(line) if line.chars().chain(part.chars()).count() <= LONGEST_NAME => *line += part,
            _ => lines.push(part.to_owned()),
        }
    }
    lines.iter().map(|line| escape(line)).collect()
}

/// A label made from the title, so that the tables of two experiments can share a paper.
fn key(title: &str) -> String {
    let words = title.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let key = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
    if key.is_empty() { "dokubench".to_owned() } else { key }
}

pub(super) fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for letter in text.chars() {
        if let Some(command) = MATHS.split(' ').find_map(|entry| entry.strip_prefix(letter)) {
            escaped += &format!("\\ensuremath{{\\{command}}}");
            continue;
        }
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
            '–' => escaped += "--",
            '−' => escaped += "\\ensuremath{-}",
            ' '..='~' | 'À'..='ž' | '°' | '¹' | '²' | '³' | '—' | '‘' | '’' | '“' | '”' | '…' | '®' | '™'
                if !NOT_IN_OT1.contains(letter) =>
            {
                escaped.push(letter);
            }
            // XeLaTeX and LuaLaTeX set the letter itself. pdfLaTeX has no font for it, and gives its number.
            _ => {
                let code = u32::from(letter);
                escaped += &format!("{{\\ifdefined\\Umathchar\\char{code} \\else[U+{code:04X}]\\fi}}");
            }
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interval_takes_the_unit_of_its_figure() {
        assert_eq!(in_unit_of("727 ns", "522 ns–1.11 µs"), "522–1,110");
        assert_eq!(in_unit_of("4.30 µs", "4.14–4.48 µs"), "4.14–4.48");
        assert_eq!(in_unit_of("2.94 ms", "723 µs or more"), "≥0.723");
        assert_eq!(in_unit_of("100%", "99.96–100%"), "99.96–100");
    }
}
