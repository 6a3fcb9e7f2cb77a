//! `dokubench explain`: its text, and its page in a real browser.

mod common;

use std::collections::HashSet;

use common::browser::Browser;
use common::{PUZZLE, SOLUTION, dokubench, output_of, refusal_of};

/// The cell that `r4c7` names.
fn cell(name: &str) -> usize {
    usize::from((name.as_bytes()[1] - b'1') * 9 + (name.as_bytes()[3] - b'1'))
}

/// The board that the steps of a text leave.
fn played(puzzle: &str, text: &str) -> String {
    let (mut board, mut filled) = (puzzle.as_bytes().to_vec(), Vec::new());
    for (_, step) in text.lines().filter_map(|line| line.split_once(". ")) {
        if let Some(name) = step.strip_prefix("dead end: take back ") {
            let first = filled.iter().position(|&other| other == cell(name)).unwrap();
            filled.drain(first..).for_each(|cell| board[cell] = b'.');
        } else if &step[4..7] == " = " {
            assert_eq!(board[cell(step)], b'.', "{step}");
            board[cell(step)] = step.as_bytes()[7];
            filled.push(cell(step));
        }
    }
    String::from_utf8(board).unwrap()
}

#[test]
fn following_the_printed_steps_solves_the_puzzle() {
    let text = output_of(&["explain", PUZZLE]);
    assert_eq!(played(PUZZLE, &text), SOLUTION);
    assert!(text.contains("Solved in 51 steps. Rated 1.2 (easy)"), "{text}");
    for solver in ["backtrack", "mrv", "dlx"] {
        let text = output_of(&["explain", PUZZLE, "--solver", solver, "--max-steps", "100000"]);
        assert_eq!(played(PUZZLE, &text), SOLUTION, "{solver}");
    }
}

#[test]
fn a_replay_is_capped_but_its_totals_are_whole() {
    let text =
        output_of(&["explain", PUZZLE, "--solver", "backtrack", "--max-steps", "10", "--timeout", "none"]);
    assert!(text.contains("\n10. ") && !text.contains("\n11. "));
    assert!(text.contains("solved it after 4,208 placements") && text.contains("the first 10 of"), "{text}");
}

#[test]
fn a_puzzle_with_no_story_gets_the_reason() {
    let cases = [
        (SOLUTION.to_owned(), 0, "already solved"),
        (".".repeat(81), 1, "several solutions"),
        (PUZZLE.replacen("53.", "531", 1), 1, "no solution"),
    ];
    for (puzzle, status, reason) in cases {
        let run = dokubench().args(["explain", &puzzle]).assert().code(status);
        assert!(String::from_utf8_lossy(&run.get_output().stdout).contains(reason));
    }
    assert!(refusal_of(&["explain", "1..4..1..3..4..3"]).contains("need a 9x9 puzzle"));
    assert!(refusal_of(&["explain", PUZZLE, "--puzzle", "2"]).contains("no puzzle 2"));
    assert!(refusal_of(&["explain", PUZZLE, "--solver", "simd"]).contains("cannot show its steps"));
}

const BOARD: &str = "[...Array(81).keys()]
    .map(cell => document.querySelector(`[data-cell='${cell}']:not(.undone)`)?.textContent ?? '.').join('')";

fn press(browser: &mut Browser, key: &str) {
    browser.eval(&format!("dispatchEvent(new KeyboardEvent('keydown', {{ key: '{key}' }}))"));
}

#[test]
fn the_page_steps_through_both_solves_offline_and_fits_a_phone() {
    let Some(mut browser) = Browser::launch() else { return };
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("solve.html");
    let text = output_of(&["explain", "diabolical", "--solver", "dlx", "--html", page.to_str().unwrap()]);
    let puzzle = output_of(&["convert", "diabolical"])[..81].to_owned();
    let solution = played(&puzzle, &text);
    assert!(!solution.contains('.'));
    browser.open(&page);
    browser.resize(340);
    for story in [1, 2] {
        browser.eval(&format!("document.querySelector('#stories :nth-child({story})').click()"));
        assert_eq!(browser.eval(BOARD), puzzle);
        press(&mut browser, "End");
        assert_eq!(browser.eval(BOARD), solution);
        press(&mut browser, "ArrowLeft");
        assert_eq!(browser.eval(BOARD), solution);
        assert!(!browser.scrolls_sideways());
    }
    browser.eval("document.querySelector('#stories :first-child').click()");
    assert_eq!(browser.eval(BOARD), solution, "the tab kept its place");
    press(&mut browser, "Home");
    for line in text.lines().filter(|line| line.contains("  [")) {
        press(&mut browser, "ArrowRight");
        let sentence = browser.eval("document.getElementById('sentence').textContent");
        assert!(line.contains(&format!(". {}  [", sentence.as_str().unwrap())), "{line}");
        let struck = browser.eval("document.querySelectorAll('#board .struck').length");
        assert_eq!(struck != 0, line.contains(". remove "), "{line}");
    }
    assert_eq!((browser.requests(), browser.errors()), (vec![], vec![]));
}

/// The page of a replay of [`PUZZLE`].
fn replay_page(flags: &[&str]) -> Option<Browser> {
    let (mut browser, folder) = (Browser::launch()?, tempfile::tempdir().unwrap());
    let page = folder.path().join("solve.html");
    output_of(&[&["explain", PUZZLE, "--timeout", "none", "--html", page.to_str().unwrap()], flags].concat());
    browser.open(&page);
    Some(browser)
}

/// The digits in the row, the column and the box of a cell.
fn units_of(board: &str, cell: usize) -> [HashSet<u8>; 3] {
    let places: [fn(usize) -> usize; 3] = [|at| at / 9, |at| at % 9, |at| at / 27 * 3 + at % 9 / 3];
    places.map(|place| {
        let unit = board.bytes().enumerate().filter(|&(other, _)| place(other) == place(cell));
        unit.map(|(_, digit)| digit).filter(|&digit| digit != b'.').collect()
    })
}

#[test]
fn a_cut_replay_names_its_dead_ends_and_plays_to_the_solution() {
    let Some(mut browser) = replay_page(&["--solver", "backtrack", "--max-steps", "3000"]) else { return };
    let mut dead_ends = 0;
    for _ in 0..40 {
        let board = browser.eval(BOARD);
        press(&mut browser, "ArrowRight");
        if browser.text_of("#tag") == "backtrack" {
            let note = browser.text_of("#note");
            let name = note.strip_suffix(" has run out of digits.").unwrap();
            let seen = units_of(board.as_str().unwrap(), cell(name)).into_iter().flatten();
            assert_eq!(seen.collect::<HashSet<_>>().len(), 9, "{note}");
            dead_ends += 1;
        }
    }
    assert!(dead_ends > 0);
    for (key, rate) in [("-", "0.25 steps a second"), ("+", "1,000 steps a second")] {
        (0..20).for_each(|_| press(&mut browser, key));
        assert_eq!(browser.text_of("#rate"), rate);
    }
    press(&mut browser, "p");
    browser.wait_for("document.getElementById('count').textContent == 'The end'");
    assert_eq!(browser.eval(BOARD), SOLUTION);
    assert!(browser.text_of("#legend > :not([hidden]):last-child").contains("filled 12 times"));
    assert_eq!(browser.errors(), [""; 0]);
}

#[test]
fn a_generation_shows_a_grid_with_the_conflicts_that_it_states() {
    let Some(mut browser) = replay_page(&["--solver", "genetic", "--max-steps", "20"]) else { return };
    for _ in 0..20 {
        press(&mut browser, "ArrowRight");
        let board = browser.eval(BOARD);
        let diagonal = (0..9).map(|line| units_of(board.as_str().unwrap(), 10 * line));
        let missing: usize = diagonal.map(|[row, column, _]| 18 - row.len() - column.len()).sum();
        assert_eq!(browser.text_of("#sentence"), format!("the best grid has {missing} conflicts"));
        assert_ne!(browser.eval("document.querySelectorAll('#board .wrong').length"), 0);
    }
    press(&mut browser, "End");
    assert_eq!(browser.eval(BOARD), SOLUTION);
}
