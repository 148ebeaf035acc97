//! Has both engines work on one model: in a race, or each to its own proof. Neither sees the
//! other's solution or bound, and it is an error if they contradict each other.

use super::side_by_side::{Runner, both, hearing_the_best, race};
use super::{SolveTask, by_cp, by_mip};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits::Limit;
use crate::base::options::{Options, Solver};
use crate::base::text::number;
use crate::base::tolerance::{ENGINES_AGREE, ROUNDING, SOLVER_GAP};
use crate::cp::problem::CpProblem;
use crate::cp::{minimise, translate};
use crate::model::{Model, Outcome, Solution, Verdict};

/// The conflicts that the CP engine gets where the MIP solver has left a doubt.
const SECOND_CHANCE: u64 = 20_000;
/// A model with more terms is not held twice in memory for the sake of a race.
const MOST_RACED: u64 = 2_000_000;

/// If the CP engine gives up after these conflicts, the MIP solver becomes the favourite.
pub fn cp_first(
    task: &SolveTask,
    problem: &CpProblem,
    conflicts: u64,
    options: &Options,
) -> Result<Verdict> {
    let cp = |options: &Options| Ok(minimise(task.model, problem, conflicts, options));
    let verdict = first_proof(task.model, [&cp, &|options| by_mip(task, options)], options)?;
    if verdict.doubt().is_some() {
        return agreed(task.model, mip_first(task, options)?, verdict);
    }
    Ok(verdict)
}

pub fn mip_first(task: &SolveTask, options: &Options) -> Result<Verdict> {
    let cp = |conflicts: u64, options: &Options| {
        let most = options.settings.limits.get(Limit::Nonzeros).min(MOST_RACED);
        by_cp(task.model, conflicts, &options.clone().limit(Limit::Nonzeros, most))
    };
    let mip = |options: &Options| by_mip(task, options);
    let verdict = first_proof(task.model, [&mip, &|options| cp(u64::MAX, options)], options)?;
    if verdict.doubt().is_some()
        && let Ok(second) = cp(SECOND_CHANCE, options)
    {
        return agreed(task.model, verdict, second);
    }
    Ok(verdict)
}

fn first_proof(model: &Model, runners: [Runner<Verdict>; 2], options: &Options) -> Result<Verdict> {
    let (first, mut others) = race(model, runners, &Verdict::is_proved, options);
    let first = first.or_else(|error| others.pop().filter(|_| error.is_stop()).ok_or(error))?;
    others.into_iter().try_fold(first, |first, second| agreed(model, first, second))
}

/// The solution is the MIP's, unless only the CP engine has a proof or it is named.
pub fn confirm(task: &SolveTask, options: &Options) -> Result<Verdict> {
    let prefers_cp = options.settings.solver == Solver::Cp;
    let has_epsilon = task.mip_if_built().is_some_and(|mip| mip.trace.epsilon.is_some());
    let problem = if has_epsilon && !prefers_cp {
        Err(Error::invalid("the CP engine has no epsilon"))
    } else {
        translate(task.model, &[], options)
    };
    if let (true, Err(refusal)) = (prefers_cp, &problem) {
        return Err(refusal.clone());
    }
    let cp = |options: &Options| {
        Ok(minimise(task.model, problem.as_ref().map_err(Error::clone)?, u64::MAX, options))
    };
    let [mip, cp] =
        both([&|options| by_mip(task, options), &cp], &hearing_the_best(task.model, options));
    let confirmation = check_is_proved(&mip).and(check_is_proved(&cp));
    let (favourite, other) = if prefers_cp { (cp?, mip) } else { (mip?, cp) };
    let mut verdict = other.into_iter().try_fold(favourite, |a, b| agreed(task.model, a, b))?;
    verdict.confirmation = Some(problem.and(confirmation));
    Ok(verdict)
}

fn check_is_proved(verdict: &Result<Verdict>) -> Result<()> {
    let verdict = verdict.as_ref().map_err(Error::clone)?;
    if verdict.is_proved() {
        return Ok(());
    }
    let message = format!("{} was stopped before it had a proof", name(verdict));
    Err(verdict.doubt().cloned().unwrap_or_else(|| Error::new(ErrorKind::Stopped, message)))
}

/// Combines the verdicts of two engines, unless they contradict each other.
fn agreed(model: &Model, first: Verdict, second: Verdict) -> Result<Verdict> {
    let beats = |found: &Solution, known: &Solution| {
        // Where both have whole values only, there is no noise to allow for.
        let is_exact = found.is_whole() && known.is_whole();
        let (drift, noise) = if is_exact { (0.0, ROUNDING) } else { (SOLVER_GAP, ENGINES_AGREE) };
        model.sign() * (known.objective - found.objective) > drift + noise * known.objective.abs()
    };
    if first.refutes(&second, beats) || second.refutes(&first, beats) {
        let message = format!("the engines disagree: {}, but {}", claim(&first), claim(&second));
        return Err(Error::new(ErrorKind::Unverified, message));
    }
    Ok(first.combine(second, model, beats))
}

fn name(verdict: &Verdict) -> &'static str {
    verdict.solver.unwrap_or_default().name()
}

fn claim(verdict: &Verdict) -> String {
    let name = name(verdict);
    match verdict.outcome() {
        Outcome::Optimal(best) => format!("{name} proves {}", number(best.objective)),
        Outcome::Feasible(best) => format!("{name} has a solution of {}", number(best.objective)),
        Outcome::Infeasible => format!("{name} proves that there is no solution"),
        Outcome::Unbounded => format!("{name} proves the model unbounded"),
        Outcome::Unknown => format!("{name} has no answer"),
    }
}
