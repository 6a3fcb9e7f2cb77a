//! Files that look sound when they are read wrongly.

use std::io::Read;

use super::examples::{P, Q, Q_SOLVED as T, S, gzip, reading, reads, refuses, rows};
use super::{read, read_from};
use crate::formats::found::{Found, Origin};
use crate::formats::input::PATIENCE;
use crate::formats::parts::Part;
use crate::formats::reader::Reader;
use crate::formats::unpack::Contents;
use crate::formats::{ReadOptions, field::Field, pairing::Pairing, validate::Validator};

const REGIONS: &str = "111122333111222333112222333444555666444555666444555666777888999777888999777888999";

/// The solution of the first puzzle with its last row left as it was given.
fn attempt() -> String {
    format!("{}{}", &S[..72], &P[72..])
}

fn spaced(grid: &str) -> String {
    rows(grid, 9).lines().map(|row| rows(row, 1).replace('\n', " ")).collect::<Vec<_>>().join("\n")
}

#[track_caller]
fn reads_solved(template: &str, pairs: &[(&str, &str)]) -> String {
    let reading = reading(template, "");
    let found = reading.items.iter().map(|item| (&*item.puzzle, item.solution.as_deref().unwrap_or("")));
    assert_eq!(found.collect::<Vec<_>>(), pairs, "{template}\ngave {:?}", reading.end);
    reading.end.unwrap()
}

#[test]
fn the_puzzle_in_a_prompt_is_read_and_never_its_answer() {
    let list = format!("[[{}]]", spaced(&P.replace('.', "0")).replace(' ', ", ").replace('\n', "], ["));
    let board = spaced(&P.replace('.', "_"));
    for puzzle in [format!("{P}."), format!("{list} and stop"), format!("\n{board}\nUse 1 to 9.")] {
        let prompt = format!("Complete this 9x9 grid: {puzzle}");
        let [json, csv] = [format!("{prompt:?}"), format!("\"{prompt}\"")];
        let chat =
            format!(r#"[{{"role": "system", "content": "Like {Q}"}}, {{"role": "user", "content": {json}}}"#);
        for file in [
            format!(r#"{{"question": {json}, "generations": "I think {T}", "ground_truth": "{S}"}}"#),
            format!(r#"{{"task": {json}, "y": "{S}"}}"#),
            format!(r#"{{"input": {chat}], "ideal": "{S}"}}"#),
            format!(r#"{{"messages": {chat}, {{"role": "assistant", "content": "It is {S}."}}]}}"#),
            format!("prompt,completion\n{csv},{S}\n"),
        ] {
            reads_solved(&file, &[(P, S)]);
        }
    }
    let sized = |grid: &str| format!("9 9\n{}", spaced(&grid.replace('.', "-")));
    reads_solved(&format!(r#"{{"problem": {:?}, "solution": {:?}}}"#, sized(P), sized(S)), &[(P, S)]);
    refuses(r#"{"puzzle": [{"row": 1, "column": 1, "digit": 5}], "solution": "{S}"}"#, "", "key `puzzle`");
    refuses(r#"{"prompt": "See the picture", "reward": {"ground_truth": "{S}"}}"#, "", "key `prompt`");
    refuses(r#"{"prompt": "As {Q} gives {T}, solve {P}", "answer": "{S}"}"#, "", "several puzzles");
}

#[test]
fn a_prediction_is_no_further_puzzle_and_is_named_if_unused() {
    for (template, said) in [
        ("question,answer,prediction\n{P},{S},{X}\n{Q},{T},{S}\n", "column \"prediction\" holds grids"),
        ("guess,question,answer\n{X},{P},{S}\n{S},{Q},{T}\n", "column \"guess\" holds grids"),
        ("{P},{S},{X}\n{Q},{T},{S}\n", "column 3 holds grids"),
        (
            r#"[{"x": "{P}", "y": "{S}", "z": "{X}"}, {"x": "{Q}", "y": "{T}", "z": "{X}"}]"#,
            "key \"z\" holds",
        ),
        (
            r#"{"puzzles": ["{P}", "{Q}"], "outputs": ["{X}", "{S}"], "answers": ["{S}", "{T}"]}"#,
            "\"outputs\"",
        ),
        (r#"[["{P}", "{S}", "{X}"], ["{Q}", "{T}", "{S}"]]"#, "4 full grids read as solutions"),
        ("{P}\nSolution: {S}\nPrediction: {X}\n{Q}\nSolution: {T}\nPrediction: {X}\n", "4 full grids"),
    ] {
        let summary = reads_solved(&template.replace("{X}", &attempt()), &[(P, S), (Q, T)]);
        assert!(summary.contains(said), "{summary}");
    }
    let chosen = reading("question,answer,prediction\n{P},{S},{T}\n", "--solution-column prediction");
    assert_eq!(chosen.items[0].solution.as_deref(), Some(T));
}

#[test]
fn a_hodoku_line_keeps_its_placed_digits_and_deleted_candidates() {
    reads(&format!(":0100:4:53+4{}:::413:\n", &P[3..]), "", &[&format!("534{}", &P[3..])]);
    let marks = &reading(":0100:4:{P}:413 913 221::\n", "").items[0].puzzle;
    assert_eq!((&marks[..9], &marks[18..27], &marks[81..90]), ("....5....", "123.5678.", ".....6..."));
    refuses(":0100:4:{P}:41::\n", "", "the deleted candidate `41`");
}

#[test]
fn a_variant_is_refused_before_any_of_it_is_read() {
    let letters: String = REGIONS.bytes().map(|region| char::from(region - b'1' + b'A')).collect();
    for template in [
        r#"{"type": "Sudoku-X", "grid": "{P}"}"#.to_owned(),
        r#"{"puzzles": ["{P}", "{Q}"], "diagonal": true}"#.to_owned(),
        r#"{"grid": "{P}", "cages": [{"sum": 9, "cells": [2, 3, 4]}]}"#.to_owned(),
        format!(r#"{{"grid": "{P}", "layout": "{REGIONS}"}}"#),
        format!("puzzle,solution,areas\n{P},{S},{letters}\n"),
        "puzzle,variant\n{P},little-killer\n".to_owned(),
        "<p kind=\"jigsaw\"><grid>{P}</grid></p>".to_owned(),
        "- puzzle: {P}\n  type: windoku\n".to_owned(),
        format!("{P} {REGIONS}\n"),
        format!("9 9\n{}\n{}\n", spaced(P), spaced(REGIONS)),
        format!("{{p}}\n\n{}\n", rows(&letters, 9)),
        format!("{}\n{}\n", spaced(P), spaced(&"..E...O..".repeat(9))),
    ] {
        let reading = reading(&template, "");
        let is_refused = reading.end.as_ref().is_err_and(|error| error.contains("this is a variant"));
        assert!(is_refused && reading.items.is_empty(), "{template}\ngave {:?}", reading.end);
    }
    reads(
        r#"{"type": "9x9", "variant": "classic", "cages": [], "diagonal": false, "grid": "{P}"}"#,
        "",
        &[P],
    );
    let late = format!("puzzle,diagonal\n{}{Q},1\n{P},0\n", format!("{P},0\n").repeat(20));
    assert_eq!(reading(&late, "--skip-bad").puzzles(), [P; 21]);
}

#[test]
fn no_row_is_dropped_for_its_wording_and_a_row_of_totals_is_counted() {
    let names: String = (1..=81).map(|cell| format!(",c{cell}")).collect();
    let cells = rows(&P.replace('.', "0"), 1).replace('\n', ",");
    let table = reading(&format!("level{names}\naverage,{cells}\nTotal{}\n", ",14".repeat(81)), "");
    assert_eq!((table.puzzles(), table.items[0].label.as_deref()), (vec![P], Some("average")));
    assert!(table.end.unwrap().ends_with("1 row of totals left out"));
    refuses(&format!("level,puzzle\neasy,{P}\naverage,{}\n", &Q[1..]), "", "input:3: 80 cells");
}

#[test]
fn columns_of_cells_are_read_in_the_order_of_their_names() {
    let names: Vec<_> = (0..81).rev().map(|cell| format!("r{}c{}", cell / 9 + 1, cell % 9 + 1)).collect();
    let cells: Vec<_> = P.chars().rev().map(String::from).collect();
    reads(&format!("note,{}\na\tb,{}\n", names.join(","), cells.join(",")), "", &[P]);
}

#[test]
fn a_header_decides_which_column_is_the_rating() {
    let list =
        reading("#!sudoku -c1,PuzzleR,Label,q1,ER,EP\n{P},ab;12,950,9.8,1.2\n{Q},cd;7,990,11,1.2\n", "");
    let notes: Vec<_> = list.items.iter().map(|item| (item.label.clone(), item.rating)).collect();
    assert_eq!(notes, [(None, Some(9.8)), (None, Some(11.0))]);
}

#[test]
fn boxes_are_assumed_aloud_and_never_against_the_digits() {
    let (tall, either) = (format!("{:.<36}", "1.......1"), format!("{:.<36}", "12"));
    assert!(read(&*either, "").end.unwrap().contains("6x6 with 2x3 boxes assumed"));
    refuses(&tall, "", "--boxes 3x2");
    refuses(&format!("{either},123456345612561234214365436521652143"), "", "--boxes 3x2");
    assert!(read(&*tall, "--boxes 3x2").end.unwrap().contains("6x6 with 3x2 boxes, "));
    reads(&tall, "--boxes 2x3", &[&tall]);
    refuses(&tall, "--boxes 4x3", "this is a 6x6 puzzle, but --boxes is 4x3");
}

#[test]
fn a_pause_in_a_pipe_changes_no_puzzle() {
    let options = ReadOptions::new();
    let puzzles = |grids: &[&str], pauses: bool| {
        let (mut validator, mut pairing) = (Validator::new(Origin::default(), &options), Pairing::default());
        for (&grid, line) in grids.iter().zip(1..) {
            pairing.push(validator.check(Found::new(line, Field::Symbols(grid.into()))).unwrap());
            if pauses && pairing.patience() < Some(PATIENCE) {
                pairing.hand_on_early();
            }
        }
        pairing.finish();
        (pairing.ready.iter().map(|entry| entry.line).collect::<Vec<_>>(), pairing.error)
    };
    for (length, choice) in (1..=6).flat_map(|length| (0..1 << (2 * length)).map(move |it| (length, it))) {
        let grids: Vec<_> = (0..length).map(|at| [P, Q, S, T][choice >> (2 * at) & 3]).collect();
        assert_eq!(puzzles(&grids, true), puzzles(&grids, false), "{choice:x} of {length}");
    }
}

#[test]
fn text_that_comes_a_byte_at_a_time_reads_the_same() {
    struct Trickle(std::vec::IntoIter<u8>);
    impl Read for Trickle {
        fn read(&mut self, out: &mut [u8]) -> std::io::Result<usize> {
            Ok(out.iter_mut().zip(&mut self.0).take(1).map(|(slot, byte)| *slot = byte).count())
        }
    }
    for text in [
        format!("{P}\n{Q}\n{S}\n{T}\n"),
        format!("Easy\n{}\n\n{}\n", spaced(P), rows(Q, 9)),
        format!("id,puzzle,note\n1,{P},\"two\nlines\"\n2,{Q},\n"),
        format!("{{\"puzzle\": \"{P}\"}}\n[/* one */\n{{'puzzle' : '{Q}', 'note': \"\\\"\"}}]\n{P}\n"),
        format!("<a>\n<b>{P}</b>\n<c d=\"{Q}\"/></a>"),
    ] {
        let bytes = text.replace('\n', "\r\n").into_bytes();
        let trickle = Box::new(Trickle(bytes.clone().into_iter()));
        let part = Part::new("", || Ok(Contents::new(trickle, None)));
        let slow = read_from(Reader::new(None, vec![part], &ReadOptions::new()), 1000);
        assert!(slow.end.is_ok() && slow.items.len() >= 2 && slow.items == read(bytes, "").items, "{text}");
    }
}

#[test]
fn repeated_lines_keep_their_own_labels_and_ratings() {
    let notes = |at: usize| (["easy", "hard", "level2"][at / 7 % 3], ["1.5", "0", "11", "7.25"][at / 5 % 4]);
    for (start, line) in [
        ("id,puzzle,level,rating\n", "{n},{P},{l},{r}\n"),
        ("", "{\"rating\": {r}, \"id\": {n}, \"puzzle\": \"{P}\", \"level\": \"{l}\"}\n"),
    ] {
        let fill = |at: usize| {
            line.replace("{n}", &at.to_string()).replace("{l}", notes(at).0).replace("{r}", notes(at).1)
        };
        let items = reading(&(start.to_owned() + &(0..500).map(fill).collect::<String>()), "").items;
        let meant = (0..500).map(notes).map(|(label, rating)| (Some(label), rating.parse().ok()));
        assert!(items.iter().map(|item| (item.label.as_deref(), item.rating)).eq(meant), "{line}");
    }
}

#[test]
fn messages_name_the_cause_and_not_the_nearest_size() {
    refuses(&format!("{:.<36}\n{:.<36}\n", "12", "17"), "", "input:2: `7` in row 1, column 2");
    refuses(&"123456".repeat(36), "", "pencil marks of a 6x6 grid");
    refuses(&format!("{:.<100}", "12"), "", "10x10 grids are not supported");
    // A frame header that asks for a window of 2 GiB.
    let error = read(*b"\x28\xb5\x2f\xfd\x00\xa8\x01\x00\x00", "").end.unwrap_err();
    assert!(error.contains("window of 2048 MiB, which is too large"), "{error}");
    assert_eq!(read([gzip(P.as_bytes()), vec![0; 100_000]].concat(), "").puzzles(), [P]);
}

#[test]
fn newer_opensudoku_files_and_entities_are_read() {
    let cell =
        |(given, digit)| if given == '.' { format!("{digit}|0|6|1|") } else { format!("{given}|0|0|0|") };
    let data: String = P.chars().zip(S.chars()).map(cell).collect();
    reads(&format!("<opensudoku2><game cells_data=\"version: 4&#xA;{data}\"/></opensudoku2>"), "", &[P]);
    let items =
        reading("<a><b level='x &lt; y' c='{P}'/><d><e>{Q}</e><level>R&amp;D</level></d></a>", "").items;
    assert!(items.iter().map(|item| item.label.as_deref()).eq([Some("x < y"), Some("r&d")]));
}
