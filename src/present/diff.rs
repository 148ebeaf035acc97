//! Differences in words that are meant for the candidate's author, and marks as a table.

use super::{Conclusion, Present, assignment};
use crate::analysis::diff::{Counterexample, Equivalence, Point};
use crate::base::remedy::Wording;
use crate::base::table::row;
use crate::base::text::{joined, number, significant, some_of};
use crate::document::diff::Difference;
use crate::document::marks::{Mark, Marks};

/// A longer point is shown by its non-zero entries.
const MOST_SHOWN: usize = 12;
const MOST_NONZEROS: usize = 40;
const MOST_BROKEN: usize = 5;

impl Present for Difference {
    fn text(&self, _: Wording) -> String {
        paragraph(self.verdict().name(), self.sentences())
    }

    fn conclusion(&self) -> Conclusion {
        match self.verdict() {
            Equivalence::Equivalent => Conclusion::Yes,
            Equivalence::Undecided(_) => Conclusion::Undecided,
            _ => Conclusion::No,
        }
    }
}

impl Present for Marks {
    fn text(&self, _: Wording) -> String {
        let told =
            |mark: &Mark| format!("{}: {}", mark.file, paragraph(mark.verdict(), mark.sentences()));
        self.results.iter().map(told).collect()
    }

    fn conclusion(&self) -> Conclusion {
        let conclusions: Vec<_> = self.results.iter().map(Mark::conclusion).collect();
        let worst_first = [Conclusion::No, Conclusion::Undecided];
        worst_first.into_iter().find(|worst| conclusions.contains(worst)).unwrap_or(Conclusion::Yes)
    }
}

impl Marks {
    pub fn table(&self) -> Vec<Vec<String>> {
        let head =
            row!["file", "verdict", "broken", "lp_bound", "reference_lp_bound", "explanation"];
        [head].into_iter().chain(self.results.iter().map(Mark::row)).collect()
    }
}

impl Mark {
    fn conclusion(&self) -> Conclusion {
        match &self.result {
            Ok(difference) => difference.conclusion(),
            Err(error) if error.is_stop() => Conclusion::Undecided,
            Err(_) => Conclusion::No,
        }
    }

    fn sentences(&self) -> Vec<String> {
        match &self.result {
            Ok(difference) => difference.sentences(),
            Err(error) => vec![Mark::excuse(error)],
        }
    }

    fn row(&self) -> Vec<String> {
        let difference = self.result.as_ref().ok();
        let cell = |bound: Option<f64>| bound.map(number).unwrap_or_default();
        row![
            self.file,
            self.verdict(),
            joined(difference.into_iter().flat_map(Difference::broken), "; "),
            cell(difference.and_then(Difference::candidate_bound)),
            cell(difference.and_then(Difference::reference_bound)),
            joined(self.sentences(), " ")
        ]
    }
}

impl Difference {
    fn sentences(&self) -> Vec<String> {
        match self.verdict() {
            Equivalence::Equivalent => self.proof_sentences(),
            Equivalence::TooLoose { allowed, .. } => self.with_other_direction(allows(allowed)),
            Equivalence::TooTight { forbidden, .. } => {
                self.with_other_direction(forbids(forbidden))
            }
            Equivalence::Different { allowed, forbidden } => {
                vec![allows(allowed), forbids(forbidden)]
            }
            Equivalence::ObjectiveDiffers { point, reference, candidate } => {
                let worth = |value: &Option<f64>| value.map_or("unbounded".to_owned(), number);
                vec![format!(
                    "The points are the same, but at {} your objective is {}, not {}.",
                    spell(point),
                    worth(candidate),
                    worth(reference)
                )]
            }
            Equivalence::SenseDiffers | Equivalence::Undecided(_) => {
                self.reason().into_iter().collect()
            }
        }
    }

    fn proof_sentences(&self) -> Vec<String> {
        let within = self.tolerance().map(|tolerance| format!(", to within {}", number(tolerance)));
        let within = within.unwrap_or_default();
        let mut sentences =
            vec![format!("Proved: the same points, with the same objective{within}.")];
        if let (Some(yours), Some(theirs)) = (self.candidate_bound(), self.reference_bound()) {
            sentences.push(format!(
                "LP bound: yours {}, the reference's {}.",
                significant(yours, 8),
                significant(theirs, 8)
            ));
        }
        sentences
    }

    fn with_other_direction(&self, sentence: String) -> Vec<String> {
        match self.reason() {
            Some(reason) => vec![sentence, format!("The other direction is open: {reason}.")],
            None => vec![sentence],
        }
    }
}

fn paragraph(verdict: &str, sentences: Vec<String>) -> String {
    format!("{}\n  {}\n", verdict.replace('_', " "), joined(sentences, "\n  "))
}

fn allows(Counterexample { point, broken }: &Counterexample) -> String {
    format!("Yours allows {}, which breaks {}.", spell(point), some_of(broken, MOST_BROKEN))
}

fn forbids(Counterexample { point, broken }: &Counterexample) -> String {
    format!(
        "Yours forbids the legal point {}, through {}.",
        spell(point),
        some_of(broken, MOST_BROKEN)
    )
}

fn spell(point: &Point) -> String {
    let length = point.iter().count();
    if length <= MOST_SHOWN {
        return assignment(point.iter(), MOST_SHOWN);
    }
    let nonzero: Vec<_> = point.iter().filter(|(_, value)| *value != 0.0).collect();
    let rest = if nonzero.is_empty() || nonzero.len() == length { "" } else { " (the rest 0)" };
    assignment(nonzero, MOST_NONZEROS) + rest
}
