//! Holds every command's verdict to exact arithmetic, on seeded model texts with awkward numbers.
//!
//! `generate` makes a `spec`, which is spelt as text for the program and solved apart by `enumerate`. The two
//! share no code but the fractions. `questions` asks both. `make test-long` runs 50,000 models.

mod enumerate;
mod generate;
mod questions;
mod spec;

use std::collections::BTreeMap;
use std::ops::Range;

use rayon::prelude::*;

use generate::generate;
use questions::{Judgement, ask_all};

#[derive(Default)]
struct Tally {
    right: usize,
    tolerated: usize,
    unproved: usize,
    refused: usize,
    wrong: usize,
}

impl Tally {
    fn total(&self) -> usize {
        self.right + self.tolerated + self.unproved + self.refused + self.wrong
    }
}

fn hold_to_the_oracle(seeds: Range<u64>) {
    let judge = |seed: u64| {
        let spec = generate(seed);
        let judgements = std::panic::catch_unwind(|| ask_all(&spec, seed))
            .unwrap_or_else(|_| vec![("any", Judgement::Wrong("a panic".into()))]);
        for (question, judgement) in &judgements {
            match judgement {
                Judgement::Wrong(what) => println!("seed {seed}, {question}: {what}\n{}", spec.text()),
                Judgement::Unproved(why) | Judgement::Refused(why) => {
                    println!("seed {seed}, {question} open: {why}\n{}", spec.text())
                }
                Judgement::Tolerated => println!("seed {seed}, {question} tolerated\n{}", spec.text()),
                Judgement::Right => {}
            }
        }
        (spec.is_huge(), judgements)
    };
    let results: Vec<_> = seeds.into_par_iter().map(judge).collect();

    let mut tallies = BTreeMap::<(bool, &str), Tally>::new();
    for (is_huge, judgements) in results {
        for (question, judgement) in judgements {
            let tally = tallies.entry((is_huge, question)).or_default();
            match judgement {
                Judgement::Right => tally.right += 1,
                Judgement::Tolerated => tally.tolerated += 1,
                Judgement::Unproved(_) => tally.unproved += 1,
                Judgement::Refused(_) => tally.refused += 1,
                Judgement::Wrong(_) => tally.wrong += 1,
            }
        }
    }
    println!("| numbers | question | right | within the tolerance | unproved | refused | wrong |");
    for ((is_huge, question), Tally { right, tolerated, unproved, refused, wrong }) in &tallies {
        let numbers = if *is_huge { "to 1e12" } else { "to 3e9" };
        println!("| {numbers} | {question} | {right} | {tolerated} | {unproved} | {refused} | {wrong} |");
    }
    for (&(is_huge, question), tally) in &tallies {
        assert_eq!(tally.wrong, 0, "{question}");
        let may_stay_open = is_huge || question == questions::WITHOUT_EXACT;
        assert!(may_stay_open || 10 * tally.right >= 9 * tally.total(), "{question} is too often left open");
    }
}

#[test]
fn no_verdict_is_wrong() {
    hold_to_the_oracle(0..600);
}

#[test]
#[ignore = "takes minutes; `make test-long` runs it"]
fn no_verdict_is_wrong_in_a_long_run() {
    let setting =
        |name: &str, default: u64| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let first = setting("FIRST_SEED", 0);
    hold_to_the_oracle(first..first + setting("MODELS", 50_000));
}
