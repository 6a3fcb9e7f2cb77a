//! Names, numbers and causes as every part of the report words them.

use crate::base::choice::Choice;
use crate::base::text::{counted, readable_time, thousands, three_digits};
use crate::results::folder::{GroupInfo, Manifest, Mode, SolverInfo, Status};
use crate::results::stats::{Interval, Time};
use crate::solver::Registry;

/// Stands for a figure that does not exist.
pub(super) const NO_FIGURE: &str = "–";

/// A user's text without control characters, which would break a table, a terminal or XML.
pub(super) fn printable(text: &str) -> String {
    let is_unsafe = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    text.replace(is_unsafe, " ")
}

pub(super) fn solver_name(manifest: &Manifest, solver: usize) -> String {
    printable(&manifest.solvers[solver].label)
}

/// What a solver is, as a sentence. An older run did not record it, so it is looked up by name.
pub(super) fn description(solver: &SolverInfo) -> Option<String> {
    let summary = match solver.summary.trim() {
        "" if solver.is_in_process() => {
            Registry::builtin().algorithms().iter().find(|known| known.name == solver.name)?.summary.clone()
        }
        "" => return None,
        recorded => printable(recorded),
    };
    Some(format!("{}.", summary.trim_end_matches('.')))
}

/// `easy`, or `bank: easy` where the dataset's name does not say it all.
pub(super) fn group_name(manifest: &Manifest, group: usize) -> String {
    let GroupInfo { dataset, grade, .. } = &manifest.groups[group];
    printable(&match &manifest.settings.group_by {
        _ if grade.is_empty() || grade == dataset => dataset.clone(),
        Some(by) => format!("{dataset}: {}", by.describe(grade)),
        _ => format!("{dataset}: {grade}"),
    })
}

/// `easy (1,000 puzzles)`.
pub(super) fn group_heading(manifest: &Manifest, group: usize) -> String {
    format!("{} ({})", group_name(manifest, group), counted(manifest.groups[group].puzzles, "puzzle"))
}

pub(super) fn title(manifest: &Manifest) -> String {
    printable(manifest.title.as_deref().unwrap_or("Sudoku solvers compared"))
}

pub(super) fn goal(mode: Mode) -> &'static str {
    match mode {
        Mode::First => "find one solution",
        Mode::Unique => "find a solution and prove it unique",
    }
}

/// The limits on an attempt, as in `a limit of 100 ms an attempt`.
pub(super) fn limits(manifest: &Manifest) -> String {
    let time = timeout_ns(manifest).map(round_time);
    let nodes = manifest.settings.node_limit.0.map(|nodes| format!("{} nodes", thousands(nodes)));
    let memory = manifest.settings.memory_limit.0.map(|limit| bytes(limit.0 as f64));
    match &Vec::from_iter([time, nodes, memory].into_iter().flatten())[..] {
        [] => "no limit on an attempt".to_owned(),
        [limit] => format!("a limit of {limit} an attempt"),
        limits => format!("limits of {} an attempt", listed(limits.iter().cloned())),
    }
}

pub(super) fn timeout_ns(manifest: &Manifest) -> Option<f64> {
    manifest.settings.timeout.0.map(|limit| limit.as_nanos() as f64)
}

/// A time that was set rather than measured: `2 s`, not `2.00 s`.
pub(super) fn round_time(nanos: f64) -> String {
    let time = readable_time(nanos);
    time.split_once(' ').map_or_else(|| time.clone(), |(number, unit)| format!("{} {unit}", trimmed(number)))
}

fn trimmed(number: &str) -> &str {
    if number.contains('.') { number.trim_end_matches('0').trim_end_matches('.') } else { number }
}

pub(super) fn time(time: Time) -> String {
    match time {
        Time::Exactly(nanos) => readable_time(nanos),
        Time::Above(nanos) => format!("> {}", round_time(nanos)),
        Time::Never => "failed".to_owned(),
    }
}

/// `48`, `1.25k`, `30.1M`.
pub(super) fn amount(number: f64) -> String {
    let units = [(1.0, ""), (1e3, "k"), (1e6, "M"), (1e9, "G")];
    let (size, unit) = units.into_iter().find(|&(size, _)| number < 999.5 * size).unwrap_or((1e12, "T"));
    format!("{}{unit}", trimmed(&three_digits(number / size)))
}

pub(super) fn signed_amount(number: f64) -> String {
    format!("{}{}", if number < 0.0 { "-" } else { "" }, amount(number.abs()))
}

/// `96 B`, `1.25 kB`, `30.1 MB`.
pub(super) fn bytes(number: f64) -> String {
    let amount = amount(number);
    let (number, prefix) = amount.split_at(amount.find(char::is_alphabetic).unwrap_or(amount.len()));
    format!("{number} {prefix}B")
}

/// `1.2–1.4 ms`, naming a shared unit once.
pub(super) fn range(low: &str, high: &str) -> String {
    let unit = high.trim_start_matches(|c: char| c.is_ascii_digit() || matches!(c, '.' | ','));
    if high.starts_with(|c: char| c.is_ascii_digit()) {
        format!("{}–{high}", low.strip_suffix(unit).filter(|bare| !bare.contains(' ')).unwrap_or(low))
    } else {
        format!("{low} or more")
    }
}

pub(super) fn interval(interval: Interval, show: fn(f64) -> String) -> String {
    range(&show(interval.low), &show(interval.high))
}

/// A number too large to hold, from its base-10 logarithm: `350`, `2.0×10³¹`.
pub(super) fn from_log10(log10: f64) -> String {
    if log10 < 6.0 {
        return trimmed(&three_digits(10f64.powf(log10))).to_owned();
    }
    // Just under a power of ten, the leading digits would round up to 10.0.
    let exponent = (log10 + 0.0022).floor();
    let raised = |digit: char| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit.to_digit(10)? as usize);
    let superscript: String = exponent.to_string().chars().filter_map(raised).collect();
    format!("{:.1}×10{superscript}", 10f64.powf(log10 - exponent))
}

/// A time of any length, from the base-10 logarithm of its seconds.
pub(super) fn long_time(log10_seconds: f64) -> String {
    let units = [(31_557_600f64, "years"), (86_400.0, "days"), (3600.0, "hours"), (60.0, "minutes")];
    match units.into_iter().find(|&(seconds, _)| log10_seconds >= (2.0 * seconds).log10()) {
        Some((seconds, unit)) => format!("{} {unit}", from_log10(log10_seconds - seconds.log10())),
        None => readable_time(10f64.powf(log10_seconds + 9.0)),
    }
}

/// A status in a word or two.
pub(super) fn status(status: Status) -> String {
    status.name().replace('_', " ")
}

/// `a`, `a and b`, `a, b and c`.
pub(super) fn listed(items: impl IntoIterator<Item = String>) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} and {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// Breaks a paragraph between words, into lines that are as long as still `fits`.
pub(super) fn lines(paragraph: &str, fits: impl Fn(&str) -> bool) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in paragraph.split(' ') {
        match lines.last_mut() {
            Some(line) if fits(&format!("{line} {word}")) => line.extend([" ", word]),
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_name_a_unit_once_only_if_it_is_shared() {
        assert_eq!(range("1.20 ms", "1.40 ms"), "1.20–1.40 ms");
        assert_eq!(range("980 ms", "1.40 s"), "980 ms–1.40 s");
        assert_eq!(range("96.3%", "100%"), "96.3–100%");
        assert_eq!(range("80.0 ms", "> 100 ms"), "80.0 ms or more");
    }

    #[test]
    fn astronomical_times_stay_readable() {
        assert_eq!(long_time(-3.0), "1.00 ms");
        assert_eq!(long_time(10_800f64.log10()), "3 hours");
        assert_eq!(long_time(400.0), "3.2×10³⁹² years");
        assert_eq!(from_log10(8.9999), "1.0×10⁹");
    }
}
