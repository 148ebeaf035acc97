//! Solves a [`Mip`] and verifies the answer against its [`Model`]. No other module names a solver.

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
    /// If the model cannot be made linear, or no answer passes the check: see [`ErrorKind`](crate::ErrorKind).
    pub fn solve_with(&self, options: &Options) -> Result<Outcome, Error> {
        let options = options.started();
        match reformulate(self, &options) {
            Ok(mip) => Ok(solve_mip(self, &mip, &options)?.outcome),
            Err(error) if error.is_stop() => Ok(Outcome::Unknown),
            Err(error) => Err(error),
        }
    }
}
