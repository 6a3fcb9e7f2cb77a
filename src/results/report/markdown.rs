//! `report.md`: the main chart, the findings and the table, for pasting into a README.

use super::chart::{Chart, Source};
use super::columns::{self, Column};
use super::{caveats, findings, wording};
use crate::results::folder::RunFolder;
use crate::results::stats::Summary;

pub(super) fn markdown(summary: &Summary) -> String {
    use Column::*;
    let wanted = [Rank, Solver, Seen, Solved, Mean, Median, P99, Par2, Nodes, Guesses, Trials, Memory, Notes];
    let columns = Column::in_use(&wanted, summary);
    let title = escape(&wording::title(&summary.manifest));
    let mut blocks = vec![RunFolder::MARKDOWN_MARK.to_owned(), format!("## {title}")];
    blocks.extend(summary.warnings().iter().map(|warning| format!("> **Warning.** {}", escape(warning))));
    let main = Chart::leading(&Source::new(summary, &[]));
    let [picture, _] = main.files();
    blocks.push(format!("![{}]({picture})", main.title));
    for topic in findings::topics(summary) {
        let items = topic
            .findings
            .iter()
            .map(|each| format!("- **{}** {}", escape(each.lead.trim()), escape(&each.detail)));
        blocks.push(format!("### {}\n\n{}", topic.heading, items.collect::<Vec<_>>().join("\n")));
    }
    blocks.extend((0..summary.groups.len()).map(|group| table(summary, &columns, group)));
    blocks.push(escape(&format!("{} {}", columns::legend(summary, &columns), caveats::conditions(summary))));
    blocks.join("\n\n") + "\n"
}

fn table(summary: &Summary, columns: &[Column], group: usize) -> String {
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
