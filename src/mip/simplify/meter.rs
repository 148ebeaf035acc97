//! Counts a step's work, so that a runaway rewrite meets a size limit and the caller can cancel.

use crate::base::error::Result;
use crate::base::limits::Limit;
use crate::base::options::Options;

/// The limits and the clock are looked at once in this much work.
const BETWEEN_CHECKS: usize = 1 << 16;
/// About how often a nonzero is handled on its way to a row.
const WORK_PER_NONZERO: usize = 3;

pub struct Meter<'a> {
    options: &'a Options,
    work: usize,
}

impl<'a> Meter<'a> {
    pub fn new(options: &'a Options) -> Self {
        Self { options, work: 0 }
    }

    /// `variables` is how many there are by now.
    #[inline]
    pub fn spend(&mut self, work: usize, variables: usize) -> Result<()> {
        let before = self.work;
        self.work += work;
        if before / BETWEEN_CHECKS == self.work / BETWEEN_CHECKS {
            return Ok(());
        }
        let limits = &self.options.settings.limits;
        limits.check(Limit::Nonzeros, self.work / WORK_PER_NONZERO)?;
        limits.check(Limit::Variables, variables)?;
        self.options.control.check("reformulating")
    }
}
