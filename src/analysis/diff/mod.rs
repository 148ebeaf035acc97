//! Decides whether two models allow the same points on the compared variables, and value them
//! alike.
//!
//! `containment` looks for a point that one model allows and the other does not, with the help of
//! `projection`, unless `logical` settles that first. Whatever they find is confirmed here on the
//! original models before it is reported.

mod containment;
mod logical;
mod matching;
mod projection;
mod side;
mod verdict;
mod wall;

use serde::{Deserialize, Serialize};

pub use matching::compared_entries;
pub use verdict::{Broken, Counterexample, Equivalence, Point};

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::options::Options;
use crate::base::tolerance::{
    DIFF_MARGIN, MARGIN_PER_EPSILON, NEGLIGIBLE_BLUR, ROUNDING, WIDEST_BLUR, is_short,
};
use crate::model::{self, Model};
use crate::solve::Outcome;
use containment::Containment;
use side::Side;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finding {
    pub verdict: Equivalence,
    /// The LP bounds of the reference and of the candidate.
    pub relaxations: [Option<f64>; 2],
    /// None if the comparison is exact.
    pub tolerance: Option<f64>,
}

pub fn diff(
    reference: &Model,
    candidate: &Model,
    compared: &[usize],
    options: &Options,
) -> Result<Finding> {
    let counterparts = matching::counterparts(reference, compared, candidate)?;
    let pair = Pair {
        reference: Side::new(reference, compared.to_vec(), options)?,
        candidate: Side::new(candidate, counterparts, options)?,
    };
    let is_exact = pair.blur() < NEGLIGIBLE_BLUR && pair.sides().all(Side::is_discrete);
    let relaxations = [pair.reference.lp_bound(options), pair.candidate.lp_bound(options)];
    let tolerance = (!is_exact).then(|| pair.margin().max(pair.blur()));
    let mut verdict = pair.decide(options);
    if matches!(verdict, Equivalence::Equivalent) {
        verdict = pair.decide_later_objectives(options)?;
    }
    Ok(Finding { verdict, relaxations, tolerance })
}

fn unconfirmed() -> Error {
    let message = "the models seem to differ, but by too little to confirm on the originals";
    Error::new(ErrorKind::Unverified, message)
}

struct Pair<'a> {
    reference: Side<'a>,
    candidate: Side<'a>,
}

impl<'a> Pair<'a> {
    fn sides(&self) -> impl Iterator<Item = &Side<'a>> {
        [&self.reference, &self.candidate].into_iter()
    }

    /// How far a point must break a row over continuous variables for the models to differ.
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
    fn decide(&self, options: &Options) -> Equivalence {
        let reason = |error: Error| {
            if error.is_stop() {
                Error::new(ErrorKind::Stopped, "time ran out before a proof")
            } else {
                error.worded(options.wording)
            }
        };
        let allowed = self.counterexample(&self.candidate, &self.reference).map_err(reason);
        let forbidden = self.counterexample(&self.reference, &self.candidate).map_err(reason);
        match (allowed, forbidden) {
            (Ok(Some(allowed)), Ok(Some(forbidden))) => {
                Equivalence::Different { allowed, forbidden }
            }
            (Ok(Some(allowed)), other) => Equivalence::TooLoose { allowed, doubt: other.err() },
            (other, Ok(Some(forbidden))) => Equivalence::TooTight { forbidden, doubt: other.err() },
            (Err(error), _) | (_, Err(error)) => Equivalence::Undecided(error),
            (Ok(None), Ok(None)) => self
                .decide_objectives()
                .unwrap_or_else(|error| Equivalence::Undecided(reason(error))),
        }
    }

    /// For models that allow the same points.
    fn decide_objectives(&self) -> Result<Equivalence> {
        let Self { reference, candidate } = self;
        let is_constant = |side: &Side| side.mip.objective.terms.is_empty();
        if reference.mip.sense != candidate.mip.sense && !self.sides().any(is_constant) {
            return Ok(Equivalence::SenseDiffers);
        }
        let sense = if is_constant(reference) { candidate.mip.sense } else { reference.mip.sense };
        for (inner, outer) in [(candidate, reference), (reference, candidate)] {
            let better =
                Containment::new(inner, outer, self.margin()).better_point(sense.sign())?;
            if let Some(values) = better {
                return self.objective_differs_at(&inner.compared_part(&values));
            }
        }
        if self.blur() > WIDEST_BLUR {
            let message =
                "no difference was found, but the rows' numbers are too large to rule one out";
            let error = Error::new(ErrorKind::Unproved, message);
            return Err(error.advise("tighten the bounds, or choose larger units"));
        }
        Ok(Equivalence::Equivalent)
    }

    /// For models that are alike but for those. One that a model lacks counts as 0.
    fn decide_later_objectives(&self, options: &Options) -> Result<Equivalence> {
        let levels = self.sides().map(|side| side.model.later_objectives.len()).max().unwrap_or(0);
        if levels > 0 && self.sides().any(|side| side.compared.len() < side.model.domains.len()) {
            let message = "objectives of lower priority are compared only if all variables are";
            return Ok(Equivalence::Undecided(Error::new(ErrorKind::Unproved, message)));
        }
        for level in 0..levels {
            let [reference, candidate] = [&self.reference, &self.candidate].map(|side| Model {
                objective: side.model.later_objectives.get(level).cloned(),
                ..side.model.without_objective()
            });
            let pair = Pair {
                reference: Side::new(&reference, self.reference.compared.clone(), options)?,
                candidate: Side::new(&candidate, self.candidate.compared.clone(), options)?,
            };
            match pair.decide_objectives() {
                Ok(Equivalence::Equivalent) => {}
                other => return Ok(other.unwrap_or_else(Equivalence::Undecided)),
            }
        }
        Ok(Equivalence::Equivalent)
    }

    fn objective_differs_at(&self, point: &[f64]) -> Result<Equivalence> {
        let reference = self.reference.worth_of(point)?;
        let candidate = self.candidate.worth_of(point)?;
        let is_same = match (reference, candidate) {
            (Some(theirs), Some(ours)) => {
                (theirs.value - ours.value).abs() <= theirs.doubt.max(ours.doubt)
            }
            (theirs, ours) => theirs.is_none() && ours.is_none(),
        };
        if is_same {
            return Err(unconfirmed());
        }
        Ok(Equivalence::ObjectiveDiffers {
            point: self.named(point),
            reference: reference.map(|worth| worth.value),
            candidate: candidate.map(|worth| worth.value),
        })
    }

    /// A point that `inner` allows and `outer` does not.
    fn counterexample(&self, inner: &Side, outer: &Side) -> Result<Option<Counterexample>> {
        let outside = match logical::point_outside(inner, outer) {
            Outcome::Optimal(found) => Some(found.values),
            Outcome::Infeasible => None,
            _ => Containment::new(inner, outer, self.margin()).point_outside()?,
        };
        let Some(values) = outside else { return Ok(None) };
        let point = inner.compared_part(&values);
        let broken = outer.broken_by(&point)?;
        if broken.is_empty() || !model::Point::new(&values, None).satisfies(inner.model) {
            return Err(unconfirmed());
        }
        Ok(Some(Counterexample { point: self.named(&point), broken }))
    }

    fn named(&self, point: &[f64]) -> Point {
        let names = &self.reference.model.variable_names;
        let entries = self.reference.compared.iter().map(|&index| names.entry(index));
        Point(entries.zip(point.iter().copied()).collect())
    }
}
