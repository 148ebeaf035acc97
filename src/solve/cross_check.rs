//! Has the other engine check an answer. It sees nothing of the first engine's work.
//!
//! Unasked, it gets a short turn, if the model is not large. The turn is counted in work, so that
//! the result does not depend on the machine. The clock only ends a turn in which HiGHS has stopped
//! counting. If confirmation is asked for, the turn has no limit.
//!
//! | the other engine | the answer |
//! | --- | --- |
//! | Proves the same | Is confirmed |
//! | Has a verified solution that refutes the proof | Is withdrawn, and that engine goes on |
//! | Anything else | Stands as it is |

use std::time::Duration;

use super::plan::has_cumulative;
use super::side_by_side::{Runner, both, hearing_the_best};
use super::{SolveTask, by_engine, by_mip};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits::Limit;
use crate::base::options::{Exact, Options, Shortcut, Solver};
use crate::base::text::number;
use crate::base::tolerance::{ENGINES_AGREE, ROUNDING, SOLVER_GAP};
use crate::cp::{minimise, translate};
use crate::mip::Mip;
use crate::model::{Domain, Engine, Model, Outcome, Solution, Status, Verdict};

/// The CP engine gets a turn at a MIP with at most this many nonzeros, and this much work.
const LARGEST_FOR_CP: usize = 20_000;
const CP_TURN: u64 = 600;
/// The MIP solver gets a turn at a MIP with at most this many.
const LARGEST_FOR_MIP: usize = 3_000;
/// Its work is counted in nodes and rounds of cuts. A tiny MIP gets this many.
const TINY_TURN: u64 = 500;
const LARGEST_TINY: usize = 300;
/// A larger one gets this many, divided by its nonzeros.
const MIP_TURN: u64 = 4_000;
/// A MIP is not built for a turn past this limit, which counts generously.
const MOST_BUILT: u64 = 30_000;
/// In the rows of a `Cumulative`, HiGHS may move a bound by 1 at a time, and count none of that. So
/// it gets no turn if a start has a wider range.
const WIDEST_START: f64 = 5_000.0;
/// About ten times what the work of a turn takes.
const LONGEST_MIP_TURN: Duration = Duration::from_millis(600);

/// Gets the answer from `answer`, in which `first` is the favourite, and checks it.
pub fn checked(
    task: &SolveTask,
    first: Engine,
    answer: Runner<Verdict>,
    options: &Options,
) -> Result<Verdict> {
    let Some(turn) = turn_of(first.other(), task, options) else { return answer(options) };
    let check = |_: &Options| take_turn(first.other(), task, &turn);
    let [verdict, check] = both([answer, &check], options);
    after_the_turn(task, verdict?, check, options)
}

/// Checks a verdict that was found without a check.
pub fn checked_afterwards(
    task: &SolveTask,
    verdict: Verdict,
    options: &Options,
) -> Result<Verdict> {
    let other = engine_of(&verdict).other();
    match turn_of(other, task, options).filter(|_| task.model.later_objectives.is_empty()) {
        Some(turn) => after_the_turn(task, verdict, take_turn(other, task, &turn), options),
        None => Ok(verdict),
    }
}

/// The options for an engine's short turn. None if it gets none.
pub fn turn_of(engine: Engine, task: &SolveTask, options: &Options) -> Option<Options> {
    if !options.takes(Shortcut::CrossCheck) {
        return None;
    }
    let mut turn = Options { control: options.control.for_a_helper(), ..options.clone() };
    turn = turn.without(Shortcut::Neighbourhoods);
    // The CP engine reads `<` exactly, which is another question than the one with an epsilon.
    let size = |mip: &Mip| mip.trace.epsilon.is_none().then(|| mip.size().nonzeros);
    if engine == Engine::Cp {
        let is_small = size(task.mip(options).ok()?)? <= LARGEST_FOR_CP;
        return is_small.then(|| turn.single_thread(true).with_budget(CP_TURN));
    }
    let is_wide = |domain: &Domain| domain.upper - domain.lower > WIDEST_START;
    if has_cumulative(task.model) && task.model.domains.iter().any(is_wide) {
        return None;
    }
    let most = options.settings.limits.get(Limit::Nonzeros).min(MOST_BUILT);
    let work = match size(task.mip(&options.clone().limit(Limit::Nonzeros, most)).ok()?)? {
        nonzeros if nonzeros <= LARGEST_TINY => TINY_TURN,
        nonzeros if nonzeros <= LARGEST_FOR_MIP => MIP_TURN / nonzeros as u64,
        _ => return None,
    };
    turn.settings.is_brief = true;
    if turn.settings.exact == Exact::Always {
        turn.settings.exact = Exact::Auto;
    }
    Some(turn.without(Shortcut::Subtours).with_budget(work))
}

/// The options for a turn that begins now.
pub fn begun(engine: Engine, turn: &Options) -> Options {
    let limit = (engine == Engine::Mip).then_some(LONGEST_MIP_TURN);
    Options { control: turn.control.within(limit), ..turn.clone() }
}

fn take_turn(engine: Engine, task: &SolveTask, turn: &Options) -> Result<Verdict> {
    by_engine(engine, task, &begun(engine, turn))
}

/// A turn skips the safeguards of a full run, so its verdict never becomes the answer.
fn after_the_turn(
    task: &SolveTask,
    verdict: Verdict,
    check: Result<Verdict>,
    options: &Options,
) -> Result<Verdict> {
    let Ok(check) = check else { return Ok(verdict) };
    if !verdict.is_proved() || engine_of(&check) == engine_of(&verdict) {
        return Ok(verdict);
    }
    let beats = beats(task.model);
    if check.solution().is_some() && check.refutes(&verdict, &beats) {
        return reconcile(task, verdict, check.without_proof(), options);
    }
    let is_the_same = check.status() == verdict.status() && !verdict.refutes(&check, &beats);
    let mut verdict = verdict;
    verdict.confirmation = verdict.confirmation.or(is_the_same.then_some(Ok(())));
    Ok(verdict)
}

/// Both engines work until each has a proof. The solution is the MIP's, unless only the CP engine
/// has a proof or it is named.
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
        let problem = problem.as_ref().map_err(Error::clone)?;
        Ok(minimise(task.model, problem, &options.clone().single_thread(true)))
    };
    let [mip, cp] =
        both([&|options| by_mip(task, options), &cp], &hearing_the_best(task.model, options));
    let lack = problem.err().or(lack_of_proof(&mip)).or(lack_of_proof(&cp));
    let (favourite, other) = if prefers_cp { (cp?, mip) } else { (mip?, cp) };
    let mut verdict =
        other.into_iter().try_fold(favourite, |a, b| reconcile(task, a, b, options))?;
    verdict.confirmation = verdict.confirmation.or(lack.map(Err));
    Ok(verdict)
}

fn lack_of_proof(verdict: &Result<Verdict>) -> Option<Error> {
    let verdict = match verdict {
        Ok(verdict) => Some(verdict).filter(|verdict| !verdict.is_proved())?,
        Err(error) => return Some(error.clone()),
    };
    let message = format!("{} was stopped before it had a proof", name(verdict));
    Some(verdict.doubt().cloned().unwrap_or_else(|| Error::new(ErrorKind::Stopped, message)))
}

/// Combines two verdicts. If a verified solution of one refutes the other's proof, the solution
/// wins, and its engine goes on to a proof of its own.
pub fn reconcile(
    task: &SolveTask,
    first: Verdict,
    second: Verdict,
    options: &Options,
) -> Result<Verdict> {
    let beats = beats(task.model);
    let (right, wrong) = if second.refutes(&first, &beats) {
        (second, first)
    } else if first.refutes(&second, &beats) {
        (first, second)
    } else {
        let are_two = engine_of(&first) != engine_of(&second);
        let is_confirmed = are_two && first.is_proved() && second.is_proved();
        let mut verdict = first.combine(second, task.model, beats);
        verdict.confirmation = verdict.confirmation.or(is_confirmed.then_some(Ok(())));
        return Ok(verdict);
    };
    let message = format!("the engines disagree: {}, but {}", claim(&wrong), claim(&right));
    let disagreement = Error::new(ErrorKind::Unverified, message);
    // No solution can refute a ray.
    if wrong.status() == Status::Unbounded {
        return Err(disagreement);
    }
    let mut verdict = right;
    if !verdict.is_proved() {
        let full = by_engine(engine_of(&verdict), task, options);
        verdict =
            full.into_iter().fold(verdict, |known, full| full.combine(known, task.model, &beats));
    }
    verdict.confirmation = Some(Err(disagreement));
    Ok(verdict)
}

/// Whether one solution is clearly better than another.
fn beats(model: &Model) -> impl Fn(&Solution, &Solution) -> bool {
    |found, known| {
        // Where both have whole values only, there is no noise to allow for.
        let is_exact = found.is_whole() && known.is_whole();
        let (drift, noise) = if is_exact { (0.0, ROUNDING) } else { (SOLVER_GAP, ENGINES_AGREE) };
        model.sign() * (known.objective - found.objective) > drift + noise * known.objective.abs()
    }
}

fn engine_of(verdict: &Verdict) -> Engine {
    if verdict.solver == Some(Solver::Cp) { Engine::Cp } else { Engine::Mip }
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
