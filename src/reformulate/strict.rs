//! `e < 0` in, `e' <= 0` out.
//!
//! If the terms of `e` move in steps of s, then e < 0 exactly when e is at most the last step below zero.
//! Otherwise the user's epsilon gives e + ε ≤ 0.

use super::builder::Builder;
use super::normal::Condition;
use super::{Linear, RowSense, Rule};
use crate::base::error::{ErrorKind, Result};
use crate::base::text::{number, significant};
use crate::base::tolerance::{ABSOLUTE, ROUNDING, convergents, snapped};

const LARGEST_DENOMINATOR: f64 = 4e6;

impl Builder<'_> {
    pub fn below_zero(&mut self, difference: Linear) -> Result<Condition> {
        if let Some(step) = self.step_of_terms(&difference) {
            let steps = snapped(-difference.constant / step);
            let mut scaled = difference.scaled(1.0 / step);
            for (column, a) in &mut scaled.terms {
                let own = self.step(*column).unwrap_or(1.0);
                *a = (*a * own).round() / own;
            }
            scaled.constant = 1.0 - steps.ceil();
            return Ok(self.at_most_zero(scaled));
        }
        // Verification takes a smaller difference for none.
        let borderline = ABSOLUTE + 4.0 * ROUNDING * difference.constant.abs();
        if self.trace.ranges.least(&difference) >= 0.0 {
            return Ok(Condition::constant(false));
        }
        if self.trace.ranges.most(&difference) < -borderline {
            return Ok(Condition::constant(true));
        }
        match self.options.epsilon {
            Some(epsilon) if epsilon > borderline => {
                self.trace.epsilon = Some(epsilon);
                Ok(self.at_most_zero(difference.shifted(epsilon)))
            }
            Some(epsilon) => {
                let what = format!("cannot tell an epsilon of {} from rounding error", number(epsilon));
                let hint = format!("give --epsilon a value above {}", significant(borderline, 2));
                Err(self.error(ErrorKind::NeedsEpsilon, &what).with_hint(hint))
            }
            None => {
                let what =
                    "needs a strict comparison, written or made by negation, of values that are not whole";
                let hint = "say with --epsilon how far apart counts as different, such as --epsilon 0.001";
                Err(self.error(ErrorKind::NeedsEpsilon, what).advise(hint))
            }
        }
    }

    /// Enforces a strict comparison that must always hold.
    pub fn enforce_strict(&mut self, condition: Condition) -> Result<()> {
        match condition {
            Condition::Inequality(difference) => self.row(*difference, RowSense::Le, Rule::Strict),
            other => self.enforce(other, &Linear::constant(1.0)),
        }
    }

    fn step(&self, column: u32) -> Option<f64> {
        self.trace.step(&self.mip.columns, column)
    }

    pub fn step_of_terms(&self, linear: &Linear) -> Option<f64> {
        self.trace.step_of_terms(&self.mip.columns, linear)
    }
}

/// The largest number of which all values are whole multiples, if they are simple fractions.
pub fn common_step(values: impl IntoIterator<Item = f64> + Clone) -> Option<f64> {
    let mut denominator = 1.0;
    for value in values.clone() {
        denominator *= denominator_of(value * denominator)?;
        if denominator > LARGEST_DENOMINATOR {
            return None;
        }
    }
    let divisor = values.into_iter().map(|value| (value * denominator).round().abs()).fold(0.0, gcd);
    Some(divisor.max(1.0) / denominator)
}

/// The least q for which q · value is whole, by continued fractions.
fn denominator_of(value: f64) -> Option<f64> {
    let is_exact = |&(p, q): &(f64, f64)| (value * q - p).abs() <= 2.0 * ROUNDING * p.abs();
    convergents(value, LARGEST_DENOMINATOR).find(is_exact).map(|(_, q)| q)
}

fn gcd(a: f64, b: f64) -> f64 {
    if b > 0.0 { gcd(b, a % b) } else { a }
}
