//! An `or` and its guard in, a guard for each of its branches out.
//!
//! A guard is a linear expression of binaries that is whole and at most 1. Where it is 1, its
//! condition holds. At the top it is the constant 1.
//!
//! ```text
//! before   b or P or Q or R
//! after    y₁ + y₂ + y₃ = 1 - b;  P where y₁ is 1;  Q where y₂ is 1;  R where y₃ is 1
//! ```

use super::draft::Draft;
use crate::mip::problem::Rule;
use crate::mip::simplify::{Condition, Linear, RowSense, literal_value};

pub fn always() -> Linear {
    Linear::constant(1.0)
}

pub fn is_always(guard: &Linear) -> bool {
    guard.terms.is_empty() && guard.constant == 1.0
}

/// Takes the literals out of an `or`, since they need no selector. The other branches are called on
/// only where the guard less the literals is 1, and that is returned.
pub fn without_literals(branches: &mut Vec<Condition>, guard: &Linear) -> Linear {
    let mut unmet = guard.clone();
    for branch in branches.iter() {
        if let Condition::Literal(column, truth) = *branch {
            unmet.add(-1.0, &literal_value(column, truth));
        }
    }
    branches.retain(|branch| !matches!(branch, Condition::Literal(..)));
    unmet
}

/// Selectors cannot add up to such a guard, so a binary that is at least as large takes its place.
pub fn can_be_negative(guard: &Linear) -> bool {
    let least: f64 = guard.terms.iter().map(|term| term.1.min(0.0)).sum();
    least + guard.constant < 0.0
}

/// `value >= guard`, for a 0/1 value.
pub fn at_least(value: Linear, guard: &Linear) -> Draft {
    Draft::new(value.plus(-1.0, guard), RowSense::Ge, Rule::Clause)
}

/// One 0/1 value for each branch, which add up to the guard.
pub struct Selectors {
    pub values: Vec<Linear>,
    /// How many new columns they take.
    pub binaries: u32,
    pub row: Option<Draft>,
}

/// The new columns are numbered from `first`.
pub fn selectors(branches: u32, guard: &Linear, first: u32) -> Selectors {
    if branches == 1 {
        return Selectors { values: vec![guard.clone()], binaries: 0, row: None };
    }
    if branches == 2 && is_always(guard) {
        let values = vec![Linear::column(first), Linear::column(first).complement()];
        return Selectors { values, binaries: 1, row: None };
    }
    let columns = first..first + branches;
    let sum = Linear::sum(columns.clone().map(|column| (column, 1.0)));
    Selectors {
        values: columns.map(Linear::column).collect(),
        binaries: branches,
        row: Some(Draft::new(sum.plus(-1.0, guard), RowSense::Eq, Rule::Selector)),
    }
}
