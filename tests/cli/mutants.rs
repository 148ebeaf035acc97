//! Seeded mutations of a valid file of each format. None may panic, hang, or fail our own checks.

use fastrand::Rng;

use crate::{Folder, project};

/// Text that a reader is likely to trip over.
const SPLICES: [&str; 22] = [
    "0",
    "-1",
    "1e308",
    "99999999999999999999",
    "1e-300",
    "nan",
    "inf",
    "\0",
    "é",
    "\u{feff}",
    "\n",
    " ",
    "\"",
    "'",
    "(",
    "]",
    "{",
    ",",
    ";",
    "..",
    "#",
    "-",
];
const GUARDS: &str = "--time-limit 5 --limit steps=1e6 --limit entries=1e6 --limit variables=1e5";
const USUAL_MUTANTS: u64 = 150;

/// The file with one or two short stretches replaced. Now and then a stretch runs to the end.
fn mutated(original: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = original.to_vec();
    for _ in 0..rng.usize(1..3) {
        let start = rng.usize(0..=bytes.len());
        let mut end = (start + rng.usize(0..8)).min(bytes.len());
        let replacement = random_replacement(original, rng);
        if rng.u8(0..40) == 0 {
            end = bytes.len();
        }
        bytes.splice(start..end, replacement);
    }
    bytes
}

/// Nothing, any byte, a piece of the original, or one of the splices.
fn random_replacement(original: &[u8], rng: &mut Rng) -> Vec<u8> {
    let from = rng.usize(0..original.len());
    match rng.u8(0..8) {
        0 => Vec::new(),
        1 => vec![rng.u8(..)],
        2 | 3 => {
            let to = (from + rng.usize(1..20)).min(original.len());
            original[from..to].to_vec()
        }
        _ => SPLICES[rng.usize(0..SPLICES.len())].into(),
    }
}

/// Runs the line on mutants of the sample, which `FILE` stands for.
/// `MUTANTS=100000 cargo test --release mutants` searches for longer.
fn survive(sample: &str, line: &str) {
    let folder = Folder::new();
    let original = std::fs::read(project(sample)).unwrap();
    let name = sample.rsplit('/').next().unwrap();
    let line = format!("{} {GUARDS}", line.replace("FILE", name));
    assert_eq!(folder.write(name, &original).run(&line).exit, Some(0), "{line}");

    let mutants = std::env::var("MUTANTS").map_or(USUAL_MUTANTS, |count| count.parse().unwrap());
    for seed in 0..mutants {
        let mutant = mutated(&original, &mut Rng::with_seed(seed));
        let ran = folder.write(name, &mutant).run(&line);
        let is_sound = matches!(ran.exit, Some(0..=2)) && !ran.stderr.contains("panicked");
        assert!(
            is_sound,
            "{sample}, seed {seed}, exit {:?}:\n{}\n{}",
            ran.exit,
            String::from_utf8_lossy(&mutant),
            ran.said()
        );
    }
}

#[test]
fn models() {
    survive("tests/data/everything.lpl", "solve FILE --svg out.svg --duals --why");
}

#[test]
fn lp_and_mps() {
    for sample in ["pulp.lp", "pyomo.lp", "glpsol-fixed.mps", "pulp.mps"] {
        survive(&format!("tests/data/{sample}"), "solve FILE");
    }
}

#[test]
fn data() {
    for sample in ["items.csv", "items.tsv", "items.json", "items.xlsx"] {
        survive(
            &format!("tests/data/{sample}"),
            "solve {tests}/data/items.lpl --data FILE --set room=8",
        );
    }
    survive("tests/data/hours.csv", "solve {tests}/data/hours.lpl --data hours=FILE");
}

#[test]
fn pictures_and_moves() {
    survive(
        "models/shapes/hexagon.txt",
        "coins --start FILE --mirror --method search --svg out.svg",
    );
    survive("models/shapes/warehouse.txt", "slide --board FILE --method search --html out.html");
    survive("tests/data/moves.txt", "coins 4 --check FILE");
}
