//! How far a point and its cost may be from the exact truth, since the program works in doubles.
//!
//! Comparisons over integers alone must hold exactly. The others get some slack.

use dashu_ratio::RBig;

use super::enumerate::{Truth, least};
use super::spec::{Affine, Claim, Cost, Spec, Variable, decimal, double};

/// A written M below this is added to the constant, and that sum has its own rounding error.
const ADDED_M_LIMIT: i64 = 10_000_000_000;

/// Whether the point is a solution, within the tolerance.
pub fn allows(spec: &Spec, point: &[RBig]) -> bool {
    let is_within = spec.variables.iter().zip(point).all(|(variable, x)| may_take(variable, x));
    is_within && spec.claims.iter().all(|claim| holds(spec, claim, point))
}

fn may_take(variable: &Variable, x: &RBig) -> bool {
    if let Some(values) = &variable.values {
        return values.contains(x);
    }
    variable.lower.as_ref().is_none_or(|lower| x >= lower)
        && variable.upper.as_ref().is_none_or(|upper| x <= upper)
}

fn holds(spec: &Spec, claim: &Claim, point: &[RBig]) -> bool {
    let at_most_zero = |left: &Affine| left.at(point) <= slack(spec, left, point);
    match claim {
        Claim::AtMostZero(left) => at_most_zero(left),
        Claim::Zero(left) => at_most_zero(left) && at_most_zero(&left.negated()),
        Claim::BelowZero(left) => left.at(point) < RBig::ZERO,
        Claim::Is(index, truth) => point[*index].is_one() == *truth,
        Claim::All(claims) => claims.iter().all(|claim| holds(spec, claim, point)),
        Claim::Any(claims) => claims.iter().any(|claim| holds(spec, claim, point)),
        Claim::Switched(index, left, m) => {
            point[*index].is_zero()
                || left.at(point) <= slack(spec, left, point) + slack_for_m(left, m.as_ref())
        }
    }
}

/// How far above zero `left` may be.
fn slack(spec: &Spec, left: &Affine, point: &[RBig]) -> RBig {
    if left.has_continuous_term(&spec.variables) {
        RBig::try_from(1e-6 + 2e-15 * size(left, point)).unwrap()
    } else {
        RBig::ZERO
    }
}

fn slack_for_m(left: &Affine, m: Option<&RBig>) -> RBig {
    match m {
        Some(m) if !left.constant.is_int() && *m < RBig::from(ADDED_M_LIMIT) => m * decimal(1, 15),
        _ => RBig::ZERO,
    }
}

/// The sum of the sizes of an expression's terms, which its rounding error goes with.
fn size(affine: &Affine, point: &[RBig]) -> f64 {
    let terms = affine.coefficients.iter().zip(point).map(|(a, x)| double(&(a * x)).abs());
    terms.sum::<f64>() + double(&affine.constant).abs()
}

/// A row's rounding error goes with its terms. An M of up to a million may be among them.
pub fn rounding_error(left: &Affine, point: &[RBig]) -> f64 {
    1e-15 * (size(left, point) + 1e6)
}

pub fn cost_tolerance(spec: &Spec, point: &[RBig]) -> f64 {
    let sizes = spec.costs.iter().map(|cost| size_of_cost(cost, point));
    2e-5 + 4e-15 * sizes.sum::<f64>()
}

fn size_of_cost(cost: &Cost, point: &[RBig]) -> f64 {
    match cost {
        Cost::Plain(affine) | Cost::Product(_, affine) => size(affine, point),
        Cost::Abs(weight, inner) => size(&inner.times(weight), point),
        Cost::Max(weight, a, b) => size(&a.times(weight), point).max(size(&b.times(weight), point)),
        Cost::Fee(..) => 0.0,
    }
}

/// The least cost if each comparison over continuous variables is loosened by `amount` of it.
/// Infinity stands for no least cost.
pub fn least_if_loosened(spec: &Spec, amount: &dyn Fn(&Affine) -> f64) -> f64 {
    let loosened = |left: &Affine| {
        let mut loose = left.clone();
        if left.has_continuous_term(&spec.variables) {
            loose.constant -= RBig::try_from(amount(left)).unwrap();
        }
        loose
    };
    let mut loose_spec = spec.clone();
    for claim in &mut loose_spec.claims {
        loosen(claim, &loosened);
    }
    for cost in &mut loose_spec.costs {
        if let Cost::Fee(_, excess) = cost {
            *excess = loosened(excess);
        }
    }
    match least(&loose_spec) {
        Truth::Least(least) => double(&least),
        Truth::Infeasible | Truth::Unbounded => f64::INFINITY,
    }
}

fn loosen(claim: &mut Claim, loosened: &dyn Fn(&Affine) -> Affine) {
    match claim {
        Claim::AtMostZero(left) | Claim::Switched(_, left, _) => *left = loosened(left),
        Claim::Zero(left) => {
            let at_most = Claim::AtMostZero(loosened(left));
            let at_least = Claim::AtMostZero(loosened(&left.negated()));
            *claim = Claim::All(vec![at_most, at_least]);
        }
        Claim::All(claims) | Claim::Any(claims) => {
            for claim in claims {
                loosen(claim, loosened);
            }
        }
        Claim::BelowZero(_) | Claim::Is(..) => {}
    }
}
