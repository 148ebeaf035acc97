//! Solves the LP relaxation. That gives a bound, and sometimes the optimum without any branching.

use super::Search;
use crate::base::error::Result;
use crate::base::tolerance::{NEARLY_WHOLE, without_noise};
use crate::reformulate::Mip;
use crate::solve::Solution;
use crate::solve::certificate::proves_optimal;
use crate::solve::check::{gain, lp_gap};
use crate::solve::engine::{self, Claim, Tuning};

pub(super) struct Root {
    pub bound: Option<f64>,
    /// The duals bear the bound out.
    pub is_proved: bool,
    /// The LP optimum, if it is a solution. That spares the MIP solver's presolve, which often
    /// takes far longer.
    pub solution: Option<Solution>,
}

impl Search<'_> {
    pub(super) fn root(&mut self, mip: &Mip) -> Result<Root> {
        // Under a time limit, a quarter of it is kept for finding an incumbent.
        let share = self.options.control.remaining().map(|remaining| remaining / 4 * 3);
        let hurried = self.options.within(share);
        let lp = mip.relaxed();
        let mut reply = engine::run(&lp, Tuning::USUAL, &hurried)?;
        let mut is_proved = proves_optimal(&lp, &reply);
        if reply.claim == Claim::Optimal && !is_proved {
            let tuning = Tuning { tight_tolerances: true, ..Tuning::USUAL };
            let careful = engine::run(&lp, tuning, &hurried)?;
            if let Some(values) = &careful.values
                && let Some(first) = reply.bound
                && let Some(second) = careful.bound
            {
                // A slope too slight for the usual tolerance would be missed at every node.
                self.tight = gain(mip, second, first) > lp_gap(&lp, values);
                is_proved = proves_optimal(&lp, &careful);
                reply = careful;
            }
        }
        let (Claim::Optimal, Some(values)) = (reply.claim, &reply.values) else {
            return Ok(Root { bound: None, is_proved, solution: None });
        };
        let solution = if is_proved { self.solution_if_whole(mip, values)? } else { None };
        let solution = solution.filter(|solution| self.meets(mip, solution, values, reply.bound));
        Ok(Root { bound: reply.bound.map(without_noise), is_proved, solution })
    }

    /// The solution at an LP optimum whose integers are whole, or nearly so.
    fn solution_if_whole(&self, mip: &Mip, values: &[f64]) -> Result<Option<Solution>> {
        let integers = mip.columns.iter().zip(values).filter(|(column, _)| column.integer);
        let fraction = integers.map(|(_, x)| (x - x.round()).abs()).fold(0.0, f64::max);
        if fraction >= NEARLY_WHOLE {
            Ok(None)
        } else if fraction == 0.0 {
            // With nothing to round, the other values are already the LP's best for these integers.
            Ok(self.evaluate(values))
        } else {
            self.polish(mip, values)
        }
    }
}
