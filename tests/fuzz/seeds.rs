//! Files for the fuzzer to start from: the bundled models and pictures, and those of the tests.

use std::fs;
use std::path::Path;

use toml::{Table, Value};

/// Writes those with one of these extensions to `target/tmp/fuzz/READER`, and returns them.
pub fn plant(reader: &str, extensions: &[&str]) -> Vec<Vec<u8>> {
    let project = Path::new(env!("CARGO_MANIFEST_DIR"));
    let seeds: Vec<Vec<u8>> = ["models", "tests/data", "tests/cases"]
        .iter()
        .flat_map(|folder| files_in(&project.join(folder)))
        .filter(|(name, _)| extensions.iter().any(|extension| name.ends_with(extension)))
        .map(|(_, bytes)| bytes)
        .collect();

    let corpus = Path::new(env!("CARGO_TARGET_TMPDIR")).join("fuzz").join(reader);
    fs::create_dir_all(&corpus).unwrap();
    for (number, seed) in seeds.iter().enumerate() {
        fs::write(corpus.join(format!("seed-{number}")), seed).unwrap();
    }
    seeds
}

/// With their names. A list of cases stands for the files that it holds.
fn files_in(path: &Path) -> Vec<(String, Vec<u8>)> {
    if path.is_dir() {
        let entries = path.read_dir().unwrap();
        return entries.flat_map(|entry| files_in(&entry.unwrap().path())).collect();
    }
    let name = path.to_string_lossy().into_owned();
    if !name.ends_with(".toml") {
        return vec![(name, fs::read(path).unwrap())];
    }
    let cases: Table = fs::read_to_string(path).unwrap().parse().unwrap();
    cases.values().flat_map(files_of_case).collect()
}

fn files_of_case(case: &Value) -> Vec<(String, Vec<u8>)> {
    let mut files = case.get("files").and_then(Value::as_table).cloned().unwrap_or_default();
    files.extend(case.get("model").map(|text| ("m.lpl".to_owned(), text.clone())));
    files.into_iter().map(|(name, text)| (name, text.as_str().unwrap().into())).collect()
}
