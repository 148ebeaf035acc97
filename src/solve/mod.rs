//! Answers a [`Model`], on its rows or by the CP engine, and verifies the answer against it. No
//! other module names a solver.
//!
//! `choose` decides between the two, and `confirm` runs both. `verified` answers the rows.

mod attempt;
mod choose;
mod confirm;
mod judge;
mod priorities;
mod run;
pub mod side_by_side;

pub use attempt::Attempt;
pub use choose::is_linear;
pub use judge::{Minimum, Ruling, judge};
pub use run::{Cost, Evidence, Method, Run};

use crate::base::control::Gap;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::options::{Options, Solver};
use crate::cp;
use crate::cp::translate;
use crate::mip::{Mip, reformulate_or_close, solve_plainly};
use crate::model::{Model, Outcome, Solved, Status, Verdict};

/// An engine's answer, and what came of confirming it, if that was asked for.
pub struct Answered {
    pub attempt: Attempt,
    pub confirmation: Option<Result<()>>,
    /// Of a model with several objectives: the last that was worked on, with the others held.
    pub last_stage: Option<Model>,
}

/// The model's rows. The inner error is one that a named CP engine can do without them.
pub fn rows_of(model: &Model, options: &Options) -> Result<Result<Mip>> {
    let is_about_rows = |error: &Error| {
        use ErrorKind::{MissingBound, NeedsEpsilon, TooLarge};
        matches!(error.kind(), MissingBound | NeedsEpsilon | TooLarge)
    };
    match reformulate_or_close(model, options) {
        Err(error) if options.settings.solver != Solver::Cp || !is_about_rows(&error) => Err(error),
        rows => Ok(rows),
    }
}

/// One optimum, by the engine that the options name or the model suggests.
pub fn solve_model(model: &Model, rows: &Result<Mip>, options: &Options) -> Result<Answered> {
    let first = solve_for_first(model, rows, options)?;
    if model.later_objectives.is_empty() {
        Ok(first)
    } else {
        priorities::continued(model, first, options)
    }
}

/// For the first objective alone.
fn solve_for_first(model: &Model, rows: &Result<Mip>, options: &Options) -> Result<Answered> {
    if options.settings.gap > 0.0 {
        let gap = Gap::new(options.settings.gap);
        let mut content = options.clone();
        content.control.gap = Some(gap.clone());
        let answered = by_any_engine(model, rows, &content);
        // What reached the gap may have been a part of the problem, or a point that then failed.
        let is_within = |Answered { attempt, .. }: &Answered| {
            let verdict = &attempt.solved.verdict;
            let ends = verdict.solution().zip(verdict.bound());
            verdict.is_proved()
                || ends.is_some_and(|(best, bound)| gap.holds(best.objective, bound))
        };
        if !gap.is_reached()
            || answered.as_ref().is_ok_and(is_within)
            || options.control.check("solving").is_err()
        {
            return answered;
        }
    }
    by_any_engine(model, rows, options)
}

fn by_any_engine(model: &Model, rows: &Result<Mip>, options: &Options) -> Result<Answered> {
    let by_rows = |options: &Options| {
        let mip = rows.as_ref().map_err(Error::clone)?;
        let (solved, dropped) = solve_plainly(model, mip, options)?;
        check_closure(mip, &solved)?;
        Ok(Attempt { dropped, ..Attempt::of_rows(solved, options) })
    };
    // The CP engine reads `<` exactly, which is another question than the one with an epsilon.
    let rests_on_epsilon = rows.as_ref().is_ok_and(|mip| mip.trace.epsilon.is_some());
    let (attempt, confirmation) = if rests_on_epsilon && options.settings.solver != Solver::Cp {
        let obstacle = || Err(Error::invalid("the CP engine has no epsilon"));
        (by_rows(options)?, options.settings.confirm.then(obstacle))
    } else if options.settings.confirm {
        let (attempt, obstacle) = confirm::confirm(model, &by_rows, options)?;
        (attempt, Some(obstacle.map_or(Ok(()), Err)))
    } else {
        (choose::choose(model, &by_rows, options)?, None)
    };
    Ok(Answered { attempt, confirmation, last_stage: None })
}

/// Rows that read `<` as `<=` may have their optimum on the border, or a ray along it.
fn check_closure(mip: &Mip, solved: &Solved) -> Result<()> {
    let is_open = solved.verdict.doubt().is_some() || solved.verdict.status() == Status::Unbounded;
    match &mip.trace.closed_for {
        Some(lack_of_epsilon) if is_open => Err(lack_of_epsilon.clone()),
        _ => Ok(()),
    }
}

/// For a model that a question has derived from the user's, and that a named CP engine might not
/// take. Its rows are made only if they are needed.
pub fn solve_derived(
    model: &Model,
    solve_rows: fn(&Model, &Mip, &Options) -> Result<Solved>,
    options: &Options,
) -> Result<Verdict> {
    let by_rows = |options: &Options| {
        let mip = reformulate_or_close(model, options)?;
        let solved = solve_rows(model, &mip, options)?;
        check_closure(&mip, &solved)?;
        Ok(Attempt::of_rows(solved, options))
    };
    let is_named = options.settings.solver == Solver::Cp;
    let options = if is_named { options.clone().solver(Solver::Auto) } else { options.clone() };
    Ok(choose::choose(model, &by_rows, &options)?.solved.verdict)
}

/// What the CP engine proves within a budget of conflicts, if it takes the model.
pub fn solve_by_cp(model: &Model, budget: u64, options: &Options) -> Result<Solved> {
    Ok(cp::minimise(model, &translate(model, &[], options)?, budget, options))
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

    /// Solves the model with the engine that suits it, and checks the solution against this model.
    ///
    /// # Errors
    ///
    /// If the model cannot be made linear: see [`ErrorKind`](crate::ErrorKind).
    pub fn solve_with(&self, options: &Options) -> Result<Outcome, Error> {
        let options = options.started();
        match rows_of(self, &options).and_then(|rows| solve_model(self, &rows, &options)) {
            Ok(answered) => Ok(answered.attempt.solved.verdict.into_outcome()),
            Err(error) if error.is_stop() => Ok(Outcome::Unknown),
            Err(error) => Err(error),
        }
    }
}
