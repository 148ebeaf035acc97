//! A product, by the binary digits of the whole factor that has fewer values. Where both factors
//! depend on one integer, it is a `parabola`.
//!
//! ```text
//! before   w*h, for w in 1..4
//! after    h + if(b₀, h, 0) + 2 if(b₁, h, 0),  where w = 1 + b₀ + 2 b₁
//! ```

use super::Style;
use super::helpers::{Argument, Helpers};
use super::parabola::Parabola;
use crate::base::error::Result;
use crate::base::tolerance::is_whole;
use crate::model::estimate::Estimate;
use crate::model::expr::Expr;
use crate::model::{Domain, Var};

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

    let parabola = in_terms_of(&factor, &whole.expr, &other.expr)
        .and_then(|second| Parabola::new(var, [&factor, &second], helpers));
    if let Some(parabola) = &parabola
        && let Some(table) = parabola.tabulated(estimate, helpers)?
    {
        return Ok(table);
    }

    helpers.note("product: the binary digits of one factor, each of which switches the other on");
    let at_least = factor.constant + scale * helpers.domains[var.index()].lower;
    let digits = digits(var, helpers);
    helpers.spend(digits.len() * other.expr.len())?;
    let mut product = at_least * other.expr.clone();
    for (place, digit) in (0..).zip(digits) {
        product += scale * 2f64.powi(place) * (digit * &other.expr);
    }
    if let Some(parabola) = parabola.filter(|_| helpers.style == Style::Rows) {
        parabola.support(&product, helpers);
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
