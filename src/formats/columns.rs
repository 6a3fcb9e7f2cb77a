//! The columns of a file that are neither its puzzles nor their solutions, held compactly.

use crate::base::text::suggestion;

/// Further columns are left out.
const MOST_COLUMNS: usize = 200;

/// The names and values of one puzzle's other columns.
pub(super) type Cells = Vec<(String, String)>;

#[derive(Default)]
pub(crate) struct OtherColumns(pub(crate) Vec<OtherColumn>);

#[derive(Default)]
pub(crate) struct OtherColumn {
    pub(crate) name: String,
    text: String,
    /// Where each row's value ends. It may end early.
    ends: Vec<usize>,
}

impl OtherColumns {
    /// Adds the cells of a row that comes after all those so far.
    pub(crate) fn push<'a>(&mut self, row: usize, cells: impl IntoIterator<Item = (&'a str, &'a str)>) {
        for (name, value) in cells {
            if self.0.len() < MOST_COLUMNS && self.0.iter().all(|column| column.name != name) {
                self.0.push(OtherColumn { name: name.to_owned(), ..OtherColumn::default() });
            }
            if let Some(column) =
                self.0.iter_mut().find(|column| column.name == name && column.ends.len() <= row)
            {
                column.ends.resize(row, column.text.len());
                column.text += value;
                column.ends.push(column.text.len());
            }
        }
    }

    pub(crate) fn named(&self, name: &str) -> Result<&OtherColumn, String> {
        let names = || self.0.iter().map(|column| &*column.name);
        let found = names()
            .position(|known| known == name)
            .or(names().position(|known| known.eq_ignore_ascii_case(name)));
        found.map(|index| &self.0[index]).ok_or_else(|| {
            let known =
                || ["grade", "clues", "rating"].into_iter().chain(names().filter(|&name| name != "rating"));
            let listed = Vec::from_iter(known().take(15)).join(", ").replace(char::is_control, " ");
            format!("there is no column `{name}`, only {listed}{}", suggestion(name, known()))
        })
    }
}

impl OtherColumn {
    /// `None` if it is empty.
    pub(crate) fn get(&self, row: usize) -> Option<&str> {
        let (end, start) = (*self.ends.get(row)?, row.checked_sub(1).map_or(0, |before| self.ends[before]));
        (start < end).then(|| &self.text[start..end])
    }
}
