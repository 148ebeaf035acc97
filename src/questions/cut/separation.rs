//! Whether an inequality holds for every solution, and whether it cuts off the LP optimum.
//!
//! To test `x + y <= 3`, maximise `x + y - 3` over the model. That needs no epsilon, where asking
//! for a solution with `x + y > 3` would.

use crate::base::deep;
use crate::base::error::{Error, Result};
use crate::base::fraction::read;
use crate::base::options::Options;
use crate::base::tolerance::CLEAR_VIOLATION;
use crate::mip::simplify::RowSense;
use crate::mip::{Aim, Lp, Mip, Presolve, reformulate, solve_lp};
use crate::model::{
    Comparison, Compound, Expr, Formula, Model, Node, Outcome, Point, Relation, Sense, Solution,
    Status, Verdict,
};
use crate::questions::lp::Row;
use crate::questions::lp::exact_values::Vertex;
use crate::solve::solve_derived;

pub struct CutTest {
    /// A solution of the model that breaks the inequality.
    pub counterexample: Option<Solution>,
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
    let mip = &reformulate(model, options)?;
    let mut counterexample = None;
    let mut model_is_infeasible = false;
    let mut open = None;
    for violation in comparisons.iter().flat_map(violations) {
        let verdict = worst_case(model, violation, options)?;
        // A counterexample is one whether or not it is the worst.
        let breaks = |worst: &&Solution| {
            let values = &worst.values;
            !worst.holds(cut)
                || (values.len() == mip.columns.len()
                    && breaks_exactly(
                        &comparisons,
                        model,
                        &mip.with_integers_fixed(values),
                        values,
                    ))
        };
        if let Some(worst) = verdict.solution().filter(breaks) {
            counterexample = Some(worst.clone().valued_by(model));
            break;
        }
        match verdict.into_proved() {
            Ok(outcome) => model_is_infeasible = matches!(outcome, Outcome::Infeasible),
            Err(error) => open = Some(error),
        }
    }
    if let (Some(error), None) = (open, &counterexample) {
        return Err(error);
    }

    let relaxation = match solve_lp(model, mip, Presolve::On, options) {
        Err(error) if error.is_undecided() => None,
        result => Some(result?),
    };
    let cuts_relaxation = match &relaxation {
        Some(Lp::Optimal { values, .. }) => {
            !Point::relaxed(values).holds(cut) || breaks_exactly(&comparisons, model, mip, values)
        }
        _ => false,
    };
    let is_linear = comparisons.iter().all(|comparison| comparison.left.functions.is_empty());
    let mut with_cut = model.clone();
    with_cut.require("the inequality", cut);
    let tightened = if is_linear { relax(&with_cut, options).ok() } else { None };
    Ok(CutTest { counterexample, model_is_infeasible, relaxation, cuts_relaxation, tightened })
}

/// `x <= 0.333333` cuts off 1/3 by less than the tolerance, which only exact fractions can show.
fn breaks_exactly(comparisons: &[Comparison], model: &Model, lp: &Mip, values: &[f64]) -> bool {
    let Some(vertex) = Vertex::near(model, lp, values) else { return false };
    comparisons.iter().filter_map(as_row).any(|row| !row.holds_at(&vertex.point))
}

/// None unless it is linear.
pub fn as_row(Comparison { left, relation, right }: &Comparison) -> Option<Row> {
    let sense = match relation {
        Relation::Le | Relation::Lt => RowSense::Le,
        Relation::Ge | Relation::Gt => RowSense::Ge,
        Relation::Eq | Relation::Ne => RowSense::Eq,
    };
    let terms = left.terms.iter().map(|&(x, a)| (x.index(), read(a).value)).collect();
    let right = read(*right).value - read(left.constant).value;
    left.functions.is_empty().then(|| Row { name: "Cut".to_owned(), terms, sense, right })
}

fn relax(model: &Model, options: &Options) -> Result<Lp> {
    solve_lp(model, &reformulate(model, options)?, Presolve::On, options)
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

/// The solution with the largest violation. If they grow without end, one with a clear violation.
fn worst_case(model: &Model, violation: Expr, options: &Options) -> Result<Verdict> {
    let solve = |probe: &Model| solve_derived(probe, Aim::Formulation, options);
    let mut probe = model.without_objective();
    probe.optimize(Sense::Maximize, violation.clone());
    let verdict = solve(&probe)?;
    if verdict.status() != Status::Unbounded {
        return Ok(verdict);
    }
    let clearly = 1.0 + CLEAR_VIOLATION * violation.constant.abs();
    probe.objective = None;
    probe.require("the violation", violation.ge(clearly));
    solve(&probe)
}

/// The links of a comparison or of a chain. A constant counts as `0 <= 0` or `0 <= -1`.
pub fn comparisons(formula: &Formula) -> Option<Vec<Comparison>> {
    match &formula.0 {
        Node::Constant(truth) => {
            let right = if *truth { 0.0 } else { -1.0 };
            Some(vec![Comparison { left: 0.into(), relation: Relation::Le, right }])
        }
        Node::Compound(node, true) => match &**node {
            Compound::Compare(comparison) if comparison.relation != Relation::Ne => {
                Some(vec![comparison.clone()])
            }
            Compound::All(links) => {
                let links: Option<Vec<_>> =
                    links.iter().map(|link| deep(|| comparisons(link))).collect();
                Some(links?.concat())
            }
            _ => None,
        },
        _ => None,
    }
}
