//! The step between the values that an expression can take: 0.05 for `0.1 i + 0.25 j`.

use rustc_hash::FxHashMap;

use super::Linear;
use crate::base::tolerance::{STEPS_PER_UNIT, common_denominator};
use crate::model::Domain;

/// The steps of helpers that are not declared integer, such as the maximum of two integers.
#[derive(Clone, Debug, Default)]
pub struct Steps(FxHashMap<u32, f64>);

impl Steps {
    pub fn insert(&mut self, variable: u32, step: f64) {
        self.0.insert(variable, step);
    }

    /// Every true value of the variable is a multiple of this.
    pub fn of(&self, domains: &[Domain], variable: u32) -> Option<f64> {
        if domains[variable as usize].integer { Some(1.0) } else { self.0.get(&variable).copied() }
    }

    pub fn of_terms(&self, domains: &[Domain], linear: &Linear) -> Option<f64> {
        let steps = linear.terms.iter().map(|&(variable, a)| Some(a * self.of(domains, variable)?));
        common_step(steps.collect::<Option<Vec<_>>>()?)
    }
}

/// The largest number of which all values are whole multiples, if they are simple fractions.
pub fn common_step(values: impl IntoIterator<Item = f64> + Clone) -> Option<f64> {
    let denominator = common_denominator(values.clone(), STEPS_PER_UNIT)?;
    let numerators = values.into_iter().map(|value| (value * denominator).round().abs());
    Some(numerators.fold(0.0, gcd).max(1.0) / denominator)
}

fn gcd(a: f64, b: f64) -> f64 {
    if b > 0.0 { gcd(b, a % b) } else { a }
}
