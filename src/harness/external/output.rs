//! Picking the answers out of what an unmodified program prints.

use super::round::Reply;
use crate::puzzle::{Puzzle, Shape, digit_of};
use crate::solver::Claim;

/// These mean that there is no solution wherever they stand in a line.
const NO_SOLUTION_PHRASES: &[&str] = &[
    "no solution",
    "no solutions",
    "no valid solution",
    "no valid solutions",
    "nosolution",
    "solution not found",
    "unsolvable",
    "unsolveable",
    "insoluble",
    "not solvable",
    "impossible",
    "not possible",
    "infeasible",
    "unsat",
    "unsatisfiable",
    "could not solve",
    "couldn t solve",
    "could not be solved",
    "unable to solve",
    "solution null",
    "solution none",
    "cannot be solved",
    "can t be solved",
    "invalid puzzle",
    "invalid sudoku",
    "invalid grid",
    "invalid board",
];
/// These mean it only as a whole line.
const NO_SOLUTION_LINES: &[&str] = &[
    "none",
    "null",
    "nil",
    "nothing",
    "false",
    "no",
    "invalid",
    "fail",
    "failed",
    "unsolved",
    "contradiction",
];
/// So do these, which have no words.
const NO_SOLUTION_VALUES: &[&str] = &["-1", "[]"];
/// These mean it only where nothing else is printed for a puzzle.
const NO_SOLUTION_SIGNS: &[&str] = &["0", "-"];
const STUCK_LINES: &[&str] = &["stuck", "gave up"];

/// What a program prints beside its answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct OutputStyle {
    /// The puzzle, before its answer.
    pub(super) echo: bool,
    /// The ways of saying "no solution" that it prints for solved puzzles too, as in `0 unsolvable`.
    pub(super) ignored_phrases: PhraseSet,
}

/// A bit for each of the usual ways of saying that there is no solution.
type PhraseSet = u64;

impl OutputStyle {
    /// For a puzzle that is known to have a solution.
    pub(super) const SOLVABLE: Self = Self { echo: true, ignored_phrases: PhraseSet::MAX };
}

/// What it means that a program had done with a puzzle after printing this line, or none with words.
pub(super) fn without_a_grid(line: Option<&str>) -> Reply {
    line.filter(|line| !NO_SOLUTION_SIGNS.contains(line))
        .map_or(Reply::claim(Claim::NoSolution), Reply::unreadable)
}

/// Turns lines into replies, and lets any other line pass.
#[derive(Default)]
pub(super) struct AnswerParser<'a> {
    expected: OutputStyle,
    no_solution: &'a [String],
    /// The style of what came with the latest reply.
    pub(super) seen: OutputStyle,
    /// The latest line since the last reply that was neither a grid nor layout.
    pub(super) other_text: Option<String>,
    /// The phrases for no solution in any line so far.
    pub(super) phrases: PhraseSet,
    /// The style of the lines since the last reply.
    current: OutputStyle,
    /// The cells so far of a grid that takes a line for each row.
    rows: Vec<u8>,
}

impl<'a> AnswerParser<'a> {
    pub(super) fn new(expected: OutputStyle, no_solution: &'a [String]) -> Self {
        Self { expected, no_solution, ..Self::default() }
    }

    pub(super) fn for_solvable() -> Self {
        Self::new(OutputStyle::SOLVABLE, &[])
    }

    /// The reply to `puzzle`, if this line completes one.
    pub(super) fn parse_line(&mut self, line: &str, puzzle: Puzzle<'_>) -> Option<Reply> {
        let reply = self.interpret(&uncoloured(line), puzzle)?;
        self.seen = std::mem::take(&mut self.current);
        self.other_text = None;
        self.rows.clear();
        Some(reply)
    }

    fn interpret(&mut self, line: &str, puzzle: Puzzle<'_>) -> Option<Reply> {
        let shape = puzzle.shape();
        let grid = whole_grid(line, shape);
        let is_full = grid.as_ref().is_some_and(|grid| !grid.contains(&0) && grid != puzzle.cells());
        if let Some(claim) = self.claim_in(line).filter(|_| !is_full) {
            return Some(Reply::claim(claim));
        }
        if let Some(grid) = grid {
            return self.reply_for(grid, puzzle);
        }
        let row = cells_in(line, shape.side(), shape);
        if row.is_none() && line.contains(char::is_alphanumeric) {
            self.rows.clear();
            self.other_text = Some(line.to_owned());
        }
        self.rows.extend(row?);
        let grid = (self.rows.len() == shape.cells()).then(|| std::mem::take(&mut self.rows))?;
        self.reply_for(grid, puzzle)
    }

    fn reply_for(&mut self, grid: Vec<u8>, puzzle: Puzzle<'_>) -> Option<Reply> {
        let unchanged = grid == puzzle.cells();
        if unchanged && self.expected.echo && !self.current.echo {
            self.current.echo = true;
            return None;
        }
        let means_no_solution = (unchanged && grid.contains(&0)) || grid.iter().all(|&digit| digit == 0);
        Some(if means_no_solution { Reply::claim(Claim::NoSolution) } else { Reply::grid(grid) })
    }

    fn claim_in(&mut self, line: &str) -> Option<Claim> {
        let words = plain_words(line);
        let phrases = phrases_in(line, &words);
        self.phrases |= phrases;
        let no_solution = phrases & !self.expected.ignored_phrases != 0 || holds_any(line, self.no_solution);
        no_solution.then_some(Claim::NoSolution).or(STUCK_LINES.contains(&&*words).then_some(Claim::Stuck))
    }
}

/// Whether the line holds a phrase that can mean nothing else, or one of the user's own.
pub(super) fn says_no_solution(line: &str, own: &[String]) -> bool {
    let words = plain_words(line);
    NO_SOLUTION_PHRASES.iter().any(|phrase| stands_in(&words, phrase)) || holds_any(line, own)
}

fn phrases_in(line: &str, words: &str) -> PhraseSet {
    let found = (NO_SOLUTION_PHRASES.iter().map(|phrase| stands_in(words, phrase)))
        .chain(NO_SOLUTION_LINES.iter().map(|&whole| whole == words))
        .chain(NO_SOLUTION_VALUES.iter().map(|&value| value == line));
    found.fold(0, |phrases, found| phrases << 1 | PhraseSet::from(found))
}

fn holds_any(line: &str, own: &[String]) -> bool {
    own.iter().any(|text| stands_in(&line.to_lowercase(), &text.trim().to_lowercase()))
}

/// A short text such as `0` would be found inside many a word, so it must stand apart.
fn stands_in(line: &str, text: &str) -> bool {
    line.match_indices(text).any(|(at, _)| {
        !line[..at].ends_with(char::is_alphanumeric)
            && !line[at + text.len()..].starts_with(char::is_alphanumeric)
    })
}

/// The line without the codes that set a terminal's colours.
fn uncoloured(line: &str) -> String {
    let mut pieces = line.split("\x1b[");
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let rest = piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        text += rest.strip_prefix('m').unwrap_or(piece);
    }
    text
}

/// In lower case, with single spaces for all punctuation.
fn plain_words(line: &str) -> String {
    let words = line.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ").to_lowercase()
}

fn fields(line: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    line.split(|c: char| !c.is_alphanumeric() && c != '.').filter(|field| !field.is_empty())
}

/// The last grid on the line, whether it is one field among others or spread over all of them.
fn whole_grid(line: &str, shape: Shape) -> Option<Vec<u8>> {
    let after_label = line.rsplit(':').next().unwrap_or(line);
    fields(line)
        .filter(|field| field.len() == shape.cells())
        .filter_map(|field| cells_in(field, shape.cells(), shape))
        .next_back()
        .or_else(|| cells_in(after_label, shape.cells(), shape))
}

/// The cells of `text`, if it holds just `count` of them, as characters or as separate numbers.
fn cells_in(text: &str, count: usize, shape: Shape) -> Option<Vec<u8>> {
    let symbol = |symbol: u8| digit_of(symbol.to_ascii_uppercase());
    let cells: Vec<u8> = if fields(text).count() == count {
        let cell = |field: &str| match field.as_bytes() {
            &[single] => symbol(single),
            _ => field.parse().ok(),
        };
        fields(text).map(cell).collect::<Option<_>>()?
    } else {
        fields(text).flat_map(str::bytes).map(symbol).collect::<Option<_>>()?
    };
    (cells.len() == count && cells.iter().all(|&digit| usize::from(digit) <= shape.side())).then_some(cells)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::Grid;

    const PUZZLE: &str = "1..4..1..3..4..3";
    const ANSWER: &str = "1234341223414123";

    const ECHO: OutputStyle = OutputStyle { echo: true, ignored_phrases: 0 };

    /// The first reply: a grid in canonical form, or the claim.
    fn parsed(style: OutputStyle, output: &str) -> String {
        let (puzzle, own): (Grid, _) = (PUZZLE.parse().unwrap(), ["E42".to_owned()]);
        let mut parser = AnswerParser::new(style, &own);
        match output.split('\n').find_map(|line| parser.parse_line(line, puzzle.puzzle())) {
            None => "nothing".to_owned(),
            Some(reply) if reply.grid.is_empty() => format!("{:?}", reply.outcome.claim),
            Some(reply) => Grid::from_cells(reply.grid).unwrap().to_string(),
        }
    }

    #[test]
    fn an_answer_is_found_however_it_is_laid_out() {
        let one_line = [
            ANSWER.to_owned(),
            format!("{PUZZLE},{ANSWER}"),
            format!("{PUZZLE}:1:{ANSWER}"),
            format!("Solution: {ANSWER} (0.3 ms)"),
            "solved: [[1, 2, 3, 4], [3, 4, 1, 2], [2, 3, 4, 1], [4, 1, 2, 3]]".to_owned(),
            "1234 3412 2341 4123".to_owned(),
            format!("\x1b[1;32m{ANSWER}\x1b[0m"),
        ];
        for output in one_line {
            assert_eq!(parsed(OutputStyle::default(), &output), ANSWER, "{output}");
        }
        let board = format!("v2.1\n{PUZZLE}\n\n1 2 | 3 4\n3 4 | 1 2\n----+----\n2 3 | 4 1\n4 1 | 2 3");
        assert_eq!(parsed(ECHO, &board), ANSWER);
    }

    #[test]
    fn the_usual_ways_of_saying_no_solution_and_the_users_own_are_understood() {
        let zeros = "0".repeat(16);
        let ways = ["No solution.", "NO_SOLUTION", "Puzzle is not possible.", "UNSAT", "None", "-1"];
        for output in ways.into_iter().chain([
            PUZZLE,
            &zeros,
            "error e42!",
            "Could not solve it",
            r#"{"solution": null}"#,
        ]) {
            assert_eq!(parsed(OutputStyle::default(), output), "NoSolution", "{output}");
        }
        assert_eq!(parsed(OutputStyle::default(), "Gave up."), "Stuck");
    }

    #[test]
    fn other_lines_are_let_pass() {
        for output in ["hello", "E421", "failed: 0", &ANSWER[1..], "1234", "\u{fffd}"] {
            assert_eq!(parsed(ECHO, output), "nothing", "{output}");
        }
        assert_eq!(parsed(ECHO, "0"), "nothing");
        assert_eq!(parsed(ECHO, "unsatisfied constraints: 0"), "nothing");
        assert_eq!(parsed(ECHO, "guesses: 3\n-1"), "NoSolution");
    }
}
