//! A comparison that holds only under a guard in, one row out.
//!
//! ```text
//! before   where y is 1:  x - z <= 2       for x and z in [0, 10]
//! after    x - z - 2 <= 8 (1 - y)
//! ```
//!
//! M is the most that the comparison can be broken by, which is the least that leaves it free.

use super::draft::Draft;
use super::selectors::is_always;
use crate::mip::problem::Rule;
use crate::mip::simplify::{Fault, Linear, RowSense, Variables};

/// `excess <= 0` where the guard is 1. No row is needed if the ranges see to that.
pub fn guarded(
    excess: Linear,
    guard: &Linear,
    columns: &Variables,
) -> Result<Option<Draft>, Fault> {
    if is_always(guard) {
        return Ok(Some(Draft::new(excess, RowSense::Le, Rule::Linear)));
    }
    let m = columns.finite_most(&excess)?;
    if m <= 0.0 {
        return Ok(None);
    }
    let row = Draft::switched(excess.clone(), -m, &guard.complement(), RowSense::Le, Rule::BigM);
    Ok(Some(Draft { big_m: Some((m, excess)), ..row }))
}

/// `margin + M · idle >= 0`, where M is the most that the margin can fall short by.
pub fn following(
    margin: Linear,
    idle: &Linear,
    shortfall: Linear,
    columns: &Variables,
) -> Result<Draft, Fault> {
    let m = columns.finite_most(&shortfall)?;
    let row = Draft::switched(margin, m, idle, RowSense::Ge, Rule::If);
    Ok(Draft { big_m: Some((m, shortfall)), ..row })
}
