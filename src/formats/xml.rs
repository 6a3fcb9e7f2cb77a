//! OpenSudoku XML, and other XML that keeps each puzzle in one attribute or element.

use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event as Xml};

use super::field::Field;
use super::found::{Event, Findings, Found, Parser, Standing};
use super::input::{Fatal, Input, MAX_DEPTH, MAX_LINE, fatal, too_deep, too_long};
use super::roles::{Member, Roles};
use super::symbols::{self, excerpt, fold};
use super::unpack::WEB_PAGE;
use super::variant;
use super::words::{self, Notes, Role};

/// An open element, and what holds for the puzzles inside it from here on.
#[derive(Clone, Default)]
struct Element {
    role: Role,
    notes: Notes,
    standing: Standing,
    /// Why they are variants.
    refusal: Option<String>,
    /// The number of grids in the file before it, less answers.
    puzzles_before: u64,
}

pub(super) struct Tags {
    stream: quick_xml::Reader<Input>,
    buffer: Vec<u8>,
    open: Vec<Element>,
    /// The text since the last tag, which entities cut into pieces, and the line that it starts on.
    text: (String, u64),
    puzzles: u64,
    is_opensudoku: bool,
}

impl Tags {
    pub(super) fn new(input: Input) -> Self {
        let (stream, open) = (quick_xml::Reader::from_reader(input), vec![Element::default()]);
        Self { stream, buffer: Vec::new(), open, text: Default::default(), puzzles: 0, is_opensudoku: false }
    }

    fn step(&mut self, event: Xml<'_>, line: u64, out: &mut Findings) -> Result<bool, String> {
        self.text.1 = if self.text.0.is_empty() { line } else { self.text.1 };
        match &event {
            Xml::Start(_) if self.open.len() > MAX_DEPTH => return Err(too_deep()),
            Xml::Start(tag) | Xml::Empty(tag) => self.start(tag, line, out)?,
            Xml::End(tag) => self.end_text(tag.local_name().into_inner(), out),
            Xml::Text(text) => self.text.0 += text,
            Xml::CData(text) => self.text.0 += text,
            Xml::GeneralRef(name) => self.text.0 += &unescaped(&format!("&{};", &**name)),
            Xml::Eof if self.open.len() == 1 => return Ok(false),
            Xml::Eof => return Err("the XML ends before its closing tags: the file is truncated".to_owned()),
            _ => {}
        }
        self.open.pop_if(|_| matches!(event, Xml::Empty(_) | Xml::End(_)));
        if self.text.0.len() > MAX_LINE { Err(too_long("a tag or text")) } else { Ok(true) }
    }

    fn start(&mut self, tag: &BytesStart<'_>, line: u64, out: &mut Findings) -> Result<(), String> {
        self.end_text("", out);
        let name = tag.local_name().into_inner();
        if name.eq_ignore_ascii_case("html") {
            return Err(format!("this is {WEB_PAGE}"));
        }
        self.is_opensudoku |= matches!(name, "opensudoku" | "opensudoku2");
        let attributes =
            tag.attributes().map(|attribute| attribute.map(|it| (it.key.into_inner(), unescaped(&it.value))));
        let attributes: Vec<_> = attributes.collect::<Result<_, _>>().map_err(malformed)?;
        let parent = self.open.last().cloned().unwrap_or_default();
        let mut element = Element { role: words::role(name), puzzles_before: self.puzzles, ..parent };
        if element.role.is_answer() || element.standing == Standing::Answer {
            element.standing = if element.role.is_answer() { Standing::Answer } else { Standing::Solution };
        }
        let mut members = Vec::new();
        for (key, text) in attributes.iter().rev() {
            element.take(key, words::role(key), text);
            members.extend((!self.is_opensudoku).then(|| Member::new(key, words::role(key), text)));
        }
        self.open.push(element);
        members.reverse();
        if self.is_opensudoku && name == "game" {
            let data = attributes.iter().find(|(key, _)| matches!(*key, "data" | "cells_data"));
            let puzzle = data.map_or_else(
                || Field::Broken("the game has no `data`".to_owned()),
                |data| game(data.1.trim()),
            );
            self.push(Found { standing: Standing::Puzzle, ..Found::new(line, puzzle) }, out);
        } else if let Some(mut roles) = Roles::sniff(&mut members, [None; 2]) {
            let place = |at: usize| format!("the attribute {}", excerpt(attributes[at].0));
            let standing =
                if members[roles.puzzle].role.is_answer() { Standing::Answer } else { Standing::Unknown };
            self.push(Found { standing, ..roles.record(line, &mut members, place, out) }, out);
        }
        Ok(())
    }

    /// Takes the text before a tag, which ends the element `name` if that is not empty.
    fn end_text(&mut self, name: &str, out: &mut Findings) {
        let (text, line) = (fold(self.text.0.trim().as_bytes()).into_owned(), self.text.1);
        self.text.0.clear();
        let [.., parent, Element { role, .. }] = &mut self.open[..] else { return };
        parent.take(name, *role, &text);
        // An element that says something of its one puzzle may do so after it.
        if self.puzzles == parent.puzzles_before + 1 && !text.is_empty() {
            out.events.extend(role.is_note().then(|| Event::Notes(Notes::of(*role, &text))));
            out.events.extend(
                variant::in_member(name, *role, &text, None)
                    .map(|cause| Event::Variant(Fatal { line, cause })),
            );
        }
        if let Some(puzzle) = Field::parse(&text).filter(|_| !self.is_opensudoku) {
            self.push(Found::new(line, puzzle), out);
        }
    }

    fn push(&mut self, mut record: Found, out: &mut Findings) {
        let Some(element) = self.open.last() else { return };
        record.inherit(&element.notes, element.standing);
        self.puzzles += u64::from(record.standing != Standing::Answer);
        out.push(element.refusal.as_ref().map(|cause| Found::broken(record.line, cause)).unwrap_or(record));
    }
}

impl Element {
    /// Takes what an attribute or a child element says.
    fn take(&mut self, name: &str, role: Role, text: &str) {
        let mut notes = Notes::of(role, text);
        if name == "name" {
            notes.label = words::label_in(text.split('(').next().unwrap_or_default());
        }
        notes.fill_from(&self.notes);
        self.notes = notes;
        if matches!(role, Role::Kind | Role::Constraint) {
            self.refusal = variant::in_member(name, role, text, None).or(self.refusal.take());
        }
    }
}

impl Parser for Tags {
    fn read(&mut self, out: &mut Findings) -> Result<bool, Fatal> {
        let (mut buffer, line) = (std::mem::take(&mut self.buffer), self.input().place.line);
        buffer.clear();
        self.input().move_fence();
        let has_more = match self.stream.read_event_into(&mut buffer) {
            Ok(event) => self.step(event, line, out),
            Err(quick_xml::Error::Io(error)) => Err(error.to_string()),
            Err(error) => Err(malformed(error)),
        };
        self.buffer = buffer;
        has_more.or_else(|cause| fatal(self.input().place.line, cause))
    }

    fn describe(&self) -> String {
        if self.is_opensudoku { "OpenSudoku XML" } else { "XML" }.to_owned()
    }

    fn input(&mut self) -> &mut Input {
        self.stream.get_mut()
    }
}

/// The givens of a game. A saved game starts with its version, and then lists for each cell its
/// value, one or two sets of notes, and whether it may be edited.
fn game(data: &str) -> Field {
    let Some((version, cells)) =
        data.strip_prefix("version: ").and_then(|rest| rest.split_once(char::is_whitespace))
    else {
        return Field::expect(data, "the game's `data`");
    };
    let parts: Vec<&str> = cells.trim().split_terminator('|').collect();
    let per_cell = if version == "4" { 4 } else { 3 };
    let given = |cell: &[&str]| if cell.last() == Some(&"1") { Some(b'.') } else { symbols::cell(cell[0]) };
    match parts.chunks(per_cell).map(given).collect() {
        Some(symbols) if parts.len() == per_cell * 81 => Field::Symbols(symbols),
        _ => Field::Broken(
            "the saved game does not have a value, notes and a flag for each of 81 cells".to_owned(),
        ),
    }
}

/// `text` with its entities replaced. One that XML does not define stays as it is.
fn unescaped(text: &str) -> String {
    fold(unescape(text).unwrap_or(text.into()).as_bytes()).into_owned()
}

fn malformed(error: impl std::fmt::Display) -> String {
    let detail: String =
        error.to_string().chars().filter(|character| !character.is_control()).take(200).collect();
    format!("the XML is malformed or truncated ({detail})")
}
