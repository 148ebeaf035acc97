//! `e < 0` in, `e' <= 0` out.
//!
//! ```text
//! before   0.5 i < 2    x < 2           for integer i and continuous x
//! after    i <= 3       x + ε <= 2
//! ```
//!
//! If the terms of `e` move in steps, then e < 0 exactly when e is at most the last step below
//! zero. A variable that skips some values does the same. Otherwise it takes the user's epsilon, or
//! is left weak.

use std::cell::OnceCell;

use super::compare::at_most_zero;
use super::holes::Holes;
use super::{Condition, Fault, Linear, Side, Variables};
use crate::base::tolerance::{ABSOLUTE, ROUNDING, snapped};
use crate::model::Model;

/// What becomes of a strict comparison whose terms have no steps.
#[derive(Clone, Copy)]
pub enum Strictness {
    Refused,
    Epsilon(f64),
    /// It is read as a weak one. The rows then allow the border too.
    Closed,
}

pub struct Tightener<'a> {
    strictness: Strictness,
    used_epsilon: Option<f64>,
    /// None if no use is to be made of the values that a variable skips.
    model: Option<&'a Model>,
    holes: OnceCell<Holes<'a>>,
}

impl<'a> Tightener<'a> {
    pub fn new(strictness: Strictness, model: Option<&'a Model>) -> Self {
        Self { strictness, used_epsilon: None, model, holes: OnceCell::new() }
    }

    pub fn used_epsilon(&self) -> Option<f64> {
        self.used_epsilon
    }

    pub fn below_zero(
        &mut self,
        linear: Linear,
        variables: &Variables,
    ) -> Result<Condition, Fault> {
        if let Some(step) = variables.step_of_terms(&linear) {
            return Ok(at_most_zero(one_step_lower(linear, step, variables), variables));
        }
        // Verification takes a smaller difference for none.
        let borderline = ABSOLUTE + 4.0 * ROUNDING * linear.constant.abs();
        if variables.ranges.least(&linear) >= 0.0 {
            return Ok(Condition::constant(false));
        }
        if variables.ranges.most(&linear) < -borderline {
            return Ok(Condition::constant(true));
        }
        if let Some(jump) = self.jump(&linear, variables).filter(|&jump| jump > 100.0 * borderline)
        {
            return Ok(at_most_zero(linear.shifted(jump), variables));
        }
        let epsilon = match self.strictness {
            Strictness::Refused => return Err(Fault::NeedsEpsilon),
            Strictness::Closed => return Ok(at_most_zero(linear, variables)),
            Strictness::Epsilon(epsilon) => epsilon,
        };
        if epsilon <= borderline {
            return Err(Fault::EpsilonTooSmall { epsilon, least: borderline });
        }
        self.used_epsilon = Some(epsilon);
        Ok(at_most_zero(linear.shifted(epsilon), variables))
    }

    /// How far below zero the expression is at least, if it is below at all. A sum of several terms
    /// must be zero where each is at its largest, as `-x - y` is for amounts.
    fn jump(&self, linear: &Linear, variables: &Variables) -> Option<f64> {
        let model = self.model?;
        let holes = self.holes.get_or_init(|| Holes::of(model));
        let of_term = |(variable, a): (u32, f64), from: f64| {
            let next = holes.next_value(variable as usize, from, -a.signum())?;
            Some((a * (next - from)).abs())
        };
        if let [(variable, a)] = linear.terms[..] {
            return of_term((variable, a), -linear.constant / a);
        }
        if variables.ranges.most(linear) != 0.0 {
            return None;
        }
        let jumps = linear.terms.iter().map(|&(variable, a)| {
            let from = variables.ranges.bound(variable, Side::maximizing(a));
            let step = variables.step(variable).filter(|step| from % step == 0.0);
            step.map(|step| a.abs() * step).or_else(|| of_term((variable, a), from))
        });
        jumps.collect::<Option<Vec<f64>>>()?.into_iter().reduce(f64::min)
    }
}

/// The expression counted in steps, and moved so that its last value below zero is zero.
fn one_step_lower(linear: Linear, step: f64, variables: &Variables) -> Linear {
    let steps = steps_to_reach(-linear.constant, step);
    let mut scaled = linear.scaled(1.0 / step);
    for (variable, a) in &mut scaled.terms {
        let own = variables.step(*variable).unwrap_or(1.0);
        *a = (*a * own).round() / own;
    }
    scaled.constant = 1.0 - steps;
    scaled
}

/// How many steps it takes to get at least this far.
fn steps_to_reach(distance: f64, step: f64) -> f64 {
    if distance.fract() != 0.0 || step.fract() != 0.0 {
        return snapped(distance / step).ceil();
    }
    // Whole numbers have no rounding error to forgive, and their remainder is exact.
    let rest = distance.rem_euclid(step);
    ((distance - rest) / step).round() + f64::from(rest > 0.0)
}
