//! A difference in, remarks for the candidate's author out: what is wrong, in plain words, each
//! with the point that shows it. They name the reference's constraints, and never quote them.

use super::Difference;
use super::diff::{Agreement, Counterexample, CutOff, Enforcement, Equivalence, Optimum, Point};
use crate::base::remedy::{Remedy, Wording};
use crate::base::text::{number, significant, some_of};

const MOST_BROKEN: usize = 5;
/// Of one kind, the rest are only counted.
const MOST_REMARKS: usize = 20;

/// A sentence, which may have a point in its middle.
pub struct Remark<'a> {
    pub before: String,
    pub point: Option<&'a Point>,
    pub after: String,
}

impl<'a> Remark<'a> {
    pub fn plain(sentence: String) -> Self {
        Self { before: sentence, point: None, after: String::new() }
    }

    fn at(before: &str, point: &'a Point, after: String) -> Self {
        Self { before: before.to_owned(), point: Some(point), after }
    }

    fn allows(Counterexample { point, broken }: &'a Counterexample) -> Self {
        Self::at("Yours allows", point, format!(", which breaks {}.", some_of(broken, MOST_BROKEN)))
    }

    fn forbids(what: &str, Counterexample { point, broken }: &'a Counterexample) -> Self {
        Self::at(
            &format!("Yours forbids the {what} point"),
            point,
            format!(", because of {}.", some_of(broken, MOST_BROKEN)),
        )
    }
}

impl Difference {
    pub(super) fn remarks(&self, wording: Option<Wording>) -> Vec<Remark<'_>> {
        let mut remarks = Vec::new();
        if self.is_equivalent() {
            let within =
                self.tolerance().map(|tolerance| format!(", to within {}", number(tolerance)));
            remarks.push(Remark::plain(format!(
                "Proved: the same points, with the same objective{}.",
                within.unwrap_or_default()
            )));
        }
        remarks.extend(some(self.on_what_it_allows()));
        remarks.extend(some(self.on_what_it_forbids()));
        remarks.extend(self.on_the_objective());
        remarks.extend(
            self.on_what_is_open().into_iter().chain(self.on_the_figures()).map(Remark::plain),
        );
        remarks.extend(some(self.on_the_guesses(wording).into_iter().map(Remark::plain).collect()));
        remarks
    }

    fn on_what_it_allows(&self) -> Vec<Remark<'_>> {
        let each: Vec<Remark> = self.0.review.too_lax().map(Remark::allows).collect();
        if each.is_empty() {
            self.verdict().wrongly_allowed().map(Remark::allows).into_iter().collect()
        } else {
            each
        }
    }

    fn on_what_it_forbids(&self) -> Vec<Remark<'_>> {
        let review = &self.0.review;
        let first = self.verdict().wrongly_forbidden().filter(|_| review.too_strict.is_empty());
        let mut remarks: Vec<Remark> = first
            .into_iter()
            .chain(&review.too_strict)
            .map(|example| Remark::forbids("legal", example))
            .collect();
        let (sentence, lost) = match &review.cut_off {
            None => return remarks,
            Some(CutOff::NoOptimum) => (
                "It cuts off only points that are not optimal with these data, as a tight M does.",
                None,
            ),
            Some(CutOff::SomeOptima(lost)) => ("It keeps an optimum, but not each.", Some(lost)),
            Some(CutOff::EveryOptimum(lost)) => ("It cuts off every optimum.", Some(lost)),
        };
        remarks.push(Remark::plain(sentence.to_owned()));
        remarks.extend(lost.map(|lost| Remark::forbids("optimal", lost)));
        remarks
    }

    fn on_the_objective(&self) -> Option<Remark<'_>> {
        let sentence = match &self.0.review.objective {
            Agreement::Differs { point, reference, candidate, is_negated } => {
                let worth = |value: &Option<f64>| value.map_or("unbounded".to_owned(), number);
                let has_same_points =
                    matches!(self.verdict(), Equivalence::ObjectiveDiffers { .. });
                let before = if has_same_points { "The points are the same, but at" } else { "At" };
                let yours =
                    if *is_negated { "the negative of your objective" } else { "your objective" };
                return Some(Remark::at(
                    before,
                    point,
                    format!(" {yours} is {}, not {}.", worth(candidate), worth(reference)),
                ));
            }
            Agreement::OtherSense => {
                "The objective is right, but one model minimises it and the other maximises."
            }
            Agreement::Negated => {
                "Your objective has the other sign and the other sense, which comes to the same."
            }
            Agreement::Same | Agreement::Open => return None,
        };
        Some(Remark::plain(sentence.to_owned()))
    }

    fn on_what_is_open(&self) -> Vec<String> {
        let open =
            self.checks().iter().filter(|check| matches!(check.enforcement, Enforcement::Open));
        let open = some_of(open.map(|check| &check.name), MOST_BROKEN);
        let reason = self.reason().and_then(|reason| match self.verdict() {
            Equivalence::SenseDiffers => None,
            Equivalence::Undecided(_) | Equivalence::NotLinear(_) => Some(reason),
            _ => Some(format!("The other direction is open: {reason}.")),
        });
        reason
            .into_iter()
            .chain((!open.is_empty()).then(|| format!("It is open whether yours enforces {open}.")))
            .collect()
    }

    fn on_the_figures(&self) -> Vec<String> {
        let mut sentences = Vec::new();
        let [theirs, ours] = self.0.review.optima.map(|optimum| match optimum {
            Optimum::Value(value) => Some(number(value)),
            Optimum::Infeasible => Some("none, for it has no solution".to_owned()),
            Optimum::Unbounded => Some("unbounded".to_owned()),
            Optimum::Unknown => None,
        });
        if let (Some(theirs), Some(ours), false) = (theirs, ours, self.is_equivalent()) {
            sentences.push(format!("Optimum: yours {ours}, the reference's {theirs}."));
        }
        if self.seems_to_lack_a_constant() {
            let sentence = "The optima differ by as much as the values at that point, so a \
                constant may be missing. PuLP leaves the objective's constant out of its LP files.";
            sentences.push(sentence.to_owned());
        }
        if let (Some(ours), Some(theirs)) = (self.candidate_bound(), self.reference_bound()) {
            let [ours, theirs] = [ours, theirs].map(|bound| significant(bound, 8));
            sentences.push(format!("LP bound: yours {ours}, the reference's {theirs}."));
        }
        sentences
    }

    fn seems_to_lack_a_constant(&self) -> bool {
        let Agreement::Differs { reference, candidate, .. } = self.0.review.objective else {
            return false;
        };
        let gap = |a: Option<f64>, b: Option<f64>| Some(significant(a? - b?, 8));
        let between_optima = gap(self.reference_optimum(), self.candidate_optimum());
        let relaxed = gap(self.reference_bound(), self.candidate_bound());
        between_optima.is_some()
            && [gap(reference, candidate), relaxed].iter().all(|it| *it == between_optima)
    }

    fn on_the_guesses(&self, wording: Option<Wording>) -> Vec<String> {
        let in_words =
            |remedy| wording.map_or("ask your marker".to_owned(), |it| it.remedy(&remedy));
        let guesses = self.guesses().iter();
        let mut sentences: Vec<String> = guesses
            .map(|guess| {
                format!(
                    "Guessed that your {} is the reference's {}: {}.",
                    guess.theirs, guess.name, guess.reason
                )
            })
            .collect();
        if !self.0.would_fit.is_empty() {
            let remedy = in_words(Remedy::MapVariables(self.0.would_fit.clone()));
            let finding = "With its indices in another order it is equivalent";
            sentences.insert(0, format!("{finding}. If that is meant, {remedy}."));
        } else if !sentences.is_empty() && !self.is_equivalent() {
            let remedy = in_words(Remedy::NameComparedVariables);
            sentences.insert(
                0,
                format!(
                    "This verdict rests on a guess. If the guess is wrong, so is the \
                    verdict: {remedy}."
                ),
            );
        }
        sentences
    }
}

fn some(mut remarks: Vec<Remark>) -> Vec<Remark> {
    if let Some(rest @ 1..) = remarks.len().checked_sub(MOST_REMARKS) {
        remarks
            .splice(MOST_REMARKS.., [Remark::plain(format!("There are {rest} more like these."))]);
    }
    remarks
}
