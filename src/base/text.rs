//! Numbers, durations and hints as people read and type them.

use std::time::Duration;

/// `1234567` as `1,234,567`.
pub(crate) fn thousands(number: u64) -> String {
    let digits = number.to_string();
    let mut grouped = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            grouped.push(',');
        }
        grouped.push(digit);
    }
    grouped
}

/// `1 puzzle`, `1,000 puzzles`.
pub(crate) fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", thousands(number), if number == 1 { "" } else { "s" })
}

/// Three significant digits, for a number below 1,000; from there on, the whole number.
pub(crate) fn three_digits(number: f64) -> String {
    match number.abs() {
        999.5.. => thousands(number.round() as u64),
        99.95.. | 0.0 => format!("{number:.0}"),
        9.995.. => format!("{number:.1}"),
        0.9995.. => format!("{number:.2}"),
        small => format!("{number:.*}", (2.0 - small.log10().floor()) as usize),
    }
}

/// A time in nanoseconds, to three digits in the unit that suits it: `48.2 ns`, `1.25 ms`, `90.0 s`.
pub(crate) fn readable_time(nanos: f64) -> String {
    let units = [(1.0, "ns"), (1e3, "µs"), (1e6, "ms")];
    let (size, unit) = units.into_iter().find(|&(size, _)| nanos < 999.5 * size).unwrap_or((1e9, "s"));
    format!("{} {unit}", three_digits(nanos / size))
}

/// A share as a percentage, with digits enough that only all is `100%` and only none is `0%`.
pub(crate) fn percent(share: f64) -> String {
    let (percent, margin) = (share * 100.0, share.min(1.0 - share) * 100.0);
    let decimals = if margin > 0.0 { (-margin.log10().floor()).clamp(1.0, 9.0) } else { 0.0 };
    format!("{percent:.*}%", decimals as usize)
}

/// Reads `250ms`, `1.5s` or `5m`.
pub(crate) fn parse_duration(text: &str) -> Result<Duration, String> {
    humantime::parse_duration(text.trim())
        .map_err(|_| format!("`{text}` is not a duration: write a number and a unit, as in 250ms, 2s or 5m"))
}

/// `; did you mean ...?` for the known word nearest to `typed`, or nothing if none is near.
pub(crate) fn suggestion<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let typed = typed.to_lowercase();
    known
        .into_iter()
        .map(|word| (strsim::damerau_levenshtein(&typed, &word.to_lowercase()), word))
        .filter(|&(distance, word)| {
            distance <= 1 + word.len() / 4 || (typed.len() > 2 && word.starts_with(&typed))
        })
        .min_by_key(|&(distance, _)| distance)
        .map_or_else(String::new, |(_, word)| format!("; did you mean `{word}`?"))
}

/// A path, quoted for a command that the user may paste into a shell.
pub(crate) fn shell_word(path: &std::path::Path) -> String {
    let path = path.to_string_lossy();
    shlex::try_quote(&path).map_or_else(|_| path.to_string(), Into::into)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_grouped_and_pluralised() {
        assert_eq!(thousands(999), "999");
        assert_eq!(counted(1_234_567, "puzzle"), "1,234,567 puzzles");
        assert_eq!(counted(1, "puzzle"), "1 puzzle");
    }

    #[test]
    fn times_keep_three_digits_across_units() {
        let shown = [0.0, 0.5, 48.24, 999.4, 999.6, 9_996.0, 1.25e6, 9e10, 2e12].map(readable_time).join("|");
        assert_eq!(shown, "0 ns|0.500 ns|48.2 ns|999 ns|1.00 µs|10.0 µs|1.25 ms|90.0 s|2,000 s");
    }

    #[test]
    fn one_failure_in_a_million_is_not_rounded_away() {
        let shown = [0.0, 2e-6, 0.125, 0.9996, 0.999_999, 1.0].map(percent).join(" ");
        assert_eq!(shown, "0% 0.0002% 12.5% 99.96% 99.9999% 100%");
    }

    #[test]
    fn durations_need_a_unit() {
        assert_eq!(parse_duration("250ms"), Ok(Duration::from_millis(250)));
        assert_eq!(parse_duration("1.5s"), Ok(Duration::from_millis(1500)));
        assert_eq!(parse_duration("5m"), Ok(Duration::from_secs(300)));
        assert!(parse_duration("5").is_err());
    }

    #[test]
    fn only_near_words_are_suggested() {
        assert_eq!(suggestion("dxl", ["mrv", "dlx"]), "; did you mean `dlx`?");
        assert_eq!(suggestion("quantum", ["mrv", "dlx"]), "");
    }
}
