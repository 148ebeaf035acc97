//! A MIP solver in exact fractions: right at any size of number, and fit for small models only.
//!
//! `problem` reads the MIP, `simplex` solves LPs, and `search` branches. `equations` finds
//! what branching cannot. The work is counted and not timed, so a model gets the same answer on
//! every machine.

mod equations;
mod problem;
mod search;
mod simplex;

pub use equations::have_no_whole_solution;
pub use problem::{ExactMip, Interval};
pub use search::{Finding, search};

use super::Mip;
use crate::base::control::Control;
use crate::base::options::{Exact, Options};

/// How much work a search may do, in operations on small fractions. A million take about a tenth of
/// a second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effort(u64);

impl Effort {
    /// Less than it takes to start the solver.
    pub const GLANCE: Self = Self(4_000);
    /// About what the solver takes for its smallest MIP.
    pub const BRIEF: Self = Self(20_000);
    pub const QUICK: Self = Self(400_000);
    pub const THOROUGH: Self = Self(40_000_000);

    /// The effort that the options allow, or none if it would hardly do to read the rows.
    fn granted(self, mip: &Mip, options: &Options) -> Option<Self> {
        let size = mip.size();
        let least = (size.rows * size.columns + 8 * size.nonzeros + size.columns) as u64;
        match options.settings.exact {
            Exact::Always => Some(Self(u64::MAX)),
            Exact::Auto if 4 * least <= self.0 => Some(self),
            _ => None,
        }
    }
}

/// The caller is asked whether to stop once in this much work.
const WORK_BETWEEN_CHECKS: u64 = 1 << 14;
/// What that work costs of a budget in the solver's nodes.
const NODES_BETWEEN_CHECKS: u64 = 10;

/// The effort is spent, or the caller has asked to stop.
struct Exhausted;

struct Budget<'a> {
    left: u64,
    control: &'a Control,
}

impl Budget<'_> {
    fn spend(&mut self, work: usize) -> Result<(), Exhausted> {
        let before = self.left;
        self.left = before.checked_sub(work as u64).ok_or(Exhausted)?;
        if before / WORK_BETWEEN_CHECKS != self.left / WORK_BETWEEN_CHECKS {
            self.control.spend(NODES_BETWEEN_CHECKS);
            self.control.check("proving in exact arithmetic").map_err(|_| Exhausted)?;
        }
        Ok(())
    }
}
