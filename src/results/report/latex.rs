//! `table.tex`: the results table for a paper.

use super::columns::{self, Cell, Column};
use super::{caveats, wording};
use crate::base::text::counted;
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
    let columns = Column::in_use(&[Rank, Solver, Seen, Solved, Mean, Median, P99, Par2, Nodes], summary);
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
        columns::legend(summary)
    );
    let caption =
        format!("\\caption[{{{}}}]{{{}}}\\label{{tab:{}}}", escape(&title), escape(&caption), key(&title));
    let style = "\\footnotesize\\setlength{\\tabcolsep}{3pt}\\renewcommand{\\arraystretch}{0.92}";
    if summary.figures().count() + summary.groups.len() <= MOST_ROWS {
        format!(
            "% Needs \\usepackage{{booktabs}}\n\\begin{{table*}}\n\\centering{style}\n{caption}\n\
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

/// A solver's figures, and under them their intervals.
fn lines(summary: &Summary, columns: &[Column], row: &Figures) -> String {
    let (mut figures, mut intervals) = (Vec::new(), Vec::new());
    for &column in columns {
        let Cell { text, interval, .. } = column.cell(summary, row);
        // The unit is that of the figure above, unless the interval names others.
        let unit = text.trim_start_matches(|letter: char| letter.is_ascii_digit() || ".,".contains(letter));
        let interval = interval
            .as_deref()
            .map(|ends| ends.strip_suffix(unit).filter(|bare| !bare.contains(' ')).unwrap_or(ends));
        intervals.push(interval.map(|ends| format!("{{\\scriptsize {}}}", escape(ends))).unwrap_or_default());
        figures.push(match column {
            Column::Solved if row.is_unsupported() => "unsupported".to_owned(),
            Column::Solver if row.disqualified => name(&(text + " (disqualified)")),
            Column::Solver => name(&text),
            _ => escape(&text),
        });
    }
    if intervals.iter().all(String::is_empty) {
        return format!("{} \\\\\n", figures.join(" & "));
    }
    format!("{} \\\\*[-1.5pt]\n{} \\\\\n", figures.join(" & "), intervals.join(" & "))
}

fn name(text: &str) -> String {
    if text.chars().count() <= LONGEST_NAME {
        return escape(text);
    }
    format!("\\parbox[t]{{7.5em}}{{\\raggedright {}}}", escape(text).replace(':', ":\\allowbreak{}"))
}

/// A label made from the title, so that the tables of two experiments can share a paper.
fn key(title: &str) -> String {
    let words = title.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let key = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
    if key.is_empty() { "dokubench".to_owned() } else { key }
}

fn escape(text: &str) -> String {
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
                escaped +=
                    &format!("{{\\ifdefined\\Umathchar\\char{code} \\else[U+{code:04X}]\\allowbreak\\fi}}");
            }
        }
    }
    escaped
}
