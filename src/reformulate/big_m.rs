//! `guard = 1 → e ≤ 0` in, one row out.

use super::builder::Builder;
use super::enforce::is_always;
use super::{BigM, Linear, RowSense, Rule};
use crate::base::error::Result;

impl Builder<'_> {
    pub fn big_m(&mut self, excess: Linear, guard: &Linear) -> Result<()> {
        if is_always(guard) {
            return self.row(excess, RowSense::Le, Rule::Linear);
        }
        // e ≤ M (1 − guard), where M = max e is the least that leaves e free
        let m = self.finite_most(&excess)?;
        if m <= 0.0 {
            return Ok(());
        }
        let row = excess.clone().plus(-m, &guard.complement());
        self.note_big_m(m, excess);
        self.row(row, RowSense::Le, Rule::BigM)
    }

    /// Records the M of the row that is about to be added.
    pub fn note_big_m(&mut self, value: f64, excess: Linear) {
        self.trace.big_ms.push(BigM { row: self.mip.size().rows, value, excess });
    }
}
