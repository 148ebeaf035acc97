//! Finds the values that a continuous variable skips, so that a strict comparison needs no epsilon.
//!
//! ```text
//! given    x > 0 -> x >= 20       or     x <= 200 used;  x >= 20 used
//! then     x > 0 means x >= 20, wherever it stands
//! ```
//!
//! The numbers that x is compared with cut its range into pieces, in each of which those
//! comparisons keep their truth. A piece is a hole if the constraints fail at its middle, whatever
//! the other variables are.

use rustc_hash::FxHashMap;

use crate::model::{Comparison, Compound, Formula, Model, Node, Var};

/// A formula is read to this depth, and an `and` or an `or` up to this length.
const DEEPEST: usize = 4;
const LONGEST: usize = 8;
/// A variable is tried beside each of this many binaries.
const MOST_SWITCHES: usize = 8;
/// The verifier could not tell the two ends of a narrower hole apart.
const NARROWEST: f64 = 1e-4;

/// For each continuous variable, the short constraints that compare it with a number.
pub struct Holes<'a>(FxHashMap<usize, Vec<&'a Formula>>);

/// A value for the variable, and one for a binary. Nothing is known of the others.
#[derive(Clone, Copy)]
struct Trial {
    variable: usize,
    value: f64,
    switch: Option<(Var, bool)>,
}

impl<'a> Holes<'a> {
    pub fn of(model: &'a Model) -> Self {
        let mut constraints: FxHashMap<usize, Vec<_>> = FxHashMap::default();
        let mut pending: Vec<&Formula> = model.constraints.iter().collect();
        while let Some(constraint) = pending.pop() {
            if let Node::Compound(node, true) = &constraint.0
                && let Compound::All(items) = &**node
            {
                pending.extend(items);
                continue;
            }
            for (var, _) in leaves(constraint).into_iter().flat_map(terms_of) {
                if model.owns(var) && !model.domains[var.index()].integer {
                    constraints.entry(var.index()).or_default().push(constraint);
                }
            }
        }
        Self(constraints)
    }

    /// A value such that the variable takes none between `from` and it.
    /// `direction` is 1 for up, and −1 for down.
    pub fn next_value(&self, variable: usize, from: f64, direction: f64) -> Option<f64> {
        let constraints = self.0.get(&variable)?;
        let all_leaves: Vec<&Formula> = constraints.iter().flat_map(|each| leaves(each)).collect();
        let mut ends: Vec<f64> =
            all_leaves.iter().flat_map(|leaf| borders(leaf, variable)).collect();
        ends.retain(|end| direction * (end - from) > 0.0);
        let end = ends.into_iter().min_by(|a, b| (direction * a).total_cmp(&(direction * b)))?;
        let switches = all_leaves.iter().flat_map(|leaf| terms_of(leaf)).map(|term| term.0);
        let switches: Vec<Var> = switches.filter(|x| x.is_zero_one()).take(MOST_SWITCHES).collect();

        let fails = |switch| {
            let trial = Trial { variable, value: from.midpoint(end), switch };
            constraints.iter().any(|each| trial.truth(each, 0) == Some(false))
        };
        let fails_either_way = |&x: &Var| fails(Some((x, true))) && fails(Some((x, false)));
        let is_wide = (end - from).abs() > NARROWEST * from.abs().max(1.0);
        (is_wide && (fails(None) || switches.iter().any(fails_either_way))).then_some(end)
    }
}

/// The literals and comparisons of a short formula.
fn leaves(formula: &Formula) -> Vec<&Formula> {
    let mut leaves = Vec::new();
    let mut pending = vec![(formula, 0)];
    while let Some((formula, depth)) = pending.pop() {
        match parts(formula, depth) {
            [] => leaves.push(formula),
            parts => pending.extend(parts.iter().map(|part| (part, depth + 1))),
        }
    }
    leaves
}

/// The operands of a connective that is to be read.
fn parts(formula: &Formula, depth: usize) -> &[Formula] {
    let Node::Compound(node, _) = &formula.0 else { return &[] };
    match &**node {
        Compound::All(items) | Compound::Any(items)
            if depth < DEEPEST && items.len() <= LONGEST =>
        {
            items
        }
        Compound::Iff(sides) if depth < DEEPEST => sides,
        _ => &[],
    }
}

/// The comparison, if it has one variable, or one beside a binary.
fn comparison_of(leaf: &Formula) -> Option<&Comparison> {
    let Node::Compound(node, _) = &leaf.0 else { return None };
    let Compound::Compare(comparison) = &**node else { return None };
    let is_short = match comparison.left.terms[..] {
        [_] => true,
        [(first, _), (second, _)] => first.is_zero_one() || second.is_zero_one(),
        _ => false,
    };
    (is_short && comparison.left.functions.is_empty()).then_some(comparison)
}

fn terms_of(leaf: &Formula) -> Vec<(Var, f64)> {
    match (&leaf.0, comparison_of(leaf)) {
        (Node::Literal(var, _), _) => vec![(*var, 1.0)],
        (_, comparison) => comparison.map_or(Vec::new(), |each| each.left.terms.to_vec()),
    }
}

/// The values of the variable at which the leaf can change its truth.
fn borders(leaf: &Formula, variable: usize) -> Vec<f64> {
    let Some(Comparison { left, right, .. }) = comparison_of(leaf) else { return Vec::new() };
    let Some(&(_, a)) = left.terms.iter().find(|term| term.0.index() == variable) else {
        return Vec::new();
    };
    let beside = left.terms.iter().filter(|term| term.0.index() != variable).map(|term| term.1);
    beside.chain([0.0]).map(|b| (right - left.constant - b) / a).collect()
}

impl Trial {
    /// None if it depends on the other variables.
    fn truth(self, formula: &Formula, depth: usize) -> Option<bool> {
        let (node, sign) = match &formula.0 {
            Node::Constant(truth) => return Some(*truth),
            Node::Literal(var, sign) => return Some((self.value_of(*var)? == 1.0) == *sign),
            Node::Compound(node, sign) => (node, *sign),
        };
        let truths: Vec<_> =
            parts(formula, depth).iter().map(|x| self.truth(x, depth + 1)).collect();
        let truth = match (&**node, &truths[..]) {
            (Compound::Iff(_), &[left, right]) => left? == right?,
            (Compound::All(_) | Compound::Any(_), [_, ..]) => {
                let decisive = matches!(&**node, Compound::Any(_));
                let is_decided = truths.contains(&Some(decisive));
                (is_decided || !truths.contains(&None)).then_some(is_decided == decisive)?
            }
            _ => {
                let Comparison { left, relation, right } = comparison_of(formula)?;
                let terms = left.terms.iter().map(|&(var, a)| Some(a * self.value_of(var)?));
                relation.holds(terms.sum::<Option<f64>>()? + left.constant - right)
            }
        };
        Some(truth == sign)
    }

    fn value_of(self, var: Var) -> Option<f64> {
        let switch = self.switch.filter(|switch| switch.0.index() == var.index());
        if var.index() == self.variable { Some(self.value) } else { Some(f64::from(switch?.1)) }
    }
}
