//! A puzzle's rules as data. Its positions are the solutions of a [`Model`](super::Model), and the
//! rules add the start, the moves and the goal. Every formula and value here has a value
//! everywhere.

use std::collections::BTreeMap;

use super::{Comparison, Compound, Expr, Formula, Names, Node, Relation};

#[derive(Default)]
pub struct Rulebook {
    /// A value for each variable.
    pub start: Vec<f64>,
    pub moves: Vec<MoveRule>,
    pub move_names: Names,
    pub goals: Vec<Formula>,
    pub goal_names: Names,
}

pub struct MoveRule {
    pub cost: u64,
    pub when: Formula,
    /// Each reads the position before the move.
    pub effects: Vec<Effect>,
}

pub struct Effect {
    /// It is just true, unless the position decides which entries change.
    pub when: Formula,
    pub variable: usize,
    pub value: Expr,
}

/// A formula, as the values that it demands of single variables and the rest.
pub struct Condition {
    pub values: BTreeMap<usize, f64>,
    pub rest: Formula,
}

impl Rulebook {
    /// Those that the data do not rule out, each with its number.
    pub fn possible_moves(&self) -> impl Iterator<Item = (usize, &MoveRule)> {
        self.moves.iter().enumerate().filter(|(_, rule)| rule.when.as_constant() != Some(false))
    }
}

impl Condition {
    pub fn of(formula: &Formula) -> Self {
        let (mut values, mut rest) = (BTreeMap::new(), Vec::new());
        let mut pending = vec![formula.clone()];
        while let Some(part) = pending.pop() {
            if let Node::Compound(node, sign) = &part.0
                && let (Compound::All(items), true) | (Compound::Any(items), false) =
                    (&**node, *sign)
            {
                pending.extend(items.iter().rev().map(|item| item.clone().signed(*sign)));
            } else if let Some((variable, value)) = demanded(&part) {
                rest.push(Formula::constant(*values.entry(variable).or_insert(value) == value));
            } else {
                rest.push(part);
            }
        }
        Self { values, rest: Formula::all(rest) }
    }
}

fn demanded(formula: &Formula) -> Option<(usize, f64)> {
    let (node, sign) = match &formula.0 {
        Node::Constant(_) => return None,
        Node::Literal(var, sign) => return Some((var.index(), f64::from(*sign))),
        Node::Compound(node, sign) => (node, *sign),
    };
    let Compound::Compare(Comparison { left, relation, right }) = &**node else { return None };
    let [(var, a @ (1.0 | -1.0))] = left.terms[..] else { return None };
    let value = (right - left.constant) * a + 0.0;
    let is_plain = left.functions.is_empty() && value.fract() == 0.0;
    (is_plain && relation.signed(sign) == Relation::Eq).then_some((var.index(), value))
}
