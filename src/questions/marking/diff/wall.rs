//! One side of a region, and what it takes for a point to be beyond it.
//!
//! A solver cannot be asked for `2x > 7`. Over integers a wall asks for the next value, `2x ≥ 8`.
//! Over continuous variables it asks for `2x − 7 ≥ margin`.

use crate::base::tolerance::{CANCELLED, ROUNDING};
use crate::mip::Linear;
use crate::mip::simplify::Ranges;
use crate::model::{Formula, Model, Var};

pub enum Wall {
    /// Over integers nothing is forgiven but rounding. The terms are at most `last`, or else at
    /// least `next`.
    Sharp { terms: Linear, last: f64, next: f64 },
    /// Over continuous variables a point must be beyond by the search's margin, which is at least
    /// `least`.
    Soft { distance: Linear, least: f64 },
}

impl Wall {
    /// For `side ≤ 0` over integers, whose constant may be off by `rounding`. Its terms may move in
    /// steps.
    pub fn sharp(side: &Linear, step: Option<f64>, rounding: f64) -> Self {
        let terms = Linear::sum(side.terms.iter().copied());
        let limit = -side.constant;
        let doubt = rounding + 2.0 * ROUNDING * limit.abs();
        match step {
            Some(step) => {
                let steps = ((limit + doubt.min(step / 2.0)) / step + CANCELLED).floor();
                Wall::Sharp { terms, last: steps * step, next: (steps + 1.0) * step }
            }
            None => {
                let size: f64 = side.terms.iter().map(|term| term.1.abs()).sum();
                let edge = limit + 2.0 * doubt + 4.0 * ROUNDING * size;
                Wall::Sharp { terms, last: edge, next: edge }
            }
        }
    }

    pub fn can_be_crossed(&self, ranges: &Ranges) -> bool {
        match self {
            Wall::Sharp { terms, last, next } => ranges.most(terms) >= (last + next) / 2.0,
            Wall::Soft { distance, least } => ranges.most(distance) > least / 2.0,
        }
    }

    pub fn is_crossed_at(&self, point: &[f64]) -> bool {
        match self {
            Wall::Sharp { terms, last, next } => terms.value(point) >= (last + next) / 2.0,
            Wall::Soft { distance, least } => distance.value(point) >= *least,
        }
    }

    /// That a point of this model is beyond the wall, and that it is not.
    pub fn sides(&self, model: &Model, margin: Var) -> [Formula; 2] {
        let expr = |linear: &Linear| linear.to_expr(|column| model.var(column as usize));
        match self {
            Wall::Sharp { terms, last, next } => [expr(terms).ge(*next), expr(terms).le(*last)],
            Wall::Soft { distance, .. } => [expr(distance).ge(margin), expr(distance).le(margin)],
        }
    }
}
