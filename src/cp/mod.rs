//! The CP engine: clause learning over integers, on a [`CpProblem`] and never on rows.
//!
//! `translate` makes the problem, and `recognise` finds machines in it. `descent` proves the
//! optimum, with the help of `neighbourhood`, and `enumerate` lists the optima. Only `aries` knows
//! which engine does the search. It plugs in the propagators of `propagate`.
//!
//! Each point is verified on the model, like any other solver's.

mod aries;
mod descent;
mod enumerate;
pub mod globals;
mod minimise;
mod neighbourhood;
pub mod problem;
mod propagate;
mod recognise;
mod translate;

use std::panic::{AssertUnwindSafe, catch_unwind};

pub use enumerate::{Ending, Patience, enumerate};
pub use minimise::minimise;
pub use translate::translate;

use crate::base::error::{Error, ErrorKind, Result};
use crate::model::{Domain, Engine, Model, Solution};

/// The engine's point as a solution, if the model holds at it.
fn verified(model: &Model, point: &[i64]) -> Result<Solution> {
    let value = |(domain, &value): (&Domain, &i64)| {
        let is_fixed = !domain.integer && domain.lower == domain.upper;
        if is_fixed { domain.lower } else { value as f64 }
    };
    let values: Vec<f64> = model.domains.iter().zip(point).map(value).collect();
    Solution::verify(model, values, None, Some(Engine::Cp))
        .ok_or_else(|| gave_up("found a point that did not pass verification"))
}

/// A panic in the engine ends its run, and not the program.
fn guarded<T>(run: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|_| Err(gave_up("had an internal error")))
}

fn gave_up(what: &str) -> Error {
    Error::new(ErrorKind::Unproved, format!("the CP engine {what}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_in_the_engine_is_a_doubt() {
        let error = guarded::<()>(|| std::panic::resume_unwind(Box::new(()))).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unproved);
    }
}
