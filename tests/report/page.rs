//! `report.html` in a real browser.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::json;

use crate::common::browser::Browser;
use crate::common::output_of;
use crate::{run_in, text};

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
    let folder = hostile_run(scratch.path());
    browser.open(&folder.join("report.html"));
    assert_eq!((browser.requests(), browser.errors()), (vec![], vec![]));
    names_are_text(&mut browser);
    headings_sort_the_table(&mut browser);
    solvers_can_be_hidden(&mut browser);
    any_pair_can_be_chosen(&mut browser);
    values_can_be_read_off_every_chart(&mut browser);
    charts_are_saved_as_shown(&mut browser);
    links_lead_to_files(&mut browser, &folder);
    headings_and_names_stay_in_view(&mut browser);
    text_stands_out_in_the_dark(&mut browser);
    commands_replay_the_worst_puzzles(&mut browser, &scratch.path().join("replay"));
    it_fits_every_screen_and_paper(&mut browser);
    assert_eq!(browser.errors(), [""; 0]);
    it_reads_without_scripts(&mut browser, &folder);
}

/// How many of the elements take up room on the page.
fn shown(browser: &mut Browser, selector: &str) -> u64 {
    let script = format!(
        "[...document.querySelectorAll(`{selector}`)].filter(one => one.getBoundingClientRect().width).length"
    );
    browser.eval(&script).as_u64().unwrap()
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
    // The times under a heading after one more click on it. That of a failure is infinite.
    let mut click = |heading: &str| {
        let script = format!("{{
            const heading = [...document.querySelectorAll('thead th')].find(th => th.textContent == '{heading}');
            heading.querySelector('[role=button]').dispatchEvent(new KeyboardEvent('keydown', {{ key: 'Enter' }}));
            [...document.querySelectorAll('tbody tr')].map(row => [3, heading.cellIndex].map(at => row.cells[at].firstChild.textContent.trim()))
        }}");
        let rows: Vec<[String; 2]> = serde_json::from_value(browser.eval(&script)).unwrap();
        let time = |[solved, shown]: &[String; 2]| {
            if solved == "0%" || shown == "failed" { f64::INFINITY } else { nanoseconds(shown) }
        };
        Vec::from_iter(rows.iter().filter(|[_, shown]| shown != "–").map(time))
    };
    for heading in ["mean", "max"] {
        let [rising, falling, ranked] = [click(heading), click(heading), click(heading)];
        assert!(rising.is_sorted() && rising.last() == Some(&f64::INFINITY), "{heading}: {rising:?}");
        assert!(falling.iter().rev().eq(&rising) && !ranked.is_sorted(), "{falling:?} then {ranked:?}");
    }
}

fn solvers_can_be_hidden(browser: &mut Browser) {
    let places = ["tbody tr", "#worst article", "#chart-time .value", "#chart-head-to-head .value"];
    let before = places.map(|place| shown(browser, place));
    browser.click("#switches [value='0']");
    assert!(places.iter().zip(before).all(|(place, before)| (1..before).contains(&shown(browser, place))));
    assert_eq!(browser.eval("/dlx/.test(document.querySelector('tbody').innerText)"), false);
    browser.click("#switches button");
    assert_eq!(places.map(|place| shown(browser, place)), before);
}

fn any_pair_can_be_chosen(browser: &mut Browser) {
    browser.eval(
        "document.querySelectorAll('#pairs select').forEach((menu, side) => {
            menu.value = 1 - side;
            menu.dispatchEvent(new Event('change', { bubbles: true }));
        })",
    );
    assert!(browser.text_of("#verdicts").contains("dlx solves significantly more than singles (p < 0.001)"));
    assert_eq!(shown(browser, "#pairs li"), 2);
}

fn values_can_be_read_off_every_chart(browser: &mut Browser) {
    let charts = browser.eval("[...document.querySelectorAll('figure')].map(figure => figure.id)");
    for chart in charts.as_array().unwrap().iter().map(|id| id.as_str().unwrap()) {
        browser.eval(&format!("document.querySelector('#{chart} .picture').focus()"));
        browser.call("Input.dispatchKeyEvent", json!({ "type": "keyDown", "key": "ArrowRight" }));
        assert_eq!(
            browser.text_of("#readout"),
            browser.text_of(&format!("#{chart} .value title")),
            "{chart}"
        );
    }
    let aim = |browser: &mut Browser, solver: usize| {
        let value = format!("#chart-time [data-solver='{solver}'] .value");
        let centre = browser.eval(&format!(
            "{{
            const value = document.querySelector(`{value}`);
            value.scrollIntoView({{ block: 'center' }});
            const box = value.getBoundingClientRect();
            ({{ x: box.x + box.width / 2, y: box.y + box.height / 2 }})
        }}"
        ));
        (
            centre,
            format!(
                "document.getElementById('readout').textContent == document.querySelector(`{value} title`).textContent"
            ),
        )
    };
    let (centre, is_read) = aim(browser, 0);
    browser.call(
        "Input.dispatchMouseEvent",
        json!({ "type": "mouseMoved", "x": centre["x"], "y": centre["y"] }),
    );
    browser.wait_for(&is_read);
    let (centre, is_read) = aim(browser, 2);
    browser.call("Input.dispatchTouchEvent", json!({ "type": "touchStart", "touchPoints": [centre] }));
    browser.call("Input.dispatchTouchEvent", json!({ "type": "touchEnd", "touchPoints": [] }));
    browser.wait_for(&is_read);
}

fn charts_are_saved_as_shown(browser: &mut Browser) {
    let downloads = tempfile::tempdir().unwrap();
    browser
        .call("Page.setDownloadBehavior", json!({ "behavior": "allow", "downloadPath": downloads.path() }));
    browser.click("#switches [value='0']");
    let mut saved = |name: &str| {
        browser.click(&format!("[download='{name}']"));
        browser.wait_for_download();
        fs::read(downloads.path().join(name)).unwrap()
    };
    let svg = String::from_utf8(saved("time.svg")).unwrap();
    assert!(svg.contains("backtrack") && svg.contains("Task: find one") && !svg.contains("dlx"));
    assert!(
        png::Decoder::new(std::io::Cursor::new(saved("time.png"))).read_info().unwrap().info().width > 900
    );
    browser.click("#switches button");
}

fn links_lead_to_files(browser: &mut Browser, folder: &Path) {
    let links = browser
        .eval("[...document.querySelectorAll(`a:not([href^='#'])`)].map(link => link.getAttribute('href'))");
    let links: Vec<String> = serde_json::from_value(links).unwrap();
    assert!(["summary.csv", "table.tex"].iter().all(|name| links.iter().any(|link| link == name)));
    links.iter().for_each(|link| assert!(folder.join(link).is_file(), "{link}"));
}

fn headings_and_names_stay_in_view(browser: &mut Browser) {
    for (width, is_whole) in [(1200, true), (390, false)] {
        browser.call(
            "Emulation.setDeviceMetricsOverride",
            json!({ "width": width, "height": 300, "deviceScaleFactor": 1, "mobile": false }),
        );
        browser.wait_for(&format!("document.querySelector('.scroller').matches('.fits') == {is_whole}"));
        let script = "{
            document.querySelector('.scroller').scrollIntoView();
            const row = document.querySelector('tbody').lastElementChild;
            row.lastElementChild.scrollIntoView({ block: 'end' });
            [row.cells[0], row.cells[1], document.querySelector('thead th:last-child')].every(cell => {
                const box = cell.getBoundingClientRect();
                return cell.contains(document.elementFromPoint(box.right - 4, box.bottom - 4));
            })
        }";
        assert_eq!(browser.eval(script), true, "at {width} pixels");
    }
    browser.resize(1200);
}

fn text_stands_out_in_the_dark(browser: &mut Browser) {
    let mut greens = |scheme: &str| {
        let features = json!([{ "name": "prefers-color-scheme", "value": scheme }]);
        browser.call("Emulation.setEmulatedMedia", json!({ "features": features }));
        browser.eval(
            "[['body', 'backgroundColor'], ['figure rect', 'fill'], ['h1', 'color'], ['figure text', 'fill']]
                .map(([part, paint]) => getComputedStyle(document.querySelector(part))[paint].split(',')[1] > 128)",
        )
    };
    assert_eq!(
        [greens("dark"), greens("light")],
        [json!([false, false, true, true]), json!([true, true, false, false])]
    );
}

fn it_reads_without_scripts(browser: &mut Browser, folder: &Path) {
    browser.call("Emulation.setEmulatedMedia", json!({ "media": "screen" }));
    browser.call("Emulation.setScriptExecutionDisabled", json!({ "value": true }));
    browser.resize(1200);
    browser.open(&folder.join("report.html"));
    let parts = ["button, select, input", "tbody tr", "#pairs summary"];
    assert_eq!(parts.map(|part| shown(browser, part)), [0, 10, 1]);
    assert_eq!(browser.eval("document.querySelector('.picture').offsetTop < 500"), true);
}

fn nanoseconds(shown: &str) -> f64 {
    let (number, unit) = shown.trim_start_matches('>').trim().split_once(char::is_whitespace).unwrap();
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
    // The length of A4 within the page's margins, since the table is printed sideways.
    browser.resize(1016);
    browser.call("Emulation.setEmulatedMedia", json!({ "media": "print" }));
    assert!(!browser.scrolls_sideways(), "in print");
    let points =
        browser.eval("parseFloat(getComputedStyle(document.querySelector('td small')).fontSize) * 0.75");
    assert!(points.as_f64().unwrap() >= 7.0, "{points}");
}

fn commands_replay_the_worst_puzzles(browser: &mut Browser, folder: &Path) {
    let script = "[...document.querySelectorAll('.case:first-child')].map(one =>
        [one.querySelector('code').textContent, one.querySelector('p').lastChild.textContent])";
    let cases: Vec<[String; 2]> = serde_json::from_value(browser.eval(script)).unwrap();
    assert_eq!(cases.len(), 5);
    browser.call("Emulation.setFocusEmulationEnabled", json!({ "enabled": true }));
    browser.call(
        "Browser.grantPermissions",
        json!({ "permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"] }),
    );
    browser.click(".case button");
    browser.wait_for("document.querySelector('.case button').textContent == 'Copied'");
    assert_eq!(browser.eval("navigator.clipboard.readText()"), cases[0][0]);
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
