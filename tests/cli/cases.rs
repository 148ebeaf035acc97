//! Runs the named cases in `tests/cases/*.toml`, each in an empty folder.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use crate::{Folder, project};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    /// A command line, or several, of which all but the last must exit 0. By default it solves `m.lpl`.
    run: Option<Lines>,
    /// The text of `m.lpl`.
    model: Option<String>,
    #[serde(default)]
    files: BTreeMap<String, String>,
    /// Of those files: "utf-16" or "cp1252", and otherwise UTF-8.
    encoding: Option<String>,
    #[serde(default)]
    exit: i32,
    /// What the JSON must contain.
    json: Option<Value>,
    /// The lengths of arrays in it.
    #[serde(default)]
    count: BTreeMap<String, usize>,
    /// Words in stdout or stderr.
    #[serde(default)]
    says: Vec<String>,
    /// Words in neither.
    #[serde(default)]
    lacks: Vec<String>,
    /// Files that must be there, with words that they must contain.
    #[serde(default)]
    wrote: BTreeMap<String, Vec<String>>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Lines {
    One(String),
    Several(Vec<String>),
}

fn contains(got: &Value, wanted: &Value) -> bool {
    match (got, wanted) {
        (Value::Object(_), Value::Object(members)) => {
            members.iter().all(|(name, wanted)| contains(&got[name], wanted))
        }
        (Value::Array(got), Value::Array(wanted)) => {
            got.len() == wanted.len() && got.iter().zip(wanted).all(|(got, wanted)| contains(got, wanted))
        }
        (Value::Number(got), Value::Number(wanted)) if wanted.is_f64() => {
            (got.as_f64().unwrap() / wanted.as_f64().unwrap() - 1.0).abs() < 1e-6
        }
        (Value::Null, wanted) => wanted == "null",
        _ => got == wanted,
    }
}

impl Case {
    fn fault(self) -> Option<String> {
        let folder = Folder::new();
        for (name, text) in self.files.into_iter().chain(self.model.map(|text| ("m.lpl".to_owned(), text))) {
            match self.encoding.as_deref() {
                Some("utf-16") => folder.write(
                    &name,
                    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
                ),
                Some(_) => folder.write(&name, encoding_rs::WINDOWS_1252.encode(&text).0),
                None => folder.write(&name, text),
            };
        }
        let lines = match self.run.unwrap_or(Lines::One("solve m.lpl --json".into())) {
            Lines::One(line) => vec![line],
            Lines::Several(lines) => lines,
        };
        let runs: Vec<_> = lines.iter().map(|line| folder.run(line)).collect();
        let (last, earlier) = runs.split_last().unwrap();
        if let Some(failed) = earlier.iter().find(|ran| ran.exit != Some(0)) {
            return Some(failed.said());
        }
        let holds = last.exit == Some(self.exit)
            && self.says.iter().all(|word| last.said().contains(word))
            && !self.lacks.iter().any(|word| last.said().contains(word))
            && self
                .wrote
                .iter()
                .all(|(name, words)| words.iter().all(|word| folder.read(name).contains(word)))
            && self.json.is_none_or(|wanted| contains(&last.json(), &wanted))
            && self
                .count
                .iter()
                .all(|(name, &length)| last.json()[name].as_array().map_or(0, Vec::len) == length);
        (!holds).then(|| format!("exit {:?}: {:.900}", last.exit, last.said()))
    }
}

fn run_topic(topic: &str) {
    let text = std::fs::read_to_string(project(&format!("tests/cases/{topic}.toml"))).unwrap();
    let cases: BTreeMap<String, Case> = toml::from_str(&text).unwrap();
    assert!(!cases.is_empty());
    let faults: Vec<_> =
        cases.into_iter().filter_map(|(name, case)| Some(format!("{name}: {}", case.fault()?))).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

macro_rules! topics {
    ($($topic:ident),*) => {$(
        #[test]
        fn $topic() {
            run_topic(stringify!($topic));
        }
    )*};
}

topics!(core, language, numerics, verdicts, data, formats, puzzles, shapes, toolkit, teaching);
