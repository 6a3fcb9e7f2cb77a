//! What an `INPUT` argument names, and the files behind it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::{DirEntry, WalkDir};

use super::dataset::Dataset;
use super::field::Field;
use super::input::{MAX_DEPTH, too_deep};
use super::options::ReadOptions;
use super::parts::{Open, Part, is_data, last_name, without_extensions};
use super::reader::Reader;
use super::symbols;
use super::unpack::Contents;
use crate::base::choice::Choice;
use crate::base::error::ReadError;
use crate::base::text::suggestion;
use crate::puzzle::Grade;

type Result<T> = std::result::Result<T, ReadError>;

/// Where one dataset comes from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Source {
    /// The built-in dataset of this grade.
    Builtin(Grade),
    /// A file, compressed or not.
    File(PathBuf),
    /// A folder, read as one dataset: its files in natural order of their names.
    Folder(PathBuf),
    /// Standard input.
    Stdin,
    /// The text of puzzles, as typed on the command line.
    Typed(String),
    /// Puzzles that are already in memory. Reading options do not apply to them.
    Memory(Dataset),
    /// A name, and the contents of a file.
    Bytes(String, Arc<[u8]>),
}

impl From<Dataset> for Source {
    fn from(dataset: Dataset) -> Self {
        Self::Memory(dataset)
    }
}

impl Dataset {
    /// Reads a file, a folder of files, or a built-in dataset such as `"easy"`.
    pub fn open(input: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(input, &ReadOptions::default())
    }

    /// [`open`](Self::open) with reading options.
    pub fn open_with(input: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let source = Source::resolve(&input.as_ref().to_string_lossy())?;
        Ok(Self::read(&mut source.open(options)?)?.named(source.name()))
    }
}

impl Source {
    /// The source that an `INPUT` argument names: a built-in dataset, `-`, a path or a typed puzzle.
    pub fn resolve(input: &str) -> Result<Self> {
        let path = Path::new(input);
        Ok(match Grade::named(input) {
            Some(grade) => Self::Builtin(grade),
            None if input == "-" => Self::Stdin,
            None if path.is_dir() => Self::Folder(path.into()),
            None if path.exists() => Self::File(path.into()),
            None if looks_typed(input) => Self::Typed(input.to_owned()),
            None => match fs::metadata(path) {
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(failure(path, error)),
                _ => {
                    return Err(failure(
                        path,
                        format!("no such file, folder or built-in dataset{}", near_name(path)),
                    ));
                }
            },
        })
    }

    /// The sources that the arguments name; standard input if there are none.
    pub(crate) fn resolve_all(inputs: &[String]) -> Result<Vec<Self>> {
        if inputs.is_empty() {
            return Ok(vec![Self::Stdin]);
        }
        inputs.iter().map(|input| Self::resolve(input)).collect()
    }

    /// The dataset's name in results: a file's name without its extensions.
    pub fn name(&self) -> String {
        match self {
            Self::Builtin(grade) => grade.name().to_owned(),
            Self::File(path) => without_extensions(&last_name(path)).to_owned(),
            Self::Folder(path) => last_name(path),
            Self::Stdin => "stdin".to_owned(),
            Self::Typed(_) => "typed".to_owned(),
            Self::Memory(dataset) => dataset.name().to_owned(),
            Self::Bytes(name, _) => name.clone(),
        }
    }

    /// The files that it reads, which no output may replace.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        match self {
            Self::File(path) => vec![path.clone()],
            Self::Folder(folder) => files_below(folder).flatten().collect(),
            Self::Stdin => vec!["/dev/stdin".into()],
            Self::Builtin(_) | Self::Typed(_) | Self::Memory(_) | Self::Bytes(..) => Vec::new(),
        }
    }

    /// Starts reading. Every source but standard input can be opened again.
    pub fn open(&self, options: &ReadOptions) -> Result<Reader> {
        Ok(match self {
            Self::Memory(dataset) => dataset.reader(),
            Self::Folder(folder) => Reader::new(Some(folder.display().to_string()), self.parts()?, options),
            _ => Reader::new(None, self.parts()?, options),
        })
    }

    pub(super) fn parts(&self) -> Result<Vec<Part>> {
        Ok(vec![match self {
            Self::Builtin(grade) => Part::in_memory(grade.name(), builtin(*grade)),
            Self::Typed(text) => Part::in_memory("typed puzzle", text.clone()),
            Self::Memory(dataset) => Part::in_memory(
                dataset.name(),
                String::from_iter(dataset.iter().map(|puzzle| format!("{puzzle}\n"))),
            ),
            Self::Bytes(name, bytes) => Part::in_memory(name, Arc::clone(bytes)),
            Self::Stdin => Part::new("stdin", stdin),
            Self::File(path) => {
                let file = File::open(path).map_err(|error| failure(path, error))?;
                Part::new(path, || Contents::of_file(file))
            }
            Self::Folder(folder) => {
                let file =
                    |path: PathBuf| (path.clone(), Box::new(|| Contents::of_file(File::open(path)?)) as Open);
                let files = files_below(folder).map(|path| path.map(file)).collect::<Result<_>>()?;
                return Ok(Part::of_folder(folder, files, 0));
            }
        }])
    }

    /// Whether it can be read only once, as a pipe can.
    pub(crate) fn is_fleeting(&self) -> bool {
        matches!(self, Self::Stdin) || matches!(self, Self::File(path) if !path.is_file())
    }
}

fn failure(path: &Path, cause: impl std::fmt::Display) -> ReadError {
    ReadError(format!("{}: {cause}", path.display()))
}

fn builtin(grade: Grade) -> &'static [u8] {
    match grade {
        Grade::Easy => include_bytes!("../../datasets/easy.txt"),
        Grade::Medium => include_bytes!("../../datasets/medium.txt"),
        Grade::Hard => include_bytes!("../../datasets/hard.txt"),
        Grade::Diabolical => include_bytes!("../../datasets/diabolical.txt"),
    }
}

/// Standard input as a file, so that no buffer hides whether more has arrived.
fn stdin() -> io::Result<Contents> {
    #[cfg(unix)]
    let handle = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned()?;
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned()?;
    Contents::of_file(File::from(handle))
}

/// Whether an argument that names no file is meant as a puzzle, well formed or not.
fn looks_typed(input: &str) -> bool {
    let is_symbol = |character: &char| {
        u8::try_from(*character).is_ok_and(symbols::is_digit_or_blank) || symbols::is_separator(*character)
    };
    let (symbols, length) = (input.chars().filter(is_symbol).count(), input.chars().count());
    let is_path = input.contains(['/', '\\']) && input.contains(char::is_alphabetic);
    let has_extension = input
        .rsplit_once('.')
        .is_some_and(|(_, last)| last.len() > 1 && last.bytes().all(|byte| byte.is_ascii_lowercase()));
    input.contains('\n')
        || (length >= 4 && symbols == length)
        || (!is_path && !has_extension && length >= 12 && symbols * 4 >= length * 3)
        || input.split(symbols::is_separator).any(|token| token.len() >= 64 && Field::parse(token).is_some())
}

/// A suggestion for a path that does not exist: a built-in name, or a file beside it.
fn near_name(path: &Path) -> String {
    let folder = path.parent().unwrap_or(Path::new(""));
    let is_bare = folder.as_os_str().is_empty();
    let entries = fs::read_dir(if is_bare { Path::new(".") } else { folder }).into_iter().flatten().flatten();
    let mut names: Vec<String> = entries.map(|entry| entry.file_name().to_string_lossy().into()).collect();
    names.sort();
    let typed = last_name(path);
    let builtins = Grade::ALL.iter().filter(|_| is_bare).map(|grade| grade.name());
    let near = suggestion(&typed, builtins.clone().chain(names.iter().map(String::as_str)));
    if near.is_empty() { suggestion(without_extensions(&typed), builtins) } else { near }
}

/// The files below `folder`, leaving out hidden files, documentation and run folders.
fn files_below(folder: &Path) -> impl Iterator<Item = Result<PathBuf>> {
    let walk = WalkDir::new(folder).min_depth(1).follow_links(true).into_iter();
    let holds_a_run = |entry: &DirEntry| {
        entry.file_type().is_dir()
            && ["run.json", "chunks.csv"].iter().all(|name| entry.path().join(name).exists())
    };
    walk.filter_entry(move |entry| is_data(entry.file_name()) && !holds_a_run(entry)).filter_map(
        move |entry| match entry {
            Ok(entry) if entry.depth() > MAX_DEPTH => Some(Err(failure(folder, too_deep()))),
            Ok(entry) => entry.file_type().is_file().then(|| Ok(entry.into_path())),
            // A link back to a folder above is no fault, and neither is a broken link that is hidden.
            Err(error) => {
                let path = error.path().filter(|path| !last_name(path).starts_with('.'))?;
                Some(Err(failure(path, error.io_error()?)))
            }
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dataset_is_named_after_its_file_without_extensions() {
        let name = |path: &str| Source::File(path.into()).name();
        assert_eq!(
            ["a/top95.txt.gz", "below-2.5.txt", "below-2.5"].map(name),
            ["top95", "below-2.5", "below-2.5"]
        );
    }
}
