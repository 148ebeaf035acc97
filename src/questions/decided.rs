//! The answer to a question that has a meaning only at an optimum.

use std::fmt;

use serde::Serialize;

use crate::base::error::Result;
use crate::model::{Outcome, Solution, Status, Verdict};

/// Something about an optimum, or the proved reason why there is none.
///
/// A question that was stopped, or left unproved, is an error of the kind
/// [`Stopped`](crate::ErrorKind::Stopped) or [`Unproved`](crate::ErrorKind::Unproved).
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "status", rename_all = "lowercase")]
#[must_use]
pub enum Decided<T> {
    /// There is an optimum.
    Optimal(T),
    /// The constraints cannot all hold.
    Infeasible,
    /// There is no limit to how good a point can get.
    Unbounded,
}

impl<T> Decided<T> {
    /// What was found at the optimum, if there is one.
    pub fn optimal(self) -> Option<T> {
        match self {
            Decided::Optimal(found) => Some(found),
            Decided::Infeasible | Decided::Unbounded => None,
        }
    }

    /// The same, borrowed.
    pub fn as_optimal(&self) -> Option<&T> {
        match self {
            Decided::Optimal(found) => Some(found),
            Decided::Infeasible | Decided::Unbounded => None,
        }
    }

    /// Which of the three it is.
    pub fn status(&self) -> Status {
        match self {
            Decided::Optimal(_) => Status::Optimal,
            Decided::Infeasible => Status::Infeasible,
            Decided::Unbounded => Status::Unbounded,
        }
    }

    pub(super) fn try_map<U>(self, ask: impl FnOnce(T) -> Result<U>) -> Result<Decided<U>> {
        Ok(match self {
            Decided::Optimal(found) => Decided::Optimal(ask(found)?),
            Decided::Infeasible => Decided::Infeasible,
            Decided::Unbounded => Decided::Unbounded,
        })
    }
}

impl Decided<Solution> {
    pub(crate) fn of_verdict(verdict: Verdict) -> Result<Self> {
        Ok(match verdict.into_proved()? {
            Outcome::Optimal(solution) => Decided::Optimal(solution),
            Outcome::Unbounded => Decided::Unbounded,
            _ => Decided::Infeasible,
        })
    }
}

impl<T: fmt::Display> fmt::Display for Decided<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Decided::Optimal(found) => found.fmt(f),
            Decided::Infeasible | Decided::Unbounded => self.status().fmt(f),
        }
    }
}
