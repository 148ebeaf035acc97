//! Turns a solver's point into a verified solution, and compares that with the solver's bound.

use std::time::Duration;

use super::Search;
use crate::base::control::Control;
use crate::base::error::Result;
use crate::reformulate::Mip;
use crate::solve::Solution;
use crate::solve::check::{gain, gap, lp_gap, verified};
use crate::solve::engine::{self, Claim, Tuning};

/// The time that the last incumbent gets to be polished after a stop.
const OVERTIME: Duration = Duration::from_millis(300);

impl Search<'_> {
    /// Rounds the integers, solves again for the rest, and evaluates the model.
    pub(super) fn polish(&self, mip: &Mip, values: &[f64]) -> Result<Option<Solution>> {
        if mip.columns.iter().all(|column| column.integer) {
            return Ok(self.evaluate(values));
        }
        let mut options = self.options.clone();
        if options.control.check("verifying").is_err() {
            options.control = Control::default().within(Some(OVERTIME));
        }
        let lp = mip.with_integers_fixed(values);
        for tight_tolerances in [self.tight, true] {
            let reply = engine::run(&lp, Tuning { tight_tolerances, ..Tuning::USUAL }, &options)?;
            let (Claim::Optimal, Some(polished)) = (reply.claim, &reply.values) else { break };
            if let Some(solution) = self.evaluate(polished) {
                return Ok(Some(solution));
            }
        }
        Ok(self.evaluate(values))
    }

    pub(super) fn evaluate(&self, values: &[f64]) -> Option<Solution> {
        verified(self.model, self.original, &self.posed.restore(values))
    }

    /// Whether the solution is as good as the bound, and no better. `values` is the solver's own
    /// point.
    pub(super) fn meets(
        &self,
        mip: &Mip,
        solution: &Solution,
        values: &[f64],
        bound: Option<f64>,
    ) -> bool {
        // The solver's rounding goes with the numbers that it saw, which may be far smaller than
        // the model's.
        let rounding = self.original.measure(&self.original.objective, &solution.values).rounding();
        let step = self.original.step_of_terms(&self.original.objective);
        let allowed = step.map_or(lp_gap(mip, values) + rounding, |step| step / 2.0);
        mip.objective.terms.is_empty()
            || bound.is_some_and(|bound| (solution.objective - bound).abs() <= allowed)
    }

    /// Whether the solution is clearly better than the bound allows.
    pub(super) fn beats_bound(&self, mip: &Mip, solution: &Solution, bound: Option<f64>) -> bool {
        bound.is_some_and(|bound| {
            gain(mip, solution.objective, bound) > gap(self.original, &solution.values)
        })
    }
}
