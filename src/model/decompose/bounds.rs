//! A model in, its domains out, narrowed by the linear comparisons that always hold.
//!
//! From `2 w + 3 h <= 23` with w and h at least 1 follow w <= 10 and h <= 7. The decompositions
//! need that before there is any row.

use crate::base::tolerance::Measured;
use crate::model::formula::{Comparison, Compound, Node, Relation};
use crate::model::operand::Operand;
use crate::model::propagate::Slack;
use crate::model::{Domain, Model};

/// A bound can rest on a chain of this many others.
const MOST_ROUNDS: usize = 30;
/// A larger bound is of no use, and doubles might put it on the wrong side of a whole number.
const LARGEST: f64 = 1e9;

pub fn narrowed(model: &Model) -> Vec<Domain> {
    let mut domains: Vec<Domain> = model.domains.iter().map(|domain| domain.rounded()).collect();
    let ranges: Vec<_> = model.operands().flat_map(Operand::requirements).collect();
    let mut pending: Vec<_> = model.constraints.iter().chain(&ranges).collect();
    let mut facts = Vec::new();
    while let Some(formula) = pending.pop() {
        let Node::Compound(node, true) = &formula.0 else { continue };
        match &**node {
            Compound::All(items) => pending.extend(items),
            Compound::Compare(comparison) if is_linear(comparison, model) => facts.push(comparison),
            _ => {}
        }
    }
    for _ in 0..MOST_ROUNDS {
        let before = domains.clone();
        for fact in facts.iter().rev() {
            for &sign in signs(fact.relation) {
                narrow(&mut domains, fact, sign);
            }
        }
        if domains == before {
            break;
        }
    }
    domains
}

fn is_linear(Comparison { left, .. }: &Comparison, model: &Model) -> bool {
    left.functions.is_empty() && left.terms.iter().all(|term| model.owns(term.0))
}

/// The factors that make a `<=` of it.
fn signs(relation: Relation) -> &'static [f64] {
    match relation {
        Relation::Le | Relation::Lt => &[1.0],
        Relation::Ge | Relation::Gt => &[-1.0],
        Relation::Eq => &[1.0, -1.0],
        Relation::Ne => &[],
    }
}

fn narrow(domains: &mut [Domain], Comparison { left, right, .. }: &Comparison, sign: f64) {
    let terms = || left.terms.iter().map(|&(var, a)| (var.index(), sign * a));
    let mut right = Measured::number(sign * right);
    right.add(-sign, Measured::number(left.constant));
    let slack = Slack::of(terms().map(|(variable, a)| (a, domains[variable])), right);
    for (variable, a) in terms() {
        let domain = &mut domains[variable];
        if let Some(bound) = slack.bound((a, *domain)).filter(|bound| bound.abs() < LARGEST) {
            *if a > 0.0 { &mut domain.upper } else { &mut domain.lower } = bound;
        }
    }
}
