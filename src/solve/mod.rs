//! Solves a [`Mip`] and verifies the answer against its [`Model`]. No other module names a solver.

mod certificate;
mod check;
mod dominance;
mod engine;
mod exact;
mod highs;
mod leak;
mod lp;
mod microlp;
mod narrow;
mod outcome;
mod range;
mod scaling;
mod search;
mod verdict;
mod verified;

pub use check::{gain, lp_gap, tie, verified};
pub use dominance::{Dropped, solve_plainly};
pub use lp::{Lp, Presolve, Sensitivity, left_open, sensitivity, solve_lp};
pub use outcome::{Outcome, Solution, Status};
pub use range::is_in_range;
pub use verdict::{Proof, Solved, Verdict};
pub use verified::{solve_briskly, solve_mip};

use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::model::Model;
use crate::reformulate::reformulate;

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
    /// If the model cannot be made linear: see [`ErrorKind`](crate::ErrorKind).
    pub fn solve_with(&self, options: &Options) -> Result<Outcome, Error> {
        let options = options.started();
        match reformulate(self, &options) {
            Ok(mip) => Ok(solve_plainly(self, &mip, &options)?.0.verdict.into_outcome()),
            Err(error) if error.is_stop() => Ok(Outcome::Unknown),
            Err(error) => Err(error),
        }
    }
}
