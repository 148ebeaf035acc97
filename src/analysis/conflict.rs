//! Why a model is infeasible: a deletion filter over its constraints. Each subset is reformulated afresh, since
//! an M may rest on a constraint that has gone.

use super::decide_model;
use crate::base::error::{ErrorKind, Result};
use crate::base::options::Options;
use crate::model::{Domain, Model};
use crate::solve::Outcome;

pub struct Conflict {
    /// These cannot hold together within the declared bounds.
    pub constraints: Vec<usize>,
    /// Those among them that could not be tested, because another needs a bound that they imply.
    pub for_bounds: Vec<usize>,
    /// False if time ran out, or a proof was lacking, while some could still be dropped.
    pub minimal: bool,
}

/// A solution within bounds of our own choosing is a solution all the same. Finding none proves nothing.
fn has_moderate_solution(model: &Model, options: &Options) -> bool {
    const MODERATE: f64 = 1e5;
    let mut boxed = model.clone();
    boxed.domains.iter_mut().for_each(|domain| {
        (domain.lower, domain.upper) = (domain.lower.max(-MODERATE), domain.upper.min(MODERATE))
    });
    matches!(decide_model(&boxed, options), Ok(Outcome::Optimal(_)))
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
        let (mut position, before) = (0, conflict.constraints.len());
        conflict.for_bounds.clear();
        while position < conflict.constraints.len() {
            let tried = position..(position + block).min(conflict.constraints.len());
            let others = conflict.constraints[..tried.start].iter().chain(&conflict.constraints[tried.end..]);
            let subset = model.subset(others.copied());
            match decide_model(&subset, options) {
                Ok(Outcome::Infeasible) => {
                    conflict.constraints.drain(tried);
                    continue;
                }
                Ok(_) => {}
                Err(error) if error.is_stop() => {
                    return Ok(Conflict { minimal: false, for_bounds: Vec::new(), ..conflict });
                }
                Err(error) if error.is_undecided() => conflict.minimal &= block > 1,
                Err(error) if matches!(error.kind(), ErrorKind::MissingBound | ErrorKind::NeedsEpsilon) => {
                    if block == 1 && !has_moderate_solution(&subset, options) {
                        conflict.for_bounds.push(conflict.constraints[position]);
                    }
                }
                Err(error) => return Err(error),
            }
            position = tried.end;
        }
        // The constraint that needed a bound may itself have gone since.
        if block == 1 && (conflict.for_bounds.is_empty() || conflict.constraints.len() == before) {
            return Ok(conflict);
        }
        block = block.div_ceil(2);
    }
}
