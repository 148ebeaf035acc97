//! Whether an inequality holds for every solution, and whether it cuts off the LP optimum.

use super::decide_model;
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::model::{Comparison, Compound, Formula, Model, Node, Point, Relation, Sense};
use crate::reformulate::reformulate;
use crate::solve::{Lp, Outcome, Presolve, solve_lp};

pub struct CutTest {
    /// A verified solution of the model that breaks the inequality.
    pub counterexample: Option<Vec<f64>>,
    pub model_is_infeasible: bool,
    pub relaxation: Lp,
    pub cuts_relaxation: bool,
    /// The relaxation with the inequality added, if it is linear.
    pub tightened: Option<Lp>,
}

pub fn test_cut(model: &Model, cut: &Formula, options: &Options) -> Result<CutTest> {
    let comparisons = comparisons(cut)
        .ok_or_else(|| Error::invalid("expected an inequality, such as `2*x + 3*y <= 15`"))?;
    let (mut counterexample, mut model_is_infeasible) = (None, false);
    for Comparison { left, relation, right } in &comparisons {
        let signs = [
            (1.0, [Relation::Le, Relation::Lt, Relation::Eq]),
            (-1.0, [Relation::Ge, Relation::Gt, Relation::Eq]),
        ];
        for (sign, _) in signs.into_iter().filter(|(_, relations)| relations.contains(relation)) {
            // Maximising the violation needs no epsilon, where negating the inequality would.
            let (violation, mut probe) = ((left.clone() - *right) * sign, model.clone());
            probe.optimize(Sense::Maximize, violation.clone());
            let mut outcome = decide_model(&probe, options)?;
            if matches!(outcome, Outcome::Unbounded) {
                probe.objective = None;
                probe.require("the violation", violation.ge(1.0 + 0.001 * right.abs()));
                outcome = decide_model(&probe, options)?;
            }
            model_is_infeasible = matches!(outcome, Outcome::Infeasible);
            let worst = outcome.optimal().filter(|worst| !worst.holds(cut));
            counterexample = counterexample.or(worst.map(|worst| worst.values));
        }
    }
    let relax = |model: &Model| solve_lp(model, &reformulate(model, options)?, Presolve::On, options);
    let relaxation = relax(model)?;
    let mut with_cut = model.clone();
    // At a fractional point no variable is exact, so the comparison needs a tolerance of its own.
    let is_broken = |values: &[f64], Comparison { left, relation, right }: &Comparison| {
        let difference = Point::new(values, None).value(left) - right;
        !relation.holds(if difference.abs() <= 1e-6 * right.abs().max(1.0) { 0.0 } else { difference })
    };
    let cuts_relaxation = match &relaxation {
        Lp::Optimal { values, .. } => {
            comparisons.iter().any(|comparison| is_broken(values, comparison))
                || cut.as_constant() == Some(false)
        }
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
