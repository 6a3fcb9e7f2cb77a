//! Stored runs: reading them, the `report` verb, and the page in a real browser.

#[path = "../common/mod.rs"]
mod common;
mod edited;
mod figures;
mod library;

use std::fs;
use std::path::{Path, PathBuf};

use common::browser::Browser;
use common::{output_of, refusal_of};
use serde_json::{Value, json};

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

/// A run on a file, with a title, whose names would all do harm as markup.
fn hostile_run(scratch: &Path) -> PathBuf {
    let (config, folder) = (scratch.join("input.toml"), scratch.join("run"));
    let puzzles = output_of(&["convert", "hard"]);
    let file = scratch.join("<img src=x onerror=window.pwned=1> =1+1.txt");
    fs::write(&file, puzzles.lines().take(25).collect::<Vec<_>>().join("\n")).unwrap();
    fs::write(&config, "title = '</title><script>window.pwned = 1</script><b>'").unwrap();
    let solvers = "dlx,singles,backtrack,simd-batch,genetic:population=20:mutation=0.125";
    run_in(
        &folder,
        &[
            text(&file),
            "easy",
            "--limit",
            "25",
            "--config",
            text(&config),
            "--solvers",
            solvers,
            "--scramble",
            "--repeats",
            "2",
        ],
    );
    folder
}

#[test]
fn the_page_works_in_a_browser() {
    let Some(mut browser) = Browser::launch() else { return };
    let scratch = tempfile::tempdir().unwrap();
    browser.open(&hostile_run(scratch.path()).join("report.html"));
    assert_eq!((browser.requests(), browser.errors()), (vec![], vec![]));
    names_are_text(&mut browser);
    headings_sort_the_table(&mut browser);
    it_fits_every_screen_and_paper(&mut browser);
    commands_replay_the_worst_puzzles(&mut browser, &scratch.path().join("replay"));
}

fn names_are_text(browser: &mut Browser) {
    assert_eq!(
        browser.eval("[window.pwned ?? 0, document.querySelectorAll('b, img').length]"),
        json!([0, 0])
    );
    assert_eq!(
        browser.eval("document.querySelector('h1').textContent"),
        "</title><script>window.pwned = 1</script><b>"
    );
    for place in ["#findings", "#results", "#chart-time svg", "#provenance"] {
        let shown = browser.eval(&format!("document.querySelector('{place}').textContent"));
        assert!(shown.as_str().unwrap().contains("<img src=x onerror="), "{place}");
    }
}

fn headings_sort_the_table(browser: &mut Browser) {
    let mut click = || {
        let script = "{
            const heading = [...document.querySelectorAll('thead th')].find(th => th.textContent == 'mean');
            const before = [...document.querySelectorAll('tbody tr')].map(row => row.cells[heading.cellIndex]);
            heading.querySelector('button').click();
            before.map(cell => cell.firstChild.textContent)
        }";
        browser.eval(script).as_array().unwrap().iter().map(nanoseconds).collect::<Vec<_>>()
    };
    let [ranked, rising, falling, again] = [click(), click(), click(), click()];
    assert!(ranked.len() == 10 && !ranked.is_sorted() && rising.is_sorted(), "{ranked:?} then {rising:?}");
    assert!(falling.iter().rev().eq(&rising) && again == ranked, "{falling:?} then {again:?}");
}

fn nanoseconds(shown: &Value) -> f64 {
    let (number, unit) = shown.as_str().unwrap().trim_start_matches("> ").trim().split_once(' ').unwrap();
    let power = ["ns", "µs", "ms", "s"].iter().position(|known| *known == unit).unwrap();
    number.parse::<f64>().unwrap() * 1000f64.powi(power as i32)
}

fn it_fits_every_screen_and_paper(browser: &mut Browser) {
    let smallest_type = "Math.min(...[...document.querySelectorAll('#chart-time text')]
        .map(text => text.getBoundingClientRect().height).filter(height => height > 0))";
    for width in [320, 390, 768, 1400] {
        browser.resize(width);
        assert!(!browser.scrolls_sideways(), "at {width} pixels");
        assert!(browser.eval(smallest_type).as_f64().unwrap() >= 9.0, "at {width} pixels");
    }
    // The width of A4 within the page's margins.
    browser.resize(688);
    browser.call("Emulation.setEmulatedMedia", json!({ "media": "print" }));
    assert!(!browser.scrolls_sideways(), "in print");
}

fn commands_replay_the_worst_puzzles(browser: &mut Browser, folder: &Path) {
    let script = "[...document.querySelectorAll('.case:first-child')].map(one =>
        [one.querySelector('code').textContent, one.querySelector('p').lastChild.textContent])";
    let cases: Vec<[String; 2]> = serde_json::from_value(browser.eval(script)).unwrap();
    assert_eq!(cases.len(), 5);
    // The lane solver's counters depend on a puzzle's neighbours in the batch.
    for [command, outcome] in cases.iter().filter(|[command, _]| !command.contains("simd")) {
        let words = shlex::split(command).unwrap();
        let words: Vec<&str> = words.iter().skip(1).map(String::as_str).collect();
        output_of(&[&words[..], &["--force", "--out", text(folder)]].concat());
        let mut rows = csv::Reader::from_path(folder.join("results.csv")).unwrap();
        let last: std::collections::HashMap<String, String> = rows.deserialize().last().unwrap().unwrap();
        let outcome = outcome.replace(',', "");
        assert!(outcome.starts_with(&last["status"].replace('_', " ")), "{command}: {outcome}");
        assert!(outcome.contains(&format!(" {} node", last["nodes"])), "{command}: {outcome}");
    }
}
