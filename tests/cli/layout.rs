//! Holds the source to the rules of the architecture page that no lint knows.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::project;

fn rust_files(path: &Path) -> Vec<(PathBuf, String)> {
    if path.is_dir() {
        return path
            .read_dir()
            .unwrap()
            .flat_map(|entry| rust_files(&entry.unwrap().path()))
            .collect();
    }
    if path.extension().is_none_or(|extension| extension != "rs") {
        return Vec::new();
    }
    vec![(path.to_owned(), std::fs::read_to_string(path).unwrap())]
}

#[test]
fn the_command_line_is_under_a_tenth_of_the_source() {
    let lines = |folder| {
        rust_files(&project(folder)).iter().map(|(_, text)| text.lines().count()).sum::<usize>()
    };
    assert!(10 * lines("src/app/cli") < lines("src"));
}

#[test]
fn the_command_line_has_no_circle_of_imports() {
    let mut imports = BTreeMap::<String, BTreeSet<String>>::new();
    for (path, text) in rust_files(&project("src/app/cli")) {
        let first_word = |rest: &str| rest.split([':', ';']).next().unwrap().to_owned();
        let used = text.split("\nuse super::").skip(1).map(first_word);
        // In `mod.rs`, `super` is the folder above.
        let siblings = used.filter(|_| !path.ends_with("mod.rs")).collect();
        imports.insert(path.file_stem().unwrap().to_string_lossy().into_owned(), siblings);
    }
    // Files that import nothing that is left are taken away, until none or only a circle remains.
    // An import from the parent module names no file, and so stays too.
    let mut done = BTreeSet::new();
    while let Some((file, _)) = imports.iter().find(|(_, used)| used.is_subset(&done)) {
        let file = file.clone();
        imports.remove(&file);
        done.insert(file);
    }
    assert!(imports.is_empty(), "{imports:?}");
}

/// rustfmt leaves comments and strings as they are, and gives up on a statement with a long one.
#[test]
fn no_line_is_longer_than_100_columns() {
    for (path, text) in
        ["src", "tests", "examples"].iter().flat_map(|folder| rust_files(&project(folder)))
    {
        let long = text.lines().find(|line| line.chars().count() > 100);
        assert_eq!(long, None, "{}", path.display());
    }
}

/// The workbench's editor has room for this many columns on a laptop, and has no flags.
#[test]
fn the_comment_of_a_bundled_model_suits_the_workbench() {
    let files = walkdir::WalkDir::new(project("models")).into_iter().map(Result::unwrap);
    for file in files.filter(|file| file.path().extension().is_some_and(|it| it == "lpl")) {
        let text = std::fs::read_to_string(file.path()).unwrap();
        let comment = text.split_inclusive("*/").next().unwrap();
        let is_unfit = |line: &&str| line.chars().count() > 68 || line.contains("--");
        assert_eq!(comment.lines().find(is_unfit), None, "{}", file.path().display());
    }
}
