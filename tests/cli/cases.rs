//! Runs the named cases in `tests/cases/*.toml`, each in an empty folder.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use crate::{Folder, Ran, project};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    /// A command line, or several, of which all but the last must exit 0. By default it solves
    /// `m.lpl`.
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

/// An object may have more members than are wanted, and a decimal may be slightly off. TOML has no
/// null, so the string "null" stands for it.
fn contains(got: &Value, wanted: &Value) -> bool {
    match (got, wanted) {
        (Value::Object(_), Value::Object(members)) => {
            members.iter().all(|(name, wanted)| contains(&got[name], wanted))
        }
        (Value::Array(got), Value::Array(wanted)) => {
            got.len() == wanted.len()
                && got.iter().zip(wanted).all(|(got, wanted)| contains(got, wanted))
        }
        (Value::Number(got), Value::Number(wanted)) if wanted.is_f64() => {
            (got.as_f64().unwrap() / wanted.as_f64().unwrap() - 1.0).abs() < 1e-6
        }
        (Value::Null, wanted) => wanted == "null",
        _ => got == wanted,
    }
}

impl Case {
    /// What the program said, if the case fails.
    fn fault(&self) -> Option<String> {
        let folder = Folder::new();
        for (name, text) in &self.files {
            folder.write(name, self.encoded(text));
        }
        if let Some(text) = &self.model {
            folder.write("m.lpl", self.encoded(text));
        }
        let runs: Vec<Ran> = match &self.run {
            None => vec![folder.run("solve m.lpl --json")],
            Some(Lines::One(line)) => vec![folder.run(line)],
            Some(Lines::Several(lines)) => lines.iter().map(|line| folder.run(line)).collect(),
        };
        let (last, earlier) = runs.split_last().unwrap();
        if let Some(failed) = earlier.iter().find(|ran| ran.exit != Some(0)) {
            return Some(failed.said());
        }
        let holds = last.exit == Some(self.exit)
            && self.words_match(&last.said())
            && self.files_match(&folder)
            && self.json_matches(last);
        if holds { None } else { Some(format!("exit {:?}: {:.900}", last.exit, last.said())) }
    }

    fn encoded(&self, text: &str) -> Vec<u8> {
        match self.encoding.as_deref() {
            Some("utf-16") => {
                let with_byte_order_mark = format!("\u{feff}{text}");
                with_byte_order_mark.encode_utf16().flat_map(u16::to_le_bytes).collect()
            }
            Some(_) => encoding_rs::WINDOWS_1252.encode(text).0.into_owned(),
            None => text.as_bytes().to_vec(),
        }
    }

    fn words_match(&self, said: &str) -> bool {
        self.says.iter().all(|word| said.contains(word))
            && !self.lacks.iter().any(|word| said.contains(word))
    }

    fn files_match(&self, folder: &Folder) -> bool {
        let mut files = self.wrote.iter();
        files.all(|(name, words)| words.iter().all(|word| folder.read(name).contains(word)))
    }

    fn json_matches(&self, ran: &Ran) -> bool {
        let length_of = |name: &str| ran.json()[name].as_array().map_or(0, Vec::len);
        self.json.as_ref().is_none_or(|wanted| contains(&ran.json(), wanted))
            && self.count.iter().all(|(name, &length)| length_of(name) == length)
    }
}

fn run_topic(topic: &str) {
    let text = std::fs::read_to_string(project(&format!("tests/cases/{topic}.toml"))).unwrap();
    let cases: BTreeMap<String, Case> = toml::from_str(&text).unwrap();
    assert!(!cases.is_empty());
    let mut faults = Vec::new();
    for (name, case) in cases {
        if let Some(fault) = case.fault() {
            faults.push(format!("{name}: {fault}"));
        }
    }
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

topics!(
    core,
    language,
    numerics,
    verdicts,
    data,
    defaults,
    stalls,
    formats,
    puzzles,
    shapes,
    toolkit,
    teaching,
    engines,
    constructs,
    experiments,
    marking
);
