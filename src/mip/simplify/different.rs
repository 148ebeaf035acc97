//! `alldiff` in, comparisons out, in one of two ways.
//!
//! ```text
//! before      alldiff(x, y, z), each in 1..3
//! by pairs    x <> y and x <> z and y <> z
//! by values   x₁ + x₂ + x₃ = 1 and x = x₁ + 2 x₂ + 3 x₃, likewise for y and z,
//!             and xᵥ + yᵥ + zᵥ <= 1 for each value v
//! ```
//!
//! The second has a much tighter relaxation, and suits integer variables with few values.

use std::collections::BTreeMap;

use super::compare::at_most_zero;
use super::indicators::Indicators;
use super::{Condition, Linear, Variables};
use crate::model::{Expr, Model};

/// A variable has few values if there are at most this many for each item of the `alldiff`.
const VALUES_PER_ITEM: f64 = 4.0;

/// An item of the form x + k, with x an integer variable and k whole.
pub struct Shifted {
    pub variable: u32,
    pub shift: f64,
}

/// The difference of each two items. All differ if none of these is zero.
pub fn pairs(items: &[Expr]) -> impl Iterator<Item = Expr> {
    items.iter().enumerate().flat_map(move |(position, later)| {
        items[..position].iter().map(move |earlier| (earlier.clone() - later).merged())
    })
}

/// The items as shifted variables, if they suit the way by values.
pub fn with_few_values(
    items: &[Expr],
    model: &Model,
    variables: &Variables,
) -> Option<Vec<Shifted>> {
    let most_values = VALUES_PER_ITEM * items.len() as f64;
    let shifted = |item: &Expr| {
        let [(var, 1.0)] = item.terms[..] else { return None };
        if !model.owns(var) || !item.functions.is_empty() {
            return None;
        }
        let variable = var.index() as u32;
        let [lower, upper] = variables.ranges.of(variable);
        let is_whole = variables.domains[var.index()].integer && item.constant.fract() == 0.0;
        (is_whole && upper - lower < most_values)
            .then_some(Shifted { variable, shift: item.constant })
    };
    if items.len() > 2 { items.iter().map(shifted).collect() } else { None }
}

/// No value is taken twice. Each item comes as its variable's indicators and its shift.
pub fn each_value_once(items: &[(Indicators, f64)], variables: &Variables) -> Condition {
    let mut takers = BTreeMap::<i64, Linear>::new();
    for &(indicators, shift) in items {
        for offset in 0..indicators.count {
            let value = (indicators.lowest + shift) as i64 + i64::from(offset);
            takers.entry(value).or_default().terms.push((indicators.first + offset, 1.0));
        }
    }
    let at_most_one = |sum: Linear| at_most_zero(sum.merged().shifted(-1.0), variables);
    Condition::all(takers.into_values().map(at_most_one).collect())
}
