//! A temporary working directory in which to run the program and read what it leaves.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub type Row = BTreeMap<String, String>;

/// A temporary working directory.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    pub fn write(&self, relative: &str, text: &str) {
        std::fs::create_dir_all(self.path(relative).parent().unwrap()).unwrap();
        std::fs::write(self.path(relative), text).unwrap();
    }

    pub fn read(&self, relative: &str) -> String {
        std::fs::read_to_string(self.path(relative)).unwrap()
    }

    /// Runs dokubench here, on arguments separated by spaces.
    pub fn command(&self, arguments: &str) -> assert_cmd::Command {
        let mut command = super::dokubench();
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        command
    }

    pub fn succeed(&self, arguments: &str) -> String {
        String::from_utf8(self.command(arguments).assert().success().get_output().stdout.clone()).unwrap()
    }

    #[track_caller]
    pub fn refuse(&self, arguments: &str, expected: &str) {
        let message = self.command(arguments).assert().code(2).get_output().stderr.clone();
        let message = String::from_utf8(message).unwrap();
        assert!(message.contains(expected), "`{arguments}` should say `{expected}`, but says: {message}");
    }

    pub fn rows(&self, relative: &str) -> Vec<Row> {
        rows_of(&self.path(relative))
    }

    /// A run's rows, in order, without their times.
    pub fn untimed_rows(&self, folder: &str) -> Vec<Row> {
        let mut rows = self.rows(&format!("{folder}/results.csv"));
        rows.iter_mut().for_each(|row| drop(row.remove("time_ns")));
        rows
    }

    /// The parts of a run's summary that do not depend on time.
    pub fn counts(&self, folder: &str) -> Vec<[String; 7]> {
        let columns = ["dataset", "grade", "solver", "attempted", "solved", "mean_nodes", "mean_guesses"];
        let rows = self.rows(&format!("{folder}/summary.csv"));
        let mut counts: Vec<_> = rows.iter().map(|row| columns.map(|column| row[column].clone())).collect();
        counts.sort();
        counts
    }

    pub fn manifest(&self, folder: &str) -> serde_json::Value {
        serde_json::from_slice(&std::fs::read(self.path(folder).join("run.json")).unwrap()).unwrap()
    }
}

pub fn rows_of(path: &Path) -> Vec<Row> {
    csv::Reader::from_path(path).unwrap().deserialize().map(Result::unwrap).collect()
}
