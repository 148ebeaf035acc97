//! Marks a folder of models against a reference: `marking [REFERENCE FOLDER]`.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::time::Duration;

use puzzlemip::report::{Difference, Equivalence};
use puzzlemip::{Data, DiffOptions, Document, Options};

/// A line for each file in the folder, in the order of their names.
fn mark_folder(reference: &Path, folder: &Path) -> Result<Vec<String>, Box<dyn Error>> {
    let options = Options::new().time_limit(Duration::from_secs(20));
    let reference = Document::open(reference, &Data::new(), &options)?;
    let entries = folder.read_dir()?.map(|entry| Ok(entry?.path()));
    let mut files = entries.collect::<std::io::Result<Vec<PathBuf>>>()?;
    files.sort();

    let mut lines = Vec::new();
    for file in files {
        let difference = Document::open(&file, &Data::new(), &options)
            .and_then(|candidate| reference.diff(&candidate, &DiffOptions::new(), &options));
        let remark = match difference {
            Ok(difference) => remark(&difference),
            Err(error) => match error.line() {
                Some(line) => format!("line {line}: {error}"),
                None => error.to_string(),
            },
        };
        lines.push(format!("{}: {remark}", file.file_name().unwrap_or_default().display()));
    }
    Ok(lines)
}

fn remark(difference: &Difference) -> String {
    match difference.verdict() {
        Equivalence::Equivalent => "right".to_owned(),
        Equivalence::TooLoose { allowed, .. } => format!("does not enforce {}", allowed.broken[0]),
        Equivalence::TooTight { forbidden, .. } => {
            format!("{} forbids too much", forbidden.broken[0])
        }
        _ => difference.to_string(),
    }
}

fn samples() -> [PathBuf; 2] {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/data");
    [data.join("reference.lpl"), data.join("homework")]
}

fn main() -> Result<(), Box<dyn Error>> {
    let given: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [reference, folder] = given.try_into().unwrap_or_else(|_| samples());
    for line in mark_folder(&reference, &folder)? {
        println!("{line}");
    }
    Ok(())
}

#[test]
fn each_sample_gets_its_own_remark() {
    let [reference, folder] = samples();
    let lines = mark_folder(&reference, &folder).unwrap();
    assert_eq!(
        lines[..3],
        [
            "loose.lpl: does not enforce Batch",
            "right.lpl: right",
            "tight.lpl: Batch forbids too much"
        ]
    );
    assert!(lines[3].starts_with("typo.lpl: line 4: "), "{}", lines[3]);
}
