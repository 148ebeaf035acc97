//! Evaluates expressions over variables, to the model's expressions and formulas.

use super::builtins::Builtin;
use super::evaluate::Evaluator;
use super::syntax::{Aggregate, Aggregation, Connective, Factor, Id, Kind, Node, Type};
use super::tables::Entries;
use crate::base::deep;
use crate::base::error::{Error, Result};
use crate::base::limits::Limit;
use crate::base::source::Span;
use crate::base::text::abridged;
use crate::base::tolerance::is_whole;
use crate::model::{Expr, Formula, Relation, Var};

/// From this size on, a constant that is added to an M is rounded by more than the tolerance.
const LARGE_M: f64 = 1e10;

impl<'a> Evaluator<'a> {
    pub fn expr(&mut self, node: &'a Node) -> Result<Expr> {
        let mut sum = Expr::default();
        self.add(node, 1.0, &mut sum)?;
        Ok(sum)
    }

    /// Adds `factor` times the node to `sum`. Linear terms go straight there, without an expression of their own.
    #[inline]
    fn add(&mut self, node: &'a Node, factor: f64, sum: &mut Expr) -> Result<()> {
        if node.is_shallow() {
            self.add_parts(node, factor, sum)
        } else {
            deep(|| self.add_parts(node, factor, sum))
        }
    }

    fn add_parts(&mut self, node: &'a Node, factor: f64, sum: &mut Expr) -> Result<()> {
        let part = match &node.kind {
            _ if !node.symbolic => return self.number(node).map(|value| sum.add_constant(factor * value)),
            Kind::Entry(id, subscripts) => return self.add_entry(*id, subscripts, node.span, factor, sum),
            Kind::Negate(operand) => return self.add(operand, -factor, sum),
            Kind::Sum(terms) => {
                return terms.iter().try_for_each(|(sign, term)| self.add(term, sign * factor, sum));
            }
            Kind::Product(factors) => return self.add_product(factors, factor, sum),
            Kind::Over(over) => match over.operator {
                Aggregate::Sum => {
                    return self
                        .for_each(&over.indices, node.span, &mut |this| this.add(&over.body, factor, sum));
                }
                Aggregate::Product => {
                    let factors = self.collect(over, node.span, Self::expr)?;
                    factors
                        .into_iter()
                        .try_fold(Expr::from(1), |product, next| self.times(product, next, node.span))?
                }
                Aggregate::Min | Aggregate::Max => match self.collect(over, node.span, Self::expr)? {
                    pieces if pieces.is_empty() => return Err(self.extreme_of_nothing(node.span)),
                    pieces if matches!(over.operator, Aggregate::Min) => Expr::min(pieces),
                    pieces => Expr::max(pieces),
                },
                _ => self.formula(node)?.into(),
            },
            Kind::Call(Builtin::If, arguments) => self.choice(arguments)?,
            Kind::Call(Builtin::Abs, arguments) => self.expr(&arguments[0])?.abs(),
            Kind::Call(Builtin::Min, arguments) => Expr::min(self.exprs(arguments)?),
            Kind::Call(Builtin::Max, arguments) => Expr::max(self.exprs(arguments)?),
            Kind::Not(_) | Kind::Compare(..) | Kind::Logic(..) | Kind::Call(Builtin::AllDifferent, _) => {
                self.formula(node)?.into()
            }
            _ => return self.constant(node).map(|value| sum.add_constant(factor * value)),
        };
        self.spend(Limit::Nonzeros, part.len(), node.span)?;
        sum.add_scaled(&part, factor);
        Ok(())
    }

    fn add_entry(
        &mut self,
        id: Id,
        subscripts: &'a [Node],
        span: Span,
        factor: f64,
        sum: &mut Expr,
    ) -> Result<()> {
        match (self.locate(id, subscripts, span)?.filter(|_| factor != 0.0), self.table(id).1) {
            (Some(entry), Entries::Variables(first)) => {
                sum.terms.push((self.model.var(first + entry), factor));
                self.spend(Limit::Nonzeros, 1, span)
            }
            (Some(entry), Entries::Expressions(exprs)) => {
                self.spend(Limit::Nonzeros, exprs[entry].len(), span)?;
                sum.add_scaled(&exprs[entry], factor);
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn add_product(&mut self, factors: &'a [(Factor, Node)], factor: f64, sum: &mut Expr) -> Result<()> {
        let (mut scale, mut symbolic) = (1.0, smallvec::SmallVec::<[&Node; 2]>::new());
        for (operator, node) in factors {
            match operator {
                Factor::Times if node.symbolic => symbolic.push(node),
                Factor::Modulo if !symbolic.is_empty() => {
                    return Err(self.nonlinear(symbolic[0].span.to(node.span)));
                }
                _ => {
                    let value = self.constant(node)?;
                    scale = self.multiply(scale, *operator, value, node.span)?;
                }
            }
        }
        if let [only] = symbolic[..] {
            if self.work.keeps_large_ms_apart && (factor * scale).abs() >= LARGE_M {
                let switch = self.expr(only)?.merged().with_complements_apart();
                sum.add_scaled(&switch, factor * scale);
                return Ok(());
            }
            let first = sum.terms.len();
            self.add(only, factor * scale, sum)?;
            if matches!(only.kind, Kind::Sum(_) | Kind::Not(_)) {
                self.note_complements(only, &sum.terms[first..], factor * scale);
            }
            return Ok(());
        }
        let mut product = Expr::from(scale);
        for node in &symbolic {
            let next = self.expr(node)?;
            product = self.times(product, next, symbolic[0].span.to(node.span))?;
        }
        sum.add_scaled(&product, factor);
        Ok(())
    }

    /// Notes the binaries that `M*(1 - y)` or `M*(2 - y - z)` has added, for `explain` to tell an M from a size.
    fn note_complements(&mut self, node: &Node, added: &[(Var, f64)], m: f64) {
        let count_sign = match &node.kind {
            Kind::Sum(terms) => terms.iter().find(|term| !term.1.symbolic).map(|term| term.0),
            _ => Some(1.0),
        };
        for &(var, a) in added {
            if var.is_zero_one() && count_sign.is_some_and(|sign| a == -sign * m) {
                self.work.complemented.push(var.index() as u32);
                self.work.largest_m = self.work.largest_m.max(m.abs());
            }
        }
    }

    fn times(&mut self, left: Expr, right: Expr, span: Span) -> Result<Expr> {
        self.spend(
            Limit::Nonzeros,
            (left.len() + 1).saturating_mul(right.len() + 1).saturating_mul(4),
            span,
        )?;
        left.times(right).ok_or_else(|| self.nonlinear(span))
    }

    /// The value of a node in a place where a variable would not be linear.
    fn constant(&mut self, node: &'a Node) -> Result<f64> {
        self.number(node).map_err(|error| {
            if node.symbolic && !error.is_stop() { self.nonlinear(node.span) } else { error }
        })
    }

    fn nonlinear(&self, span: Span) -> Error {
        self.fault(span, &format!("`{}` is not linear", abridged(self.source.slice(span), 60)))
            .advise("over variables you may use Abs, Min, Max, if, and a product in which one side is 0 or 1")
    }

    fn choice(&mut self, arguments: &'a [Node]) -> Result<Expr> {
        let (mut cases, mut otherwise) = (Vec::new(), Expr::default());
        for case in arguments.chunks(2) {
            let condition = if case.len() == 1 { Formula::constant(true) } else { self.formula(&case[0])? };
            match condition.as_constant() {
                Some(false) => {}
                Some(true) => {
                    otherwise = self.expr(&case[case.len() - 1])?;
                    break;
                }
                None => cases.push((condition, self.expr(&case[1])?)),
            }
        }
        Ok(cases
            .into_iter()
            .rfold(otherwise, |otherwise, (condition, then)| condition.if_else(then, otherwise)))
    }

    pub fn formula(&mut self, node: &'a Node) -> Result<Formula> {
        if node.is_shallow() { self.connect_parts(node) } else { deep(|| self.connect_parts(node)) }
    }

    fn connect_parts(&mut self, node: &'a Node) -> Result<Formula> {
        match &node.kind {
            _ if !node.symbolic => self.truth(node).map(Formula::constant),
            Kind::Not(operand) => Ok(!self.formula(operand)?),
            Kind::Compare(operands, relations) => self.comparison(operands, relations, node.span),
            Kind::Logic(connective, operands) => self.connective(*connective, operands),
            Kind::Call(Builtin::AllDifferent, arguments) => self.exprs(arguments).map(Formula::all_different),
            Kind::Call(Builtin::If, arguments) => self.conditional(arguments),
            Kind::Over(over) => match &over.operator {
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
            },
            Kind::Entry(id, subscripts) => {
                match (self.script.declarations[*id].value_type, self.table(*id).1) {
                    (Type::Binary, Entries::Variables(first)) => {
                        self.spend(Limit::Nonzeros, 1, node.span)?;
                        Ok(self
                            .locate(*id, subscripts, node.span)?
                            .map_or(Formula::constant(false), |entry| self.model.var(first + entry).into()))
                    }
                    (_, Entries::Variables(_)) => Err(self.not_a_truth_value(node)),
                    _ => self.as_truth(node),
                }
            }
            _ => self.as_truth(node),
        }
    }

    fn as_truth(&mut self, node: &'a Node) -> Result<Formula> {
        self.expr(node)?.merged().as_formula().ok_or_else(|| self.not_a_truth_value(node))
    }

    fn not_a_truth_value(&self, node: &Node) -> Error {
        let written = abridged(self.source.slice(node.span), 60);
        let hint = format!(
            "compare it, as in `{written} >= 1`; as the body of an operator such as `or{{i}}`, a comparison needs brackets"
        );
        self.fault(node.span, &format!("`{written}` stands for a truth value, but it is not binary"))
            .with_hint(hint)
    }

    fn comparison(&mut self, operands: &'a [Node], relations: &[Relation], span: Span) -> Result<Formula> {
        self.spend(Limit::Nonzeros, 2 * relations.len(), span)?;
        if let ([left, right], [relation]) = (operands, relations) {
            self.work.largest_m = 0.0;
            let sides = [self.expr(left)?, self.expr(right)?];
            let [left, right] = if self.work.largest_m >= LARGE_M {
                self.sparing_digits(left, right)?.unwrap_or(sides)
            } else {
                sides
            };
            return Ok(Formula::compare(left, *relation, right));
        }
        // In `3 <= x <= 9` both numbers count as right sides, so that the dual is that of the binding one.
        let sides = self.exprs(operands)?;
        let links = sides.windows(2).zip(relations).map(|(pair, relation)| match pair[0].as_constant() {
            Some(_) => Formula::compare(pair[1].clone(), relation.mirrored(), pair[0].clone()),
            None => Formula::compare(pair[0].clone(), *relation, pair[1].clone()),
        });
        Ok(Formula::all(links))
    }

    /// The sides of a comparison with each large `M*(1 - y)` kept in one piece, if multiplying it out would round
    /// the constant beside it: `0.01 + 1e15*(1 - y)` has no hundredth left.
    fn sparing_digits(&mut self, left: &'a Node, right: &'a Node) -> Result<Option<[Expr; 2]>> {
        let m = self.work.largest_m;
        let outer = std::mem::replace(&mut self.work.keeps_large_ms_apart, true);
        let sides = [self.expr(left), self.expr(right)];
        self.work.keeps_large_ms_apart = outer;
        let [left, right] = sides;
        let sides = [left?, right?];
        let is_safe = |side: &Expr| side.constant == 0.0 || (is_whole(side.constant) && is_whole(8.0 * m));
        Ok((!sides.iter().all(is_safe)).then_some(sides))
    }

    /// Stops at an operand that decides the result, so that `i > 1 and x[i-1]` stays inside its set.
    fn connective(&mut self, connective: Connective, operands: &'a [Node]) -> Result<Formula> {
        let mut items = Vec::new();
        for (position, operand) in operands.iter().enumerate() {
            let premise = connective == Connective::Implies && position + 1 < operands.len();
            let item = self.formula(operand)?.signed(!premise);
            match (connective, item.as_constant()) {
                (Connective::And, Some(false)) | (Connective::Or | Connective::Implies, Some(true)) => {
                    return Ok(item);
                }
                _ => items.push(item),
            }
        }
        Ok(match connective {
            Connective::And => Formula::all(items),
            Connective::Or | Connective::Implies => Formula::any(items),
            Connective::Xor => items.into_iter().fold(Formula::constant(false), |left, right| left ^ right),
            Connective::Iff => items.into_iter().fold(Formula::constant(true), Formula::iff),
        })
    }

    /// `if(c, f, g)` where a formula is wanted.
    fn conditional(&mut self, arguments: &'a [Node]) -> Result<Formula> {
        let [condition, then, rest @ ..] = arguments else {
            return arguments
                .first()
                .map_or(Ok(Formula::constant(false)), |otherwise| self.formula(otherwise));
        };
        let condition = self.formula(condition)?;
        deep(|| match condition.as_constant() {
            Some(true) => self.formula(then),
            Some(false) => self.conditional(rest),
            None => Ok((condition.clone() & self.formula(then)?) | (!condition & self.conditional(rest)?)),
        })
    }

    fn exprs(&mut self, nodes: &'a [Node]) -> Result<Vec<Expr>> {
        nodes.iter().map(|node| self.expr(node)).collect()
    }

    fn collect<T>(
        &mut self,
        over: &'a Aggregation,
        span: Span,
        evaluate: fn(&mut Self, &'a Node) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        self.for_each(&over.indices, span, &mut |this| {
            items.push(evaluate(this, &over.body)?);
            this.options
                .limits
                .check(Limit::Variables, items.len())
                .map_err(|error| this.located(error, span))
        })?;
        Ok(items)
    }
}
