//! Runs the CP engine to its verdict.
//!
//! The descent starts alone. If it has no proof after its head start, the work goes on in rounds.
//! In each, the descent and the neighbourhood search do a set amount of work side by side, and then
//! share their best solution. So a run repeats, however fast each thread is. Only the descent ever
//! gives a bound or a proof.

use std::thread;

use super::descent::Descent;
use super::neighbourhood::NeighbourhoodSearch;
use super::problem::CpProblem;
use super::{gave_up, guarded, verified};
use crate::base::control::Control;
use crate::base::error::Result;
use crate::base::options::{Options, Shortcut, Solver};
use crate::model::{Model, Outcome, Proof, Solution, Verdict};

/// In units of work. A thousand take about a twentieth of a second.
const WORK_ALONE: u64 = 3_000;
const ROUND: u64 = 2_000;

/// What is not proved within the options' budget of work is left open.
pub fn minimise(model: &Model, problem: &CpProblem, options: &Options) -> Verdict {
    let mut run = Run {
        model,
        problem,
        control: &options.control,
        best: None,
        loss: None,
        bound: None,
        decisions: 0,
    };
    let ending = guarded(|| {
        options.control.check("solving")?;
        let mut descent = Descent::new(problem, &options.control)?;
        let ending = descend(&mut descent, problem, options, |descent| run.take_note(descent));
        run.take_note(&descent).and(ending)?;
        run.check_optimum()
    });
    let mut verdict = match ending {
        Ok(()) => {
            Verdict::proved(run.best.map_or(Outcome::Infeasible, Outcome::Optimal), Proof::Solver)
        }
        Err(error) => {
            Verdict::open(run.best, run.bound).doubting((!error.is_stop()).then_some(error))
        }
    };
    verdict.nodes = run.decisions;
    verdict.solver = Some(Solver::Cp);
    verdict.recognised = problem.structures(model);
    verdict
}

/// Returns once the descent has its proof.
fn descend(
    descent: &mut Descent,
    problem: &CpProblem,
    options: &Options,
    mut after_a_round: impl FnMut(&Descent) -> Result<()>,
) -> Result<()> {
    descent.run(WORK_ALONE)?;
    let mut neighbourhoods = None;
    let helper_control = options.control.for_a_helper();
    while !descent.is_proved() {
        after_a_round(descent)?;
        let wanted = problem.objective.is_some() && options.takes(Shortcut::Neighbourhoods);
        let Some(best) = descent.best.clone().filter(|_| wanted) else {
            descent.run(ROUND)?;
            continue;
        };
        let search = neighbourhoods.get_or_insert_with(|| NeighbourhoodSearch::new(problem));
        search.consider(best, descent.least_loss);
        let ending = one_round(descent, search, &helper_control);
        let adopted = descent.adopt(search.best().to_vec());
        if !descent.is_proved() {
            ending.and(adopted)?;
        }
    }
    Ok(())
}

/// With one thread, the neighbourhoods get less of it the longer they find nothing.
fn one_round(
    descent: &mut Descent,
    search: &mut NeighbourhoodSearch,
    control: &Control,
) -> Result<()> {
    let beside = thread::scope(|scope| {
        let helper = control.host.spawn_in(scope, || search.run(ROUND, control))?;
        let ending = descent.run(ROUND);
        Some(ending.and(helper.join().map_err(|_| gave_up("had an internal error"))))
    });
    beside.unwrap_or_else(|| {
        search.run(ROUND / search.barren_runs().clamp(1, 16), control);
        descent.run(ROUND)
    })
}

/// What outlasts the engine, however that ends.
struct Run<'a> {
    model: &'a Model,
    problem: &'a CpProblem,
    control: &'a Control,
    best: Option<Solution>,
    /// Of the last point that was verified.
    loss: Option<i64>,
    bound: Option<f64>,
    decisions: u64,
}

impl Run<'_> {
    fn take_note(&mut self, descent: &Descent) -> Result<()> {
        let goal = self.problem.objective;
        self.decisions = descent.engine.decisions();
        self.bound = goal.zip(descent.least_loss).map(|(goal, least)| goal.worth(least));
        let Some(point) = &descent.best else { return Ok(()) };
        let loss = Some(goal.map_or(0, |goal| point[goal.variable]));
        if loss == self.loss {
            return Ok(());
        }
        let solution = verified(self.model, point)?;
        self.control.hand_over(&solution.values);
        self.loss = loss;
        // A helper may overstate the loss, so an earlier solution can be the better one.
        let sense = self.model.sign();
        let is_worse = |best: &Solution| sense * (solution.objective - best.objective) > 0.0;
        if !self.best.as_ref().is_some_and(is_worse) {
            self.best = Some(solution);
        }
        Ok(())
    }

    /// The proof is about the loss, so the model must give the solution that very value.
    fn check_optimum(&mut self) -> Result<()> {
        let (Some(goal), Some(best), Some(loss)) = (self.problem.objective, &self.best, self.loss)
        else {
            return Ok(());
        };
        let step = goal.step.abs() as f64 / goal.denominator as f64;
        if (best.objective - goal.worth(loss)).abs() < step / 2.0 {
            return Ok(());
        }
        self.bound = None;
        Err(gave_up("and the model differ on the objective's value"))
    }
}
