//! What goes into a paper: `plot`, a report on some solvers, and the LaTeX table.

use std::fs;
use std::process::Command;

use crate::common::scratch::Scratch;
use crate::common::skip;

const SMALL: &str = "genetic:population=5";

/// A stored run `r` that has no report.
fn stored() -> Scratch {
    let scratch = Scratch::new();
    let limits = "--limit 6 --timeout none --budget none --node-limit 3000 --curves 2";
    scratch.succeed(&format!("run easy hard --solvers backtrack,{SMALL},dlx,genetic {limits} --out r"));
    scratch
}

/// What another program prints, or `None` if it is not installed.
fn tool(scratch: &Scratch, command: &str) -> Option<String> {
    let (program, arguments) = command.split_once(' ').unwrap();
    let Ok(output) = Command::new(program).args(arguments.split(' ')).current_dir(scratch.path("")).output()
    else {
        skip(&format!("{program} is not installed"));
        return None;
    };
    let [out, errors] =
        [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes).into_owned());
    assert!(output.status.success(), "{command}: {out}{errors}");
    Some(out + &errors)
}

#[test]
fn a_figure_has_the_width_type_solvers_and_names_asked_for() {
    let scratch = stored();
    let plot = format!(
        "plot r --chart grades --solvers dlx,{SMALL} --rename {SMALL}=α≥5=n --width 8.5cm --font-size 9pt --no-title"
    );
    assert!(scratch.succeed(&format!("{plot} --out f.svg")).starts_with("Cost by difficulty."));
    let svg = scratch.read("f.svg");
    let attribute = |name: &str| {
        svg.split(&format!(" {name}=\""))
            .skip(1)
            .map(|rest| rest.split('"').next().unwrap())
            .collect::<Vec<_>>()
    };
    assert_eq!(attribute("width")[0], "240.94pt");
    let across: f64 = attribute("viewBox")[0].split(' ').nth(2).unwrap().parse().unwrap();
    let smallest = attribute("font-size").iter().map(|size| size.parse().unwrap()).fold(f64::MAX, f64::min);
    assert!((smallest * 240.94 / across - 9.0).abs() < 0.01, "{smallest} of {across}");
    assert!(
        svg.contains("α≥5=n") && !["genetic", "backtrack", "Task:"].iter().any(|word| svg.contains(word))
    );

    scratch.succeed(&format!("{plot} --greyscale --out f.png"));
    let file = std::io::Cursor::new(fs::read(scratch.path("f.png")).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    assert_eq!(reader.next_frame(&mut pixels).unwrap().width, 1004, "300 dots an inch");
    assert!(pixels.contains(&0x22) && pixels.chunks(3).all(|pixel| pixel == [pixel[0]; 3]));

    fs::write(scratch.path("serif.ttf"), dejavu::serif::regular()).unwrap();
    scratch.succeed(&format!("{plot} --font serif.ttf --out f.pdf"));
    let Some(text) = tool(&scratch, "pdftotext f.pdf -") else { return };
    assert!(["α≥5=n", "failure rate", "easy"].iter().all(|words| text.contains(words)), "{text}");
    assert!(tool(&scratch, "pdfinfo f.pdf").unwrap().contains(" 240.945 x "));
    let fonts = tool(&scratch, "pdffonts f.pdf").unwrap();
    assert!(
        fonts.contains("+DejaVuSerif") && fonts.contains("yes yes yes") && !fonts.contains("Sans"),
        "{fonts}"
    );
}

#[test]
fn a_figure_replaces_only_a_figure_and_bad_requests_say_why() {
    let scratch = stored();
    for file in ["f.pdf", "f.svg", "f.png"] {
        let plot = format!("plot r --chart fitness --groups hard --out {file}");
        scratch.write(file, "mine");
        scratch.refuse(&plot, "--force");
        assert_eq!(scratch.read(file), "mine");
        scratch.succeed(&format!("{plot} --force"));
        scratch.succeed(&plot);
    }
    assert!(scratch.read("f.svg").contains("evaluations") && !scratch.read("f.svg").contains("easy"));
    for (flags, cause) in [
        ("--chart grade", "grades"),
        ("--chart sizes", "needs grids of two sizes"),
        ("--chart time --solvers dxl", "did you mean `dlx`"),
        ("--chart time --rename dlx", "gives no new name"),
        ("--chart time --rename dlx=", "is empty"),
        ("--chart time --rename dlx=genetic", "both be called"),
        ("--chart time --groups medium", "only easy, hard"),
        ("--chart clues --groups easy", "over all groups"),
        ("--chart time --width 8.5", "a number and a unit"),
        ("--chart time --width 3cm", "needs a width from 6.3cm"),
        ("--chart time --width NaNcm", "needs a width"),
        ("--chart time --font-size 0pt", "font size"),
        ("--chart time --font r/run.json", "not a TrueType"),
    ] {
        scratch.refuse(&format!("plot r --out new.pdf {flags}"), cause);
    }
    scratch.refuse("plot r --chart time --out new.jpg", ".pdf, .svg or .png");
    assert!(!scratch.path("new.pdf").exists());
}

#[test]
fn a_report_on_some_solvers_keeps_their_figures_and_leaves_the_run_alone() {
    let scratch = stored();
    let before = scratch.read("r/report.html");
    scratch.succeed("report r --solvers genetic,dlx --rename dlx=Links --out two");
    let figures = |folder: &str, solver: &str| {
        let mut rows = scratch.rows(&format!("{folder}/summary.csv"));
        rows.retain(|row| row["solver"] == solver);
        rows.iter_mut().for_each(|row| row.retain(|column, _| column != "solver" && column != "rank"));
        rows
    };
    assert_eq!(scratch.rows("two/summary.csv").len(), 4);
    assert_eq!(
        [figures("two", "Links"), figures("two", "genetic")],
        [figures("r", "dlx"), figures("r", "genetic")]
    );
    let page = scratch.read("two/report.html");
    assert!(page.contains("--solvers dlx") && !page.contains("--solvers backtrack"));
    assert!(scratch.read("two/charts/grades.svg").contains("#56B4E9"), "dlx keeps its colour");
    let fitness = scratch.read("two/charts/fitness.svg");
    assert!(fitness.contains("<title>genetic, ") && !fitness.contains("Links"));

    scratch.succeed("report r --solvers dlx --out two");
    assert!(!scratch.path("two/charts/fitness.svg").exists());
    scratch.refuse("report r --solvers dlx", "--out");
    scratch.refuse("report r --solvers dlx --out r --force", "holds a run");
    assert_eq!(scratch.read("r/report.html"), before);
}

#[test]
fn evaluations_count_the_whole_population() {
    for row in stored().rows("r/curves.csv") {
        // The elite grid is not evaluated again.
        let each = if row["solver"] == "1" { 4.0 } else { 19.0 };
        let [evaluations, generation] =
            ["evaluations", "generation"].map(|name| row[name].parse::<f64>().unwrap());
        assert!((evaluations / generation / each - 1.0).abs() < 0.05, "{row:?}");
    }
}

#[test]
fn the_table_and_a_figure_compile_under_pdflatex_with_any_names() {
    let scratch = stored();
    let signs: String = ('!'..='\u{17f}')
        .chain('Α'..='ω')
        .chain("≥≤−→√😀数独Я".chars())
        .filter(|sign| !sign.is_whitespace())
        .collect();
    scratch.succeed(&format!("report r --rename dlx={signs} --rename genetic=α≥1数 --out named"));
    scratch.succeed("plot r --chart profile --width 8.5cm --out f.pdf");
    assert!(
        scratch.read("named/table.tex").contains("{\\scriptsize 61.0--100}"),
        "Wilson's interval for 6 of 6"
    );
    scratch.write(
        "paper.tex",
        r"\documentclass[twocolumn]{article}\usepackage{booktabs,graphicx}\begin{document}\listoftables
          See table \ref{tab:sudoku-solvers-compared}. \input{named/table}\includegraphics{f}\end{document}",
    );
    for _ in 0..2 {
        let Some(_) = tool(&scratch, "pdflatex -interaction=nonstopmode -halt-on-error paper") else {
            return;
        };
    }
    let Some(text) = tool(&scratch, "pdftotext -raw paper.pdf -") else { return };
    let text = text.replace(char::is_whitespace, "");
    assert!(
        ["Seetable1", "α≥1", "[U+6570]", "virtualbest"].iter().all(|words| text.contains(words)),
        "{text}"
    );
}
