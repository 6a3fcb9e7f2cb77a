//! `dokubench score`, against a plain scorer, known answers, and a model's real output.

#[path = "../common/mod.rs"]
mod common;
mod forms;
mod plain;

use std::fs;

use common::scratch::{Row, Scratch};
use common::{PUZZLE, SOLUTION};
use serde_json::json;

/// It has one solution.
const SMALL: &str = "1..4..1..3..4..3";
const SMALL_SOLUTION: &str = "1234341223414123";

fn scored(scratch: &Scratch, arguments: &str) -> Vec<Row> {
    scratch.write("scores.csv", &scratch.succeed(&format!("score {arguments} --csv")));
    scratch.rows("scores.csv")
}

fn notes(scratch: &Scratch, arguments: &str) -> String {
    let output = scratch.command(&format!("score {arguments}")).assert().success();
    String::from_utf8(output.get_output().stderr.clone()).unwrap()
}

fn figures(row: &Row, columns: &str) -> String {
    Vec::from_iter(columns.split(' ').map(|column| &*row[column])).join(" ")
}

fn json_lines(rows: impl IntoIterator<Item = serde_json::Value>) -> String {
    rows.into_iter().map(|row| format!("{row}\n")).collect()
}

/// The solution with its third cell, a blank of the puzzle, changed from 4 to 1.
fn wrong() -> String {
    format!("531{}", &SOLUTION[3..])
}

fn board(grid: &str, between_cells: &str, between_rows: &str) -> String {
    let rows = grid.as_bytes().chunks(grid.len().isqrt());
    let row =
        |row: &[u8]| Vec::from_iter(row.iter().map(|&cell| char::from(cell).to_string())).join(between_cells);
    Vec::from_iter(rows.map(row)).join(between_rows)
}

#[test]
fn a_real_models_output_gives_the_independent_counts() {
    let Some(folder) = common::shared("predictions/d1") else { return };
    let rows = scored(&Scratch::new(), folder.to_str().unwrap());
    assert_eq!(
        figures(&rows[0], "model group puzzles solved unreadable several_solutions"),
        "d1 all 256 1 109 63"
    );
}

#[test]
fn in_free_text_the_final_answer_counts_whether_or_not_it_is_right() {
    let (bad, right) = (wrong(), SOLUTION);
    let [echo, good_board, bad_board] = [PUZZLE, right, &bad].map(|grid| board(grid, " ", "\n"));
    let labelled =
        String::from_iter(good_board.lines().zip(1..).map(|(row, number)| format!("Row {number}: {row}\n")));
    let cases = [
        (format!("The puzzle is {PUZZLE}. The answer is {right}."), "solved"),
        (format!("First try: {right}\nNo, wait: {bad}"), "invalid"),
        (
            format!(
                "First try:\n{bad_board}\nThat repeats a 1. Again:\n```\n{good_board}\n```\nDone in 2 tries."
            ),
            "solved",
        ),
        (format!("{good_board}\n\nThat solves\n\n{echo}"), "solved"),
        (format!("Given\n{echo}\nI cannot solve it."), "unreadable"),
        (format!("Maybe {right}. Final: {}", &right[..70]), "unreadable"),
        (format!("{good_board}\nActually:\n{}", &good_board[..6 * 18]), "unreadable"),
        (format!("<answer>{bad}</answer> or {right}"), "invalid"),
        (format!("<answer>{bad}</answer><answer>\n{good_board}"), "solved"),
        (format!("{right} <answer>no idea</answer>"), "unreadable"),
        (format!("<answer>{PUZZLE}</answer>"), "incomplete"),
        (format!("<think>{right}</think>I give up."), "unreadable"),
        (format!("<think>{right} and then"), "unreadable"),
        (format!("For {PUZZLE} I get [[{}]].", board(right, ", ", "], [")), "solved"),
        (format!("```python\n[\n  [{}]\n]\n```", board(right, ", ", "],\n  [")), "solved"),
        (
            format!("\\boxed{{\\begin{{array}}{{ccc}}\n{}\n\\end{{array}}}}", board(right, " & ", " \\\\\n")),
            "solved",
        ),
        (format!("Here:\n\n| {} |\n\nEach row has 1-9.", board(right, " | ", " |\n| ")), "solved"),
        (format!("**Solution:**\n{labelled}"), "solved"),
        (format!("**{right}**"), "solved"),
        (board(right, "", "\n"), "solved"),
        (format!("0{}", &right[1..]), "incomplete"),
        (PUZZLE.to_owned(), "incomplete"),
        (String::new(), "unreadable"),
    ];
    let scratch = Scratch::new();
    scratch.write("puzzles.txt", &format!("{PUZZLE}\n").repeat(cases.len()));
    scratch.write("texts.jsonl", &json_lines(cases.iter().map(|case| json!({ "response": case.0 }))));
    scratch.succeed("score texts.jsonl --puzzles puzzles.txt --out out");
    let rows = scratch.rows("out/puzzles.csv");
    let misread = Vec::from_iter(cases.iter().zip(&rows).filter(|(case, row)| row["status"] != case.1));
    assert!(rows.len() == cases.len() && misread.is_empty(), "{misread:#?}");

    scratch.write(
        "own.jsonl",
        &json_lines([json!({ "puzzle": PUZZLE, "response": format!("A={right} B={bad}") })]),
    );
    assert_eq!(scored(&scratch, "own.jsonl")[0]["solved"], "0");
    assert_eq!(scored(&scratch, r"own.jsonl --extract A=(\d+)")[0]["solved"], "1");
    assert_eq!(scored(&scratch, r"own.jsonl --extract C=(\d+)")[0]["unreadable"], "1");
    scratch.refuse("score own.jsonl --extract (", "--extract");
}

#[test]
fn truth_comes_from_the_referee_and_not_from_the_file() {
    let scratch = Scratch::new();
    let rows = [
        "puzzle,solution,prediction".to_owned(),
        format!("1...............,{SMALL_SOLUTION},1324241332414132"),
        format!("1..............3,{SMALL_SOLUTION},1324241332414132"),
        format!("{PUZZLE},{},{SOLUTION}", wrong()),
        "12.3..4.........,,1243341221344321".to_owned(),
    ];
    scratch.write("a.csv", &rows.join("\n"));
    let all = &scored(&scratch, "a.csv")[0];
    assert_eq!(figures(all, "solved invalid several_solutions no_solution changed_givens"), "2 2 2 1 2");
    let said = notes(&scratch, "a.csv");
    for words in [
        "puzzle in `puzzle`, solution in `solution`, prediction in `prediction`",
        "1 wrong stored solution, the first at a.csv:4",
    ] {
        assert!(said.contains(words), "{said}");
    }
}

#[test]
fn what_is_unclear_is_an_error_that_names_the_flag() {
    let scratch = Scratch::new();
    scratch.write("two.csv", &format!("puzzle,prediction,response\n{PUZZLE},{SOLUTION},{}\n", wrong()));
    scratch.refuse("score two.csv", "--prediction-column");
    assert_eq!(scored(&scratch, "two.csv --prediction-column response")[0]["invalid"], "1");
    scratch.refuse("score two.csv --prediction-column respons", "did you mean");
    scratch.write("none.csv", &format!("puzzle,solution\n{PUZZLE},{SOLUTION}\n"));
    scratch.refuse("score none.csv", "--prediction-column");
    scratch.write("alone.txt", &format!("{SOLUTION}\n{SOLUTION}\n"));
    scratch.refuse("score alone.txt", "--puzzles");
    scratch.refuse("score alone.txt --puzzles none.csv", "2 predictions, but --puzzles has 1 puzzle");
    scratch.write("quote.csv", &format!("puzzle,prediction\n{PUZZLE},\"so\n{SMALL},{SMALL_SOLUTION}\n"));
    scratch.refuse("score quote.csv", "quote.csv:2: a quote");
    scratch.write(
        "cut.jsonl",
        &format!("{}\n{{\"puzzle\": \"53", json!({ "puzzle": PUZZLE, "prediction": SOLUTION })),
    );
    scratch.refuse("score cut.jsonl", "cut.jsonl:2");
}

#[test]
fn ids_match_in_any_order_and_a_missing_answer_is_a_result() {
    let scratch = Scratch::new();
    scratch
        .write("test.csv", &format!("id,puzzle,source\n7,{PUZZLE},x\n8,{SMALL},y\n9,.2..3..2..4..1..,y\n"));
    scratch.write("a.csv", &format!("id,prediction\n8,{SMALL_SOLUTION}\n7,{SOLUTION}\n"));
    let rows = scored(&scratch, "a.csv --puzzles test.csv --group-by source");
    let rows = Vec::from_iter(rows.iter().map(|row| figures(row, "group puzzles solved unreadable")));
    assert_eq!(rows, ["all 3 2 1", "x 1 1 0", "y 2 1 1"]);
    scratch.write("b.csv", &format!("id,prediction\n6,{SOLUTION}\n"));
    scratch.refuse("score b.csv --puzzles test.csv", "b.csv:2: no puzzle has the id");
}

#[test]
fn samples_give_pass_at_k_and_a_vote_with_the_puzzle_as_the_unit() {
    let (scratch, bad) = (Scratch::new(), wrong());
    let samples =
        [(PUZZLE, [SOLUTION, &bad, &bad, "?"]), (SMALL, [SMALL_SOLUTION, "?", "?", SMALL_SOLUTION])];
    scratch.write(
        "lists.jsonl",
        &json_lines(samples.map(|(puzzle, all)| json!({ "puzzle": puzzle, "responses": all }))),
    );
    let rows =
        samples.iter().flat_map(|(puzzle, all)| all.map(|one| json!({ "puzzle": puzzle, "response": one })));
    scratch.write("rows.jsonl", &json_lines(rows));
    for row in &scored(&scratch, "lists.jsonl rows.jsonl")[..2] {
        // Two of four miss a lone solution in 3 of 6 draws, and two solutions in 1 of 6.
        let columns = "puzzles answers exact_accuracy pass_at_1 pass_at_2 pass_at_4 majority_accuracy";
        assert_eq!(figures(row, columns), "2 8 0.375 0.375 0.666666667 1 0.5");
    }
}

#[test]
fn budgets_give_a_curve_and_the_table_is_for_the_largest() {
    let scratch = Scratch::new();
    let rows =
        [(PUZZLE, 1, PUZZLE), (PUZZLE, 8, SOLUTION), (SMALL, 1, SMALL_SOLUTION), (SMALL, 8, SMALL_SOLUTION)];
    let rows = rows.map(|(puzzle, steps, answer)| format!("{puzzle},{steps},{answer}\n"));
    scratch.write("a.csv", &format!("puzzle,steps,prediction\n{}", rows.concat()));
    assert_eq!(figures(&scored(&scratch, "a.csv --out out")[0], "answers exact_accuracy"), "2 1");
    let curve = Vec::from_iter(
        scratch.rows("out/compute.csv").iter().map(|row| figures(row, "compute exact_accuracy")),
    );
    assert_eq!(curve, ["1 0.5", "8 1"]);
    assert!(scratch.path("out/charts/compute.pdf").exists());
}

#[test]
fn models_are_paired_and_set_beside_baselines_and_the_training_set() {
    let scratch = Scratch::new();
    let puzzles = scratch.succeed("generate --grade hard --count 12");
    scratch.write("test.txt", &puzzles);
    scratch.write("good.txt", &scratch.succeed("solve test.txt"));
    scratch.write("twin.txt", &scratch.read("good.txt"));
    scratch.write("seen.txt", &puzzles[..3 * 82]);
    scratch.write("train.txt", &scratch.succeed("convert seen.txt --scramble 2"));
    let rows = scored(
        &scratch,
        "good.txt b=twin.txt --puzzles test.txt --baselines singles --train train.txt --out out",
    );
    let rows = Vec::from_iter(
        rows.iter().filter(|row| row["model"] != "b").map(|row| figures(row, "model group puzzles solved")),
    );
    assert_eq!(rows[..4], ["good all 12 12", "singles all 12 0", "good hard 12 12", "singles hard 12 0"]);
    assert_eq!([&rows[4], &rows[6]], ["good in training set 3 3", "good not in training set 9 9"]);
    let pairs = scratch.rows("out/pairs.csv");
    assert_eq!(figures(&pairs[0], "model rival p_value verdict"), "good b 1 inconclusive");
    // Twelve puzzles on one side have a chance of 2 in 4,096, and there are three pairs.
    assert_eq!(figures(&pairs[1], "model rival p_value verdict"), "good singles 0.00146484375 better");
}

#[test]
fn a_models_text_stays_text_and_no_file_of_the_users_is_lost() {
    let scratch = Scratch::new();
    let row = json!({ "puzzle": PUZZLE, "response": "<script>alert(1)</script>", "source": "=<b>1" });
    scratch.write("out/a.jsonl", &json_lines([row]));
    for _ in 0..2 {
        scratch.succeed("score <i>=out/a.jsonl --group-by source --out out");
    }
    let page = scratch.read("out/report.html");
    assert!(
        page.contains("alert(1)") && ["<script>alert", "<b>1", "<i>"].iter().all(|raw| !page.contains(raw))
    );
    assert_eq!(scratch.rows("out/scores.csv")[1]["group"], "'=<b>1");

    scratch.write("out/table.tex", "mine");
    scratch.refuse("score out/a.jsonl --out out", "--force");
    assert_eq!(scratch.read("out/table.tex"), "mine");
    fs::rename(scratch.path("out/a.jsonl"), scratch.path("out/scores.csv")).unwrap();
    scratch.refuse("score out/scores.csv --out out --force", "is an input");
}

#[test]
fn a_model_is_no_better_than_itself_for_having_fewer_samples() {
    let scratch = Scratch::new();
    let puzzles = scratch.succeed("generate --count 100 --clues 40");
    scratch.write("test.txt", &puzzles);
    let solutions = scratch.succeed("solve test.txt");
    // Each is right three times in four, and their first samples fail on different puzzles.
    for (name, samples, shift) in [("one.jsonl", 1, 0), ("four.jsonl", 4, 1)] {
        let row = |(solution, index): (&str, usize)| {
            let sample =
                |sample: usize| if (index + sample + shift).is_multiple_of(4) { "no idea" } else { solution };
            json!({ "responses": Vec::from_iter((0..samples).map(sample)) })
        };
        scratch.write(name, &json_lines(solutions.lines().zip(0..).map(row)));
    }
    scratch.succeed("score one.jsonl four.jsonl --puzzles test.txt --group-by clues --out out");
    assert_eq!(figures(&scratch.rows("out/pairs.csv")[0], "puzzles difference p_value"), "100 0 1");
}

#[test]
fn titles_fences_and_empty_rows_are_no_predictions() {
    let (scratch, rows) =
        (Scratch::new(), format!("puzzle,prediction\n{PUZZLE},{SOLUTION}\n,\n  \n{SMALL},\n"));
    let lines = json_lines(
        [(PUZZLE, SOLUTION), (SMALL, "")]
            .map(|(puzzle, answer)| json!({ "puzzle": puzzle, "output": answer })),
    );
    for text in [
        format!("Run 3 of the model,\n\n{rows}"),
        format!("sep=,\n{rows}"),
        format!("```csv\n{rows}```\n"),
        format!("```json\n{lines}```\n"),
    ] {
        scratch.write("a.txt", &text);
        assert_eq!(figures(&scored(&scratch, "a.txt")[0], "puzzles solved unreadable"), "2 1 1", "{text}");
    }
}
