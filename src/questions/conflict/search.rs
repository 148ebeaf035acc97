//! Says why a model is infeasible, by finding a few of its constraints that cannot hold together.
//!
//! This is a deletion filter: a constraint is dropped if the rest are infeasible without it. Each
//! subset is reformulated afresh, since an M may rest on a constraint that has gone.

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::options::Options;
use crate::mip::reformulate_with_any_epsilon;
use crate::model::{Domain, Model, Outcome};
use crate::questions::decide_model;

/// How large a variable may be in [`has_moderate_solution`].
const MODERATE: f64 = 1e5;

pub struct Conflict {
    /// These cannot hold together within the declared bounds.
    pub constraints: Vec<usize>,
    /// Those among them that could not be tested, because another needs a bound that they imply.
    pub for_bounds: Vec<usize>,
    /// False if time ran out, or a proof was lacking, while some could still be dropped.
    pub minimal: bool,
}

/// The model must be infeasible.
pub fn conflict(model: &Model, options: &Options) -> Result<Conflict> {
    if model.domains.iter().any(Domain::is_empty) {
        return Ok(Conflict { constraints: Vec::new(), for_bounds: Vec::new(), minimal: true });
    }
    let mut conflict = Conflict {
        constraints: (0..model.constraints.len()).collect(),
        for_bounds: Vec::new(),
        minimal: true,
    };
    // Whole blocks go first, so that a small conflict in a large model takes few solves.
    let mut block = conflict.constraints.len().div_ceil(2).max(1);
    loop {
        let before = conflict.constraints.len();
        match conflict.drop_blocks(model, block, options) {
            Ok(()) => {}
            Err(error) if error.is_stop() => {
                return Ok(Conflict { minimal: false, for_bounds: Vec::new(), ..conflict });
            }
            Err(error) => return Err(error),
        }
        // The constraint that needed a bound may itself have gone since.
        if block == 1 && (conflict.for_bounds.is_empty() || conflict.constraints.len() == before) {
            return Ok(conflict);
        }
        block = block.div_ceil(2);
    }
}

impl Conflict {
    /// One pass, which drops each run of `block` constraints that the conflict can do without.
    fn drop_blocks(&mut self, model: &Model, block: usize, options: &Options) -> Result<()> {
        self.for_bounds.clear();
        let mut start = 0;
        while start < self.constraints.len() {
            let end = (start + block).min(self.constraints.len());
            let others = self.constraints[..start].iter().chain(&self.constraints[end..]);
            let subset = model.subset(others.copied());
            match decide_model(&subset, options) {
                Ok(Outcome::Infeasible) => {
                    self.constraints.drain(start..end);
                    continue;
                }
                Ok(_) => {}
                Err(error) if error.is_stop() => return Err(error),
                Err(error) if error.is_undecided() => {
                    if block == 1 {
                        self.minimal = false;
                    }
                }
                Err(error) if cannot_be_reformulated(&error) => {
                    if block == 1 && !has_moderate_solution(&subset, options) {
                        match error.kind() {
                            ErrorKind::MissingBound => {
                                self.for_bounds.push(self.constraints[start]);
                            }
                            _ => self.minimal = false,
                        }
                    }
                }
                Err(error) => return Err(error),
            }
            start = end;
        }
        Ok(())
    }
}

fn cannot_be_reformulated(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::MissingBound | ErrorKind::NeedsEpsilon)
}

/// A solution within bounds and an epsilon of our own choosing is a solution all the same. Finding
/// none proves nothing.
fn has_moderate_solution(model: &Model, options: &Options) -> bool {
    let mut boxed = model.clone();
    for domain in &mut boxed.domains {
        domain.lower = domain.lower.max(-MODERATE);
        domain.upper = domain.upper.min(MODERATE);
    }
    reformulate_with_any_epsilon(&boxed, options)
        .is_ok_and(|(_, options)| matches!(decide_model(&boxed, &options), Ok(Outcome::Optimal(_))))
}
