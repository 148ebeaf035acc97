//! `guard = 1 → e ≤ 0` in, one row out.

use super::builder::Builder;
use super::enforce::is_always;
use super::{BigM, Linear, RowSense, Rule, Unmerged};
use crate::base::error::Result;
use crate::base::tolerance::is_whole;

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
        self.note_big_m(m, excess.clone());
        self.switched_row(excess, -m, &guard.complement(), RowSense::Le, Rule::BigM)
    }

    /// Adds the row `plain + factor · switch (sense) 0`, where `switch` counts binaries and is never negative.
    pub fn switched_row(
        &mut self,
        plain: Linear,
        factor: f64,
        switch: &Linear,
        sense: RowSense,
        rule: Rule,
    ) -> Result<()> {
        let terms = plain.terms.iter().map(|term| term.1);
        if !terms.chain([plain.constant, factor]).all(is_whole) {
            self.note_unmerged(plain.clone(), vec![(factor, switch.clone())]);
        }
        self.row(plain.plus(factor, switch), sense, rule)
    }

    /// Records the parts of the row that is about to be added.
    pub fn note_unmerged(&mut self, plain: Linear, switched: Vec<(f64, Linear)>) {
        self.trace.unmerged.push(Unmerged { row: self.mip.size().rows, plain, switched });
    }

    /// Records the M of the row that is about to be added.
    pub fn note_big_m(&mut self, value: f64, excess: Linear) {
        self.trace.big_ms.push(BigM { row: self.mip.size().rows, value, excess });
    }
}
