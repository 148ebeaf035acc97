//! The pipeline: a model goes in, and a verified verdict comes out. Models, puzzles, sweeps and the
//! questions all go through [`solve`].
//!
//! `plan` chooses the engines, `race` runs two at once, `cross_check` has one check the other, and
//! `priorities` goes on to later objectives. `judge` compares the runs of several methods on one
//! problem.

pub mod cross_check;
mod judge;
pub mod plan;
mod priorities;
mod race;
mod run;
pub mod side_by_side;
#[cfg(test)]
pub mod tests;

use std::sync::OnceLock;

pub use judge::{Minimum, Rivals, Ruling, judge};
use plan::Plan;
pub use run::{Cost, Evidence, Method, Run};

use crate::base::control::Gap;
use crate::base::error::{Error, Result};
use crate::base::options::{Exact, Options, Solver};
use crate::cp::{minimise, translate};
use crate::mip::range::stopped_beyond_range;
use crate::mip::{Aim, Mip, reformulate_or_close, solve_mip};
use crate::model::{Engine, Model, Outcome, Status, Verdict};

/// A model to be solved, and its MIP once somebody has needed that.
pub struct SolveTask<'m> {
    pub model: &'m Model,
    aim: Aim,
    mip: OnceLock<Mip>,
}

impl<'m> SolveTask<'m> {
    pub fn new(model: &'m Model, aim: Aim) -> Self {
        Self { model, aim, mip: OnceLock::new() }
    }

    pub fn mip(&self, options: &Options) -> Result<&Mip> {
        if let Some(mip) = self.mip.get() {
            return Ok(mip);
        }
        let mip = reformulate_or_close(self.model, options)?;
        Ok(self.mip.get_or_init(|| mip))
    }

    /// An answer tells the size of the MIP, whichever engine gives it. But the MIP of a
    /// `Cumulative` can take far longer to build than the CP engine takes to answer.
    pub fn build_mip_for_its_size(&self, options: &Options) {
        if !plan::has_cumulative(self.model) {
            _ = self.mip(options);
        }
    }

    pub fn mip_if_built(&self) -> Option<&Mip> {
        self.mip.get()
    }
}

pub fn solve(task: &SolveTask, options: &Options) -> Result<Verdict> {
    let verdict = solve_to_the_gap(task, options)?;
    let verdict = priorities::solve_later_objectives(task.model, verdict, options)?;
    let is_by_solver =
        verdict.solver != Some(Solver::Cp) && options.settings.exact != Exact::Always;
    let is_stopped = verdict.doubt().is_none() && options.control.check("solving").is_err();
    Ok(match task.mip_if_built().filter(|_| is_by_solver && is_stopped) {
        Some(mip) => verdict.doubting(stopped_beyond_range(task.model, mip)),
        None => verdict,
    })
}

/// Solves for the first objective, by the engines that the plan names.
fn solve_as_planned(task: &SolveTask, options: &Options) -> Result<Verdict> {
    let plan = Plan::of(task, options)?;
    let answer = |options: &Options| match &plan {
        Plan::Mip => by_mip(task, options),
        Plan::Cp => by_cp(task.model, options),
        Plan::Linear => race::linear(task, options),
        Plan::MipFirst => race::mip_first(task, options),
        Plan::CpFirst(problem) => race::cp_first(task, problem, options),
        Plan::Schedule(problem) => race::cp_alone(task, problem, options),
        Plan::Both => cross_check::confirm(task, options),
    };
    match plan.favourite().filter(|_| task.aim == Aim::Optimum) {
        Some(favourite) => cross_check::checked(task, favourite, &answer, options),
        None => answer(options),
    }
}

fn by_engine(engine: Engine, task: &SolveTask, options: &Options) -> Result<Verdict> {
    match engine {
        Engine::Mip => by_mip(task, options),
        Engine::Cp => by_cp(task.model, options),
    }
}

fn by_mip(task: &SolveTask, options: &Options) -> Result<Verdict> {
    let mip = task.mip(options)?;
    let verdict = solve_mip(task.model, mip, task.aim, options)?;
    // A MIP that reads `<` as `<=` may have its optimum on the border, or a ray along it.
    let is_open = verdict.doubt().is_some() || verdict.status() == Status::Unbounded;
    match &mip.trace.closed_for {
        Some(lack_of_epsilon) if is_open => Err(lack_of_epsilon.clone()),
        _ => Ok(verdict),
    }
}

/// It is an error if the CP engine refuses the model.
pub fn by_cp(model: &Model, options: &Options) -> Result<Verdict> {
    Ok(minimise(model, &translate(model, &[], options)?, options))
}

/// Stops early if the options allow a gap between the incumbent and the bound.
fn solve_to_the_gap(task: &SolveTask, options: &Options) -> Result<Verdict> {
    if options.settings.gap <= 0.0 {
        return solve_as_planned(task, options);
    }
    let gap = Gap::new(options.settings.gap);
    let mut with_gap = options.clone();
    with_gap.control.gap = Some(gap.clone());
    let verdict = solve_as_planned(task, &with_gap);
    // What reached the gap may have been a part of the problem, or a point that then failed.
    let is_within = |verdict: &Verdict| {
        let ends = verdict.solution().zip(verdict.bound());
        verdict.is_proved() || ends.is_some_and(|(best, bound)| gap.holds(best.objective, bound))
    };
    let is_stopped = || options.control.check("solving").is_err();
    if !gap.is_reached() || verdict.as_ref().is_ok_and(is_within) || is_stopped() {
        return verdict;
    }
    solve_as_planned(task, options)
}

/// Solves a model that a question has derived from the user's. The user's choice of the CP engine
/// does not hold for it, since that engine might refuse it.
pub fn solve_derived(model: &Model, aim: Aim, options: &Options) -> Result<Verdict> {
    let mut options = options.clone().confirm(false);
    if options.settings.solver == Solver::Cp {
        options.settings.solver = Solver::Auto;
    }
    solve_as_planned(&SolveTask::new(model, aim), &options)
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
        match solve(&SolveTask::new(self, Aim::Optimum), &options.started()) {
            Ok(verdict) => Ok(verdict.into_outcome()),
            Err(error) if error.is_stop() => Ok(Outcome::Unknown),
            Err(error) => Err(error),
        }
    }
}
