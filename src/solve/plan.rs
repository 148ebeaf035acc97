//! Decides which engine answers a model. The options choose first, and then the model's structure,
//! as the table in `docs/engines.md` says.

use super::SolveTask;
use crate::base::error::Result;
use crate::base::options::{Exact, Logic, Options, Settings, Solver};
use crate::cp::globals::Source;
use crate::cp::problem::{CpProblem, Inequality};
use crate::cp::translate;
use crate::mip::Aim;
use crate::model::{Compound, Engine, Formula, Function, Global, Model, Node, Operation, Visited};

/// An objective of more terms is what an LP is good at.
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
        let is_default = (*logic, *exact) == (Logic::Auto, Exact::Auto)
            && !without.iter().any(|shortcut| shortcut.is_of_the_mip());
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
    Linear,
    MipFirst,
    CpFirst(CpProblem),
    Schedule(CpProblem),
    Both,
}

impl Plan {
    pub fn of(task: &SolveTask, options: &Options) -> Result<Self> {
        // A user's model must get the same errors whichever engine wins a race, so its MIP is built
        // now. That of a `Cumulative` is large, and has no error if the CP engine takes the model.
        let needs_mip = options.settings.epsilon.is_some()
            || (task.aim == Aim::Optimum && !has_cumulative(task.model));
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

    /// None if each engine works to its end.
    pub fn favourite(&self) -> Option<Engine> {
        match self {
            Plan::Mip | Plan::Linear | Plan::MipFirst => Some(Engine::Mip),
            Plan::Cp | Plan::CpFirst(_) | Plan::Schedule(_) => Some(Engine::Cp),
            Plan::Both => None,
        }
    }

    fn by_structure(model: &Model, options: &Options) -> Self {
        if is_linear(model) {
            return if model.domains.iter().any(|each| each.integer) {
                Plan::Linear
            } else {
                Plan::Mip
            };
        }
        let long_objective = model.objective.as_ref().filter(|goal| goal.expr.len() > SHORT);
        let has_long_objective = long_objective.is_some();
        let suits_cp = has_cumulative(model) || has_lookup_by_two_variables(model);
        // The LP bound of a sum of starts is good, and that of a sum of delays is not.
        let may_be_delays = long_objective.is_some_and(|goal| !goal.expr.functions.is_empty())
            && has_choice_of_order(model);
        if has_long_objective && (has_circuit(model) || !(suits_cp || may_be_delays)) {
            return Plan::MipFirst;
        }
        let Ok(problem) = translate(model, &[], options) else { return Plan::Mip };
        let has_resource = problem.resources.iter().any(|each| each.source != Source::AllDifferent);
        let has_long_sum =
            has_long_objective || problem.inequalities.iter().any(is_long_and_weighted);
        match (has_resource, has_long_sum) {
            (true, false) => Plan::Schedule(problem),
            (false, true) if !suits_cp => Plan::MipFirst,
            (true, true) | (false, _) => Plan::CpFirst(problem),
        }
    }
}

pub fn is_linear(model: &Model) -> bool {
    model.first_not_linear().is_none()
}

fn has_construct(model: &Model, is_wanted: impl Fn(Visited) -> bool) -> bool {
    let mut is_found = false;
    for operand in model.operands() {
        operand.visit_constructs(&mut |node| is_found |= is_wanted(node));
    }
    is_found
}

pub fn has_cumulative(model: &Model) -> bool {
    has_construct(model, |node| {
        matches!(node, Visited::Compound(Compound::Global(Global::Cumulative, _)))
    })
}

fn has_circuit(model: &Model) -> bool {
    has_construct(model, |node| {
        matches!(node, Visited::Compound(Compound::Global(Global::Circuit(_), _)))
    })
}

/// The LP relaxation of such a lookup says next to nothing.
fn has_lookup_by_two_variables(model: &Model) -> bool {
    has_construct(model, |node| match node {
        Visited::Function(Function::Applied(Operation::Lookup(keys), arguments)) => {
            arguments.len() - keys.len() > 1
        }
        _ => false,
    })
}

/// Whether some constraint is an `or` with a comparison of two variables in it, so that the model
/// may be worth a search for machines.
fn has_choice_of_order(model: &Model) -> bool {
    fn compares_two(formula: &Formula, depth: usize) -> bool {
        let Node::Compound(node, _) = &formula.0 else { return false };
        match &**node {
            Compound::Compare(comparison) => depth > 0 && comparison.left.terms.len() > 1,
            Compound::Any(items) | Compound::All(items) => {
                depth < 3 && items.iter().any(|item| compares_two(item, depth + 1))
            }
            _ => false,
        }
    }
    model.constraints.iter().any(|constraint| compares_two(constraint, 0))
}

/// Longer than the choice of a step's length among a few machines.
fn is_long_and_weighted(inequality: &Inequality) -> bool {
    let has_weights = inequality.terms.iter().any(|term| term.1.abs() != 1);
    inequality.terms.len() > SHORT + 1 && has_weights
}
