//! The rounds of a comparison, and what they show together.

use std::ops::RangeInclusive;

use serde::{Serialize, Serializer};

use crate::base::text::number;
use crate::base::tolerance::{CONJECTURE_MATCHES, difference, is_whole};
use crate::puzzles::{Minimum, Puzzle, Run};

/// What [`Puzzle::compare`] found.
#[derive(Clone, Debug)]
#[must_use]
pub struct Comparison {
    pub(crate) puzzle: Puzzle,
    sizes: RangeInclusive<u64>,
    pub(crate) conjecture: Option<String>,
    pub(super) rounds: Vec<Round>,
    /// On the methods that were left out.
    pub(crate) notes: Vec<String>,
    pub(crate) was_interrupted: bool,
}

/// The runs at one size, and what they prove together.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Round {
    /// The size.
    pub n: u64,
    /// One for each method that was still in the race.
    pub runs: Vec<Run>,
    /// What the bundled methods prove.
    pub minimum: Minimum,
    /// What is wrong with your own model, if anything.
    pub wrong_model: Option<String>,
    /// What the conjecture says.
    pub conjectured: Option<f64>,
}

impl Comparison {
    pub(super) fn new(
        puzzle: Puzzle,
        sizes: RangeInclusive<u64>,
        conjecture: Option<String>,
    ) -> Self {
        Self {
            puzzle,
            sizes,
            conjecture,
            rounds: Vec::new(),
            notes: Vec::new(),
            was_interrupted: false,
        }
    }

    /// By rising size. If the comparison was stopped, the last sizes are missing.
    pub fn rounds(&self) -> &[Round] {
        &self.rounds
    }

    /// Whether no method contradicts another, your own model included.
    pub fn agree(&self) -> bool {
        self.first_dispute().is_none() && self.first_wrong_model().is_none()
    }

    /// The least size at which the conjecture or your own model is shown to be wrong. They are
    /// right at every size only if [none is undecided](Comparison::first_undecided) either.
    pub fn first_difference(&self) -> Option<u64> {
        let faults = [self.first_wrong_model(), self.first_refutation()];
        faults.into_iter().flatten().map(|(size, _)| size).min()
    }

    /// The least size that no method decided.
    pub fn first_undecided(&self) -> Option<u64> {
        let decided = self.rounds.iter().take_while(|round| round.minimum.status().is_proved());
        self.sizes.clone().nth(decided.count())
    }

    /// Whether it was stopped before the last size.
    pub fn was_stopped(&self) -> bool {
        self.was_interrupted
    }

    /// On the methods that were left out, in words.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The least size whose optimum has more digits than the conjecture can be worked out to.
    pub(crate) fn first_beyond_doubles(&self) -> Option<u64> {
        let is_beyond = |round: &&Round| round.conjectured.is_some() && round.is_beyond_doubles();
        self.rounds.iter().find(is_beyond).map(|round| round.n)
    }

    pub(crate) fn first_dispute(&self) -> Option<(u64, String)> {
        self.first(|round| round.minimum.dispute().map(str::to_owned))
    }

    pub(crate) fn first_wrong_model(&self) -> Option<(u64, String)> {
        self.first(|round| round.wrong_model.clone())
    }

    pub(crate) fn first_refutation(&self) -> Option<(u64, String)> {
        self.first(Round::refutation)
    }

    /// Each run with its size.
    pub(crate) fn runs(&self) -> impl Iterator<Item = (u64, &Run)> {
        self.rounds.iter().flat_map(|round| round.runs.iter().map(|run| (round.n, run)))
    }

    fn first(&self, fault: impl Fn(&Round) -> Option<String>) -> Option<(u64, String)> {
        self.rounds.iter().find_map(|round| Some((round.n, fault(round)?)))
    }
}

impl Round {
    /// Doubles this large skip whole numbers, so that only the leading digits can be compared.
    fn is_beyond_doubles(&self) -> bool {
        self.minimum.cost().is_some_and(|cost| !is_whole(2.0 * cost.to_f64()))
    }

    /// How the conjecture fails at this size, if it does.
    fn refutation(&self) -> Option<String> {
        let guess = self.conjectured?;
        let truth = match &self.minimum {
            Minimum::Infeasible => "there is no solution".to_owned(),
            Minimum::Optimal(optimum) => {
                let unit = if self.is_beyond_doubles() { optimum.to_f64() } else { 1.0 };
                if difference(guess, optimum.to_f64()).abs() <= CONJECTURE_MATCHES * unit {
                    return None;
                }
                format!("the optimum is {}", optimum.brief())
            }
            _ => return None,
        };
        Some(format!("it says {}, but {truth}", number(guess)))
    }
}

#[derive(Serialize)]
struct Json<'a> {
    runs: Vec<RunJson<'a>>,
    agree: bool,
    first_difference: Option<u64>,
    first_undecided: Option<u64>,
    notes: &'a [String],
}

#[derive(Serialize)]
struct RunJson<'a> {
    #[serde(flatten)]
    run: &'a Run,
    n: u64,
    gap: Option<f64>,
}

impl Serialize for Comparison {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let json = Json {
            runs: self.runs().map(|(n, run)| RunJson { run, n, gap: run.gap() }).collect(),
            agree: self.agree(),
            first_difference: self.first_difference(),
            first_undecided: self.first_undecided(),
            notes: &self.notes,
        };
        json.serialize(serializer)
    }
}
