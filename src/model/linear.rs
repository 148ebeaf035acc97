//! Whether a model says nothing that rows could not.

use super::{Compound, Expr, Formula, Function, Model, Node, Part, Relation};

impl Model {
    pub(crate) fn first_not_linear(&self) -> Option<Part> {
        let constraint = self.constraints.iter().position(|formula| !formula.is_linear());
        let objective =
            || self.objectives().any(|goal| !goal.expr.is_linear()).then_some(Part::Objective);
        constraint.map(|index| Part::Constraint(index as u32)).or_else(objective)
    }
}

impl Formula {
    /// A comparison of sums, a binary's value, or a chain of those.
    pub(crate) fn is_linear(&self) -> bool {
        let is_a_row = |formula: &Formula| match &formula.0 {
            Node::Compound(node, sign) => match &**node {
                Compound::Compare(comparison) => {
                    comparison.left.is_linear() && comparison.relation.signed(*sign) != Relation::Ne
                }
                _ => false,
            },
            Node::Constant(_) | Node::Literal(..) => true,
        };
        match &self.0 {
            Node::Compound(node, true) if let Compound::All(links) = &**node => {
                links.iter().all(is_a_row)
            }
            _ => is_a_row(self),
        }
    }
}

impl Expr {
    /// `1 - y`, or units that a large constant has lost, may have been kept in one piece.
    fn is_linear(&self) -> bool {
        let is_plain = |function: &Function| {
            matches!(function, Function::Truth(Formula(Node::Constant(_) | Node::Literal(..))))
        };
        self.functions.iter().all(|(function, _)| is_plain(function))
    }
}
