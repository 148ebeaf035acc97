//! Looks for a point at which two models differ. Whatever is found is confirmed on the original
//! models before it is reported. There are three methods:
//!
//! - If the compared variables are integers with few points, each point is tried in both models.
//! - If the outer model has no helpers, the CP engine looks for a point that satisfies the inner
//!   constraints and not all of the outer ones. That needs no M and no margin.
//! - Otherwise `containment` covers the inner model with regions that the outer one allows.

use super::containment::Containment;
use super::side::{PointStatus, Side, Worth};
use super::{Agreement, Counterexample, Point, unconfirmed};
use crate::base::error::Result;
use crate::base::tolerance::is_whole;
use crate::mip::simplify::Ranges;
use crate::model;
use crate::model::{Entry, Formula, Objective, Outcome};
use crate::solve::by_cp;
use crate::solve::plan::{Engines, is_linear};

/// So few points are tried at once, if a model has helpers of its own.
const FEW_POINTS: usize = 256;
/// Up to this many are tried if the regions have not settled it in half the time.
const MOST_POINTS: usize = 1 << 14;

pub struct DifferenceSearch<'a> {
    /// The compared variables, under the reference's names.
    pub entries: &'a [Entry],
    /// How far a point must break a row over continuous variables for the models to differ.
    pub margin: f64,
}

impl DifferenceSearch<'_> {
    pub fn named(&self, point: &[f64]) -> Point {
        Point(self.entries.iter().cloned().zip(point.iter().copied()).collect())
    }

    /// A point that `inner` allows and `outer` does not.
    pub fn counterexample(&self, inner: &Side, outer: &Side) -> Result<Option<Counterexample>> {
        let by_regions = |inner: &Side| {
            let outside = match point_outside(inner, outer) {
                Outcome::Optimal(found) => Some(found.values),
                Outcome::Infeasible => None,
                _ => Containment::new(inner, outer, self.margin).point_outside()?,
            };
            let is_sound =
                |values: &Vec<f64>| model::Point::new(values, None).satisfies(inner.model);
            outside
                .map(|values| {
                    is_sound(&values).then(|| inner.compared_part(&values)).ok_or_else(unconfirmed)
                })
                .transpose()
        };
        let is_outside = |point: &[f64]| {
            Ok(outer.at(point)? == PointStatus::Forbidden
                && inner.at(point)? != PointStatus::Forbidden)
        };
        let Some(point) = by_either(inner, outer, by_regions, is_outside)? else { return Ok(None) };
        let broken = outer.broken_by(&point)?;
        if broken.is_empty() {
            return Err(unconfirmed());
        }
        Ok(Some(Counterexample { point: self.named(&point), broken }))
    }

    /// For models that allow the same points.
    pub fn agreement(&self, reference: &Side, candidate: &Side) -> Result<Agreement> {
        let is_constant = |side: &Side| side.mip.objective.terms.is_empty();
        let is_opposed = reference.mip.sense != candidate.mip.sense
            && !is_constant(reference)
            && !is_constant(candidate);
        if !is_opposed {
            return self.values(reference, candidate);
        }
        let turned = |factor: f64| {
            let mut model = candidate.model.clone();
            model.objective = model.objective.map(|goal| Objective {
                sense: reference.mip.sense,
                expr: factor * goal.expr,
                ..goal
            });
            self.values(reference, &candidate.with_model(&model)?)
        };
        Ok(match turned(-1.0)? {
            Agreement::Same => Agreement::Negated,
            _ if matches!(turned(1.0), Ok(Agreement::Same)) => Agreement::OtherSense,
            Agreement::Differs { point, reference, candidate, .. } => {
                Agreement::Differs { point, reference, candidate, is_negated: true }
            }
            other => other,
        })
    }

    fn values(&self, reference: &Side, candidate: &Side) -> Result<Agreement> {
        let leading = if reference.mip.objective.terms.is_empty() { candidate } else { reference };
        let sign = leading.mip.sense.sign();
        let by_regions = |reference: &Side| {
            for (inner, outer) in
                [(candidate.until(reference), reference), (reference.clone(), candidate)]
            {
                if let Some(values) =
                    Containment::new(&inner, outer, self.margin).better_point(sign)?
                {
                    return Ok(Some(inner.compared_part(&values)));
                }
            }
            Ok(None)
        };
        let is_valued_apart = |point: &[f64]| {
            Ok(match (reference.at(point)?, candidate.at(point)?) {
                (PointStatus::Allowed(theirs), PointStatus::Allowed(ours)) => {
                    !are_equal(theirs, ours)
                }
                _ => false,
            })
        };
        let Some(point) = by_either(reference, candidate, by_regions, is_valued_apart)? else {
            return Ok(Agreement::Same);
        };
        let [theirs, ours] = [reference.worth_of(&point)?, candidate.worth_of(&point)?];
        if are_equal(theirs, ours) {
            return Err(unconfirmed());
        }
        let [reference, candidate] = [theirs, ours].map(|worth| worth.map(|worth| worth.value));
        Ok(Agreement::Differs {
            point: self.named(&point),
            reference,
            candidate,
            is_negated: false,
        })
    }
}

/// None is an objective without a limit.
fn are_equal(first: Option<Worth>, second: Option<Worth>) -> bool {
    match (first, second) {
        (Some(first), Some(second)) => {
            (first.value - second.value).abs() <= first.doubt.max(second.doubt)
        }
        _ => first.is_none() && second.is_none(),
    }
}

/// A point of `side` that passes the test, which `by_regions` finds another way.
fn by_either(
    side: &Side,
    other: &Side,
    by_regions: impl Fn(&Side) -> Result<Option<Vec<f64>>>,
    test: impl FnMut(&[f64]) -> Result<bool>,
) -> Result<Option<Vec<f64>>> {
    if (side.has_helpers() || other.has_helpers())
        && let Some(points) = Points::of(side, FEW_POINTS)
    {
        return points.find(test);
    }
    let Some(points) = Points::of(side, MOST_POINTS) else { return by_regions(side) };
    by_regions(&side.with_share_of_time(0.5))
        .or_else(|error| if side.is_stopped() { Err(error) } else { points.find(test) })
}

/// A box that holds each point of one model.
pub struct Points(Vec<[f64; 2]>);

impl Points {
    /// None unless there are at most `most`.
    pub fn of(side: &Side, most: usize) -> Option<Self> {
        if !side.compared.iter().all(|&column| side.mip.columns[column].integer) {
            return None;
        }
        let ranges = Ranges::implied(&side.mip);
        let ends: Vec<[f64; 2]> =
            side.compared.iter().map(|&column| ranges.of(column as u32)).collect();
        let count: f64 = ends.iter().map(|[lower, upper]| upper - lower + 1.0).product();
        let are_exact = ends.as_flattened().iter().all(|end| is_whole(2.0 * end));
        (are_exact && count <= most as f64).then_some(Self(ends))
    }

    /// The first point that passes the test.
    pub fn find(&self, mut test: impl FnMut(&[f64]) -> Result<bool>) -> Result<Option<Vec<f64>>> {
        let mut point: Vec<f64> = self.0.iter().map(|ends| ends[0]).collect();
        loop {
            if test(&point)? {
                return Ok(Some(point));
            }
            // Counts up, with the last variable running fastest.
            let Some(rising) = (0..point.len()).rfind(|&place| point[place] < self.0[place][1])
            else {
                return Ok(None);
            };
            point[rising] += 1.0;
            for (value, ends) in point.iter_mut().zip(&self.0).skip(rising + 1) {
                *value = ends[0];
            }
        }
    }
}

/// In the CP engine's units of work. What takes more is likely to need an LP.
const BUDGET: u64 = 4_000;

/// An optimum is such a point of the inner model, and `Infeasible` proves that there is none.
/// Anything else leaves the question to the MIP solver.
pub fn point_outside(inner: &Side, outer: &Side) -> Outcome {
    let is_whole = |side: &Side| {
        side.mip.trace.epsilon.is_none()
            && side.compared.iter().all(|&variable| side.model.domains[variable].integer)
    };
    let applies = Engines::allowed(&inner.options.clone().confirm(false), false) == Engines::Either
        && !outer.has_helpers()
        && is_whole(inner)
        && is_whole(outer)
        // A requirement would hold under the negation too.
        && outer.model.operands().all(|operand| operand.requirements().is_empty())
        && !(is_linear(inner.model) && is_linear(outer.model));
    if !applies {
        return Outcome::Unknown;
    }
    let mut joint = inner.model.without_objective();
    let counterparts = outer.compared.iter().copied().zip(inner.compared.iter().copied());
    let mut allowed =
        outer.model.formulas_over(&outer.model.constraints, &joint, counterparts.clone());
    for (theirs, ours) in counterparts {
        let domain = outer.model.domains[theirs].rounded();
        let var = joint.var(ours);
        allowed.extend(domain.lower.is_finite().then(|| var.ge(domain.lower)));
        allowed.extend(domain.upper.is_finite().then(|| var.le(domain.upper)));
    }
    joint.require("outside", !Formula::all(allowed));
    by_cp(&joint, &inner.options.with_budget(BUDGET))
        .map_or(Outcome::Unknown, |solved| solved.into_outcome())
}
