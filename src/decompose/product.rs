//! A product, by the binary digits of the whole factor that has fewer values. Where both factors
//! depend on one integer, it is a parabola, and is tabulated.
//!
//! ```text
//! before   w*h, for w in 1..4                     a^2, for a in 0..3, if it is minimised
//! after    h + if(b₀, h, 0) + 2 if(b₁, h, 0),     max(a, 3 a - 2, 5 a - 6)
//!          where w = 1 + b₀ + 2 b₁
//! ```

use super::helpers::{Argument, Helpers};
use super::{lookup, piecewise};
use crate::base::error::Result;
use crate::base::tolerance::is_whole;
use crate::model::{Curve, Domain, Estimate, Expr, Var};

/// A parabola gets a chord between each two neighbouring values, up to this many.
const MOST_CHORDS: f64 = 4096.0;
/// Where its use is not convex, it gets a binary for each of up to this many values.
const MOST_CASES: f64 = 256.0;

pub fn decompose(
    factors: [&Argument; 2],
    estimate: Estimate,
    helpers: &mut Helpers,
) -> Result<Expr> {
    let [mut whole, mut other] = factors;
    if other.is_whole() && other.values.count() < whole.values.count() {
        std::mem::swap(&mut whole, &mut other);
    }
    if !is_whole(whole.range().width()) {
        return Err(helpers.missing_bound(whole));
    }
    let factor = helpers.in_one_variable(whole);
    let [(var, scale)] = factor.terms[..] else { return Ok(factor * &other.expr) };

    if let Some(second) = in_terms_of(&factor, &whole.expr, &other.expr)
        && let Some(parabola) = parabola(var, [&factor, &second], estimate, helpers)?
    {
        return Ok(parabola);
    }

    helpers.note("product: the binary digits of one factor, each of which switches the other on");
    let at_least = factor.constant + scale * helpers.domains[var.index()].lower;
    let digits = digits(var, helpers);
    helpers.spend(digits.len() * other.expr.len())?;
    let mut product = at_least * other.expr.clone();
    for (place, digit) in (0..).zip(digits) {
        product += scale * 2f64.powi(place) * (digit * &other.expr);
    }
    Ok(product)
}

/// The second factor in the one variable of `factor`, which stands for `first`, if it has no other.
fn in_terms_of(factor: &Expr, first: &Expr, second: &Expr) -> Option<Expr> {
    if second.functions.is_empty()
        && matches!(second.terms[..], [(var, _)] if var == factor.terms[0].0)
    {
        return Some(second.clone());
    }
    let are_parallel = first.terms == second.terms && first.functions == second.functions;
    are_parallel.then(|| factor.clone() + (second.constant - first.constant))
}

/// None if the variable has too many values.
fn parabola(
    var: Var,
    [first, second]: [&Expr; 2],
    estimate: Estimate,
    helpers: &mut Helpers,
) -> Result<Option<Expr>> {
    let Domain { lower, upper, .. } = helpers.domains[var.index()];
    if upper - lower > MOST_CHORDS {
        return Ok(None);
    }
    let at = |line: &Expr, x: f64| line.constant + line.terms[0].1 * x;
    let values = (lower as i64..=upper as i64).map(|x| x as f64);
    let points: Vec<[f64; 2]> = values.map(|x| [x, at(first, x) * at(second, x)]).collect();
    helpers.spend(points.len())?;
    let Ok(curve) = Curve::through(points) else { return Ok(None) };
    if let Some(envelope) = piecewise::envelope(&curve, &var.into(), estimate) {
        helpers.note("square: its use is convex, so it lies beyond each chord and needs no binary");
        return Ok(Some(envelope));
    }
    if upper - lower > MOST_CASES {
        return Ok(None);
    }
    helpers.note("square: each of its values times the binary that picks it");
    helpers.enumerated.push(var);
    let cases = curve.points().iter().map(|&[x, y]| (var.equals(x), y));
    Ok(Some(lookup::number_by_case(cases.collect(), estimate, helpers.style)))
}

/// The lowest first. Products with one factor share them.
fn digits(var: Var, helpers: &mut Helpers) -> Vec<Var> {
    if let Some(known) = helpers.digits.get(&var) {
        return known.clone();
    }
    let Domain { lower, upper, .. } = helpers.domains[var.index()];
    let count = u64::BITS - ((upper - lower) as u64).leading_zeros();
    let digits: Vec<Var> = (0..count).map(|_| helpers.binary()).collect();
    let distance: Expr = (0..).zip(&digits).map(|(place, &digit)| 2f64.powi(place) * digit).sum();
    helpers.define(var.equals(distance + lower));
    helpers.digits.insert(var, digits.clone());
    digits
}
