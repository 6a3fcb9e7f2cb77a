//! Seeded answers of every quality, written in every form, get the plain scorer's figures.

use dokubench::Dataset;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::plain::{Case, score};
use super::*;

const PUZZLES: usize = 60;

/// What a form cannot hold is left out of its cases.
fn cases(test: &Dataset, seed: u64, has_blanks: bool, has_gaps: bool) -> Vec<Case> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut below = move |end: usize| rng.next_u32() as usize % end;
    let case = |record: dokubench::formats::Record<'_>| {
        let solution = record.solution.unwrap().to_vec();
        let (mut answer, lowest) = (solution.clone(), usize::from(!has_blanks || below(2) == 0));
        for _ in 0..[0, 0, 1, 3, 30][below(5)] {
            answer[below(81)] = (lowest + below(10 - lowest)) as u8;
        }
        Case {
            puzzle: record.puzzle.cells().to_vec(),
            solution,
            answer: Some(answer).filter(|_| !has_gaps || below(6) > 0),
        }
    };
    test.records().map(case).collect()
}

fn digits(cells: &[u8]) -> String {
    cells.iter().map(|digit| char::from(b'0' + digit)).collect()
}

fn text(case: &Case) -> String {
    case.answer.as_deref().map_or("unsure".to_owned(), digits)
}

fn lines(header: &str, cases: &[Case], line: impl Fn(usize, &Case) -> String) -> Vec<u8> {
    (header.to_owned()
        + &String::from_iter(cases.iter().enumerate().map(|(index, case)| line(index, case) + "\n")))
        .into()
}

fn shifted(case: &Case, shift: i8) -> Option<Vec<i8>> {
    Some(case.answer.as_ref()?.iter().map(|&digit| digit as i8 + shift).collect())
}

/// An array whose values `of` works out from an answer and a position in its row.
fn npy(cases: &[Case], row: &[usize], of: impl Fn(&[u8], usize) -> f32) -> Vec<u8> {
    let shape = String::from_iter(row.iter().map(|length| format!(", {length}")));
    let header = format!(
        "{:117}\n",
        format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}{shape}), }}", cases.len())
    );
    let values = cases
        .iter()
        .flat_map(|case| (0..row.iter().product()).map(|at| of(case.answer.as_ref().unwrap(), at)));
    [b"\x93NUMPY\x01\x00\x76\x00", header.as_bytes(), &Vec::from_iter(values.flat_map(f32::to_le_bytes))]
        .concat()
}

fn logit(is_chosen: bool, at: usize) -> f32 {
    (at * 7 % 5) as f32 * 0.3 + if is_chosen { 0.25 } else { -4.0 }
}

/// A name, whether it can hold blanks, missing answers and the puzzles, and how to write it.
type Form = (&'static str, [bool; 3], fn(&[Case]) -> Vec<u8>);

const FORMS: [Form; 21] = [
    ("beside.csv", [true; 3], |all| {
        lines("source,question,answer,rating,prediction\n", all, |index, case| {
            format!("x,{},{},{index},{}", digits(&case.puzzle), digits(&case.solution), text(case))
        })
    }),
    ("excel.csv", [true; 3], |all| {
        lines("\u{feff}Puzzle;Model answer\r\n", all, |_, case| {
            format!("{};\"{}\"\r", digits(&case.puzzle), text(case))
        })
    }),
    ("bare.tsv", [true, false, true], |all| {
        lines("", all, |_, case| format!("{}\t{}", digits(&case.puzzle), text(case)))
    }),
    ("prose.csv", [true; 3], |all| {
        lines("prompt,completion\n", all, |_, case| {
            let answer =
                case.answer.as_ref().map_or("none".to_owned(), |cells| board(&digits(cells), " ", "\n"));
            format!("Please solve {},\"Well, \"\"hard\"\".\n\n{answer}\n\nThere.\"", digits(&case.puzzle))
        })
    }),
    ("lists.jsonl", [true; 3], |all| {
        let rows = |cells: &Vec<u8>| Vec::from_iter(cells.chunks(9).map(<[u8]>::to_vec));
        lines("", all, |_, case| {
            json!({ "puzzle": rows(&case.puzzle), "pred": case.answer.as_ref().map(rows) }).to_string()
        })
    }),
    ("tokens.jsonl", [true; 3], |all| {
        let tokens = |cells: &[u8]| Vec::from_iter(cells.iter().map(|digit| digit + 1));
        lines("", all, |_, case| {
            json!({ "inputs": tokens(&case.puzzle), "labels": tokens(&case.solution), "preds": shifted(case, 1) }).to_string()
        })
    }),
    ("document.json", [true; 3], |all| {
        let rows =
            all.iter().map(|case| json!({ "data": { "board": digits(&case.puzzle) }, "output": text(case) }));
        serde_json::to_vec_pretty(&json!({ "model": "m", "results": Vec::from_iter(rows) })).unwrap()
    }),
    ("columns.json", [true; 3], |all| {
        let puzzles = Vec::from_iter(all.iter().map(|case| digits(&case.puzzle)));
        json!({ "puzzles": puzzles, "predictions": Vec::from_iter(all.iter().map(text)) }).to_string().into()
    }),
    ("lines.txt", [true, true, false], |all| lines("", all, |_, case| text(case))),
    ("boards.txt", [true, false, false], |all| {
        lines("", all, |_, case| board(&text(case), " ", "\n") + "\n")
    }),
    ("list.json", [true, true, false], |all| {
        serde_json::to_vec_pretty(&Vec::from_iter(all.iter().map(|case| shifted(case, 0)))).unwrap()
    }),
    ("ids.csv", [true, true, false], |all| {
        lines("id,guess\n", all, |index, _| {
            format!("{},{}", PUZZLES - index, text(&all[PUZZLES - 1 - index]))
        })
    }),
    ("cells.csv", [true, false, false], |all| {
        let header = String::from_iter((0..81).map(|cell| format!(",{cell}"))) + "\n";
        lines(&header, all, |index, case| format!("{index},{}", board(&text(case), ",", ",")))
    }),
    ("spaced.txt", [true, false, false], |all| lines("", all, |_, case| board(&text(case), " ", " "))),
    ("digits.npy", [true, false, false], |all| npy(all, &[9, 9], |cells, at| cells[at].into())),
    ("tokens.npy", [true, false, false], |all| npy(all, &[81], |cells, at| f32::from(cells[at]) + 1.0)),
    ("from-0.npy", [false, false, false], |all| npy(all, &[81], |cells, at| f32::from(cells[at]) - 1.0)),
    ("logits.npy", [true, false, false], |all| {
        npy(all, &[81, 11], |cells, at| logit(usize::from(cells[at / 11]) + 1 == at % 11, at))
    }),
    ("one-hot.npy", [true, false, false], |all| {
        npy(all, &[9, 9, 9], |cells, at| f32::from(usize::from(cells[at / 9]) == at % 9 + 1))
    }),
    ("channels.npy", [false, false, false], |all| {
        npy(all, &[9, 9, 9], |cells, at| logit(usize::from(cells[at % 81]) == at / 81 + 1, at))
    }),
    ("logits.jsonl", [false, false, false], |all| {
        let scores =
            |&digit: &u8| Vec::from_iter((1..=9).map(|class| logit(class == usize::from(digit), class)));
        lines("", all, |_, case| {
            json!({ "logits": Vec::from_iter(case.answer.iter().flatten().map(scores)) }).to_string()
        })
    }),
];

#[test]
fn every_form_gets_the_plain_scorers_figures() {
    let (scratch, mut faults) = (Scratch::new(), Vec::new());
    scratch.succeed(&format!("generate --count {PUZZLES} --clues 30 --solve --out solved.csv"));
    let test = Dataset::open(scratch.path("solved.csv")).unwrap();
    scratch.write(
        "test.csv",
        &String::from_iter(
            ["id,puzzle\n".to_owned()]
                .into_iter()
                .chain(test.iter().zip(1..).map(|(puzzle, id)| format!("{id},{puzzle}\n"))),
        ),
    );
    for (seed, (name, [has_blanks, has_gaps, has_puzzles], write)) in
        (0..).zip(FORMS.iter().cycle().take(3 * FORMS.len()))
    {
        let cases = cases(&test, seed, *has_blanks, *has_gaps);
        fs::write(scratch.path(name), write(&cases)).unwrap();
        let puzzles = if *has_puzzles { "" } else { "--puzzles test.csv" };
        let output =
            scratch.command(&format!("score {name} {puzzles} --group-by clues --csv")).output().unwrap();
        fs::write(scratch.path("scores.csv"), &output.stdout).unwrap();
        let rows = scratch.rows("scores.csv");
        let differs = |(column, expected): &(&str, f64)| {
            rows.first().is_none_or(|all| (all[*column].parse::<f64>().unwrap() - expected).abs() > 1e-8)
        };
        if let Some(figure) = score(&cases).into_iter().find(differs) {
            faults.push(format!(
                "{name}, seed {seed}: not {figure:?}: {}",
                String::from_utf8_lossy(&output.stderr)
            ));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
