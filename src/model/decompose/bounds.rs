//! A model in, its domains out, narrowed by the linear comparisons that always hold.
//!
//! From `2 w + 3 h <= 23` with w and h at least 1 follow w <= 10 and h <= 7. The decompositions
//! need that before there is any row.

use crate::base::tolerance::{LEAST_TIGHTENING, Measured, NEARLY_WHOLE};
use crate::model::formula::{Comparison, Compound, Node, Relation};
use crate::model::operand::Operand;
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

/// Each term may use the room that the others leave at their least.
fn narrow(domains: &mut [Domain], Comparison { left, right, .. }: &Comparison, sign: f64) {
    let cheapest = |domain: Domain, a: f64| if a > 0.0 { domain.lower } else { domain.upper };
    let terms = || left.terms.iter().map(|&(var, a)| (var.index(), sign * a));
    let mut room = Measured::number(sign * right);
    room.add(-sign, Measured::number(left.constant));
    let mut endless = 0;
    for (variable, a) in terms() {
        match cheapest(domains[variable], a) {
            end if end.is_finite() => room.add(-a, Measured::number(end)),
            _ => endless += 1,
        }
    }
    for (variable, a) in terms() {
        let domain = &mut domains[variable];
        let near = cheapest(*domain, a);
        let mut own_room = room;
        match (near.is_finite(), endless) {
            (true, 0) => own_room.add(a, Measured::number(near)),
            (false, 1) => {}
            _ => continue,
        }
        // From here on, `direction` times the variable is at most `limit`.
        let direction = a.signum();
        let mut limit = (own_room.value() + own_room.rounding()) / a.abs();
        if domain.integer {
            limit = (limit + NEARLY_WHOLE).floor();
        }
        let far = if a > 0.0 { &mut domain.upper } else { &mut domain.lower };
        let gain = direction * *far - limit;
        if limit.abs() < LARGEST && gain > LEAST_TIGHTENING * limit.abs().max(1.0) {
            // A bound that crosses the other is left to the constraint that shows it.
            *far = direction * limit.max(direction * near) + 0.0;
        }
    }
}
