//! Holds every command's verdict to exact arithmetic, on seeded model texts with awkward numbers.
//!
//! `generate` makes a `spec`, which `text` spells for the program and `enumerate` solves apart.
//! The two share no code but the fractions. `questions` asks both, and `examiner` compares their
//! answers within the `tolerance`. `make test-long` runs 50,000 models.

mod enumerate;
mod examiner;
mod generate;
mod questions;
mod spec;
mod text;
mod tolerance;

use std::collections::BTreeMap;
use std::ops::Range;

use rayon::prelude::*;

use examiner::Judgement;
use generate::generate;
use questions::{WITHOUT_EXACT, ask_all};
use spec::Spec;

/// How the program did on one model.
struct Marks {
    is_huge: bool,
    judgements: Vec<(&'static str, Judgement)>,
}

#[derive(Default)]
struct Tally {
    right: usize,
    tolerated: usize,
    unproved: usize,
    refused: usize,
    wrong: usize,
}

/// Keyed by whether the model's numbers are huge, and by the question.
type Tallies = BTreeMap<(bool, &'static str), Tally>;

impl Tally {
    fn add(&mut self, judgement: &Judgement) {
        match judgement {
            Judgement::Right => self.right += 1,
            Judgement::Tolerated => self.tolerated += 1,
            Judgement::Unproved(_) => self.unproved += 1,
            Judgement::Refused(_) => self.refused += 1,
            Judgement::Wrong(_) => self.wrong += 1,
        }
    }

    fn is_right_nine_times_in_ten(&self) -> bool {
        let total = self.right + self.tolerated + self.unproved + self.refused + self.wrong;
        10 * self.right >= 9 * total
    }
}

fn examine(seed: u64) -> Marks {
    let spec = generate(seed);
    let judgements = std::panic::catch_unwind(|| ask_all(&spec, seed))
        .unwrap_or_else(|_| vec![("any", Judgement::Wrong("a panic".into()))]);
    for (question, judgement) in &judgements {
        print_unless_right(seed, &spec, question, judgement);
    }
    Marks { is_huge: spec.is_huge(), judgements }
}

fn print_unless_right(seed: u64, spec: &Spec, question: &str, judgement: &Judgement) {
    let finding = match judgement {
        Judgement::Right => return,
        Judgement::Tolerated => format!("{question} tolerated"),
        Judgement::Unproved(why) | Judgement::Refused(why) => format!("{question} open: {why}"),
        Judgement::Wrong(what) => format!("{question}: {what}"),
    };
    println!("seed {seed}, {finding}\n{}", spec.text());
}

fn print_table(tallies: &Tallies) {
    println!("| numbers | question | right | within the tolerance | unproved | refused | wrong |");
    for (&(is_huge, question), tally) in tallies {
        let numbers = if is_huge { "to 1e12" } else { "to 3e9" };
        let Tally { right, tolerated, unproved, refused, wrong } = tally;
        println!(
            "| {numbers} | {question} | {right} | {tolerated} | {unproved} | {refused} | {wrong} |"
        );
    }
}

fn hold_to_the_oracle(seeds: Range<u64>) {
    let all_marks: Vec<Marks> = seeds.into_par_iter().map(examine).collect();
    let mut tallies = Tallies::new();
    for marks in all_marks {
        for (question, judgement) in marks.judgements {
            tallies.entry((marks.is_huge, question)).or_default().add(&judgement);
        }
    }
    print_table(&tallies);

    for (&(is_huge, question), tally) in &tallies {
        assert_eq!(tally.wrong, 0, "{question}");
        let may_stay_open = is_huge || question == WITHOUT_EXACT;
        assert!(
            may_stay_open || tally.is_right_nine_times_in_ten(),
            "{question} is too often left open"
        );
    }
}

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

#[test]
fn no_verdict_is_wrong() {
    hold_to_the_oracle(0..600);
}

#[test]
#[ignore = "takes minutes; `make test-long` runs it"]
fn no_verdict_is_wrong_in_a_long_run() {
    let first = setting("FIRST_SEED", 0);
    hold_to_the_oracle(first..first + setting("MODELS", 50_000));
}
