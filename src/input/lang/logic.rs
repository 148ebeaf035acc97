//! Finds logic over variables in a model's text, also where it comes to plain rows, as
//! `atmost(1){i} x` does.

use super::Program;
use super::syntax::{Aggregate, Connective, Id, Kind, Node, Role};

impl Program {
    /// The name of the first constraint or objective that is written with any.
    pub fn first_with_logic(&self) -> Option<&str> {
        let declarations = &self.script.declarations;
        let mut is_seen = vec![false; declarations.len()];
        let mut stated = declarations.iter().filter(|declaration| {
            matches!(declaration.role, Role::Constraint | Role::Objective(_))
        });
        let found = stated.find(|declaration| {
            let mut pending: Vec<&Node> = declaration.formula().into_iter().collect();
            while let Some(node) = pending.pop() {
                if !node.symbolic {
                    continue;
                }
                if is_logic(node) {
                    return true;
                }
                pending.extend(operands(node));
                if let Some(id) = table_of(node).filter(|&id| !is_seen[id]) {
                    is_seen[id] = true;
                    pending.extend(declarations[id].formula());
                }
            }
            false
        });
        found.map(|declaration| &*declaration.name.text)
    }
}

fn table_of(node: &Node) -> Option<Id> {
    if let Kind::Entry(id, _) = node.kind { Some(id) } else { None }
}

/// A condition on data, and a list of rows joined by `and`, are none.
fn is_logic(node: &Node) -> bool {
    let is_a_variable = |operand: &Node| operand.symbolic && table_of(operand).is_some();
    match &node.kind {
        Kind::Not(_) => true,
        Kind::Logic(Connective::And, operands) => operands.iter().any(is_a_variable),
        Kind::Logic(_, operands) => operands.iter().filter(|operand| operand.symbolic).count() > 1,
        Kind::Over(over) => matches!(over.operator, Aggregate::Any | Aggregate::Count(..)),
        _ => false,
    }
}

/// Those that may be linear.
fn operands(node: &Node) -> Vec<&Node> {
    match &node.kind {
        Kind::Negate(operand) => vec![operand],
        Kind::Sum(terms) => terms.iter().map(|(_, term)| term).collect(),
        Kind::Product(factors) => factors.iter().map(|(_, factor)| factor).collect(),
        Kind::Compare(nodes, _) | Kind::Logic(_, nodes) | Kind::Call(_, nodes) => {
            nodes.iter().collect()
        }
        Kind::Over(over) => vec![&over.body],
        _ => Vec::new(),
    }
}
