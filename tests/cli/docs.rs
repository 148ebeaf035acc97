//! Runs the examples in the docs and in `--help`.
//!
//! In a `console` block, each `$ puzzlemip` line is run, and the lines under it must be in its output, in order.
//! `...` stands for anything, and times may differ. A fenced block whose info string ends in `file=NAME` is
//! written to that file first.

use std::collections::BTreeSet;
use std::path::Path;

use crate::{Folder, project};

/// The words of a line. Times are the only numbers with exactly three or four decimals that end a line or a cell.
fn matches(expected: &str, got: &str) -> bool {
    let is_time = |word: &str| {
        word.parse::<f64>().is_ok()
            && word.split_once('.').is_some_and(|(_, decimals)| matches!(decimals.len(), 3 | 4))
    };
    let (expected, got): (Vec<_>, Vec<_>) =
        (expected.split_whitespace().collect(), got.split_whitespace().collect());
    let may_be_time = |position: usize| position + 2 >= expected.len();
    let same = |position: usize| {
        expected[position] == got[position]
            || (may_be_time(position) && is_time(expected[position]) && is_time(got[position]))
    };
    expected.len() == got.len() && (0..got.len()).all(same)
}

fn check_page(text: &str, page: &str) -> usize {
    let (folder, mut commands) = (Folder::new(), 0);
    for block in text.split("```").skip(1).step_by(2) {
        let (info, body) = block.split_once('\n').unwrap();
        if let Some((_, name)) = info.split_once("file=") {
            folder.write(name, body);
        }
        for example in body.split("$ puzzlemip ").skip(1).filter(|_| info == "console") {
            let (line, expected) = example.split_once('\n').unwrap();
            let ran = folder.run(line);
            let said = format!("{}{}", ran.stderr, ran.stdout);
            let mut output = said.lines();
            for expected in expected.lines().filter(|line| !matches!(line.trim(), "" | "...")) {
                assert!(
                    output.any(|got| matches(expected, got)),
                    "{page}: `{line}` does not print\n{expected}\nin\n{said}"
                );
            }
            assert!(ran.exit != Some(2) || expected.starts_with("error"), "{page}: `{line}` failed: {said}");
            commands += 1;
        }
    }
    commands
}

#[test]
fn the_docs_examples_print_what_they_show() {
    let pages = std::fs::read_dir(project("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .chain([project("README.md")]);
    let pages = pages.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    let commands: usize =
        pages.map(|path| check_page(&std::fs::read_to_string(&path).unwrap(), &path.to_string_lossy())).sum();
    assert!(commands > 20);
}

/// The top-level modules that the files in a folder, or one file, name.
fn modules_named_in(path: &Path) -> BTreeSet<String> {
    if path.is_dir() {
        return path.read_dir().unwrap().flat_map(|entry| modules_named_in(&entry.unwrap().path())).collect();
    }
    let text = std::fs::read_to_string(path).unwrap();
    let first_word = |rest: &str| rest.chars().take_while(|c| c.is_ascii_lowercase() || *c == '_').collect();
    text.split("crate::").skip(1).map(first_word).collect()
}

#[test]
fn modules_use_each_other_as_the_architecture_page_says() {
    let page = std::fs::read_to_string(project("docs/architecture.md")).unwrap();
    let table = page.lines().skip_while(|line| !line.starts_with("| `")).take_while(|line| !line.is_empty());
    let rows: Vec<Vec<&str>> = table.map(|line| line.split('|').collect()).collect();
    let names =
        |cell: &str| cell.replace('`', "").split_whitespace().map(String::from).collect::<BTreeSet<_>>();
    let modules: BTreeSet<_> = rows.iter().flat_map(|row| names(row[1])).collect();
    assert_eq!(modules.len(), 12);
    for row in rows {
        let module = names(row[1]).pop_first().unwrap();
        let folder = project("src").join(&module);
        let mut used = modules_named_in(&if folder.is_dir() { folder } else { folder.with_extension("rs") });
        used.retain(|other| *other != module && modules.contains(other));
        assert_eq!(used, names(row[3]), "{module}");
    }
}

#[test]
fn every_command_has_an_example_that_runs() {
    let folder = Folder::new();
    let overview = folder.run("--help").stdout;
    let commands =
        overview.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    for command in commands
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|name| !matches!(*name, "" | "help"))
    {
        let help = folder.run(&format!("{command} --help")).stdout;
        let examples: Vec<_> = help.lines().filter_map(|line| line.strip_prefix("  puzzlemip ")).collect();
        assert!(!examples.is_empty(), "{command} has no example");
        for example in examples.into_iter().filter(|_| command != "serve") {
            let ran = folder.run(example);
            assert_eq!(ran.exit, Some(0), "{example}: {}", ran.said());
        }
    }
}
