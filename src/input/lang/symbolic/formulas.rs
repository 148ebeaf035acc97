//! A node that stands for a truth value goes in, and a [`Formula`] comes out. What the data decide
//! is folded away here, so that the model holds only what depends on its variables.

use crate::base::deep;
use crate::base::error::{Error, Result};
use crate::base::limits::Limit;
use crate::base::source::Span;
use crate::input::lang::builtins::Builtin;
use crate::input::lang::evaluate::{Evaluator, Found};
use crate::input::lang::syntax::{
    Aggregate, Aggregation, Connective, Id, Kind, Node, Role, Type, Usage,
};
use crate::input::lang::tables::Entries;
use crate::model::{Expr, Formula, Relation};

impl<'a> Evaluator<'a> {
    pub fn formula(&mut self, node: &'a Node) -> Result<Formula> {
        if node.is_shallow() { self.build_formula(node) } else { deep(|| self.build_formula(node)) }
    }

    fn build_formula(&mut self, node: &'a Node) -> Result<Formula> {
        if !node.symbolic {
            return self.truth(node).map(Formula::constant);
        }
        match &node.kind {
            Kind::Not(operand) => Ok(!self.formula(operand)?),
            Kind::Compare(operands, relations) => {
                let wanted = node.usage == Usage::Positions;
                self.with_positions(wanted, |this| {
                    this.beside_variables(node.span, |this| {
                        this.comparison(operands, relations, node.span)
                    })
                })
            }
            Kind::Logic(connective, operands) => self.connective(*connective, operands),
            Kind::Call(Builtin::AllDifferent, arguments) => {
                self.exprs(arguments).map(Formula::all_different)
            }
            Kind::Call(Builtin::If, arguments) => self.conditional(arguments),
            Kind::Member(member) => self.membership(&member.0, &member.1),
            Kind::Over(over) => self.formula_over(over, node),
            Kind::Entry(id, subscripts) => self.entry_as_truth(*id, subscripts, node),
            _ => self.as_truth(node),
        }
    }

    fn formula_over(&mut self, over: &'a Aggregation, node: &'a Node) -> Result<Formula> {
        match &over.operator {
            Aggregate::All => self.collect(over, node.span, Self::formula).map(Formula::all),
            Aggregate::Any => self.collect(over, node.span, Self::formula).map(Formula::any),
            Aggregate::AllDifferent => {
                self.collect(over, node.span, Self::expr).map(Formula::all_different)
            }
            Aggregate::Count(relation, count) => {
                let truths = self.collect(over, node.span, Self::formula)?;
                Ok(Formula::compare(truths.into_iter().sum(), *relation, self.expr(count)?))
            }
            _ => self.as_truth(node),
        }
    }

    /// A variable must be binary. One of its entries that is not there is false.
    #[inline]
    fn entry_as_truth(
        &mut self,
        id: Id,
        subscripts: &'a [Node],
        node: &'a Node,
    ) -> Result<Formula> {
        let declaration = &self.script.declarations[id];
        if declaration.role == Role::Variable && declaration.value_type != Type::Binary {
            return Err(self.not_a_truth_value(node));
        }
        if subscripts.iter().any(|subscript| subscript.symbolic) {
            let entry = self.lookup(id, subscripts, node)?;
            let is_zero_one =
                declaration.role == Role::Relation || declaration.value_type == Type::Binary;
            return Ok(if is_zero_one { entry.ge(1) } else { entry.differs(0) });
        }
        let Entries::Variables(first) = self.table(id).1 else {
            return self.as_truth(node);
        };
        self.spend(Limit::Nonzeros, 1, node.span)?;
        match self.locate(id, subscripts, node.span)? {
            Found::Entry(entry) => return Ok(self.model.var(first + entry).into()),
            Found::LeftOut(_) => {}
            Found::Outside(place) => self.variable_outside(id, subscripts, place, node)?,
        }
        Ok(Formula::constant(false))
    }

    fn as_truth(&mut self, node: &'a Node) -> Result<Formula> {
        self.expr(node)?.merged().as_formula().ok_or_else(|| self.not_a_truth_value(node))
    }

    fn not_a_truth_value(&self, node: &Node) -> Error {
        let written = self.quoted(node.span);
        let message = format!("`{written}` stands for a truth value, but it is not binary");
        let hint = format!(
            "compare it, as in `{written} >= 1`; as the body of an operator such as `or{{i}}`, a \
             comparison needs brackets"
        );
        self.fault(node.span, &message).with_hint(hint)
    }

    fn comparison(
        &mut self,
        operands: &'a [Node],
        relations: &[Relation],
        span: Span,
    ) -> Result<Formula> {
        self.spend(Limit::Nonzeros, 2 * relations.len(), span)?;
        if let ([left, right], [relation]) = (operands, relations) {
            let [left, right] = match (self.is_label(left), self.is_label(right)) {
                (true, _) => [self.labelled_position(left)?, self.expr(right)?],
                (_, true) => [self.expr(left)?, self.labelled_position(right)?],
                _ => self.sides(left, right)?,
            };
            return Ok(decided_by_infinity(&left, *relation, &right)
                .unwrap_or_else(|| Formula::compare(left, *relation, right)));
        }
        let sides = self.exprs(operands)?;
        let pairs = sides.windows(2).zip(relations);
        Ok(Formula::all(pairs.map(|(pair, relation)| link(&pair[0], *relation, &pair[1]))))
    }

    #[inline]
    fn is_label(&self, node: &Node) -> bool {
        match node.kind {
            Kind::Text(_) => true,
            Kind::Entry(id, _) => self.script.declarations[id].value_type == Type::Text,
            _ => false,
        }
    }

    /// The `'C'` of `next['A'] = 'C'`.
    fn labelled_position(&mut self, node: &'a Node) -> Result<Expr> {
        let label = self.text(node)?;
        self.position_of_label(&label, node.span).map(Expr::from)
    }

    /// Stops at an operand that decides the result, so that `i > 1 and x[i-1]` stays inside its
    /// set.
    fn connective(&mut self, connective: Connective, operands: &'a [Node]) -> Result<Formula> {
        let mut items = Vec::new();
        for (position, operand) in operands.iter().enumerate() {
            // An implication is an `or` with its premises negated.
            let is_premise = connective == Connective::Implies && position + 1 < operands.len();
            let item = self.formula(operand)?.signed(!is_premise);
            match (connective, item.as_constant()) {
                (Connective::And, Some(false))
                | (Connective::Or | Connective::Implies, Some(true)) => {
                    return Ok(item);
                }
                _ => items.push(item),
            }
        }
        Ok(match connective {
            Connective::And => Formula::all(items),
            Connective::Or | Connective::Implies => Formula::any(items),
            Connective::Xor => {
                items.into_iter().fold(Formula::constant(false), |left, right| left ^ right)
            }
            Connective::Iff => items.into_iter().fold(Formula::constant(true), Formula::iff),
        })
    }

    /// `if(c, f, g)` where a formula is wanted.
    fn conditional(&mut self, arguments: &'a [Node]) -> Result<Formula> {
        let [condition, then, rest @ ..] = arguments else {
            return match arguments.first() {
                Some(otherwise) => self.formula(otherwise),
                None => Ok(Formula::constant(false)),
            };
        };
        let condition = self.formula(condition)?;
        deep(|| match condition.as_constant() {
            Some(true) => self.formula(then),
            Some(false) => self.conditional(rest),
            None => {
                let taken = condition.clone() & self.formula(then)?;
                let passed_over = !condition & self.conditional(rest)?;
                Ok(taken | passed_over)
            }
        })
    }
}

/// One link of a chain. In `3 <= x <= 9` both numbers count as right sides, so that the dual is
/// that of the binding one.
fn link(left: &Expr, relation: Relation, right: &Expr) -> Formula {
    if let Some(truth) = decided_by_infinity(left, relation, right) {
        truth
    } else if left.as_constant().is_some() {
        Formula::compare(right.clone(), relation.mirrored(), left.clone())
    } else {
        Formula::compare(left.clone(), relation, right.clone())
    }
}

/// `x <= inf` is true, and `x >= y + inf` is false. Beside a binary that is left open, since
/// `inf - M*(1 - y)` is meant to be switched off.
#[inline]
fn decided_by_infinity(left: &Expr, relation: Relation, right: &Expr) -> Option<Formula> {
    let gap = left.constant - right.constant;
    if !gap.is_infinite() {
        return None;
    }
    let mut terms = left.terms.iter().chain(&right.terms);
    let holds = relation.holds(gap);
    let is_plain = left.functions.is_empty() && right.functions.is_empty();
    let is_decided = terms.all(|(var, factor)| factor.is_finite() && (holds || !var.is_zero_one()));
    (is_decided && (holds || is_plain)).then(|| Formula::constant(holds))
}
