//! OpenSudoku XML, and other XML that keeps each puzzle in one attribute or element.

use quick_xml::events::{BytesStart, Event};

use super::collector::Collector;
use super::find::{Field, Find, Standing};
use super::input::{Input, MAX_DEPTH, too_deep};
use super::symbols;
use super::unpack::WEB_PAGE;
use super::words::{self, Notes, Role};

struct Element {
    role: Role,
    /// What holds for the puzzles inside it from here on.
    notes: Notes,
    /// The number of puzzles in the file before it.
    puzzles_before: u64,
}

#[derive(Default)]
pub(super) struct Xml {
    buffer: Vec<u8>,
    open: Vec<Element>,
    is_opensudoku: bool,
}

impl Xml {
    pub(super) fn describe(&self) -> &'static str {
        if self.is_opensudoku { "OpenSudoku XML" } else { "XML" }
    }

    /// Reads one tag or text; false at the end.
    pub(super) fn step(
        &mut self,
        stream: &mut quick_xml::Reader<Input>,
        out: &mut Collector,
    ) -> Result<bool, String> {
        let mut buffer = std::mem::take(&mut self.buffer);
        buffer.clear();
        stream.get_mut().move_fence();
        let line = stream.get_ref().line();
        match stream.read_event_into(&mut buffer).map_err(unreadable)? {
            Event::Start(_) if self.open.len() == MAX_DEPTH => return Err(too_deep()),
            Event::Start(tag) => self.start(&tag, line, out)?,
            Event::Empty(tag) => {
                self.start(&tag, line, out)?;
                self.open.pop();
            }
            Event::End(_) => drop(self.open.pop()),
            Event::Text(text) => self.text(&folded(&*text), line, out),
            Event::CData(text) => self.text(&folded(&*text), line, out),
            Event::Eof if self.open.is_empty() => return Ok(false),
            Event::Eof => {
                return Err("the XML ends before its closing tags: the file is truncated".to_owned());
            }
            _ => {}
        }
        self.buffer = buffer;
        Ok(true)
    }

    fn start(&mut self, tag: &BytesStart<'_>, line: u64, out: &mut Collector) -> Result<(), String> {
        let name = folded(tag.local_name().into_inner());
        if name.eq_ignore_ascii_case("html") {
            return Err(format!("this is {WEB_PAGE}"));
        }
        self.is_opensudoku |= name == "opensudoku";
        let is_game = self.is_opensudoku && name == "game";
        let (mut notes, mut puzzles, mut solution) = (Notes::default(), Vec::new(), None);
        for attribute in tag.attributes() {
            let attribute = attribute.map_err(malformed)?;
            let (key, value) =
                (folded(attribute.key.into_inner()), folded(&*attribute.value).replace("&#10;", "\n"));
            match words::role(&key) {
                _ if is_game && key == "data" => puzzles.push(game(value.trim())),
                Role::Solution => solution = Field::parse(&value),
                role @ (Role::Difficulty | Role::Rating) => notes.take(role, &value),
                _ if key == "name" => {
                    notes.label = notes.label.or(words::label_in(value.split('(').next().unwrap_or_default()))
                }
                _ if !is_game => puzzles.extend(Field::parse(&value)),
                _ => {}
            }
        }
        if is_game && puzzles.is_empty() {
            puzzles.push(Field::Broken("the game has no `data`".to_owned()));
        }
        self.open.push(Element { role: words::role(&name), notes, puzzles_before: out.tally().puzzles });
        for puzzle in puzzles {
            let standing = if is_game { Standing::Puzzle } else { self.standing() };
            out.add(Find {
                solution: solution.take(),
                notes: self.notes(),
                standing,
                ..Find::new(line, puzzle)
            });
        }
        Ok(())
    }

    fn text(&mut self, text: &str, line: u64, out: &mut Collector) {
        match &mut self.open[..] {
            [.., parent, Element { role: role @ (Role::Difficulty | Role::Rating), .. }] => {
                let mut notes = Notes::default();
                notes.take(*role, text.trim());
                if out.tally().puzzles == parent.puzzles_before + 1 {
                    out.annotate(&notes);
                }
                notes.fill_from(&parent.notes);
                parent.notes = notes;
            }
            _ if self.is_opensudoku => {}
            _ => {
                if let Some(puzzle) = Field::parse(text.trim()) {
                    out.add(Find {
                        notes: self.notes(),
                        standing: self.standing(),
                        ..Find::new(line, puzzle)
                    });
                }
            }
        }
    }

    fn standing(&self) -> Standing {
        if self.open.iter().any(|element| element.role == Role::Solution) {
            Standing::Solution
        } else {
            Standing::Unknown
        }
    }

    fn notes(&self) -> Notes {
        let mut notes = Notes::default();
        self.open.iter().rev().for_each(|element| notes.fill_from(&element.notes));
        notes
    }
}

/// The givens of a game. A saved game lists `value|notes|editable|` for each cell after a version.
fn game(data: &str) -> Field {
    let Some((_, cells)) =
        data.strip_prefix("version: ").and_then(|rest| rest.split_once(char::is_whitespace))
    else {
        return Field::expect(data, "the game's `data`");
    };
    let parts: Vec<&str> = cells.trim().split_terminator('|').collect();
    let given =
        |&[value, _, editable]: &[&str; 3]| if editable == "1" { Some(b'.') } else { symbols::cell(value) };
    match parts.as_chunks().0.iter().map(given).collect() {
        Some(symbols) if parts.len() == 3 * 81 => Field::Symbols(symbols),
        _ => Field::Broken(
            "the saved game does not have a value, notes and a flag for each of 81 cells".to_owned(),
        ),
    }
}

fn folded(bytes: impl AsRef<[u8]>) -> String {
    let mut text = String::new();
    symbols::fold(bytes.as_ref(), &mut text);
    text
}

fn unreadable(error: quick_xml::Error) -> String {
    match error {
        quick_xml::Error::Io(error) => error.to_string(),
        _ => malformed(error),
    }
}

fn malformed(error: impl std::fmt::Display) -> String {
    let detail: String =
        error.to_string().chars().filter(|character| !character.is_control()).take(200).collect();
    format!("the XML is malformed or truncated ({detail})")
}
