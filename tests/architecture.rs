//! The source has the shape that `docs/architecture.md` gives it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

fn sources(folder: &Path) -> Vec<(PathBuf, String)> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let read = |path: PathBuf| match path.extension() {
        None => sources(&path),
        Some(extension) if extension == "rs" => vec![(path.clone(), fs::read_to_string(path).unwrap())],
        Some(_) => Vec::new(),
    };
    paths.flat_map(read).collect()
}

/// Each module's code, less its comments and tests, in the order of the page's table.
fn modules() -> Vec<(String, BTreeMap<PathBuf, String>)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let page = fs::read_to_string(root.join("docs/architecture.md")).unwrap();
    let names = Vec::from_iter(page.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next()));
    let folders = fs::read_dir(root.join("src"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_dir());
    assert_eq!(BTreeSet::from_iter(folders), names.iter().map(|name| root.join("src").join(name)).collect());
    let code = |(path, text): (PathBuf, String)| {
        let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
        (path, lines.filter(|line| !line.trim_start().starts_with("//")).collect())
    };
    let is_test = |path: &Path| path.iter().rev().take(2).any(|part| part == "tests" || part == "tests.rs");
    let files =
        |name| sources(&root.join("src").join(name)).into_iter().filter(|file| !is_test(&file.0)).map(code);
    names.into_iter().map(|name| (name.to_owned(), files(name).collect())).collect()
}

#[test]
fn a_module_uses_only_those_above_it() {
    let modules = modules();
    for (index, (_, files)) in modules.iter().enumerate() {
        let allowed = |used: &str| modules[..=index].iter().any(|(name, _)| used.starts_with(name));
        for (path, code) in files {
            let stray = code.split("crate::").skip(1).find(|used| !allowed(used));
            assert_eq!(stray.map(|used| &used[..20]), None, "{}", path.display());
        }
    }
}

#[test]
fn measuring_meets_reporting_only_through_the_run_folder() {
    for (path, code) in
        modules().into_iter().filter(|module| module.0 == "harness").flat_map(|module| module.1)
    {
        assert!(
            code.split("crate::results::").skip(1).all(|used| used.starts_with("folder::")),
            "{}",
            path.display()
        );
    }
}

#[test]
fn only_the_command_line_parses_flags_and_prints() {
    for (path, code) in modules().into_iter().filter(|module| module.0 != "cli").flat_map(|module| module.1) {
        for word in [
            "clap::",
            "indicatif::",
            "signal_hook::",
            "println!",
            "print!",
            "io::stdout",
            "io::stderr",
            "env::args",
        ] {
            assert!(!code.contains(word), "{} uses {word}", path.display());
        }
    }
}
