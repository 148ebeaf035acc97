//! Runs the examples in the docs and in `--help`.
//!
//! In a `console` block, each `$ puzzlemip` line is run, and the lines under it must be in its
//! output, in order. `...` stands for anything, and times may differ. A fenced block whose info
//! string ends in `file=NAME` is written to that file first.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::{Folder, project};

fn is_time(word: &str) -> bool {
    word.parse::<f64>().is_ok()
        && word.split_once('.').is_some_and(|(_, decimals)| matches!(decimals.len(), 3 | 4))
}

/// Whether two lines have the same words, but for times. Those are the only numbers with exactly
/// three or four decimals that end a line or a cell.
fn lines_match(expected: &str, got: &str) -> bool {
    let expected: Vec<&str> = expected.split_whitespace().collect();
    let got: Vec<&str> = got.split_whitespace().collect();
    let may_be_time =
        |position: usize| position + 2 >= expected.len() || expected[position + 1] == "s,";
    let same = |position: usize| {
        expected[position] == got[position]
            || (may_be_time(position) && is_time(expected[position]) && is_time(got[position]))
    };
    expected.len() == got.len() && (0..got.len()).all(same)
}

/// An example is a command's arguments, and then the lines that it must print.
fn check_example(folder: &Folder, example: &str, page: &str) {
    let (line, shown) = example.split_once('\n').unwrap();
    let ran = folder.run(line);
    let said = format!("{}{}", ran.stderr, ran.stdout);
    let mut output = said.lines();
    for expected in shown.lines().filter(|line| !matches!(line.trim(), "" | "...")) {
        let is_printed = output.any(|got| lines_match(expected, got));
        assert!(is_printed, "{page}: `{line}` does not print\n{expected}\nin\n{said}");
    }
    assert!(ran.exit != Some(2) || shown.starts_with("error"), "{page}: `{line}` failed: {said}");
}

/// Returns how many commands it ran.
fn check_page(path: &Path) -> usize {
    let text = std::fs::read_to_string(path).unwrap();
    let folder = Folder::new();
    let mut commands = 0;
    for block in text.split("```").skip(1).step_by(2) {
        let (info, body) = block.split_once('\n').unwrap();
        if let Some((_, name)) = info.split_once("file=") {
            folder.write(name, body);
        }
        if info != "console" {
            continue;
        }
        for example in body.split("$ puzzlemip ").skip(1) {
            check_example(&folder, example, &path.to_string_lossy());
            commands += 1;
        }
    }
    commands
}

fn paths_in(folder: &Path) -> Vec<PathBuf> {
    folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn the_docs_examples_print_what_they_show() {
    let mut pages = paths_in(&project("docs"));
    pages.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.push(project("README.md"));
    let commands: usize = pages.iter().map(|path| check_page(path)).sum();
    assert!(commands > 20);
}

/// The top-level modules that the files in a folder, or one file, name.
fn modules_named_in(path: &Path) -> BTreeSet<String> {
    if path.is_dir() {
        return paths_in(path).iter().flat_map(|inner| modules_named_in(inner)).collect();
    }
    let text = std::fs::read_to_string(path).unwrap();
    text.split("crate::").skip(1).map(first_word).collect()
}

fn first_word(text: &str) -> String {
    text.chars().take_while(|c| c.is_ascii_lowercase() || *c == '_').collect()
}

fn names_in(cell: &str) -> BTreeSet<String> {
    cell.replace('`', "").split_whitespace().map(String::from).collect()
}

#[test]
fn modules_use_each_other_as_the_architecture_page_says() {
    const MODULE_COLUMN: usize = 1;
    const USES_COLUMN: usize = 3;
    let page = std::fs::read_to_string(project("docs/architecture.md")).unwrap();
    let from_table = page.lines().skip_while(|line| !line.starts_with("| `base`"));
    let table = from_table.take_while(|line| !line.is_empty());
    let rows: Vec<Vec<&str>> = table.map(|line| line.split('|').collect()).collect();
    let modules: BTreeSet<_> = rows.iter().flat_map(|row| names_in(row[MODULE_COLUMN])).collect();
    let roots = ["lib.rs", "main.rs", "page.rs"];
    assert_eq!(modules.len() + roots.len(), paths_in(&project("src")).len());
    let mut earlier = BTreeSet::new();
    for row in rows {
        let module = names_in(row[MODULE_COLUMN]).pop_first().unwrap();
        let mut used = modules_named_in(&project("src").join(&module));
        used.retain(|other| *other != module && modules.contains(other));
        assert_eq!(used, names_in(row[USES_COLUMN]), "{module}");
        assert!(used.is_subset(&earlier), "{module} uses a later folder, so there may be a circle");
        earlier.insert(module);
    }
}

/// The commands that `--help` lists, but for `help` itself.
fn commands_in(overview: &str) -> Vec<&str> {
    let after_heading = overview.lines().skip_while(|line| *line != "Commands:").skip(1);
    let listing = after_heading.take_while(|line| !line.is_empty());
    let names = listing.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    names.filter(|name| !matches!(*name, "" | "help")).collect()
}

#[test]
fn every_command_has_an_example_that_runs() {
    let folder = Folder::new();
    let overview = folder.run("--help").stdout;
    for command in commands_in(&overview) {
        let help = folder.run(&format!("{command} --help")).stdout;
        let examples: Vec<_> =
            help.lines().filter_map(|line| line.strip_prefix("  puzzlemip ")).collect();
        assert!(!examples.is_empty(), "{command} has no example");
        // A server would never end.
        if command == "serve" {
            continue;
        }
        for example in examples {
            let ran = folder.run(example);
            assert_eq!(ran.exit, Some(0), "{example}: {}", ran.said());
        }
    }
}
