//! Has both engines race on one model. Neither sees the other's solution or bound.

use super::cross_check::reconcile;
use super::side_by_side::{Runner, race};
use super::{SolveTask, by_cp, by_mip};
use crate::base::error::{Error, Result};
use crate::base::limits::Limit;
use crate::base::options::Options;
use crate::cp::problem::CpProblem;
use crate::cp::{minimise, translate};
use crate::model::Verdict;

/// The work that the CP engine gets where the MIP solver has left a doubt.
const SECOND_CHANCE: u64 = 40_000;
/// A model with more terms is not held twice in memory for the sake of a race.
const MOST_RACED: u64 = 2_000_000;
/// A linear model with more terms is not searched for machines.
const MOST_SEARCHED: u64 = 500_000;

/// The CP engine has both cores. If it gives up, the MIP solver takes over.
pub fn cp_alone(task: &SolveTask, problem: &CpProblem, options: &Options) -> Result<Verdict> {
    mip_if_in_doubt(task, minimise(task.model, problem, options), options)
}

pub fn cp_first(task: &SolveTask, problem: &CpProblem, options: &Options) -> Result<Verdict> {
    let cp = |options: &Options| Ok(minimise(task.model, problem, &on_one_core(options)));
    let verdict = first_proof(task, [&cp, &|options| by_mip(task, options)], options)?;
    mip_if_in_doubt(task, verdict, options)
}

fn mip_if_in_doubt(task: &SolveTask, verdict: Verdict, options: &Options) -> Result<Verdict> {
    if verdict.doubt().is_none() {
        return Ok(verdict);
    }
    reconcile(task, by_mip(task, options)?, verdict, options)
}

pub fn mip_first(task: &SolveTask, options: &Options) -> Result<Verdict> {
    let cp = |options: &Options| by_cp(task.model, &limited(options, MOST_RACED));
    let verdict = first_proof(task, [&|options| by_mip(task, options), &cp], options)?;
    if verdict.doubt().is_some()
        && let Ok(second) = cp(&options.with_budget(SECOND_CHANCE))
    {
        return reconcile(task, verdict, second, options);
    }
    Ok(verdict)
}

/// On a linear model the CP engine joins only if it finds a machine, written with big-M rows.
pub fn linear(task: &SolveTask, options: &Options) -> Result<Verdict> {
    let cp = |options: &Options| {
        let options = limited(options, MOST_SEARCHED);
        let problem = translate(task.model, &[], &options)?;
        if problem.resources.is_empty() {
            return Err(Error::stopped());
        }
        Ok(minimise(task.model, &problem, &options))
    };
    first_proof(task, [&|options| by_mip(task, options), &cp], options)
}

/// The other core is the MIP solver's.
fn on_one_core(options: &Options) -> Options {
    options.clone().single_thread(true)
}

fn limited(options: &Options, terms: u64) -> Options {
    let most = options.settings.limits.get(Limit::Nonzeros).min(terms);
    on_one_core(options).limit(Limit::Nonzeros, most)
}

fn first_proof(
    task: &SolveTask,
    runners: [Runner<Verdict>; 2],
    options: &Options,
) -> Result<Verdict> {
    let (first, mut others) = race(task.model, runners, &Verdict::is_proved, options);
    let first = first.or_else(|error| others.pop().filter(|_| error.is_stop()).ok_or(error))?;
    others.into_iter().try_fold(first, |first, second| reconcile(task, first, second, options))
}
