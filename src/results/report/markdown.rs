//! `report.md`: the findings, the main chart and the table, for pasting into a README.

use super::chart::{Chart, Source};
use super::columns::{self, Column};
use super::{caveats, findings, wording};
use crate::results::stats::Summary;

pub(super) fn markdown(summary: &Summary) -> String {
    let mut blocks = vec![format!("## {}", escape(&wording::title(&summary.manifest)))];
    blocks.extend(summary.warnings().iter().map(|warning| format!("> **Warning.** {}", escape(warning))));
    let findings = findings::topics(summary).into_iter().flat_map(|topic| topic.findings);
    let items = findings.map(|each| format!("- **{}** {}", escape(each.lead.trim()), escape(&each.detail)));
    blocks.push(items.collect::<Vec<_>>().join("\n"));
    let main = Chart::leading(&Source::new(summary, &[]));
    let [picture, _] = main.files();
    blocks.push(format!("![{}]({picture})", main.title));
    blocks.extend((0..summary.groups.len()).map(|group| table(summary, group)));
    blocks.push(escape(&format!("{} {}", columns::legend(summary), caveats::conditions(summary))));
    blocks.join("\n\n") + "\n"
}

fn table(summary: &Summary, group: usize) -> String {
    use Column::*;
    let wanted = [Rank, Solver, Seen, Solved, Mean, Median, P99, Par2, Nodes, Guesses, Trials, Notes];
    let columns = Column::in_use(&wanted, summary);
    let line = |text_of: &dyn Fn(Column) -> String| {
        format!("| {} |", columns.iter().map(|&column| text_of(column)).collect::<Vec<_>>().join(" | "))
    };
    let mut lines = vec![
        format!("### {}\n", escape(&wording::group_heading(&summary.manifest, group))),
        line(&|column| column.heading().to_owned()),
        line(&|column| if column.is_text() { ":--" } else { "--:" }.to_owned()),
    ];
    lines.extend(
        summary.groups[group].rows.iter().map(|row| line(&|column| escape(&column.cell(summary, row).text))),
    );
    lines.join("\n")
}

/// For text inside a line. It also stops the maths and links that GitHub finds unasked.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for letter in text.chars() {
        match letter {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '#' | '@' => {
                escaped.extend(['\\', letter])
            }
            '/' if escaped.ends_with(':') => escaped += "\\/",
            _ => escaped.push(letter),
        }
    }
    escaped
}
