//! Looks for a point at which two models differ, by the method that suits them. Whatever is found
//! is confirmed here on the original models before it is reported.

use super::containment::Containment;
use super::points::Points;
use super::side::{Verdict, Worth};
use super::{Agreement, Counterexample, Point, Side, logical, unconfirmed};
use crate::base::error::Result;
use crate::model::{self, Entry, Objective};
use crate::solve::Outcome;

/// So few points are tried at once, if a model has helpers of its own.
const FEW_POINTS: usize = 256;
/// Up to this many are tried if the regions have not settled it in half the time.
const MOST_POINTS: usize = 1 << 14;

pub struct Search<'a> {
    /// The compared variables, under the reference's names.
    pub entries: &'a [Entry],
    /// How far a point must break a row over continuous variables for the models to differ.
    pub margin: f64,
}

impl Search<'_> {
    pub fn named(&self, point: &[f64]) -> Point {
        Point(self.entries.iter().cloned().zip(point.iter().copied()).collect())
    }

    /// A point that `inner` allows and `outer` does not.
    pub fn counterexample(&self, inner: &Side, outer: &Side) -> Result<Option<Counterexample>> {
        let by_regions = |inner: &Side| {
            let outside = match logical::point_outside(inner, outer) {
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
            Ok(outer.at(point)? == Verdict::Forbidden && inner.at(point)? != Verdict::Forbidden)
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
                (Verdict::Allowed(theirs), Verdict::Allowed(ours)) => !are_equal(theirs, ours),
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
