//! Solves a [`Mip`] and verifies the answer against its [`Model`]. No other module names a solver.

mod dominance;
mod engine;
mod highs;
mod lp;
mod microlp;
mod outcome;
mod scaling;
mod verified;

pub use lp::{Lp, Presolve, sensitivity, solve_lp, without_noise};
pub use outcome::{Outcome, Solution, Status};
pub use verified::{Solved, objective_tolerance, solve_mip};

use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::model::Model;
use crate::reformulate::{Mip, reformulate};
use dominance::{Reduced, drop_dominated_branches};

/// Like [`solve_mip`], for a caller that wants one optimum and no LP bound of the formulation as it stands.
pub fn solve_plainly(model: &Model, mip: &Mip, options: &Options) -> Result<Solved> {
    scaling::check_range(model, mip)?;
    let Some(Reduced { incumbent, rest }) = drop_dominated_branches(model, mip, options)? else {
        return solve_mip(model, mip, options);
    };
    let Some(rest) = rest else {
        let bound = Some(incumbent.objective);
        return Ok(Solved {
            outcome: Outcome::Optimal(Solution { bound, ..incumbent }),
            bound,
            relaxation: None,
            nodes: 0,
        });
    };
    let mut solved = Solved { relaxation: None, ..solve_mip(model, &rest, options)? };
    let loss = |found: &Solution| mip.sense.sign() * (found.objective - incumbent.objective);
    let is_worse =
        solved.outcome.solution().is_none_or(|found| loss(found) > objective_tolerance(mip, &found.values));
    if is_worse && solved.outcome.status() != Status::Unbounded {
        solved.outcome = Outcome::Feasible(Solution { bound: solved.bound, ..incumbent });
    }
    Ok(solved)
}

impl Model {
    /// Solves the model with the default [`Options`].
    ///
    /// # Errors
    ///
    /// See [`Model::solve_with`].
    pub fn solve(&self) -> Result<Outcome, Error> {
        self.solve_with(&Options::new())
    }

    /// Turns the logic into linear rows, solves them, and checks the solution against this model.
    ///
    /// # Errors
    ///
    /// If the model cannot be made linear, or no answer passes the check: see [`ErrorKind`](crate::ErrorKind).
    pub fn solve_with(&self, options: &Options) -> Result<Outcome, Error> {
        let options = options.started();
        match reformulate(self, &options) {
            Ok(mip) => Ok(solve_plainly(self, &mip, &options)?.outcome),
            Err(error) if error.is_stop() => Ok(Outcome::Unknown),
            Err(error) => Err(error),
        }
    }
}
