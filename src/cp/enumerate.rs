//! Visits each optimal assignment of some variables once, in memory that does not grow with their
//! number.
//!
//! A solution is found in a box, and the rest of the box falls into smaller ones. What is learnt in
//! one box holds in all.
//!
//! ```text
//! found          x = 2, y = 0, in 0 ≤ x, y ≤ 3
//! still to do    x ≤ 1;   x ≥ 3;   x = 2 and y ≥ 1
//! ```

use std::ops::ControlFlow;

use super::aries::{Aries, Mark, SearchResult};
use super::problem::{CpProblem, Goal, Literal};
use super::{gave_up, guarded, verified};
use crate::base::error::Result;
use crate::base::options::Options;
use crate::model::{Model, Solution};

/// The units of work that the engine may spend.
#[derive(Clone, Copy)]
pub struct Patience {
    pub at_first: u64,
    pub for_each_solution: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// It is proved that there are no more.
    Complete,
    /// The visitor wanted no more.
    CutShort,
}

/// The problem must keep the variables in `on`. `optimum` is the objective's proved value.
pub fn enumerate(
    model: &Model,
    problem: &CpProblem,
    (on, optimum): (&[usize], f64),
    patience: Patience,
    options: &Options,
    mut visit: impl FnMut(Solution) -> ControlFlow<()>,
) -> Result<Ending> {
    guarded(|| {
        let mut engine = Aries::load(problem, &options.control)?;
        engine.progress.stage = "listing the optima";
        let is_optimal = problem.objective.map_or(Literal::TRUE, |goal| at_most(goal, optimum));
        let mut boxes = vec![(Mark::START, is_optimal)];
        let mut budget = patience.at_first.saturating_add(engine.work());
        if !engine.add_implied_resources()? {
            return Err(gave_up("refuted the optimum"));
        }
        while let Some((mark, side)) = boxes.pop() {
            if !engine.go_back(mark)? || !engine.assume(side)? {
                continue;
            }
            let point = match engine.search(u64::MAX, budget)? {
                SearchResult::Found(point) => point,
                SearchResult::Refuted => continue,
                SearchResult::OutOfBudget => {
                    return Err(gave_up("found no proof within its budget"));
                }
            };
            let solution = verified(model, &point)?;
            if problem.objective.is_some_and(|goal| at_most(goal, solution.objective) != is_optimal)
            {
                return Err(gave_up("listed a solution whose value is not the optimum"));
            }
            if visit(solution).is_break() {
                return Ok(Ending::CutShort);
            }
            budget = budget.saturating_add(patience.for_each_solution);
            close_in(&mut engine, &point, on, &mut boxes)?;
        }
        Ok(Ending::Complete)
    })
}

/// The literal that says that the objective is as good as this.
fn at_most(goal: Goal, objective: f64) -> Literal {
    let loss = (objective * goal.denominator as f64 - goal.constant as f64) / goal.step as f64;
    Literal::AtMost(goal.variable, loss.round() as i64)
}

/// Narrows the box down to the point, and sets each piece that is cut off aside.
fn close_in(
    engine: &mut Aries,
    point: &[i64],
    on: &[usize],
    boxes: &mut Vec<(Mark, Literal)>,
) -> Result<()> {
    for &variable in on {
        let value = point[variable];
        for side in [Literal::AtLeast(variable, value), Literal::AtMost(variable, value)] {
            let mark = engine.mark();
            let (least, most) = engine.range(variable);
            let end = if matches!(side, Literal::AtLeast(..)) { least } else { most };
            if end == value {
                continue;
            }
            boxes.push((mark, !side));
            if !engine.assume(side)? {
                return Err(gave_up("refuted a solution of its own"));
            }
        }
    }
    Ok(())
}
