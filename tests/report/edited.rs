//! Tables that were edited, or saved again by another program, are read right or refused with the cause.

use dokubench::Error;
use dokubench::results::Run;

use crate::common::scratch::Scratch;

const RUN: &str = "run hard --limit 120 --timeout none --budget none --out r";

/// Opens the run with this text in place of one table, and gives the line and cause of its refusal.
#[track_caller]
fn refusal(scratch: &Scratch, table: &str, text: &str) -> (Option<u64>, String) {
    let (name, original) = (format!("r/{table}"), scratch.read(&format!("r/{table}")));
    scratch.write(&name, text);
    let opened = Run::open(scratch.path("r"));
    scratch.write(&name, &original);
    match opened {
        Err(Error::Damaged { path, line, cause }) if path.ends_with(table) => (line, cause),
        other => panic!("{other:?}"),
    }
}

/// The table with one cell changed. Lines count from 1.
fn with_cell(table: &str, line: usize, column: &str, text: &str) -> String {
    let mut rows = Vec::from_iter(table.lines().map(|row| Vec::from_iter(row.split(','))));
    let column = rows[0].iter().position(|name| *name == column).unwrap();
    rows[line - 1][column] = text;
    rows.iter().map(|row| row.join(",") + "\n").collect()
}

#[test]
fn no_row_can_be_swapped_with_the_next_or_put_in_its_place() {
    for flags in
        ["--solvers dlx", "--solvers simd-batch --group-by clues --repeats 2", "--solvers dlx --shard 2/3"]
    {
        let scratch = Scratch::new();
        scratch.succeed(&format!("{RUN} {flags}"));
        let table = scratch.read("r/results.csv");
        let lines = Vec::from_iter(table.split_inclusive('\n'));
        for index in 1..lines.len() - 1 {
            for pair in [[index + 1, index], [index, index]] {
                let mut edited = lines.clone();
                [edited[index], edited[index + 1]] = pair.map(|index| lines[index]);
                let (line, cause) = refusal(&scratch, "results.csv", &edited.concat());
                let is_near = line.is_some_and(|line| (index + 1..=index + 2).contains(&(line as usize)));
                assert!(is_near && cause.contains("reordered"), "{flags}, {index}: {line:?}: {cause}");
            }
        }
    }
}

#[test]
fn a_cell_that_the_run_cannot_have_written_is_refused_at_its_line() {
    let scratch = Scratch::new();
    scratch.succeed(&format!("{RUN} --solvers dlx"));
    for (table, column, text, expected) in [
        ("results.csv", "puzzle", "99999999", "there is no puzzle 99999999"),
        ("results.csv", "puzzle", "0", "there is no puzzle 0"),
        ("results.csv", "puzzle", "1", "out of the seeded order"),
        ("results.csv", "solver", "mrv", "expected `dlx`"),
        ("results.csv", "dataset", "easy", "expected `hard`"),
        ("results.csv", "grade", "", "expected `hard`"),
        ("results.csv", "repeat", "2", "in round 1"),
        ("results.csv", "time_ns", "1.23457E+11", "a whole number in plain digits"),
        ("results.csv", "time_ns", "9.000", "a whole number in plain digits"),
        ("results.csv", "nodes", "1,2", "15 cells"),
        ("chunks.csv", "repeat", "2", "no round 2"),
        ("chunks.csv", "offset", "120", "a group of 120 puzzles"),
        ("chunks.csv", "offset", "0", "an earlier chunk"),
        ("chunks.csv", "successes", "9", "do not fit"),
    ] {
        let edited = with_cell(&scratch.read(&format!("r/{table}")), 5, column, text);
        for ending in ["\n", "\r\n"] {
            let (line, cause) = refusal(&scratch, table, &edited.replace('\n', ending));
            assert!(line == Some(5) && cause.contains(expected), "{column} {text}: {line:?}: {cause}");
        }
    }
    let mut manifest = scratch.manifest("r");
    manifest["datasets"][0]["puzzles"] = 5.into();
    assert!(refusal(&scratch, "run.json", &manifest.to_string()).1.contains("do not add up"));
}

/// As pandas and a spreadsheet save it: an index, `.0` after numbers, a byte-order mark, CRLF, a blank row.
fn saved_again(table: &str) -> String {
    let respell =
        |cell: &str| if cell.parse::<u64>().is_ok() { format!("{cell}.0") } else { cell.to_owned() };
    let rows = table.lines().enumerate().map(|(line, row)| {
        let index = line.checked_sub(1).map_or(String::new(), |index| index.to_string());
        format!("{index},{}\r\n", Vec::from_iter(row.split(',').map(respell)).join(","))
    });
    format!("\u{feff}{}{}\r\n", String::from_iter(rows), ",".repeat(14))
}

#[test]
fn a_table_saved_again_gives_the_same_report_or_names_its_separator() {
    let scratch = Scratch::new();
    scratch.succeed(&format!("{RUN} --solvers dlx,simd-batch --group-by clues"));
    let (table, summary) = (scratch.read("r/results.csv"), scratch.read("r/summary.csv"));
    for (separator, name) in [(";", "semicolons"), ("\t", "tabs")] {
        assert!(refusal(&scratch, "results.csv", &table.replace(',', separator)).1.contains(name));
    }
    scratch.write("r/results.csv", &saved_again(&table));
    scratch.succeed("report r");
    assert_eq!(scratch.read("r/summary.csv"), summary);
}

#[test]
fn no_rows_are_added_to_a_table_saved_again_but_its_copy_resumes() {
    let scratch = Scratch::new();
    scratch.succeed(&format!("{RUN} --solvers dlx"));
    let (whole, mut manifest) = (scratch.untimed_rows("r"), scratch.manifest("r"));
    manifest["finished"] = false.into();
    scratch.write("r/run.json", &manifest.to_string());
    let part =
        String::from_iter(scratch.read("r/results.csv").split_inclusive('\n').take(50)).replace('\n', "\r\n");
    scratch.write("r/results.csv", &part);
    scratch.refuse("run --resume --out r", "saved again");
    assert_eq!(scratch.read("r/results.csv"), part);
    scratch.succeed("report r --out copy");
    scratch.succeed("run --resume --out copy");
    assert_eq!(scratch.untimed_rows("copy"), whole);
}
