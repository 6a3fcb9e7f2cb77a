//! Stored runs: reading them, the `report` verb, and the page in a real browser.

#[path = "../common/mod.rs"]
mod common;
mod edited;
mod figures;
mod library;
mod page;

use std::fs;
use std::path::{Path, PathBuf};

use common::{output_of, refusal_of};

/// A run with no limit but on nodes, so that what fails does not depend on the machine.
fn run_in(folder: &Path, arguments: &[&str]) -> String {
    let fixed =
        ["run", "--timeout", "none", "--budget", "none", "--node-limit", "3000", "--out", text(folder)];
    output_of(&[&fixed, arguments].concat())
}

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

fn outputs(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let charts = fs::read_dir(folder.join("charts")).unwrap().map(|entry| entry.unwrap().path());
    let tables =
        ["summary.csv", "pairs.csv", "report.html", "report.md", "table.tex"].map(|name| folder.join(name));
    charts.chain(tables).map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

#[test]
fn report_redraws_exactly_what_the_run_wrote() {
    for rows in [None, Some("--no-rows")] {
        let scratch = tempfile::tempdir().unwrap();
        let arguments = ["hard", "--limit", "30", "--repeats", "2", "--solvers", "dlx,backtrack,simd-batch"];
        let table = run_in(scratch.path(), &[&arguments, rows.as_slice()].concat());
        let before = outputs(scratch.path());
        before.iter().for_each(|(path, _)| fs::remove_file(path).unwrap());
        assert_eq!(output_of(&["report", text(scratch.path())]), table);
        for (path, contents) in before {
            assert!(fs::read(&path).unwrap() == contents, "{} changed", path.display());
        }
    }
}

#[test]
fn the_stored_reference_run_still_gives_its_summary() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("reports/reference");
    if !stored.exists() {
        return common::skip("the published package leaves out the reference run");
    }
    let scratch = tempfile::tempdir().unwrap();
    for name in ["run.json", "results.csv.gz", "chunks.csv", "worst.csv"] {
        fs::copy(stored.join(name), scratch.path().join(name)).unwrap();
    }
    output_of(&["report", text(scratch.path())]);
    let summary = |folder: &Path| fs::read_to_string(folder.join("summary.csv")).unwrap();
    assert_eq!(summary(scratch.path()), summary(&stored));
}

#[test]
fn a_png_decodes_and_shows_the_solver_in_its_colour() {
    let scratch = tempfile::tempdir().unwrap();
    run_in(scratch.path(), &[common::PUZZLE, "--solvers", "dlx"]);
    let file = fs::read(scratch.path().join("charts/time.png")).unwrap();
    let mut reader = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    assert!(pixels.chunks(3).filter(|pixel| *pixel == [0x56, 0xb4, 0xe9]).count() > 100);
    assert!(fs::read_to_string(scratch.path().join("charts/time.svg")).unwrap().contains("#56B4E9"));
}

#[test]
fn what_is_not_one_run_is_refused_and_left_alone() {
    let scratch = tempfile::tempdir().unwrap();
    let missing = scratch.path().join("missing");
    assert!(refusal_of(&["report", text(&missing)]).contains("not a run folder"));
    assert!(refusal_of(&["report", text(&missing), text(&missing)]).contains("--out"));
    assert!(!missing.exists());
}
