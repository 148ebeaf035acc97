//! A reference and a candidate with the same compared variables in, the verdict out.

use super::checks::Checker;
use super::review::Reviewer;
use super::search::DifferenceSearch;
use super::side::Side;
use super::{Agreement, Counterexample, Equivalence, Finding};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::options::Options;
use crate::base::remedy::Remedy;
use crate::base::tolerance::{
    DIFF_MARGIN, MARGIN_PER_EPSILON, NEGLIGIBLE_BLUR, ROUNDING, WIDEST_BLUR, is_short,
};
use crate::model::{Entry, Model};

/// The verdict may take this share of the time. The rest is for the details.
const FOR_THE_VERDICT: f64 = 0.85;

pub struct Pair<'a> {
    reference: Side<'a>,
    candidate: Side<'a>,
    entries: Vec<Entry>,
}

impl<'a> Pair<'a> {
    /// Each model comes with its compared variables.
    pub fn new(
        reference: (&'a Model, &[usize]),
        candidate: (&'a Model, &[usize]),
        options: &Options,
    ) -> Result<Self> {
        Ok(Self {
            entries: reference
                .1
                .iter()
                .map(|&index| reference.0.variable_names.entry(index))
                .collect(),
            reference: Side::new(reference.0, reference.1.to_vec(), options)?,
            candidate: Side::new(candidate.0, candidate.1.to_vec(), options)?,
        })
    }

    pub fn finding(&self) -> Finding {
        let Self { reference, candidate, .. } = self;
        let is_exact = self.blur() < NEGLIGIBLE_BLUR && self.sides().all(Side::is_discrete);
        let relaxations = [reference.lp_bound(), candidate.lp_bound()];
        let (verdict, agreement) = self.decide(
            &reference.with_share_of_time(FOR_THE_VERDICT),
            &candidate.with_share_of_time(FOR_THE_VERDICT),
        );
        let review =
            Reviewer { search: &self.search(), reference, candidate }.review(&verdict, agreement);
        // A constraint that is shown to be broken settles what the regions left open.
        let verdict = match (verdict, review.too_lax().next().cloned()) {
            (Equivalence::Undecided(doubt), Some(allowed)) => {
                Equivalence::TooLoose { allowed, doubt: Some(doubt) }
            }
            (Equivalence::TooTight { forbidden, .. }, Some(allowed)) => {
                Equivalence::Different { allowed, forbidden }
            }
            (verdict, _) => verdict,
        };
        let tolerance = (!is_exact).then(|| self.margin().max(self.blur()));
        Finding {
            verdict,
            relaxations,
            tolerance,
            guesses: Vec::new(),
            would_fit: Vec::new(),
            review,
        }
    }

    /// It stops at the first difference.
    pub fn is_equivalent(&self) -> bool {
        let Self { reference, candidate, .. } = self;
        let is_within = |inner, outer| matches!(self.counterexample(inner, outer), Ok(None));
        is_within(candidate, reference)
            && is_within(reference, candidate)
            && matches!(
                self.objectives(reference, candidate),
                Ok(Agreement::Same | Agreement::Negated)
            )
    }

    fn counterexample(&self, inner: &Side, outer: &Side) -> Result<Option<Counterexample>> {
        let search = &self.search();
        let in_a_gap = || Checker { search, inner, outer, known: None }.point_in_a_gap();
        Ok(search.counterexample(inner, outer)?.or_else(in_a_gap))
    }

    fn sides(&self) -> impl Iterator<Item = &Side<'a>> {
        [&self.reference, &self.candidate].into_iter()
    }

    fn search(&self) -> DifferenceSearch<'_> {
        DifferenceSearch { entries: &self.entries, margin: self.margin() }
    }

    fn margin(&self) -> f64 {
        let epsilons = self.sides().filter_map(|side| side.mip.trace.epsilon);
        epsilons.map(|epsilon| MARGIN_PER_EPSILON * epsilon).fold(DIFF_MARGIN, f64::max)
    }

    /// The digits that the rows have lost to their largest numbers, such as a third beside an M.
    fn blur(&self) -> f64 {
        let rows = self.sides().flat_map(|side| side.mip.rows());
        let numbers = rows.flat_map(|row| row.coefficients.iter().copied().chain([row.rhs]));
        let constants = self.sides().map(|side| side.mip.objective.constant);
        let merged = numbers.chain(constants).filter(|&number| !is_short(number));
        // A large M can swallow a fraction whole.
        let unmerged = self.sides().flat_map(|side| &side.mip.trace.unmerged);
        let factors = unmerged.flat_map(|row| &row.switched).map(|part| part.0);
        let swallowing = factors.filter(|m| ROUNDING * m.abs() > WIDEST_BLUR);
        ROUNDING * merged.chain(swallowing).map(f64::abs).fold(0.0, f64::max)
    }

    /// One counterexample settles that the models differ, even if the other direction is left open.
    fn decide(&self, reference: &Side, candidate: &Side) -> (Equivalence, Option<Agreement>) {
        let allowed = self.counterexample(candidate, reference).map_err(|error| self.reason(error));
        let forbidden =
            self.counterexample(reference, candidate).map_err(|error| self.reason(error));
        let verdict = match (allowed, forbidden) {
            (Ok(Some(allowed)), Ok(Some(forbidden))) => {
                Equivalence::Different { allowed, forbidden }
            }
            (Ok(Some(allowed)), other) => Equivalence::TooLoose { allowed, doubt: other.err() },
            (other, Ok(Some(forbidden))) => Equivalence::TooTight { forbidden, doubt: other.err() },
            (Err(error), _) | (_, Err(error)) => Equivalence::Undecided(error),
            (Ok(None), Ok(None)) => {
                return match self.objectives(reference, candidate) {
                    Ok(agreement) => (verdict_of(&agreement), Some(agreement)),
                    Err(error) => {
                        (Equivalence::Undecided(self.reason(error)), Some(Agreement::Open))
                    }
                };
            }
        };
        (verdict, None)
    }

    fn reason(&self, error: Error) -> Error {
        let error = if error.is_stop() {
            let advice = if self.sides().any(Side::has_helpers) {
                "smaller data would help, and so would comparing the helpers too, if both models \
                 have them"
            } else {
                "smaller data would help"
            };
            Error::new(ErrorKind::Stopped, "time ran out before a proof")
                .advise(advice)
                .with_remedy(Remedy::RaiseTimeLimit)
        } else if error.hint().is_none() {
            error.advise("tighter bounds, a smaller M or rounder data would help")
        } else {
            error
        };
        error.worded(self.reference.options.wording)
    }

    /// For models that allow the same points. A later objective that one lacks counts as 0.
    fn objectives(&self, reference: &Side, candidate: &Side) -> Result<Agreement> {
        let first = self.search().agreement(reference, candidate)?;
        let is_alike =
            |agreement: &Agreement| matches!(agreement, Agreement::Same | Agreement::Negated);
        if !is_alike(&first) {
            return Ok(first);
        }
        let levels = self.sides().map(|side| side.model.later_objectives.len()).max().unwrap_or(0);
        if levels > 0 && self.sides().any(Side::has_helpers) {
            let message = "objectives of lower priority are compared only if all variables are";
            return Err(
                Error::new(ErrorKind::Unproved, message).advise("compare one objective at a time")
            );
        }
        for level in 0..levels {
            let [theirs, ours] = [reference, candidate].map(|side| Model {
                objective: side.model.later_objectives.get(level).cloned(),
                ..side.model.without_objective()
            });
            let later = self
                .search()
                .agreement(&reference.with_model(&theirs)?, &candidate.with_model(&ours)?)?;
            if !is_alike(&later) {
                return Ok(later);
            }
        }
        if self.blur() > WIDEST_BLUR {
            let message =
                "no difference was found, but the MIP's numbers are too large to rule one out";
            let error = Error::new(ErrorKind::Unproved, message);
            return Err(error.advise("tighten the bounds, or choose larger units"));
        }
        Ok(first)
    }
}

fn verdict_of(agreement: &Agreement) -> Equivalence {
    match agreement.clone() {
        Agreement::Same | Agreement::Negated => Equivalence::Equivalent,
        Agreement::OtherSense => Equivalence::SenseDiffers,
        Agreement::Differs { point, reference, candidate, .. } => {
            Equivalence::ObjectiveDiffers { point, reference, candidate }
        }
        Agreement::Open => Equivalence::Undecided(Error::stopped()),
    }
}
