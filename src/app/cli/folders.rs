//! Paths in, files out: a folder stands for the files in it and below it, in order of name.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use walkdir::{DirEntry, WalkDir};

use crate::base::error::{Error, Result};
use crate::base::text::{joined, some_of};

pub const MODELS: &[&str] = &["lpl", "lp", "mps"];
pub const DATA: &[&str] = &["json", "csv", "tsv", "xlsx", "xls", "ods"];

/// In bytes. It leaves room for a number and an extension, on any file system.
const LONGEST_STEM: usize = 200;

#[derive(Default)]
pub struct Listed {
    pub files: Vec<PathBuf>,
    /// For each of those, its path from the folder on, or else its name.
    short_names: Vec<PathBuf>,
    /// Work that is handed in as a `.txt` must not vanish without a word.
    pub warnings: Vec<Error>,
}

/// In a folder, only files with these extensions count, and not `except`.
pub fn listed(paths: &[PathBuf], extensions: &[&str], except: &Path) -> Result<Listed> {
    let mut listed = Listed::default();
    for path in paths {
        if path.is_dir() {
            listed.add_folder(path, extensions, except)?;
        } else {
            listed.files.push(path.clone());
            listed.short_names.push(path.file_name().unwrap_or_default().into());
        }
    }
    Ok(listed)
}

impl Listed {
    fn add_folder(&mut self, folder: &Path, extensions: &[&str], except: &Path) -> Result<()> {
        let before = self.files.len();
        let mut others = Vec::new();
        let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry)) {
            match entry {
                Err(error) => self.warnings.push(Error::invalid(error.to_string())),
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry)
                    if entry.file_type().is_file()
                        && same_file::is_same_file(entry.path(), except).unwrap_or(false) => {}
                Ok(entry)
                    if entry.file_type().is_file() && has_extension(entry.path(), extensions) =>
                {
                    self.short_names
                        .push(entry.path().strip_prefix(folder).unwrap_or(entry.path()).into());
                    self.files.push(entry.into_path());
                }
                Ok(entry) => others.push(entry.path().display().to_string()),
            }
        }
        let kinds = joined(extensions.iter().map(|extension| format!(".{extension}")), ", ");
        if self.files.len() == before {
            return Err(Error::invalid(format!(
                "`{}` has no file that ends in {kinds}",
                folder.display()
            )));
        }
        if !others.is_empty() {
            self.warnings.push(Error::invalid(format!(
                "skipped, because they do not end in {kinds}: {}",
                some_of(others, 10)
            )));
        }
        Ok(())
    }

    /// A name of its own for each file, such as `anna-plan` for `class/anna/plan.lpl`.
    pub fn stems(&self) -> Vec<String> {
        let mut taken = IndexSet::new();
        let stem = |name: &PathBuf| {
            let stem =
                joined(unzipped(name).with_extension("").iter().map(|part| part.display()), "-");
            let stem = stem[..stem.floor_char_boundary(LONGEST_STEM)].to_owned();
            let numbered = (2..).map(|number| format!("{stem}-{number}"));
            [stem.clone()]
                .into_iter()
                .chain(numbered)
                .find(|name| taken.insert(name.to_lowercase()))
                .unwrap_or(stem)
        };
        self.short_names.iter().map(stem).collect()
    }
}

/// A zip file from a Mac brings a folder of its own.
fn is_hidden(entry: &DirEntry) -> bool {
    entry.file_name().as_encoded_bytes().starts_with(b".") || entry.file_name() == "__MACOSX"
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    unzipped(path)
        .extension()
        .is_some_and(|own| extensions.iter().any(|wanted| own.eq_ignore_ascii_case(wanted)))
}

fn unzipped(path: &Path) -> PathBuf {
    if path.extension().is_some_and(|extension| extension == "gz") {
        path.with_extension("")
    } else {
        path.to_owned()
    }
}
