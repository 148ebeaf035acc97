//! Counts the steps that an evaluation must take at least, to refuse a hopeless size before any
//! work is done. What is about to be evaluated goes in, and an error comes out if it cannot fit.
//!
//! ```text
//! sum{i,j} a[i,j]      with 100,000 elements in each set, there are 1e10 combinations;
//!                      each takes a step, and another for `a`, so 2e10 steps are certain
//! ```
//!
//! The count must never be too high, so whatever might be skipped counts as nothing.
//!
//! The nonzeros of a declaration are counted in the same way:
//!
//! ```text
//! A{i}: sum{j} (i + j)*x >= 1     i + j is never 0, so each row has a term for each j
//! B{i}: sum{j} a*x >= 1           a may be 0 almost everywhere, so nothing is certain
//! ```

use std::sync::Arc;

use super::builtins::Builtin;
use super::evaluate::Evaluator;
use super::syntax::{
    Aggregate, Aggregation, Binder, Declaration, Factor, Indices, Kind, Listed, Node, Slot,
    Statement,
};
use super::tables::{Entries, Set, Shape};
use crate::base::deep;
use crate::base::error::Result;
use crate::base::limits::Limit;
use crate::base::source::Span;

impl<'a> Evaluator<'a> {
    /// For these nodes, each this many times.
    pub fn foresee_repeated(&mut self, count: usize, nodes: &'a [Node], span: Span) -> Result<()> {
        let each = if count > 0 { self.least_steps_in_all(nodes.iter()) } else { 0 };
        self.check_steps(each.saturating_mul(count as u64), span)
    }

    /// For `body` at each combination of the indices.
    pub fn foresee(
        &mut self,
        indices: &'a Indices,
        body: Option<&'a Node>,
        span: Span,
    ) -> Result<()> {
        let steps =
            self.least_steps(indices, |this| body.map_or(0, |body| this.least_steps_in(body)));
        self.check_steps(steps, span)
    }

    pub fn foresee_statement(&mut self, statement: &'a Statement) -> Result<()> {
        let span = match statement {
            Statement::Write { format: node, .. } | Statement::If(node, ..) => node.span,
            Statement::Draw { span, .. } | Statement::For(.., span) => *span,
            Statement::Tables(_) => return Ok(()),
        };
        let steps = self.least_steps_of_statement(statement);
        self.check_steps(steps, span)
    }

    fn check_steps(&self, steps: u64, span: Span) -> Result<()> {
        let total = steps.saturating_add(self.spent(Limit::Steps));
        self.check_limit(Limit::Steps, total, span)
    }

    /// A selection from a relation, or a range that may depend on an index, could be empty. Nothing
    /// beyond it is counted.
    fn least_steps(&mut self, indices: &'a Indices, body: impl FnOnce(&mut Self) -> u64) -> u64 {
        let mut count: u64 = 1;
        // Each level is walked, even if a later one is empty.
        let mut walked: u64 = 0;
        for binder in &indices.binders {
            let length = match binder {
                Binder::Set { set, .. } => self.set(*set).len(),
                Binder::Range { ends, .. }
                    if ends.iter().all(Node::is_free_of_indices) && count > 0 =>
                {
                    self.range(ends).map_or(0, |range| range.len())
                }
                Binder::Relation { relation, slots }
                    if slots.iter().all(|slot| matches!(slot, Slot::Binds(_))) =>
                {
                    self.table(*relation).0.len()
                }
                _ => return walked.max(count),
            };
            walked = walked.max(count);
            count = count.saturating_mul(length as u64);
        }
        if count == 0 {
            return walked;
        }
        // Under a condition, the body may never be reached.
        let inside = match &indices.condition {
            Some(condition) => self.least_steps_in(condition),
            None => body(self),
        };
        let each = if indices.binders.is_empty() { inside } else { inside.saturating_add(1) };
        count.saturating_mul(each).max(walked)
    }

    fn least_steps_in(&mut self, node: &'a Node) -> u64 {
        deep(|| match &node.kind {
            Kind::Over(over) => {
                self.least_steps(&over.indices, |this| this.least_steps_in(&over.body))
            }
            Kind::Entry(_, subscripts) => {
                self.least_steps_in_all(subscripts.iter().take(1)).saturating_add(1)
            }
            Kind::Sum(terms) => self.least_steps_in_all(terms.iter().map(|(_, term)| term)),
            Kind::Product(factors) => {
                self.least_steps_in_all(factors.iter().map(|(_, factor)| factor))
            }
            Kind::Negate(operand) | Kind::Not(operand) => self.least_steps_in(operand),
            Kind::Power(operands) => self.least_steps_in_all(operands.iter()),
            // The later operands of these may be left out.
            Kind::Compare(operands, _) => self.least_steps_in_all(operands.iter().take(2)),
            Kind::Logic(_, operands) | Kind::Call(Builtin::If, operands) => {
                self.least_steps_in_all(operands.iter().take(1))
            }
            Kind::Call(_, operands) | Kind::Join(operands) => {
                self.least_steps_in_all(operands.iter())
            }
            _ => 0,
        })
    }

    fn least_steps_of_statement(&mut self, statement: &'a Statement) -> u64 {
        deep(|| match statement {
            Statement::Write { arguments, .. } => {
                let each = arguments.iter().map(|Listed { indices, body }| {
                    self.least_steps(indices, |this| this.least_steps_in(body))
                });
                each.fold(0, u64::saturating_add)
            }
            Statement::For(indices, body, _) => self.least_steps(indices, |this| {
                body.iter()
                    .map(|inner| this.least_steps_of_statement(inner))
                    .fold(0, u64::saturating_add)
            }),
            Statement::If(condition, ..) => self.least_steps_in(condition),
            Statement::Draw { arguments, .. } => self.least_steps_in_all(arguments.iter()),
            Statement::Tables(_) => 0,
        })
    }

    fn least_steps_in_all(&mut self, nodes: impl Iterator<Item = &'a Node>) -> u64 {
        nodes.map(|node| self.least_steps_in(node)).fold(0, u64::saturating_add)
    }
}

/// What is certain about a value, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sign {
    Unknown,
    NotNegative,
    Positive,
}

impl Sign {
    fn of(least: f64) -> Self {
        match least {
            _ if least > 0.0 => Sign::Positive,
            0.0 => Sign::NotNegative,
            _ => Sign::Unknown,
        }
    }
}

impl Evaluator<'_> {
    pub fn foresee_nonzeros(&self, declaration: &Declaration, shape: &Shape) -> Result<()> {
        let Some(node) = declaration.formula().filter(|node| node.symbolic) else { return Ok(()) };
        if declaration.role.takes_data() || shape.len() == 0 {
            return Ok(());
        }
        let mut scope = shape.axes.iter().map(|axis| &**axis).collect();
        let each = self.least_nonzeros(node, &mut scope);
        let total =
            each.saturating_mul(shape.len() as u64).saturating_add(self.spent(Limit::Nonzeros));
        self.check_limit(Limit::Nonzeros, total, declaration.span)
    }

    /// `scope` has the set of each bound index.
    fn least_nonzeros<'a>(&'a self, node: &'a Node, scope: &mut Vec<&'a Set>) -> u64 {
        deep(|| match &node.kind {
            _ if !node.symbolic => 0,
            Kind::Compare(sides, _) => self.least_in_all(sides.iter(), scope),
            Kind::Sum(terms) => self.least_in_all(terms.iter().map(|(_, term)| term), scope),
            Kind::Negate(operand) => self.least_nonzeros(operand, scope),
            Kind::Over(over) if matches!(over.operator, Aggregate::Sum) => {
                self.least_in_sum(over, scope)
            }
            Kind::Entry(id, subscripts) => {
                let (shape, entries) = self.table(*id);
                let is_a_variable = matches!(entries, Entries::Variables(_));
                u64::from(is_a_variable && is_always_there(shape, subscripts, scope))
            }
            Kind::Product(factors) => {
                let (symbolic, data): (Vec<_>, Vec<_>) =
                    factors.iter().partition(|it| it.1.symbolic);
                let is_never_zero = |(operator, factor): &&(Factor, Node)| {
                    *operator != Factor::Modulo && self.sign(factor, scope) == Sign::Positive
                };
                match symbolic[..] {
                    [(Factor::Times, only)] if data.iter().all(is_never_zero) => {
                        self.least_nonzeros(only, scope)
                    }
                    _ => 0,
                }
            }
            _ => 0,
        })
    }

    fn least_in_all<'a>(
        &'a self,
        nodes: impl Iterator<Item = &'a Node>,
        scope: &mut Vec<&'a Set>,
    ) -> u64 {
        nodes.map(|node| self.least_nonzeros(node, scope)).fold(0, u64::saturating_add)
    }

    fn least_in_sum<'a>(&'a self, over: &'a Aggregation, scope: &mut Vec<&'a Set>) -> u64 {
        let whole_set = |binder: &Binder| match binder {
            Binder::Set { set, .. } if over.indices.condition.is_none() => Some(&**self.set(*set)),
            _ => None,
        };
        let sets: Option<Vec<&Set>> = over.indices.binders.iter().map(whole_set).collect();
        let Some(sets) = sets else { return 0 };
        let outer = scope.len();
        scope.extend(&sets);
        let each = self.least_nonzeros(&over.body, scope);
        scope.truncate(outer);
        sets.iter().map(|set| set.len() as u64).fold(each, u64::saturating_mul)
    }

    fn sign(&self, node: &Node, scope: &[&Set]) -> Sign {
        deep(|| match &node.kind {
            Kind::Number(value) => Sign::of(*value),
            Kind::Index(index) => match scope[*index] {
                Set::Range(first, _) => Sign::of(*first as f64),
                _ => Sign::Unknown,
            },
            Kind::Entry(id, subscripts) => match self.table(*id) {
                (shape, Entries::Numbers(numbers, _))
                    if is_always_there(shape, subscripts, scope) =>
                {
                    numbers.iter().map(|&number| Sign::of(number)).min().unwrap_or(Sign::Unknown)
                }
                _ => Sign::Unknown,
            },
            Kind::Sum(terms) if terms.iter().all(|term| term.0 > 0.0) => {
                let signs: Vec<Sign> = terms.iter().map(|term| self.sign(&term.1, scope)).collect();
                let is_known = !signs.contains(&Sign::Unknown);
                signs.into_iter().max().filter(|_| is_known).unwrap_or(Sign::Unknown)
            }
            Kind::Product(factors) => {
                factors.iter().fold(Sign::Positive, |so_far, (operator, factor)| match operator {
                    Factor::Modulo => self.sign(factor, scope).min(Sign::NotNegative),
                    _ => self.sign(factor, scope).min(so_far),
                })
            }
            _ => Sign::Unknown,
        })
    }
}

/// Whether the table is full, and each subscript is an index over that place's own set.
fn is_always_there(shape: &Shape, subscripts: &[Node], scope: &[&Set]) -> bool {
    let is_its_own = |(axis, subscript): (&Arc<Set>, &Node)| match subscript.kind {
        Kind::Index(index) => std::ptr::eq(&**axis, scope[index]),
        _ => false,
    };
    shape.keys.is_none() && shape.axes.iter().zip(subscripts).all(is_its_own)
}
