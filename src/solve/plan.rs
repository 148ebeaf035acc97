//! Decides which engine answers a model. The options choose first, and then the model's structure:
//!
//! | the model | who answers |
//! | --- | --- |
//! | Is linear, or the CP engine refuses it | The MIP solver |
//! | Shares a resource over time | A race, the CP engine first |
//! | Has a long objective | A race, the MIP solver first |
//! | Chooses between differences, as a schedule does | A race, the CP engine first |
//! | Has a long weighted sum | A race, the MIP solver first |
//! | Any other | The CP engine within a budget, and then a race with the MIP solver first |

use super::SolveTask;
use crate::base::error::Result;
use crate::base::options::{Exact, Logic, Options, Settings, Solver};
use crate::cp::problem::{CpProblem, Inequality, Literal};
use crate::cp::translate;
use crate::mip::Aim;
use crate::model::{Compound, Global, Model, Visited};

/// The conflicts that the CP engine gets where it may well not be the better one.
const FIRST_CHANCE: u64 = 5_000;
/// An objective or a weighted sum of more terms is what an LP is good at.
const SHORT: usize = 3;

/// The engines that the options allow, for any question.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Engines {
    Mip,
    Cp,
    /// Each must prove the answer.
    Both,
    /// Whichever suits the model.
    Either,
}

impl Engines {
    /// The CP engine reads `<` exactly, which is another question than the one with an epsilon.
    /// Whoever chooses how the MIP is made or solved wants the MIP to answer.
    pub fn allowed(options: &Options, rests_on_epsilon: bool) -> Self {
        let Settings { solver, logic, exact, without, confirm, .. } = &options.settings;
        let is_default = (*logic, *exact) == (Logic::Auto, Exact::Auto) && without.is_empty();
        match solver {
            _ if *confirm => Engines::Both,
            Solver::Cp => Engines::Cp,
            Solver::Auto if is_default && !rests_on_epsilon => Engines::Either,
            _ => Engines::Mip,
        }
    }
}

pub enum Plan {
    Mip,
    Cp,
    MipFirst,
    CpFirst { problem: CpProblem, conflicts: u64 },
    Both,
}

impl Plan {
    pub fn of(task: &SolveTask, options: &Options) -> Result<Self> {
        // A user's model must get the same errors whichever engine wins a race. So unless the CP
        // engine is named, its MIP is built now.
        let needs_mip = task.aim == Aim::Optimum || options.settings.epsilon.is_some();
        let rests_on_epsilon = needs_mip
            && options.settings.solver != Solver::Cp
            && task.mip(options)?.trace.epsilon.is_some();
        Ok(match Engines::allowed(options, rests_on_epsilon) {
            Engines::Mip => Plan::Mip,
            Engines::Cp => Plan::Cp,
            Engines::Both => Plan::Both,
            Engines::Either => Plan::by_structure(task.model, options),
        })
    }

    fn by_structure(model: &Model, options: &Options) -> Self {
        if is_linear(model) {
            return Plan::Mip;
        }
        let has_resource = has_cumulative(model);
        if !has_resource && model.objective.as_ref().is_some_and(|goal| goal.expr.len() > SHORT) {
            return Plan::MipFirst;
        }
        let Ok(problem) = translate(model, &[], options) else { return Plan::Mip };
        if has_resource || is_schedule(&problem) {
            Plan::CpFirst { problem, conflicts: u64::MAX }
        } else if problem.inequalities.iter().any(is_long_and_weighted) {
            Plan::MipFirst
        } else {
            Plan::CpFirst { problem, conflicts: FIRST_CHANCE }
        }
    }
}

pub fn is_linear(model: &Model) -> bool {
    model.first_not_linear().is_none()
}

fn has_cumulative(model: &Model) -> bool {
    let mut is_found = false;
    for operand in model.operands() {
        operand.visit_constructs(&mut |node| {
            is_found |= matches!(node, Visited::Compound(Compound::Global(Global::Cumulative, _)));
        });
    }
    is_found
}

fn is_schedule(CpProblem { inequalities, .. }: &CpProblem) -> bool {
    inequalities.iter().all(Inequality::is_difference)
        && inequalities.iter().any(|inequality| inequality.guard != Literal::TRUE)
}

fn is_long_and_weighted(inequality: &Inequality) -> bool {
    inequality.terms.len() > SHORT + 1 && inequality.terms.iter().any(|term| term.1.abs() != 1)
}
