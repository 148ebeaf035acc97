//! The bounds that rows imply. They size each M, and never replace a declared bound, which would steal a
//! row's dual.

use std::collections::VecDeque;

use super::{Linear, Mip, Row};
use crate::base::tolerance::{ABSOLUTE, Measured, NEARLY_WHOLE, ROUNDING};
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
        let (room, unlimited) = self.room(row, sign);
        let mut changed = Vec::new();
        for (column, a) in terms {
            let near = self.bound(column, Side::maximizing(-a));
            if unlimited > usize::from(near.is_infinite()) {
                continue;
            }
            let mut own_room = room;
            if near.is_finite() {
                own_room.add(a, Measured::number(near));
            }
            let mut bound = own_room.at_most() / a;
            if columns[column as usize].integer {
                let doubt = NEARLY_WHOLE + 2.0 * ROUNDING * bound.abs();
                bound = a.signum() * (a.signum() * bound + doubt).floor();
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

    /// For `sign` times the row: its right side less the least of each term, and how many terms have no least.
    fn room(&self, row: Row, sign: f64) -> (Measured, usize) {
        let mut room = Measured::number(sign * row.rhs);
        let mut unlimited = 0;
        for (column, a) in row.terms() {
            match self.bound(column, Side::maximizing(-sign * a)) {
                near if near.is_finite() => room.add(-sign * a, Measured::number(near)),
                _ => unlimited += 1,
            }
        }
        (room, unlimited)
    }

    /// Whether some row is broken at every point within these bounds, by more than rounding could explain.
    pub fn rule_out(&self, mip: &Mip) -> bool {
        mip.rows().any(|row| {
            row.sense.signs().iter().any(|&sign| {
                let (room, unlimited) = self.room(row, sign);
                unlimited == 0 && room.value() < -ABSOLUTE - room.rounding()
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
        self.extreme(linear, 1.0).at_most()
    }

    pub fn least(&self, linear: &Linear) -> f64 {
        0.0 - self.extreme(linear, -1.0).at_most()
    }

    /// The most that `sign` times the expression can be.
    pub fn extreme(&self, linear: &Linear, sign: f64) -> Measured {
        let mut total = Measured::number(sign * linear.constant);
        for &(column, a) in &linear.terms {
            total.add(sign * a, Measured::number(self.bound(column, Side::maximizing(sign * a))));
        }
        total
    }
}
