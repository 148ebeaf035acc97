//! Has both engines answer a model, side by side. Neither sees the other's answer.

use super::Attempt;
use super::attempt::{by_cp, joined};
use super::choose::Way;
use super::side_by_side::{both, hearing_the_best};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::options::{Options, Solver};
use crate::cp::translate;
use crate::model::Model;

/// The answer, and why it is not proved by both, unless it is. If they disagree, that is an error.
///
/// The solution is that of the rows, unless only the CP engine has a proof or it is named.
pub fn confirm(model: &Model, by_rows: Way, options: &Options) -> Result<(Attempt, Option<Error>)> {
    let prefers_cp = options.settings.solver == Solver::Cp;
    let problem = match translate(model, &[], options) {
        Ok(problem) => problem,
        Err(refusal) if prefers_cp => return Err(refusal),
        Err(refusal) => return Ok((by_rows(options)?, Some(refusal))),
    };
    let options = &hearing_the_best(model, options);
    let cp = || by_cp(model, &problem, u64::MAX, options);
    let (rows, cp) = both(|| by_rows(options), cp);
    let rows = match rows {
        Ok(rows) => rows,
        Err(error) if prefers_cp => return Ok((cp, Some(error))),
        Err(error) => return Err(error),
    };
    let obstacle = lack_of_proof(&rows).or_else(|| lack_of_proof(&cp));
    let answer = if prefers_cp { joined(model, cp, rows)? } else { joined(model, rows, cp)? };
    Ok((answer, obstacle))
}

fn lack_of_proof(attempt: &Attempt) -> Option<Error> {
    let verdict = &attempt.solved.verdict;
    let message = format!("{} was stopped before it had a proof", attempt.solver.name());
    let reason =
        verdict.doubt().cloned().unwrap_or_else(|| Error::new(ErrorKind::Stopped, message));
    (!verdict.is_proved()).then_some(reason)
}
