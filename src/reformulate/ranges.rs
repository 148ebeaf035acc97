//! The bounds that rows imply. They size each M, and never replace a declared bound, which would steal a
//! row's dual.

use std::collections::VecDeque;

use super::{Linear, Mip, Row};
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
}

#[derive(Clone, Debug, Default)]
pub struct Ranges {
    bounds: Vec<[f64; 2]>,
    /// The constraint that implied each bound, if it is not the declared one.
    reasons: Vec<[Option<Part>; 2]>,
}

impl Ranges {
    pub fn declared(columns: &[Domain]) -> Self {
        Self {
            bounds: columns.iter().map(|column| [column.lower, column.upper]).collect(),
            reasons: Vec::new(),
        }
    }

    /// Propagates bounds through the rows until they settle, or the work is many passes' worth.
    pub fn implied(mip: &Mip) -> Self {
        let mut ranges = Self::declared(&mip.columns);
        ranges.reasons = vec![[None; 2]; mip.columns.len()];
        let mut rows_of = vec![Vec::new(); mip.columns.len()];
        for (index, row) in mip.rows().enumerate() {
            row.columns.iter().for_each(|&column| rows_of[column as usize].push(index as u32));
        }
        let mut queue: VecDeque<usize> = (0..mip.size().rows).collect();
        let mut queued = vec![true; queue.len()];
        let mut budget = 30 * mip.size().nonzeros + 100_000;
        while let Some(index) = queue.pop_front() {
            queued[index] = false;
            let row = mip.row(index);
            let Some(left) = budget.checked_sub(row.columns.len()) else { break };
            budget = left;
            for &sign in row.sense.signs() {
                for column in ranges.tighten(row, sign, &mip.columns) {
                    for &other in &rows_of[column as usize] {
                        if !std::mem::replace(&mut queued[other as usize], true) {
                            queue.push_back(other as usize);
                        }
                    }
                }
            }
        }
        ranges
    }

    /// From Σ aᵢ xᵢ ≤ b:  aⱼ xⱼ ≤ b − Σ over i ≠ j of min(aᵢ xᵢ). Returns the columns that changed.
    fn tighten(&mut self, row: Row, sign: f64, columns: &[Domain]) -> Vec<u32> {
        let terms = row.terms().map(|(column, a)| (column, sign * a));
        let least = |ranges: &Self, column: u32, a: f64| a * ranges.bound(column, Side::maximizing(-a));
        let minima = terms.clone().map(|(column, a)| least(self, column, a));
        let (mut sum, mut size, mut infinite) = (0.0, row.rhs.abs(), 0);
        for minimum in minima {
            if minimum.is_finite() {
                (sum, size) = (sum + minimum, size + minimum.abs())
            } else {
                infinite += 1
            }
        }
        let mut changed = Vec::new();
        for (column, a) in terms {
            let own = least(self, column, a);
            if infinite > usize::from(!own.is_finite()) {
                continue;
            }
            let others = if own.is_finite() { sum - own } else { sum };
            // Where huge numbers cancel, the bound errs on the loose side.
            let doubt = if size > 1e7 { 8.0 * f64::EPSILON * size } else { 0.0 };
            let mut bound = (sign * row.rhs - others + doubt) / a;
            if columns[column as usize].integer {
                bound = a.signum() * (a.signum() * bound + 1e-6).floor();
            }
            let side = Side::maximizing(a);
            let gain = a.signum() * (self.bound(column, side) - bound);
            let crosses = a.signum() * (bound - self.bound(column, Side::maximizing(-a))) < 0.0;
            if crosses {
                // No point is feasible, or only rounding says so: the opposite bound is valid either way.
                bound = self.bound(column, Side::maximizing(-a));
            }
            if gain > 1e-9 * bound.abs().max(1.0) && bound != self.bound(column, side) && bound.is_finite() {
                self.bounds[column as usize][side as usize] = bound + 0.0;
                self.reasons[column as usize][side as usize] = Some(row.origin.part);
                changed.push(column);
            }
        }
        changed
    }

    /// Whether some row is broken at every point within these bounds, by more than rounding could explain.
    pub fn rule_out(&self, mip: &Mip) -> bool {
        mip.rows().any(|row| {
            row.sense.signs().iter().any(|&sign| {
                let minima =
                    row.terms().map(|(column, a)| sign * a * self.bound(column, Side::maximizing(-sign * a)));
                let (least, size) =
                    minima.fold((0.0, row.rhs.abs()), |(sum, size), term| (sum + term, size + term.abs()));
                least - sign * row.rhs > 1e-7 + 1e-9 * size
            })
        })
    }

    pub fn push(&mut self, lower: f64, upper: f64) {
        self.bounds.push([lower, upper]);
    }

    pub fn of(&self, column: u32) -> [f64; 2] {
        self.bounds[column as usize]
    }

    pub fn bound(&self, column: u32, side: Side) -> f64 {
        self.bounds[column as usize][side as usize]
    }

    pub fn reason(&self, column: u32, side: Side) -> Option<Part> {
        self.reasons.get(column as usize)?[side as usize]
    }

    pub fn most(&self, linear: &Linear) -> f64 {
        self.extreme(linear, 1.0)
    }

    pub fn least(&self, linear: &Linear) -> f64 {
        self.extreme(linear, -1.0)
    }

    fn extreme(&self, linear: &Linear, direction: f64) -> f64 {
        let term = |&(column, a): &(u32, f64)| a * self.bound(column, Side::maximizing(direction * a));
        linear.terms.iter().map(term).sum::<f64>() + linear.constant
    }
}
