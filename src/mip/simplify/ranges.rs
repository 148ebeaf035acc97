//! The range that each variable is known to lie in, and so the range of a linear expression.
//!
//! A range may be tighter than the declared bounds. It sizes each M, and never replaces a declared
//! bound, which would steal a row's dual.

use super::Linear;
use crate::base::tolerance::Measured;
use crate::model::{Domain, Part};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    Lower,
    Upper,
}

impl Side {
    /// The bound of `x` at which `a * x` is largest.
    pub fn maximizing(a: f64) -> Side {
        if a > 0.0 { Side::Upper } else { Side::Lower }
    }

    /// The direction in which this bound lies.
    pub fn sign(self) -> f64 {
        if self == Side::Upper { 1.0 } else { -1.0 }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Ranges {
    bounds: Vec<[f64; 2]>,
    /// The constraint that implied each bound, if it is not the declared one.
    reasons: Vec<[Option<Part>; 2]>,
}

impl Ranges {
    pub fn declared(domains: &[Domain]) -> Self {
        let bounds = domains.iter().map(|domain| [domain.lower, domain.upper]).collect();
        Self { bounds, reasons: Vec::new() }
    }

    pub fn push(&mut self, range: [f64; 2]) {
        self.bounds.push(range);
    }

    pub fn tighten(&mut self, variable: u32, side: Side, bound: f64, reason: Part) {
        self.reasons.resize(self.bounds.len(), [None; 2]);
        self.bounds[variable as usize][side as usize] = bound;
        self.reasons[variable as usize][side as usize] = Some(reason);
    }

    pub fn of(&self, variable: u32) -> [f64; 2] {
        self.bounds[variable as usize]
    }

    pub fn bound(&self, variable: u32, side: Side) -> f64 {
        self.bounds[variable as usize][side as usize]
    }

    pub fn reason(&self, variable: u32, side: Side) -> Option<Part> {
        self.reasons.get(variable as usize)?[side as usize]
    }

    pub fn most(&self, linear: &Linear) -> f64 {
        self.extreme(linear, 1.0).at_most()
    }

    pub fn least(&self, linear: &Linear) -> f64 {
        0.0 - self.extreme(linear, -1.0).at_most()
    }

    /// The most that `sign` times the expression can be.
    pub fn extreme(&self, linear: &Linear, sign: f64) -> Measured {
        let mut total = Measured::number(sign * linear.constant);
        for &(variable, a) in &linear.terms {
            let bound = self.bound(variable, Side::maximizing(sign * a));
            total.add(sign * a, Measured::number(bound));
        }
        total
    }
}
