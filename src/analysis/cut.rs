//! Whether an inequality holds for every solution, and whether it cuts off the LP optimum.

use super::proved;
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::model::{Comparison, Compound, Expr, Formula, Model, Node, Point, Relation, Sense};
use crate::reformulate::reformulate;
use crate::solve::{Lp, Outcome, Presolve, Solved, solve_lp, solve_mip};

pub struct CutTest {
    /// A verified solution of the model that breaks the inequality.
    pub counterexample: Option<Vec<f64>>,
    pub model_is_infeasible: bool,
    /// None if it got no proved answer.
    pub relaxation: Option<Lp>,
    pub cuts_relaxation: bool,
    /// The relaxation with the inequality added, if it is linear.
    pub tightened: Option<Lp>,
}

pub fn test_cut(model: &Model, cut: &Formula, options: &Options) -> Result<CutTest> {
    let comparisons = comparisons(cut)
        .ok_or_else(|| Error::invalid("expected an inequality, such as `2*x + 3*y <= 15`"))?;
    let mut counterexample = None;
    let mut model_is_infeasible = false;
    let mut open = None;
    for violation in comparisons.iter().flat_map(violations) {
        let solved = worst_case(model, violation, options)?;
        // A counterexample is one whether or not it is the worst.
        if let Some(worst) = solved.outcome.solution().filter(|worst| !worst.holds(cut)) {
            counterexample = Some(worst.values.clone());
            break;
        }
        match proved(solved) {
            Ok(outcome) => model_is_infeasible = matches!(outcome, Outcome::Infeasible),
            Err(error) => open = Some(error),
        }
    }
    if let Some(error) = open.filter(|_| counterexample.is_none()) {
        return Err(error);
    }

    let relax = |model: &Model| solve_lp(model, &reformulate(model, options)?, Presolve::On, options);
    let relaxation = match relax(model) {
        Err(error) if error.is_undecided() => None,
        result => Some(result?),
    };
    let mut with_cut = model.clone();
    let cuts_relaxation = match &relaxation {
        Some(Lp::Optimal { values, .. }) => !Point::relaxed(values).holds(cut),
        _ => false,
    };
    with_cut.require("the inequality", cut);
    let is_linear = comparisons.iter().all(|comparison| comparison.left.functions.is_empty());
    Ok(CutTest {
        counterexample,
        model_is_infeasible,
        relaxation,
        cuts_relaxation,
        tightened: is_linear.then(|| relax(&with_cut).ok()).flatten(),
    })
}

/// By how much a point breaks the comparison, on each side that it can be broken on.
fn violations(Comparison { left, relation, right }: &Comparison) -> Vec<Expr> {
    let excess = left.clone() - *right;
    match relation {
        Relation::Le | Relation::Lt => vec![excess],
        Relation::Ge | Relation::Gt => vec![-excess],
        Relation::Eq | Relation::Ne => vec![excess.clone(), -excess],
    }
}

/// Maximising the violation needs no epsilon, where negating the inequality would.
fn worst_case(model: &Model, violation: Expr, options: &Options) -> Result<Solved> {
    let solve = |probe: &Model| solve_mip(probe, &reformulate(probe, options)?, options);
    let mut probe = model.clone();
    probe.optimize(Sense::Maximize, violation.clone());
    let solved = solve(&probe)?;
    if !matches!(solved.outcome, Outcome::Unbounded) {
        return Ok(solved);
    }
    let clearly = 1.0 + 0.001 * violation.constant.abs();
    probe.objective = None;
    probe.require("the violation", violation.ge(clearly));
    solve(&probe)
}

/// The links of a comparison or of a chain. A constant counts as `0 <= 0` or `0 <= -1`.
fn comparisons(formula: &Formula) -> Option<Vec<Comparison>> {
    match &formula.0 {
        Node::Constant(truth) => {
            Some(vec![Comparison { left: 0.into(), relation: Relation::Le, right: f64::from(*truth) - 1.0 }])
        }
        Node::Compound(node, true) => match &**node {
            Compound::Compare(comparison) if comparison.relation != Relation::Ne => {
                Some(vec![comparison.clone()])
            }
            Compound::All(links) => Some(links.iter().map(comparisons).collect::<Option<Vec<_>>>()?.concat()),
            _ => None,
        },
        _ => None,
    }
}
