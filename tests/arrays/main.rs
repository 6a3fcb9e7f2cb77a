//! Arrays, Parquet and zip, and the making of datasets. numpy and pyarrow are the independent truth.

#[path = "../common/mod.rs"]
mod common;

mod making;

use std::fs;
use std::process::Command;

use common::scratch::Scratch;
use dokubench::Dataset;

/// Runs a script of this folder in `scratch`. False if Python lacks numpy or pyarrow.
fn python(scratch: &Scratch, script: &str) -> bool {
    if !Command::new("python3")
        .args(["-c", "import numpy, pyarrow"])
        .output()
        .is_ok_and(|it| it.status.success())
    {
        common::skip("python3 with numpy and pyarrow is not installed");
        return false;
    }
    let script = format!("{}/tests/arrays/{script}", env!("CARGO_MANIFEST_DIR"));
    assert!(Command::new("python3").arg(script).current_dir(scratch.path("")).status().unwrap().success());
    true
}

#[test]
fn what_numpy_and_pyarrow_write_is_read_or_refused_with_its_cause() {
    let scratch = Scratch::new();
    scratch.succeed("generate --count 40 --solve --out truth.csv");
    if !python(&scratch, "make.py") {
        return;
    }
    let (truth, mut faults) = (Dataset::open(scratch.path("truth.csv")).unwrap(), Vec::new());
    let files = |folder| fs::read_dir(scratch.path(folder)).unwrap().map(|entry| entry.unwrap());
    for file in files("read") {
        let name = file.file_name().into_string().unwrap();
        let has_solutions = |read: &Dataset| {
            read.solutions().eq(truth.solutions().map(|it| it.filter(|_| name.starts_with("solved"))))
        };
        match Dataset::open(file.path()) {
            Ok(read) if read.iter().eq(truth.iter()) && has_solutions(&read) => {}
            other => faults.push(format!("{name}: {:?}", other.map(|read| read.len()))),
        }
    }
    for file in files("refuse") {
        let cause = file.file_name().into_string().unwrap();
        // The message begins with the path, which has the same words.
        match Dataset::open(file.path()).map(|read| read.len()) {
            Err(error) if error.to_string().matches(&cause).count() > 1 => {}
            other => faults.push(format!("{cause}: {other:?}")),
        }
    }
    assert!(faults.is_empty() && files("read").count() > 70, "{faults:#?}");
    for name in ["flat-u1-C.npy", "solved-lists-zstd-2.0.parquet", "solved-unnamed.npz"] {
        let piped = scratch.command("convert").pipe_stdin(scratch.path("read").join(name)).unwrap().assert();
        piped.success().stdout(scratch.succeed("convert truth.csv"));
    }
}

#[test]
fn numpy_and_pyarrow_read_what_is_written() {
    let scratch = Scratch::new();
    let puzzles = scratch.succeed("generate --count 5");
    scratch.write("in.csv", &format!("puzzle,grade,rating\n{}", puzzles.replace('\n', ",hard,2.5\n")));
    for out in [
        "truth.csv --solve",
        "ours.npy",
        "ours.npz --solve",
        "ours.parquet --solve",
        "ours.jsonl --solve",
        "hrm --to hrm",
    ] {
        scratch.succeed(&format!("convert in.csv --scramble 3 --out {out}"));
    }
    python(&scratch, "load.py");
}

#[test]
fn every_size_reads_back_from_every_binary_format() {
    for (size, count) in [(4, 16), (4, 4), (6, 1), (9, 9), (9, 81), (16, 1), (25, 2)] {
        let (scratch, generate) =
            (Scratch::new(), format!("generate --size {size} --givens 70% --count {count}"));
        scratch.succeed(&format!("{generate} --solve --out truth.csv"));
        let truth = Dataset::open(scratch.path("truth.csv")).unwrap();
        for format in ["npz", "parquet", "hrm"] {
            scratch.succeed(&format!("{generate} --solve --to {format} --out {format}"));
            let read = Dataset::open(scratch.path(format)).unwrap();
            assert!(read.records().eq(truth.records()), "{count} of {size} in {format}");
        }
    }
}

#[test]
fn a_damaged_file_gives_an_error_or_puzzles_and_never_a_crash() {
    let scratch = Scratch::new();
    for format in ["npy", "npz --solve", "parquet --solve"] {
        scratch.succeed(&format!("generate --size 4 --count 3 --out file --force --to {format}"));
        let whole = fs::read(scratch.path("file")).unwrap();
        for at in 0..whole.len() {
            assert!(at < 8 || Dataset::from_bytes(&whole[..at]).is_err(), "{format} cut at {at}");
            let mut damaged = whole.clone();
            damaged[at] ^= 0xff;
            assert!(Dataset::from_bytes(damaged).map_or(true, |read| read.len() <= 6), "{format} at {at}");
        }
    }
}

#[test]
fn a_header_that_promises_the_impossible_is_refused_at_once() {
    for (order, shape) in [
        ("False", "1000000000000, 81"),
        ("True", "1000000000000, 81"),
        ("False", "9999999999, 9999999999, 9999999999"),
    ] {
        let header = format!("{{'descr': '<i8', 'fortran_order': {order}, 'shape': ({shape})}}");
        let file = [b"\x93NUMPY\x01\x00\x76\x00", format!("{header:117}\n").as_bytes(), &[0; 648]].concat();
        assert!(Dataset::from_bytes(file).unwrap_err().to_string().contains("its header promises"));
    }
}

#[test]
fn minizinc_data_is_read_in_either_notation_and_a_short_row_is_named() {
    let rows = |blank: &str| {
        Vec::from_iter(common::PUZZLE.as_bytes().chunks(9).map(|row| {
            Vec::from_iter(row.iter().map(|&cell| char::from(cell).to_string().replace('.', blank)))
                .join(", ")
        }))
    };
    for blank in ["0", "_", "-1"] {
        let rows = rows(blank);
        for data in [
            format!("% A puzzle\nS = 3;\nstart=[|\n{}|];\n", rows.join("|\n")),
            format!("start = [| {}\n  |];\nn = 9;\n", rows.join(" % a row\n  | ")),
            format!("n = 9;\nx = array2d(1..n, 1..n, [\n{}\n]);\n", rows.join(",\n")),
            format!("x = array2d(1..9,1..9,[{}]);", rows.join(", ")),
        ] {
            let read =
                Dataset::from_bytes(&*data).map(|read| Vec::from_iter(read.iter().map(|it| it.to_string())));
            assert_eq!(read, Ok(vec![common::PUZZLE.to_owned()]), "{data}");
        }
    }
    let ragged = format!("start=[|\n{}|];", rows("0").join("|\n").replacen(", 0|\n6", "|\n0, 6", 1));
    assert!(Dataset::from_bytes(ragged).unwrap_err().to_string().contains("row 1 has 8 cells"));
}
