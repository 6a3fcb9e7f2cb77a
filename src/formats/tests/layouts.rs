//! Ways in which people write puzzles down, made from a few parts so that there are many.

/// A grid as rows of canonical symbols. A test may damage it before it is laid out.
pub(super) type Rows = Vec<Vec<char>>;

/// How one grid is written.
#[derive(Clone, Copy, Debug)]
pub(super) struct Style {
    blank: &'static str,
    /// Before a row, between cells, between boxes, and after a row. `#` is the row's number and
    /// `@` its letter.
    row: [&'static str; 4],
    /// Before the grid, between rows, between bands, and after the grid.
    grid: [&'static str; 4],
}

impl Style {
    /// Whether a row that lost a cell looks like one that lost the spaces at its end.
    pub(super) fn hides_lost_cells(&self) -> bool {
        self.blank == " " && self.row[1] == " " && self.row[3].is_empty()
    }

    /// Whether a row that lost this `end` is still a whole row. Where a blank is written as nothing,
    /// a file without its last digit is, byte for byte, a sound file with one more blank.
    pub(super) fn hides_cut(&self, end: &str) -> bool {
        let is_last_digit = self.blank.trim().is_empty() && self.row[3].is_empty() && end.len() == 1;
        is_last_digit || (self.hides_lost_cells() && !end.contains('|'))
    }

    fn draw(&self, rows: &Rows) -> String {
        let join = |items: Vec<String>, [before, between, wider, after]: [&str; 4]| {
            let groups: Vec<String> = items.chunks(3).map(|group| group.join(between)).collect();
            format!("{before}{}{after}", groups.join(wider))
        };
        let cell = |&symbol: &char| if symbol == '.' { self.blank.to_owned() } else { symbol.to_string() };
        let row = |(row, number): (&Vec<char>, u8)| {
            let text = join(row.iter().map(cell).collect(), self.row);
            text.replace('#', &number.to_string()).replace('@', &char::from(b'@' + number).to_string())
        };
        join(rows.iter().zip(1..).map(row).collect(), self.grid)
    }
}

const fn style(blank: &'static str, row: [&'static str; 4], grid: [&'static str; 4]) -> Style {
    Style { blank, row, grid }
}

const fn between(separator: &'static str) -> [&'static str; 4] {
    ["", separator, separator, ""]
}

const fn within(before: &'static str, separator: &'static str, after: &'static str) -> [&'static str; 4] {
    [before, separator, separator, after]
}

const JOINED: [&str; 4] = between("");
const STACKED: [&str; 4] = between("\n");

/// A whole file: its start, each item, what parts the items, and its end. In an item `{p}` is the
/// puzzle, `{s}` its solution and `{n}` its number.
pub(super) type Frame = [&'static str; 4];

const RUNS: &[Style] = &[
    style(".", JOINED, JOINED),
    style("0", JOINED, JOINED),
    style("_", JOINED, JOINED),
    style("-", JOINED, JOINED),
    style("*", JOINED, JOINED),
    style("x", JOINED, JOINED),
    style("?", JOINED, JOINED),
    style("·", JOINED, JOINED),
];

const AROUND_RUNS: &[Frame] = &[
    ["", "{p}", "\n", "\n"],
    ["", "{p}", "\r", ""],
    ["\u{feff}3\r\n", "{p}", "\r\n\r\n", "\r\n\x1a"],
    ["1000\n", "{p} ", "\n", "\n"],
    ["My 3 best, from 2024\n====\n", "{n}. {p}", "\n", "\n"],
    ["# a comment\n", "#{n} {p}", "\n// another\n", "\n"],
    ["```\n", "{p}", "\n", "\n```\n"],
    ["", "{n}\n{p}", "\n", "\n"],
    ["", "Puzzle {n}: {p}\nSolution: {s}", "\n\n", "\n"],
    [
        "",
        "{p}\n{s}\nThe solution to the puzzle is unique.\nTime: 7.782 milliseconds",
        "\n",
        "\n3 puzzles generated in 0.007996 seconds.\n",
    ],
    ["", "{p},{s}", "\n", "\n"],
    ["", "{s};{p}", "\n", "\n"],
    ["", "{p}:1:{s}", "\n", "\n"],
    ["", "{n}\t{p}\t{s}\tEasy", "\n", "\n"],
    ["", "\"{p}\", \"{s}\"", "\n", "\n"],
    ["", "5d41402abc4b2a76b9719d911017c592 {p}  7.2", "\n", "\n"],
    ["", "170000000000000{n} {p} (by \"X, 1.2.1) [{n}]", "\n", "\n"],
    ["", "[{n}] \"{p}\"", "\n", "\n"],
    ["", ":0000:x:{p}:::", "\n", "\n"],
    ["", "https://example.org/play?bd={p}&n={n}", "\n", "\n"],
    ["import sys\n", "grid{n} = '{p}'", "\n", "\nprint(grid1)\n"],
    ["puzzles:\n", "  - puzzle: \"{p}\"\n    solution: \"{s}\"\n    level: hard", "\n", "\n"],
    ["puzzle\n", "{p}", "\n", "\n"],
    ["quizzes,solutions\n", "{p},{s}", "\r\n", "\r\n,\r\n"],
    ["Exported 2024-01-01\n\nsep=;\nSolution;Id;Puzzle\n", "{s};{n};{p};", "\n", "\nTotal;6;\n"],
    [",a,b\n", "{n},{s},{p}", "\n", "\n"],
    ["\"puzzle\",\"solution\"\n", "\"{n}\",\"{p}\",\"{s}\"", "\n", "\n"],
    ["name,board,note\n", "\"Smith, \"\"J\"\"\",{p},\"two\nlines\"", "\n", "\n"],
    ["id,puzzle\n", "{n},{p}", "\nid,puzzle\n", "\n"],
    ["id puzzle rating\n", "{n} {p} 2.5", "\n", "\n"],
    ["| id | puzzle |\n|---|---|\n", "| {n} | {p} |", "\n", "\n"],
    ["[", "'{p}'", ", ", "]"],
    ["PUZZLES = [\n", "    (\"{p}\", \"{s}\"),  # it's {n}", "\n", "\n]\n"],
    ["", "{\"id\": {n}, \"solution\": \"{s}\", \"puzzle\": \"{p}\"}", "\n", "\n"],
    ["// mine\n{\"count\": 3, \"easy\": [\n", "{q: \"{p}\", a: \"{s}\", tags: [1, 2]}", ",\n", ",\n]}"],
    ["{", "\"no{n}\": \"{p}\"", ",", "}"],
    ["{\"RawSudoku\":[", "{\"data\":{\"mission\":\"{p}\"},\"win_rate\":54.3}", ",", "]}"],
    [
        "<?xml version=\"1.0\"?>\n<opensudoku version=\"2\"><folder name=\"A &amp; B\">\n",
        "<game\n data='{p}' time=\"0\"/>",
        "\n<!-- <game data=\"1\"/> -->",
        "</folder></opensudoku>",
    ],
    ["<set>", "<item><puzzle>{p}</puzzle><solution>{s}</solution></item>", "\n", "</set>\n"],
];

const LISTS: &[Style] = &[
    style("0", between(" "), between(" ")),
    style("0", between(","), between(",")),
    style(".", JOINED, between(" ")),
    style(".", JOINED, between("/")),
    style("0", between(", "), within("[", ", ", "]")),
    style("0", within("[", ", ", "]"), within("[", ", ", "]")),
];

const AROUND_LISTS: &[Frame] = &[
    ["", "{p}", "\n", "\n"],
    ["", "{p}\n{s}", "\n", "\n"],
    ["", "name{n},\"{p}\",Easy", "\n", "\n"],
    ["id,puzzle,solution\n", "{n},\"{p}\",\"{s}\"", "\n", "\n"],
    ["puzzle\tlevel\n", "{p}\thard", "\n", "\n"],
    ["[", "{\"puzzle\": \"{p}\"}", ",\n", "]"],
];

const CELLS: &[Style] = &[style("0", between(","), between(",")), style("", between(","), between(","))];

/// `{cells}` is a header for the 81 cells, and `{numbers}` one as a data frame writes it.
const AROUND_CELLS: &[Frame] = &[
    ["", "{p},{s}", "\n", "\n"],
    ["", "{p},Easy", "\n", "\n"],
    ["{cells}\n", "{p}", "\n", "\n"],
    ["id,{cells},difficulty\n", "{n},{p},3", "\n", "\n"],
    [",{numbers}\n", "{n},{p}", "\n", "\n"],
];

const BOARDS: &[Style] = &[
    style(".", JOINED, STACKED),
    style("0", JOINED, STACKED),
    style("-", JOINED, STACKED),
    style("X", JOINED, STACKED),
    style("*", between(" "), STACKED),
    style("_", ["", " ", "  ", ""], ["", "\n", "\n\n", ""]),
    style(".", ["", "", " ", ""], ["", "\n", "\n\n", ""]),
    style("0", between(" "), between("\n\n")),
    style("-1", within("", "\t", "\t"), STACKED),
    style("0", within("", ",", ","), STACKED),
    style("", between(","), STACKED),
    style("", between("\t"), STACKED),
    style(" ", between(";"), STACKED),
    style("", within("\"", "\",\"", "\""), STACKED),
    style("0", within("[", ", ", "]"), STACKED),
    style(".", within("\"", "", "\","), STACKED),
    style("0", within("", ".0,", ".0"), STACKED),
    style("0", within("", ".000000000000000000e+00 ", ".000000000000000000e+00"), STACKED),
    style("0", JOINED, ["", "\n", "\n---------\n", ""]),
    style(".", ["", "", "|", ""], ["", "\n", "\n-----------\n", ""]),
    style(".", ["", "", "!", ""], ["", "\n", "\n---!---!---\n", ""]),
    style(".", ["", " ", " |", " "], ["", "\n", "\n------+------+------\n", ""]),
    style("0", ["", " ", "  | ", ""], ["", "\n", "\n- - - - - - - - - - - - \n", ""]),
    style("-", ["", " ", " | ", ""], ["", "\n", "\n------+-------+------\n", ""]),
    style(" ", ["", " ", " | ", ""], ["", "\n", "\n------+-------+------\n", ""]),
    style(
        " ",
        ["| ", " ", " | ", " |"],
        ["+-------+-------+-------+\n", "\n", "\n+-------+-------+-------+\n", "\n+-------+-------+-------+"],
    ),
    style(
        ".",
        ["| ", "  ", " | ", " |"],
        [".---------.---------.\n", "\n", "\n:---------+---------:\n", "\n'---------'---------'"],
    ),
    style(" ", ["║ ", " │ ", " ║ ", " ║"], ["╔═══╤═══╗\n", "\n╟───┼───╢\n", "\n╠═══╪═══╣\n", "\n╚═══╧═══╝"]),
    style(
        "·",
        ["│ ", " ", " │ ", " │"],
        ["┌───────┬───────┐\n", "\n", "\n├───────┼───────┤\n", "\n└───────┴───────┘"],
    ),
    style(
        " ",
        ["|| ", " | ", " || ", " ||"],
        ["++===+===++\n", "\n++---+---++\n", "\n++===+===++\n", "\n++===+===++"],
    ),
    style(
        ".",
        ["@ | ", " ", " | ", " |"],
        ["    1 2 3   4 5 6   7 8 9\n  +-------+\n", "\n", "\n  +-------+\n", "\n  +-------+"],
    ),
    style("0", ["#  ", "  ", "  ", ""], ["   1  2  3  4  5  6  7  8  9\n", "\n", "\n", ""]),
    style("0", within("#,", ",", ""), [",1,2,3,4,5,6,7,8,9\n", "\n", "\n", ""]),
    style("", within("#,", ",", ""), [",a,b,c,d,e,f,g,h,i\n", "\n", "\n", ""]),
    style("0", between(","), ["0,1,2,3,4,5,6,7,8\n", "\n", "\n", ""]),
    style("0", within("[", " ", "]"), within("[", "\n ", "]")),
    style("0", within("[", ". ", ".]"), within("array([", ",\n ", "], dtype=float)")),
    style("None", within("(", ", ", ")"), within("board = (\n", ",\n", ",\n)")),
    style("0", within("{", ",", "}"), within("int[][] board = new int[][] {\n", ",\n", "\n};")),
    style("null", within("[\n", ",\n", "\n]"), within("{\"size\": 9, \"value\": [\n", ",\n", "\n]}")),
    style("", within("['", "','", "']"), within("const board = [", ",\n", "];")),
    style("0", within("[np.int64(", "), np.int64(", ")]"), within("[", ", ", "]")),
    style(".", within("\"", "", "\""), within("[", ", ", "]")),
    style("0", between(","), within("grid = [", ",\n", "]")),
];

const AROUND_BOARDS: &[Frame] = &[
    ["", "{p}", "\n\n", "\n"],
    ["3\n\n", "Grid 0{n}\n{p}", "\n", ""],
    ["Sudoku 9x9\n2024-03-01\n", "# no. {n}\n{p}", "\n", "\n"],
    ["", "Puzzle {n}:\n{p}\n\nSolution:\n{s}\nTime: 0.5 s\nNumber of Givens: 26", "\n\n", "\n"],
    ["", "{p}\n\n{s}", "\n\n", "\n"],
];

/// Every style in every frame that suits it.
pub(super) fn all() -> impl Iterator<Item = (Style, Frame)> {
    let kinds = [(RUNS, AROUND_RUNS), (LISTS, AROUND_LISTS), (CELLS, AROUND_CELLS), (BOARDS, AROUND_BOARDS)];
    kinds.into_iter().flat_map(|(styles, frames)| {
        styles.iter().flat_map(move |&style| frames.iter().map(move |&frame| (style, frame)))
    })
}

/// The file that holds these puzzles, each given with its solution.
pub(super) fn lay_out(style: Style, [start, item, between, end]: Frame, grids: &[(Rows, Rows)]) -> String {
    let header = |name: fn(usize) -> String| (0..81).map(name).collect::<Vec<_>>().join(",");
    let start = start.replace("{cells}", &header(|cell| format!("r{}c{}", cell / 9 + 1, cell % 9 + 1)));
    let start = start.replace("{numbers}", &header(|cell| cell.to_string()));
    let item = |((puzzle, solution), number): (&(Rows, Rows), u32)| {
        let item = item.replace("{n}", &number.to_string());
        item.replace("{p}", &style.draw(puzzle)).replace("{s}", &style.draw(solution))
    };
    format!("{start}{}{end}", grids.iter().zip(1..).map(item).collect::<Vec<_>>().join(between))
}
