//! A formula or an expression, for walks that treat the two alike.

use std::num::NonZeroU32;

use rustc_hash::FxHashSet;

use super::shared::{HasTraits, Traits};
use super::{Compound, Expr, Formula, Function, Model, Node, Operation, Shared};
use crate::base::deep;

#[derive(Clone, Copy)]
pub enum Operand<'a> {
    Truth(&'a Formula),
    Number(&'a Expr),
}

/// What a walk is shown.
#[derive(Clone, Copy)]
pub enum Visited<'a> {
    Compound(&'a Compound),
    Function(&'a Function),
}

fn operands<'a>(formulas: &'a [Formula], exprs: &'a [Expr]) -> impl Iterator<Item = Operand<'a>> {
    formulas.iter().map(Operand::Truth).chain(exprs.iter().map(Operand::Number))
}

impl Compound {
    pub fn operands(&self) -> impl Iterator<Item = Operand<'_>> {
        match self {
            Compound::Compare(comparison) => operands(&[], std::slice::from_ref(&comparison.left)),
            Compound::All(items) | Compound::Any(items) => operands(items, &[]),
            Compound::Iff(sides) => operands(sides, &[]),
            Compound::AllDifferent(items) | Compound::Global(_, items) => operands(&[], items),
        }
    }
}

impl Function {
    pub fn operands(&self) -> impl Iterator<Item = Operand<'_>> {
        match self {
            Function::Truth(formula) => operands(std::slice::from_ref(formula), &[]),
            Function::If(condition, branches) => {
                operands(std::slice::from_ref(condition), &**branches)
            }
            Function::Max(items) | Function::Applied(_, items) => operands(&[], items),
            Function::Flawed(_) => operands(&[], &[]),
        }
    }
}

impl Model {
    /// The constraints and the objectives.
    pub(crate) fn operands(&self) -> impl Iterator<Item = Operand<'_>> {
        let goals = self.objectives().map(|goal| Operand::Number(&goal.expr));
        self.constraints.iter().map(Operand::Truth).chain(goals)
    }
}

impl HasTraits for Compound {
    fn work_out_traits(&self) -> Traits {
        let is_construct = matches!(self, Compound::Global(..));
        let has_construct = is_construct || self.operands().any(Operand::has_construct);
        let has_requirement = has_construct && self.operands().any(Operand::has_requirement);
        Traits { has_construct, has_requirement, denominator: Some(NonZeroU32::MIN) }
    }
}

impl HasTraits for Function {
    fn work_out_traits(&self) -> Traits {
        let denominator = match self {
            Function::Truth(_) => Some(1.0),
            Function::Max(pieces) => Expr::common_denominator(pieces),
            Function::If(_, branches) => Expr::common_denominator(&**branches),
            Function::Applied(operation, arguments) => operation.denominator(arguments),
            Function::Flawed(_) => None,
        };
        let is_construct = matches!(self, Function::Applied(..) | Function::Flawed(_));
        let is_partial =
            matches!(self, Function::Applied(Operation::Piecewise(_) | Operation::Requirement, _));
        Traits {
            has_requirement: is_partial || self.operands().any(Operand::has_requirement),
            has_construct: is_construct || self.operands().any(Operand::has_construct),
            denominator: denominator.and_then(|whole| NonZeroU32::new(whole as u32)),
        }
    }
}

impl<'a> Operand<'a> {
    /// Whether there is an [`Operation`] or a [`Global`](super::Global) in it.
    pub fn has_construct(self) -> bool {
        self.has(|traits| traits.has_construct)
    }

    /// Whether some term in it has a value only for some arguments.
    pub fn has_requirement(self) -> bool {
        self.has(|traits| traits.has_requirement)
    }

    #[inline]
    fn has(self, test: impl Fn(Traits) -> bool) -> bool {
        match self {
            Operand::Truth(Formula(Node::Compound(node, _))) => test(node.traits()),
            Operand::Truth(_) => false,
            Operand::Number(expr) => expr.functions.iter().any(|term| test(term.0.traits())),
        }
    }

    /// Shows `visit` each node that is a construct or has one inside, once.
    pub fn visit_constructs(self, visit: &mut impl FnMut(Visited<'a>)) {
        self.walk(&mut FxHashSet::default(), visit);
    }

    fn walk(self, seen: &mut FxHashSet<usize>, visit: &mut impl FnMut(Visited<'a>)) {
        match self {
            Operand::Truth(Formula(Node::Compound(node, _))) if is_wanted(node, seen) => {
                visit(Visited::Compound(node));
                for operand in node.operands() {
                    deep(|| operand.walk(seen, visit));
                }
            }
            Operand::Truth(_) => {}
            Operand::Number(expr) => {
                for (function, _) in &expr.functions {
                    if is_wanted(function, seen) {
                        visit(Visited::Function(function));
                        for operand in function.operands() {
                            deep(|| operand.walk(seen, visit));
                        }
                    }
                }
            }
        }
    }
}

fn is_wanted<T: Default>(node: &Shared<T>, seen: &mut FxHashSet<usize>) -> bool {
    node.traits().has_construct && node.address_if_shared().is_none_or(|at| seen.insert(at))
}
