//! The parts of an input: a file, or those of a folder or a zip archive, in natural order of their names.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use super::binary::{Array, Numbers, array_lines, members};
use super::found::Origin;
use super::input::Input;
use super::unpack::{Contents, Unpacked, unpack};
use super::words::{self, Role};

/// The most archives around a file.
const MAX_ARCHIVES: usize = 3;

pub(super) type Open = Box<dyn FnOnce() -> io::Result<Contents> + Send>;

/// One file, or arrays that make one table, to be opened when its turn comes.
pub(super) struct Part {
    pub(super) origin: Origin,
    files: Files,
    archives_around: usize,
}

enum Files {
    One(Open),
    Arrays(Vec<(String, Open)>),
}

pub(super) enum Opened {
    Text(Box<Input>),
    Archive(Vec<Part>),
}

impl Part {
    pub(super) fn new(
        path: impl AsRef<Path>,
        open: impl FnOnce() -> io::Result<Contents> + Send + 'static,
    ) -> Self {
        let (name, grade) = (path.as_ref().display().to_string(), words::grade_in(&last_name(path.as_ref())));
        Self {
            origin: Origin { name, grade, holds_solutions: false },
            files: Files::One(Box::new(open)),
            archives_around: 0,
        }
    }

    pub(super) fn in_memory(name: &str, bytes: impl AsRef<[u8]> + Send + 'static) -> Self {
        Self::new(name, || Ok(Contents::in_memory(bytes)))
    }

    /// The parts that these files below `folder` make.
    pub(super) fn of_folder(
        folder: &Path,
        mut files: Vec<(PathBuf, Open)>,
        archives_around: usize,
    ) -> Vec<Self> {
        let key = |name: &OsStr| (natural_key(&name.to_string_lossy()), name.to_owned());
        files.sort_by_cached_key(|(path, _)| Vec::from_iter(path.iter().map(key)));
        let (mut parts, mut tables) = (Vec::<Self>::new(), HashMap::new());
        for (path, open) in files {
            let names =
                || path.strip_prefix(folder).unwrap_or(&path).iter().rev().map(|name| name.to_string_lossy());
            let grade = names().chain([last_name(folder).into()]).find_map(|name| words::grade_in(&name));
            let holds_solutions = names().any(|name| words::role(&name).is_answer());
            let origin = Origin { name: path.display().to_string(), grade, holds_solutions };
            let Some(stem) = last_name(&path).strip_suffix(".npy").map(str::to_owned) else {
                parts.push(Self { origin, files: Files::One(open), archives_around });
                continue;
            };
            let index = *tables.entry((path.with_file_name(""), table_of(&stem))).or_insert(parts.len());
            let Some(Self { origin: first, files: Files::Arrays(arrays), .. }) = parts.get_mut(index) else {
                parts.push(Self { origin, files: Files::Arrays(vec![(stem, open)]), archives_around });
                continue;
            };
            if first.holds_solutions || words::role(&stem) == Role::Puzzle {
                *first = origin;
            }
            arrays.push((stem, open));
        }
        // A folder of nothing but solutions is asked for as such.
        if parts.iter().all(|part| part.origin.holds_solutions) {
            parts.iter_mut().for_each(|part| part.origin.holds_solutions = false);
        }
        parts
    }

    pub(super) fn open(self, numbers: Numbers) -> (Origin, io::Result<Opened>) {
        let unpacked = match self.files {
            Files::One(open) => open().and_then(|contents| unpack(contents, numbers)),
            Files::Arrays(arrays) => table(arrays, numbers).map(Unpacked::Text),
        };
        let opened = unpacked.and_then(|unpacked| match unpacked {
            Unpacked::Text(text) => Ok(Opened::Text(Box::new(Input::new(text)))),
            Unpacked::Zip(_) if self.archives_around == MAX_ARCHIVES => {
                Err(io::Error::other(format!("archives nest over {MAX_ARCHIVES} deep, which is the limit")))
            }
            Unpacked::Zip(file) => {
                let (folder, mut files) = (Path::new(&self.origin.name), Vec::<(_, Open)>::new());
                for (name, open) in members(file)? {
                    let name = Path::new(name.trim_start_matches(['/', '\\']).trim_start_matches("./"));
                    if name.iter().all(is_data) {
                        files.push((
                            folder.join(name),
                            Box::new(|| open().map(|(bytes, length)| Contents::new(bytes, Some(length)))),
                        ));
                    }
                }
                Ok(Opened::Archive(Self::of_folder(folder, files, self.archives_around + 1)))
            }
        });
        (self.origin, opened)
    }
}

fn table(arrays: Vec<(String, Open)>, numbers: Numbers) -> io::Result<Contents> {
    const MOST_COLUMNS: usize = 32;
    if arrays.len() > MOST_COLUMNS {
        return Err(io::Error::other(format!(
            "over {MOST_COLUMNS} arrays have the names of one table's columns"
        )));
    }
    let open = |(name, open): (String, Open)| {
        open().map(|Contents { bytes, length, .. }| Array { name, bytes, length })
    };
    let (lines, layers) = array_lines(arrays.into_iter().map(open).collect::<io::Result<_>>()?, numbers)?;
    Ok(Contents { layers, ..Contents::new(lines, Some(0)) })
}

/// What is left of an array's name without its role. Arrays that share it are columns of one table.
fn table_of(name: &str) -> String {
    let name = if name.starts_with("arr_") { String::new() } else { name.to_lowercase() };
    let is_role = |word: &&str| {
        words::role(word) != Role::Other
            || ["x", "y", "data", "features", "logits", "preds", "probs"].contains(word)
    };
    name.split(|character: char| !character.is_alphanumeric()).filter(|word| !is_role(word)).collect()
}

/// False for hidden files and documentation.
pub(super) fn is_data(name: &OsStr) -> bool {
    let name = name.to_string_lossy().to_lowercase();
    ![".", "__macosx", "readme", "license", "licence", "copying"]
        .iter()
        .any(|prefix| name.starts_with(prefix))
}

pub(super) fn last_name(path: &Path) -> String {
    let named =
        if path.file_name().is_some() { path.into() } else { path.canonicalize().unwrap_or_default() };
    named.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into()
}

/// `top95` for `top95.txt.gz`, but `below-2.5` for `below-2.5.txt`.
pub(super) fn without_extensions(name: &str) -> &str {
    let is_extension = |(stem, last): &(&str, &str)| {
        !stem.is_empty() && last.starts_with(|first: char| first.is_ascii_alphabetic())
    };
    match name.rsplit_once('.').filter(is_extension) {
        Some((stem, last)) if ["gz", "zst", "zstd"].contains(&&*last.to_lowercase()) => {
            without_extensions(stem)
        }
        Some((stem, _)) => stem,
        None => name,
    }
}

/// Orders `a2` before `a10`, and `a1.txt` right before `a1-solution.txt`.
fn natural_key(name: &str) -> Vec<(usize, Vec<u8>)> {
    let stem = without_extensions(name).to_lowercase();
    let key = |run: &[u8]| match run[0] {
        b'0'..=b'9' => {
            let number: Vec<u8> = run.iter().copied().skip_while(|&digit| digit == b'0').collect();
            (number.len(), number)
        }
        _ => (usize::MAX, run.to_vec()),
    };
    stem.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(key).collect()
}
