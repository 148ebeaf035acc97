//! One engine's answer to a model, and what two of them come to.

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::options::{Options, Solver};
use crate::base::text::number;
use crate::base::tolerance::{ENGINES_AGREE, ROUNDING, SOLVER_GAP};
use crate::cp;
use crate::cp::problem::Problem;
use crate::mip::dominance::Dropped;
use crate::model::{Model, Solution, Solved, Verdict};

pub struct Attempt {
    pub solved: Solved,
    pub solver: Solver,
    pub dropped: Option<Dropped>,
}

impl Attempt {
    pub fn of_rows(solved: Solved, options: &Options) -> Self {
        Self { solved, solver: options.row_solver(), dropped: None }
    }

    /// It has no proof, and not for lack of time.
    pub fn has_given_up(&self) -> bool {
        self.solved.verdict.doubt().is_some()
    }

    fn solution(&self) -> Option<&Solution> {
        self.solved.verdict.solution()
    }

    fn claim(&self) -> String {
        let name = self.solver.name();
        match &self.solved.verdict {
            Verdict::Optimal(best, _) => format!("{name} proves {}", number(best.objective)),
            Verdict::Infeasible(_) => format!("{name} proves that there is no solution"),
            Verdict::Unbounded(_) => format!("{name} proves the model unbounded"),
            Verdict::Open { best: Some(best), .. } => {
                format!("{name} has a solution of {}", number(best.objective))
            }
            Verdict::Open { best: None, .. } => format!("{name} has no answer"),
        }
    }
}

pub fn by_cp(model: &Model, problem: &Problem, budget: u64, options: &Options) -> Attempt {
    let solved = cp::minimise(model, problem, budget, options);
    Attempt { solved, solver: Solver::Cp, dropped: None }
}

/// The first one's proof, or else the second's, or else the better solution with the tighter bound.
/// It is an error if one contradicts the other.
pub fn joined(model: &Model, first: Attempt, second: Attempt) -> Result<Attempt> {
    let sign = model.objective.as_ref().map_or(1.0, |goal| goal.sense.sign());
    if refutes(&first, &second, sign) || refutes(&second, &first, sign) {
        let message = format!("the engines disagree: {}, but {}", first.claim(), second.claim());
        return Err(Error::new(ErrorKind::Unverified, message));
    }
    if first.solved.verdict.is_proved() {
        return Ok(first);
    }
    if second.solved.verdict.is_proved() {
        return Ok(second);
    }
    let loss =
        |attempt: &Attempt| attempt.solution().map_or(f64::INFINITY, |best| sign * best.objective);
    let least = loss(&first).min(loss(&second));
    let bounds = [&first, &second].map(|attempt| attempt.solved.verdict.bound());
    let sound = bounds.into_iter().flatten().filter(|bound| sign * bound <= least);
    let bound = sound.max_by(|a, b| (sign * a).total_cmp(&(sign * b)));
    let doubt = first.solved.verdict.doubt().cloned();
    let Attempt { solved, solver, dropped } =
        if loss(&second) < loss(&first) { second } else { first };
    let open = Solved::open(solved.verdict.into_solution(), bound).doubting(doubt);
    Ok(Attempt { solved: Solved { nodes: solved.nodes, ..open }, solver, dropped })
}

/// Whether what the witness has shown cannot stand beside the other's proof.
fn refutes(witness: &Attempt, other: &Attempt, sign: f64) -> bool {
    match (&other.solved.verdict, witness.solution()) {
        (Verdict::Optimal(best, _), Some(found)) => {
            // Where both have whole values only, there is no noise to allow for.
            let is_exact = [best, found].iter().all(|solution| solution.is_whole());
            let noise = if is_exact { ROUNDING } else { ENGINES_AGREE };
            let drift = if is_exact { 0.0 } else { SOLVER_GAP };
            sign * (best.objective - found.objective) > drift + noise * best.objective.abs()
        }
        (Verdict::Infeasible(_), Some(_)) => true,
        (Verdict::Unbounded(_), _) => witness.solved.verdict.is_proved(),
        _ => false,
    }
}
