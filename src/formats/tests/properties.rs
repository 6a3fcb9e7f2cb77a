//! Seeded properties: what is written reads back, and what is damaged is never misread.

use crate::base::choice::Choice;

use super::layouts::{self, Rows};
use super::{Item, read, read_in_blocks};
use crate::base::random::Rng;
use crate::formats::{Output, Record, Writer};
use crate::puzzle::{Puzzle, Puzzles, Shape, Symmetry};

/// A puzzle with about this share of givens, and its solution.
fn random_puzzle(shape: Shape, givens: f64, rng: &mut Rng) -> (Vec<u8>, Vec<u8>) {
    let (side, height) = (shape.side(), shape.box_height());
    let digit =
        |cell: usize| (cell / side % height * shape.box_width() + cell / side / height + cell) % side + 1;
    let pattern: Vec<u8> = (0..shape.cells()).map(|cell| digit(cell) as u8).collect();
    let mut scrambled = Puzzles::default();
    Symmetry::random(shape, rng).apply(Puzzle::new(shape, &pattern), &mut scrambled);
    let solution = scrambled.batch().cells().to_vec();
    let mut puzzle: Vec<u8> = solution.iter().map(|&digit| digit * u8::from(rng.chance(givens))).collect();
    puzzle[rng.below(shape.cells())] = 0;
    (puzzle, solution)
}

/// Three 9x9 puzzles with their solutions. This share has an empty row, which looks like a rule.
fn random_grids(empty_rows: f64, rng: &mut Rng) -> Vec<(Rows, Rows)> {
    let rows = |cells: &[u8]| -> Rows {
        let text: Vec<char> = Puzzle::new(Shape::CLASSIC, cells).to_string().chars().collect();
        text.chunks(9).map(<[char]>::to_vec).collect()
    };
    let grid = |_| {
        let (mut puzzle, solution) = random_puzzle(Shape::CLASSIC, 0.4, rng);
        (0..9).map(|row| 9 * row + rng.below(9)).for_each(|cell| puzzle[cell] = solution[cell]);
        if rng.chance(empty_rows) {
            puzzle[9 * [0, 0, 3, 4, 8][rng.below(5)]..][..9].fill(0);
        }
        (rows(&puzzle), rows(&solution))
    };
    (0..3).map(grid).collect()
}

fn canonical(rows: &Rows) -> String {
    rows.iter().flatten().collect()
}

/// Fails with the first few complaints, which says more than the first alone.
fn assert_none(complaints: &[String]) {
    assert!(
        complaints.is_empty(),
        "{} in all:\n{}",
        complaints.len(),
        complaints[..complaints.len().min(3)].join("\n\n")
    );
}

#[test]
fn every_layout_reads_back_with_its_solutions() {
    let mut rng = Rng::new(1);
    let mut complaints = Vec::new();
    for (style, frame) in layouts::all().flat_map(|layout| [layout; 3]) {
        let grids = random_grids(0.5, &mut rng);
        let text = layouts::lay_out(style, frame, &grids);
        let reading = read(&*text, "");
        let found = reading.items.iter().map(|item| (item.puzzle.clone(), item.solution.clone()));
        let meant = grids.iter().map(|(puzzle, solution)| {
            (canonical(puzzle), frame[1].contains("{s}").then(|| canonical(solution)))
        });
        if reading.end.is_err() || !found.eq(meant) {
            complaints.push(format!("{:?} {style:?} {frame:?}\n{text}", reading.end));
        }
    }
    assert_none(&complaints);
}

#[test]
fn a_damaged_puzzle_is_an_error_and_skipping_it_spares_the_others() {
    let damages: [fn(&mut Rows, usize, usize); 5] = [
        |rows, row, column| _ = rows[row].remove(column),
        |rows, row, column| rows[row].insert(column, '7'),
        |rows, row, column| rows[row][column] = 'Z',
        |rows, row, _| _ = rows.remove(row),
        |rows, row, _| rows.insert(row, "..3.5..7.".chars().collect()),
    ];
    let mut rng = Rng::new(2);
    let mut complaints = Vec::new();
    for (style, frame) in layouts::all() {
        for (kind, damage) in damages.iter().enumerate().skip(usize::from(style.hides_lost_cells())) {
            let mut grids = random_grids(0.0, &mut rng);
            let mut meant: Vec<String> = grids.iter().map(|(puzzle, _)| canonical(puzzle)).collect();
            let victim = rng.below(3);
            damage(&mut grids[victim].0, rng.below(9), rng.below(9));
            let text = layouts::lay_out(style, frame, &grids);
            let (strict, lenient) = (read(&*text, ""), read(&*text, "--skip-bad"));
            // Some damage does no harm: a lost leading zero comes back, and an empty row may be unseen.
            if strict.end.is_ok() && strict.puzzles() == meant {
                continue;
            }
            meant.remove(victim);
            if strict.end.is_ok() {
                complaints.push(format!(
                    "damage {kind} to puzzle {victim} is misread: {style:?} {frame:?}\n{text}"
                ));
            } else if lenient.end.is_ok() && lenient.puzzles() != meant {
                complaints.push(format!(
                    "damage {kind} to puzzle {victim} spreads: {style:?} {frame:?}\n{:?}\n{text}",
                    lenient.end
                ));
            }
        }
    }
    assert_none(&complaints);
}

#[test]
fn a_file_cut_off_anywhere_gives_no_puzzle_that_it_did_not_hold() {
    let mut rng = Rng::new(3);
    let mut complaints = Vec::new();
    for (style, frame) in layouts::all() {
        let grids = random_grids(0.0, &mut rng);
        let meant: Vec<String> = grids.iter().map(|(puzzle, _)| canonical(puzzle)).collect();
        let text = layouts::lay_out(style, frame, &grids);
        for _ in 0..4 {
            let cut = &text[..text.floor_char_boundary(text.len() / 2 + rng.below(text.len() / 2))];
            if style.hides_cut(text[cut.len()..].lines().next().unwrap_or_default()) {
                continue;
            }
            let reading = read(cut, "");
            let count = reading.items.len().min(3);
            if reading.end.is_ok() && reading.puzzles() != meant[..count] {
                complaints.push(format!("{style:?} {frame:?}\n{cut}"));
            }
        }
    }
    assert_none(&complaints);
}

#[test]
fn every_output_format_reads_back_at_every_size() {
    let mut rng = Rng::new(4);
    let mut complaints = Vec::new();
    for (shape, &format) in
        Shape::ALL.into_iter().flat_map(|shape| Output::ALL.iter().map(move |format| (shape, format)))
    {
        if format == Output::Hrm {
            // It is a folder, and has tests of its own.
            continue;
        }
        if format == Output::Opensudoku && shape != Shape::CLASSIC {
            let refusal = Writer::new(Vec::new(), format).write(Puzzle::new(shape, &vec![0; shape.cells()]));
            assert!(refusal.unwrap_err().to_string().contains("only 9x9"));
            continue;
        }
        for givens in [0.05, 0.3, 0.3, 0.6, 0.95] {
            let grids: Vec<_> = (0..=rng.below(5)).map(|_| random_puzzle(shape, givens, &mut rng)).collect();
            let (mut text, mut meant) = (Vec::new(), Vec::new());
            let mut writer = Writer::new(&mut text, format);
            for (puzzle, solution) in &grids {
                let record = Record {
                    is_copy: false,
                    puzzle: Puzzle::new(shape, puzzle),
                    solution: rng.chance(0.5).then_some(&solution[..]),
                    label: [None, Some("easy"), Some("level, 2")][rng.below(3)],
                    rating: rng.chance(0.5).then_some(7.2),
                };
                writer.write(record).unwrap();
                let keeps_all =
                    matches!(format, Output::Csv | Output::Json | Output::Jsonl | Output::Parquet);
                meant.push(Item {
                    puzzle: record.puzzle.to_string(),
                    solution: record
                        .solution
                        .filter(|_| format.holds_solutions())
                        .map(|cells| Puzzle::new(shape, cells).to_string()),
                    label: record.label.filter(|_| keeps_all || format == Output::Sdk).map(str::to_owned),
                    rating: record.rating.filter(|_| keeps_all),
                    line: 0,
                });
            }
            writer.finish().unwrap();
            let reading = read(&*text, "");
            if reading.end.is_err()
                || !reading.items.iter().map(|item| Item { line: 0, ..item.clone() }).eq(meant)
            {
                complaints.push(format!(
                    "{shape} {format:?} {:?}\n{}",
                    reading.end,
                    String::from_utf8_lossy(&text)
                ));
            }
        }
    }
    assert_none(&complaints);
}

#[test]
fn the_fast_path_agrees_with_the_general_one_at_any_block_size() {
    let mut rng = Rng::new(5);
    for pattern in ["{p}\n", "{p}\r\n", "{p},{s}\n", "\"{s}\";\"{p}\"\r"] {
        let (mut text, mut meant) = (String::new(), Vec::new());
        let (mut line, mut pairs_left) = (0, 0);
        for index in 0..2000 {
            let (puzzle, solution) = random_puzzle(Shape::CLASSIC, 0.3, &mut rng);
            let [puzzle, solution] =
                [puzzle, solution].map(|cells| Puzzle::new(Shape::CLASSIC, &cells).to_string());
            let blank = if rng.chance(0.02) { "0" } else { "." };
            text += &pattern.replace("{p}", &puzzle.replace('.', blank)).replace("{s}", &solution);
            line += 1;
            if pairs_left == 0 && index < 1990 && rng.chance(0.02) {
                pairs_left = 2 + rng.below(3);
            }
            let is_followed = !pattern.contains("{s}") && pairs_left > 0;
            pairs_left = pairs_left.saturating_sub(1);
            let given = (is_followed || pattern.contains("{s}")).then(|| solution.clone());
            meant.push(Item { puzzle, solution: given, line, ..Item::default() });
            if is_followed {
                text += &pattern.replace("{p}", &solution);
                line += 1;
            }
        }
        for most in [1, 7, 4096] {
            assert!(
                read_in_blocks(text.clone().into(), "", most).items == meant,
                "{pattern:?} in blocks of {most}"
            );
        }
    }
}
