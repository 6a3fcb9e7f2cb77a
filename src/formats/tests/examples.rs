//! Small files with known readings. `P`, `Q` and `S` in braces stand for two puzzles and the
//! solution of the first; a lower-case letter gives the same as nine rows.

use std::io::Write;

use super::{Reading, read};

pub(super) const P: &str =
    "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79";
pub(super) const S: &str =
    "534678912672195348198342567859761423426853791713924856961537284287419635345286179";
pub(super) const Q: &str =
    "..3.2.6..9..3.5..1..18.64....81.29..7.......8..67.82....26.95..8..2.3..9..5.1.3..";
pub(super) const Q_SOLVED: &str =
    "483921657967345821251876493548132976729564138136798245372689514814253769695417382";

pub(super) fn rows(text: &str, width: usize) -> String {
    text.as_bytes().chunks(width).map(|row| str::from_utf8(row).unwrap()).collect::<Vec<_>>().join("\n")
}

pub(super) fn reading(template: &str, flags: &str) -> Reading {
    let names = [("P", P), ("Q", Q), ("S", S), ("T", Q_SOLVED)];
    let fill = |text: String, (name, grid): (&str, &str)| {
        text.replace(&format!("{{{name}}}"), grid)
            .replace(&format!("{{{}}}", name.to_lowercase()), &rows(grid, 9))
    };
    read(names.into_iter().fold(template.to_owned(), fill), flags)
}

#[track_caller]
pub(super) fn reads(template: &str, flags: &str, puzzles: &[&str]) {
    let reading = reading(template, flags);
    assert_eq!((reading.puzzles(), reading.end.clone().err()), (puzzles.to_vec(), None), "{template}");
}

#[track_caller]
pub(super) fn refuses(template: &str, flags: &str, message: &str) {
    let end = reading(template, flags).end;
    assert!(end.as_ref().is_err_and(|error| error.contains(message)), "{:.300}\ngave {end:?}", template);
}

#[test]
fn labels_and_ratings_reach_their_own_puzzles() {
    for (template, expected) in [
        ("{P} #Medium\n{Q}\n", "medium/ /"),
        ("{P};Very Hard;4.5\n{Q};11.8/1.2/1.2;tax\n", "very hard/4.5 /11.8"),
        ("00015097c6c3 {P}  7.2\n{Q} ED=9.1/1.2/1.2\n", "/7.2 /9.1"),
        ("{P}:1:{S}\n{Q}\thard for version 1.2\n", "/ /"),
        ("puzzle,Difficulty\n{P},EASY\n{Q},=Black Belt\n", "easy/ black belt/"),
        ("puzzle;difficulty\n{P};2,5\n{Q};n/a\n", "/2.5 /"),
        ("Easy puzzles\n{P}\n{P}\n{P}\n{P}\n# Hard\n{Q}\n", "easy/ easy/ easy/ easy/ hard/"),
        ("{p}\n\nDifficulty: Simple\n{q}\n\nDifficulty: Expert\n", "simple/ expert/"),
        ("Level: easy\n{p}\nLevel: hard\n{q}\n", "easy/ hard/"),
        ("#AEasy Rider\n#LFiendish\n{p}\n\n{q}\n", "fiendish/ /"),
        (r#"{"easy": ["{P}"], "hard": ["{Q}"]}"#, "easy/ hard/"),
        (r#"{"puzzles": ["{P}", "{Q}"], "difficulty": "Hard"}"#, "hard/ hard/"),
        (r#"[["{P}", "easy", 1.2], {"rating": 3, "grid": "{Q}"}]"#, "easy/1.2 /3"),
        (
            r#"<opensudoku><level>easy</level><game data="{P}"/><game data="{Q}"/></opensudoku>"#,
            "easy/ easy/",
        ),
    ] {
        let show = |item: &super::Item| {
            format!(
                "{}/{}",
                item.label.as_deref().unwrap_or_default(),
                item.rating.map_or(String::new(), |rating| rating.to_string())
            )
        };
        assert_eq!(
            reading(template, "").items.iter().map(show).collect::<Vec<_>>().join(" "),
            expected,
            "{template}"
        );
    }
}

#[test]
fn a_solution_is_never_a_puzzle_but_a_lone_full_grid_is() {
    reads("{S}\n{P}\n{T}\n{Q}\n", "", &[P, Q]);
    reads("{p}\n\n{q}\n\nSolutions\n\n{s}\n\n{t}\n", "", &[P, Q]);
    reads(r#"{"puzzles": ["{P}", "{Q}"], "solutions": ["{S}", "{T}"]}"#, "", &[P, Q]);
    reads("{P}\n{S}\n{Q}\n{S}\n", "", &[P, Q]);
    reads("{P}{S}\n", "", &[P]);
    reads("{P}\n{T}\n", "", &[P, Q_SOLVED]);
    reads("{S}\n{T}\n", "", &[S, Q_SOLVED]);
    reads("puzzle\n{P}\n{S}\n", "", &[P, S]);
    reads("{P}\n{S}\n", "--no-pairing", &[P, S]);
    reads("[Puzzle]\n{p}\n[State]\n{q}\n", "", &[P]);
    refuses("id,puzzle,solution\n1,,{S}\n", "", "input:2: column \"puzzle\" is empty");
    refuses(r#"[{"puzzle": "{P}"}, {"solution": "{T}"}]"#, "", "no key `puzzle`");
    refuses(r#"[{"puzzle": null, "solution": "{S}"}]"#, "", "not a puzzle");
}

#[test]
fn a_full_grid_is_a_solution_among_pairs_and_a_puzzle_in_a_list() {
    let puzzles = [P, Q, S, Q_SOLVED];
    // Each letter is a line; `!` is a malformed one and `-` says that there is no solution.
    for (file, expected) in [
        ("PS", "P"),
        ("PSQ", "PQ"),
        ("PSQQT", "PQQ"),
        ("PSQTPQT", "PQPQ"),
        ("QPSQT", "QPQ"),
        ("Q-PS", "QP"),
        ("PTQT", "PQ"),
        ("PSSSQT", "PSQ"),
        ("QQQQPSQT", "QQQQPQ"),
        ("SPT", "P"),
        ("!SQT", "Q"),
        ("P!QT", "PQ"),
        ("PS!TPS", "PP"),
        ("PQPPPSTSSS", "PQPPP"),
        ("PQTS", "PQTS"),
        ("QPS", "QPS"),
        ("PSQQ", "PSQQ"),
        ("PSQQQQQQ", "PSQQQQQQ"),
        ("QQSPQ", "QQSPQ"),
        ("PSQTQQPS", "PQQQPS"),
        ("PQP!SQ", "PQPSQ"),
        ("!STS", "STS"),
        ("SS", "SS"),
    ] {
        let grid = |letter| "PQST".find(letter).map(|at| puzzles[at]);
        let line =
            |letter| grid(letter).unwrap_or(if letter == '!' { &P[1..] } else { "Puzzle is not possible." });
        let text: String = file.chars().flat_map(|letter| [line(letter), "\n"]).collect();
        reads(&text, "--skip-bad", &expected.chars().filter_map(grid).collect::<Vec<_>>());
    }
    reads("1\n{P}\n{S}\n2\n{Q}\n{T}\n", "", &[P, Q]);
    reads("1\n{P}\n2\n{T}\n3\n{P}\n", "", &[P, Q_SOLVED, P]);
}

#[test]
fn the_summary_says_which_full_grids_were_solutions() {
    for (template, said) in [
        ("{P}\n{S}\n", "1 puzzle, one a line, 1 full grid read as a solution (input:2)"),
        ("{S}\n{P}\n{T}\n{Q}\n", "2 puzzles, one a line, 2 full grids read as solutions (first input:1)"),
        ("{P} {S}\n", "1 puzzle, one a line, with solutions"),
        (
            "{Q}\n{P}\n{S}\n",
            "3 puzzles, one a line, 1 full grid read as a puzzle though it fits its neighbour (input:3)",
        ),
        ("{Q}\n{S}\n", "2 puzzles, one a line"),
    ] {
        assert_eq!(reading(template, "").end, Ok(format!("input: {said}")));
    }
}

#[test]
fn a_wrong_or_malformed_solution_is_kept_for_the_audit() {
    let solution = |template| reading(template, "").items[0].solution.clone();
    assert_eq!(solution("{P},{T}\n").as_deref(), Some(Q_SOLVED));
    assert_eq!(solution("puzzle,solution\n{P},5.35E+80\n"), Some(".".repeat(81)));
    assert_eq!(solution("puzzle,solution\n{P},Puzzle is not possible.\n"), None);
}

#[test]
fn faults_name_their_line_and_cause() {
    refuses(&format!("{P}\n{}\n", &Q[1..]), "", "input:2: 80 cells, but a 9x9 puzzle has 81");
    refuses(&format!("{P}\r\n{}", &Q[..16]), "", "input:2: ");
    refuses(&format!("{P}\n{}\n{Q}\n", &Q[..9]), "", "input:2: 9 cells");
    refuses(&P.replacen('7', "?!", 1), "", "input:1: ");
    refuses(&P.replacen('7', "o", 1), "", "input:1: `o` in row 1, column 5");
    refuses("{P}\nhello there\n{Q}\n", "", "input:2: `hello there` is not a puzzle");
    refuses(&format!("Grid 1\n{}\nGrid 2\n{{q}}", rows(&P[9..], 9)), "", "input:2: the grid has 8 rows");
    refuses("date,puzzle\n1/1/2024,1.54E+80\n", "", "input:2: `1.54E+80` is a puzzle that a spreadsheet");
    refuses("puzzle,note\n{P},\"open\n{Q},x\n", "", "the quote opened on line 2 is never closed");
    refuses("[\"{P}\",\n\"{Q}\"", "", "input:2: the bracket opened on line 1 is never closed");
    refuses("<opensudoku>\n<game data=\"{P}\"/>\n", "", "truncated");
    refuses("<!DOCTYPE html>\n<html>", "", "web page");
    refuses("PK\x03\x04", "", "zip archive");
    refuses("", "", "input: no puzzle found");
    refuses(" ", "--format json", "input: no puzzle found");
    refuses("puzzle,solution\n", "", "input: no puzzle found");
}

#[test]
fn markup_and_exports_are_read_or_their_kind_is_named() {
    for template in [
        "# Puzzles\n\n* {P}\n* {Q}\n",
        "Puzzles\n{P} 7.2\n{Q} 1.5\n",
        "| name | puzzle |\n|:--|--:|\n| a | `{P}` |\n| b | `{Q}` |\n",
        "[code]\n{P}\n{Q}\n[/code]\n",
        "CREATE TABLE t(id INT, puzzle TEXT);\nINSERT INTO t VALUES(1,'{P}');\nINSERT INTO t VALUES(2,'{Q}');\n",
        "{P},{S}\n{Q},{T}\nTotal,{S}00\n",
    ] {
        reads(template, "", &[P, Q]);
    }
    let row = |(row, number): (&str, u8)| format!("\"{number}\",{}\n", rows(row, 1).replace('\n', ","));
    let matrix: String = rows(P, 9).lines().zip(1..).map(row).collect();
    let names: String = (1..=9).map(|column| format!(",\"V{column}\"")).collect();
    reads(&format!("\"\"{names}\n{}", matrix.replace('.', "NA")), "", &[P]);

    refuses(r#"{"question": "Please solve this one:\n5 3 0", "answer": "{S}"}"#, "", "key `question` holds");
    refuses("prompt,completion\nPlease solve this one,{S}\n", "", "column \"prompt\" holds");
    refuses(
        &"| 5 3 124 | 26 7 2468 | 1489 1249 248 |\n".repeat(9),
        "",
        "input:1: this grid lists candidates",
    );
    refuses(&format!("puzzle\n{}...\n", &P[..46]), "", "pandas");
    refuses("version https://git-lfs.github.com/spec/v1\n", "", "Git LFS pointer");
}

#[test]
fn a_row_with_a_cell_too_many_does_not_set_the_width_of_its_table() {
    let names: Vec<String> = (1..=81).map(|cell| format!("c{cell}")).collect();
    let (names, cells) = (names.join(","), rows(Q, 1).replace('\n', ",").replace('.', ""));
    reads(&format!("{names}\n{cells},\n{cells},\n"), "", &[Q, Q]);
    reads(&format!("{names}\n7,{cells}\n{cells}\n"), "--skip-bad", &[Q]);
}

#[test]
fn a_solution_does_not_stand_in_for_a_puzzle_in_a_key_or_in_nine_columns() {
    let names: String = (1..=9).map(|row| format!("row{row},")).collect();
    let by_rows = |grid: &str| rows(grid, 9).replace('\n', ",");
    for template in [
        r#"{"{P}": "{S}", "{Q}": "{T}"}"#,
        r#"{"{P}": {"solution": "{S}"}, "{Q}": {"puzzle": "{Q}", "solution": "{T}"}}"#,
        &format!("id,{names}solution\n1,{},{S}\n2,{},{Q_SOLVED}\n", by_rows(P), by_rows(Q)),
        &format!("a,b,c,d,e,f,g,h,i,solution\n{},{S}\n{},{Q_SOLVED}\n", by_rows(P), by_rows(Q)),
    ] {
        let items = reading(template, "").items;
        let pairs: Vec<_> = items.iter().map(|item| (&*item.puzzle, item.solution.as_deref())).collect();
        assert_eq!(pairs, [(P, Some(S)), (Q, Some(Q_SOLVED))], "{template}");
    }
    let short = by_rows(&Q.replace('.', "0"));
    refuses(&format!("{names}solution\n{},{Q_SOLVED}\n", &short[2..]), "", "input:2: row 1 is `3020600`");
}

#[test]
fn one_empty_cell_among_written_blanks_is_a_lost_cell() {
    let names: Vec<String> = (1..=81).map(|cell| format!("c{cell}")).collect();
    let cells = rows(&P.replace('.', "0"), 1).replace('\n', ",").replacen('3', "", 1);
    refuses(&format!("[{cells}]"), "", "input:1: row 1, column 2 is empty");
    refuses(&format!("{}\n{cells}\n", names.join(",")), "", "input:2: row 1, column 2 is empty");
}

#[test]
fn text_amid_a_list_is_a_name_only_where_every_puzzle_has_one() {
    reads("Old Favourite\n{P}\n\nThe Wall\n{Q}\n\nann071223170000-052\n{P}\n", "", &[P, Q, P]);
    reads("== 1 ==\n{P}\n== 2 ==\n{Q}\n", "", &[P, Q]);
    reads("{P}\n{Q}\nend\n", "", &[P, Q]);
    refuses("My set\n{P}\noops\n{Q}\n{P}\n", "", "input:3: `oops` is not a puzzle");
    refuses("First\n{P}\nSecond\nThird\n{Q}\n", "", "input:3: `Second` is not a puzzle");
}

#[test]
fn other_sizes_are_read_with_their_cells_apart_and_under_their_dimensions() {
    for puzzle in [".3.1..2..4.3..1.", ".2.6.54.5321..125625.......3.1....4."] {
        for separator in [" ", ",", "\t"] {
            reads(&(rows(puzzle, 1).replace('\n', separator) + "\n").repeat(2), "", &[puzzle; 2]);
        }
    }
    let large = format!("1G{}", ".".repeat(254));
    reads(&format!("16 16\n{}\n", rows(&large, 16)).repeat(2), "", &[&*large; 2]);
}

#[test]
fn skipping_reports_how_many_and_where() {
    let reading = reading(&format!("{P}\n{}\n{Q}\n{Q}1\n", &Q[1..]), "--skip-bad");
    assert_eq!(reading.puzzles(), [P, Q]);
    let summary = reading.end.unwrap();
    assert!(summary.contains("left out 2 malformed puzzles:\n  input:2: 80 cells"), "{summary}");
    assert!(summary.contains("input:4: 82 cells"), "{summary}");
}

#[test]
fn leading_zeros_come_back_only_with_proof() {
    let number = Q.replace('.', "0");
    let number = number.trim_start_matches('0');
    reads(&format!("{number},{{T}}\n"), "", &[Q]);
    reads(&format!("[{{\"puzzle\": {number}, \"solution\": {{T}}}}]"), "", &[Q]);
    reads("321003004002100\t4321123434122143\n", "", &[".321..3..4..21.."]);
    refuses(&format!("{number},{{S}}\n"), "", "leading zeros");
    refuses(&format!("puzzle\n{number}\n"), "", "input:2: 79 cells, but a 9x9 puzzle has 81; a spreadsheet");
}

#[test]
fn flags_overrule_the_guess() {
    refuses("a,b\n{P},{Q}\n", "", "--column");
    refuses("{P} {Q}\n", "", "--column");
    reads("a,b\n{P},{Q}\n", "--column B", &[Q]);
    reads("{P} {Q}\n", "--column 2", &[Q]);
    reads("puzzle,solution\n{P},{S}\n", "--column solution", &[S]);
    reads(r#"[{"puzzle": "{P}", "minlex": "{Q}"}]"#, "--column minlex", &[Q]);
    refuses("puzzle,solution\n{P},{S}\n", "--column puzle", "did you mean `puzzle`?");
    reads("{P}\n{q}\n", "--format grid", &[Q]);
    refuses("{p}\n", "--format line", "no puzzle found");
    refuses("{P}\n", "--format json --size 16", "this is a 9x9 puzzle, but --size is 16");
    let cells = |grid: &str| rows(&grid.replace('.', "0"), 1).replace('\n', ",");
    reads(&format!("1,{}\n2,{}\n", cells(P), cells(Q)), "", &[P, Q]);
    refuses(&format!("7,{}\n", cells(P)), "", "--column");
    reads(&format!("7,{}\n", cells(P)), "--column 2", &[P]);
}

#[test]
fn ambiguous_sizes_and_symbols_name_the_flag_that_settles_them() {
    let small = ".3....2..4....1.";
    let sixteen = format!("{small}\n").repeat(16);
    refuses(&sixteen, "", "--size 4 or --size 16");
    refuses(&format!("{sixteen}\n{sixteen}"), "", "--size 4 or --size 16");
    reads(&sixteen, "--size 4", &[small; 16]);
    reads(&sixteen, "--size 16", &[&small.repeat(16)]);
    reads(&sixteen[17..], "", &[small; 15]);

    refuses(&P.repeat(81), "", "81 puzzles or one 81x81 grid");
    reads(&P.repeat(81), "--size 9", &[P; 81]);

    let padded = |start: &str, blank: &str| format!("{start}{}", blank.repeat(256 - start.len()));
    reads(&padded("0F", "-"), "", &[&padded("1G", ".")]);
    reads(&padded("1g", "0"), "", &[&padded("1G", ".")]);
    reads(&padded("AP", "."), "", &[&padded("1G", ".")]);
    refuses(&padded("0G", "."), "", "--symbols");
    reads(&padded("0F", "."), "--symbols from-1", &[&padded(".F", ".")]);
}

#[test]
fn pencil_marks_are_read_on_one_line_and_on_several_when_asked() {
    let cell =
        |given: char| ('1'..='9').map(move |digit| if given == '.' || given == digit { digit } else { '.' });
    let marks: String = P.chars().flat_map(cell).collect();
    reads(&marks.replace('.', "0"), "", &[&marks]);
    reads(&format!("puzzle,solution\n{marks},{S}\n"), "", &[&marks]);
    for width in [9, 81] {
        refuses(&rows(&marks, width), "", "--format pencilmarks");
        reads(&rows(&marks, width), "--format pencilmarks", &[&marks]);
    }
    refuses(&marks[1..], "", "728 pencil marks, but a puzzle has 729");
    refuses(&marks.replacen('5', "4", 1), "", "pencil marks with a digit out of its place");
}

#[test]
fn a_saved_opensudoku_game_gives_only_its_givens() {
    let cell = |(given, digit)| if given == '.' { format!("{digit}|-|1|") } else { format!("{given}|-|0|") };
    let data: String = P.chars().zip(S.chars()).map(cell).collect();
    reads(
        &format!("<opensudoku version=\"2\"><game data=\"version: 1&#10;{data}\"/></opensudoku>"),
        "",
        &[P],
    );
}

#[test]
fn grids_with_nothing_between_them_are_counted_off() {
    reads("{p}\n{q}\n{p}\n", "", &[P, Q, P]);
    refuses(&format!("{}\n{{q}}\n{{p}}\n", rows(&P[9..], 9)), "--skip-bad", "lost or doubled");
    let sheet = |grid: &str| {
        rows(grid, 9)
            .lines()
            .map(|row| rows(row, 1).replace('\n', ",").replace('.', "") + "\n")
            .collect::<String>()
    };
    reads(&vec![sheet(P); 10].join(",,,,,,,,\n"), "", &[P; 10]);
    reads(&rows(P, 9).replacen('\n', "\n  \n", 1), "", &[P]);
}

pub(super) fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zstd(bytes: &[u8]) -> Vec<u8> {
    ruzstd::encoding::compress_to_vec(bytes, ruzstd::encoding::CompressionLevel::Fastest)
}

#[test]
fn archives_are_read_to_their_last_part_and_never_past_a_cut() {
    for (name, pack) in [("gzip", gzip as fn(&[u8]) -> Vec<u8>), ("zstd", zstd)] {
        let first = pack(format!("{P}\n").as_bytes());
        let both = [first.clone(), pack(format!("{Q}\n").as_bytes())].concat();
        assert_eq!(read(&*both, "").puzzles(), [P, Q]);
        for length in (4..both.len()).filter(|&length| length != first.len()) {
            let error = read(&both[..length], "--skip-bad").end.unwrap_err();
            assert!(error.contains(&format!("the {name} archive is truncated")), "{length}: {error}");
        }
    }
}

#[test]
fn utf16_is_read_in_either_order_with_or_without_its_mark() {
    for text in [format!("\u{feff}puzzle 🧩\r\n{P}\r\n"), format!("{P}\n")] {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes: Vec<u8> = text.encode_utf16().flat_map(order).collect();
            assert_eq!(read(gzip(&bytes), "").puzzles(), [P]);
        }
    }
}

#[test]
fn endless_lines_and_nesting_are_refused() {
    for (start, filler) in
        [("", "1"), ("[", " "), ("[\"", "1"), ("<a b=\"", "1"), ("puzzle,a\n{P},\"", "aaaaaaa\n")]
    {
        refuses(
            &format!("{start}{}", filler.repeat((2 << 20) / filler.len())),
            "--skip-bad",
            "limit of 1 MiB",
        );
    }
    refuses(&"[".repeat(1000), "", "limit of 64 levels");
    refuses(&"<a>".repeat(1000), "", "limit of 64 levels");
    let one_line = format!("[{}]", format!("\"{P}\",").repeat(14_000));
    assert_eq!(read(one_line, "").items.len(), 14_000);
}
