//! Brings a MIP's numbers into the range that the solvers handle, by powers of two, which lose
//! nothing.
//!
//! HiGHS drops coefficients up to 1e-9, refuses them from 1e15, takes bounds from 1e20 for
//! infinite, and misses optima when costs are near 1e-5.

use super::Mip;
use super::problem::Row;
use super::simplify::RowSense;
use crate::base::error::{Error, Result};
use crate::base::tolerance::{
    LARGEST_COEFFICIENT, SCALED_COEFFICIENT, SMALL_NUMBERS, SMALLEST_COEFFICIENT, SOLVER_INFINITY,
};
use crate::model::{Model, Part};

/// Costs and rows with numbers beyond this are scaled down.
const LARGE: f64 = 1e12;
/// No cost is scaled up past this.
const MOST_SCALED_UP: f64 = 1e9;

/// A MIP as a solver gets it: minimised, without a constant, with `<=` and `=` rows only.
pub struct Scaled {
    pub mip: Mip,
    pub cost_factor: f64,
    pub row_factors: Vec<f64>,
}

impl Scaled {
    pub fn new(mip: &Mip) -> Self {
        let (smallest, largest) = extremes(mip.objective.terms.iter().map(|term| term.1));
        let wanted = if smallest < SMALL_NUMBERS { 1.0 / smallest } else { 1.0 };
        let ceiling =
            if largest > LARGE { LARGE / largest } else { (MOST_SCALED_UP / largest).max(1.0) };
        let cost_factor = mip.sense.sign() * power_of_two(wanted.min(ceiling));
        Self { mip: mip.clone(), cost_factor, row_factors: mip.rows().map(row_factor).collect() }
    }

    pub fn costs(&self) -> Vec<f64> {
        let mut costs = vec![0.0; self.mip.columns.len()];
        for &(column, a) in &self.mip.objective.terms {
            costs[column as usize] = a * self.cost_factor;
        }
        costs
    }

    pub fn rows(&self) -> impl Iterator<Item = (Row<'_>, f64)> {
        self.mip.rows().zip(self.row_factors.iter().copied())
    }

    /// The model's duals for the solver's.
    pub fn duals(&self, scaled: &[f64]) -> Vec<f64> {
        let with_factors = scaled.iter().zip(&self.row_factors);
        with_factors.map(|(dual, factor)| dual * factor / self.cost_factor + 0.0).collect()
    }

    /// The model's objective value for one of the solver's.
    pub fn objective(&self, scaled: f64) -> Option<f64> {
        scaled.is_finite().then(|| scaled / self.cost_factor + self.mip.objective.constant + 0.0)
    }
}

/// Refuses a model that no scaling can help, and names the constraint.
pub fn check_range(model: &Model, mip: &Mip) -> Result<()> {
    let Some(part) = unscalable_part(mip) else { return Ok(()) };
    let name = model.part_name(part);
    let message = format!("the numbers in `{name}` are too far apart in size for the solver");
    let error = Error::invalid(message)
        .advise("choose other units, or tighter bounds where an M is made from them");
    Err(model.locate(error, model.part_span(part)))
}

fn unscalable_part(mip: &Mip) -> Option<Part> {
    if let Some(row) = mip.rows().find(|&row| is_unscalable(row)) {
        return Some(row.origin.part);
    }
    let (smallest, largest) = extremes(mip.objective.terms.iter().map(|term| term.1));
    (largest / smallest > 1e15).then_some(Part::Objective)
}

fn is_unscalable(row: Row) -> bool {
    if row.columns.is_empty() {
        return false;
    }
    let factor = row_factor(row).abs();
    let (smallest, largest) = extremes(row.coefficients.iter().copied());
    smallest * factor <= SMALLEST_COEFFICIENT
        || largest * factor >= LARGEST_COEFFICIENT
        || row.rhs.abs() * factor >= SOLVER_INFINITY
}

/// It is negative for a `>=` row, which turns that into a `<=` row.
fn row_factor(row: Row) -> f64 {
    let (smallest, largest) = extremes(row.coefficients.iter().copied());
    let factor = if row.columns.is_empty() {
        1.0
    } else if largest < SMALL_NUMBERS {
        (1.0 / largest).max(SCALED_COEFFICIENT / smallest)
    } else if smallest < SCALED_COEFFICIENT {
        SCALED_COEFFICIENT / smallest
    } else if largest >= LARGE {
        (1.0 / smallest).min(1.0)
    } else {
        1.0
    };
    if row.sense == RowSense::Ge { -power_of_two(factor) } else { power_of_two(factor) }
}

/// The smallest and the largest size.
pub fn extremes(numbers: impl Iterator<Item = f64>) -> (f64, f64) {
    numbers.fold((f64::INFINITY, 0.0), |(smallest, largest), a| {
        (smallest.min(a.abs()), largest.max(a.abs()))
    })
}

pub fn power_of_two(near: f64) -> f64 {
    if near == 1.0 { 1.0 } else { near.log2().round().clamp(-1000.0, 1000.0).exp2() }
}
