//! Formula in, [`Condition`] out: negation normal form over columns.
//!
//! Negations are pushed down to the comparisons, so that only the direction a model needs is generated.
//! What the bounds already decide becomes true or false.

use super::Linear;
use super::builder::Builder;
use super::functions::Estimate;
use crate::base::deep;
use crate::base::error::Result;
use crate::base::tolerance::{ABSOLUTE, ROUNDING, lost_in_sum};
use crate::model::{Compound, Expr, Formula, Function, Node, Relation, Shared};

/// No `All` stands directly in an `All`, and no `Any` in an `Any`. An empty `All` is true, an empty `Any` false.
#[derive(Debug)]
pub enum Condition {
    /// A binary column has this value.
    Literal(u32, bool),
    /// The expression is at most zero.
    Inequality(Box<Linear>),
    /// The expression is zero.
    Equation(Box<Linear>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

impl Condition {
    pub fn constant(truth: bool) -> Self {
        if truth { Condition::All(Vec::new()) } else { Condition::Any(Vec::new()) }
    }

    pub fn all(items: Vec<Condition>) -> Self {
        Self::junction(items, true)
    }

    pub fn any(items: Vec<Condition>) -> Self {
        Self::junction(items, false)
    }

    fn junction(items: Vec<Condition>, all: bool) -> Self {
        let mut flat = Vec::new();
        for item in items {
            match (item, all) {
                (Condition::All(inner), true) | (Condition::Any(inner), false) if flat.is_empty() => {
                    flat = inner
                }
                (Condition::All(inner), true) | (Condition::Any(inner), false) => flat.extend(inner),
                (Condition::All(inner) | Condition::Any(inner), _) if inner.is_empty() => {
                    return Self::constant(!all);
                }
                (item, _) => flat.push(item),
            }
        }
        match flat.len() {
            1 => flat.remove(0),
            _ if all => Condition::All(flat),
            _ => Condition::Any(flat),
        }
    }

    pub fn conjuncts(&self) -> &[Condition] {
        if let Condition::All(items) = self { items } else { std::slice::from_ref(self) }
    }
}

/// A literal as a 0/1 expression.
pub fn literal_value(column: u32, truth: bool) -> Linear {
    if truth { Linear::column(column) } else { Linear::column(column).complement() }
}

impl Builder<'_> {
    pub fn normal_form(&mut self, formula: &Formula, positive: bool) -> Result<Condition> {
        self.normalize(formula, positive, false)
    }

    /// `doubled` says that an equivalence above will ask for this formula in both polarities.
    fn normalize(&mut self, formula: &Formula, positive: bool, doubled: bool) -> Result<Condition> {
        self.spend(1)?;
        let (node, positive) = match &formula.0 {
            Node::Constant(truth) => return Ok(Condition::constant(*truth == positive)),
            Node::Literal(var, sign) => {
                let column = self.column_of(*var)?;
                if !var.is_zero_one() {
                    let name = self.model.variable_names.get(var.index());
                    return Err(self.fault(&format!("uses `{name}` as a truth value, but it is not binary")));
                }
                return Ok(Condition::Literal(column, *sign == positive));
            }
            Node::Compound(node, sign) => (node, *sign == positive),
        };
        deep(|| match &**node {
            Compound::Compare(comparison) => {
                self.compare(&comparison.left, comparison.relation.signed(positive), comparison.right)
            }
            Compound::All(items) | Compound::Any(items) => {
                let items = items
                    .iter()
                    .map(|item| self.normalize(item, positive, doubled))
                    .collect::<Result<_>>()?;
                Ok(Condition::junction(items, matches!(**node, Compound::All(_)) == positive))
            }
            // Written out, nested equivalences would double in size at each level. A shared helper stands in.
            Compound::Iff(..) if doubled => {
                let truth = Shared::new(Function::Truth(Formula(Node::Compound(node.clone(), true))));
                let column = self.helper(&truth, if positive { Estimate::Under } else { Estimate::Over })?;
                Ok(Condition::Literal(column, positive))
            }
            Compound::Iff(left, right) => self.equivalence(left, right, positive),
            Compound::AllDifferent(items) => self.all_different(items, positive),
        })
    }

    fn equivalence(&mut self, left: &Formula, right: &Formula, positive: bool) -> Result<Condition> {
        let (left_true, left_false) = (self.normalize(left, true, true)?, self.normalize(left, false, true)?);
        let (agrees, differs) =
            (self.normalize(right, positive, true)?, self.normalize(right, !positive, true)?);
        // With a literal on one side, two implications need no new binary.
        Ok(if [&left_true, &agrees].iter().any(|side| matches!(side, Condition::Literal(..))) {
            Condition::all(vec![
                Condition::any(vec![left_false, agrees]),
                Condition::any(vec![left_true, differs]),
            ])
        } else {
            Condition::any(vec![
                Condition::all(vec![left_true, agrees]),
                Condition::all(vec![left_false, differs]),
            ])
        })
    }

    pub fn compare(&mut self, left: &Expr, relation: Relation, right: f64) -> Result<Condition> {
        let estimate = match relation {
            Relation::Le | Relation::Lt => Estimate::Over,
            Relation::Ge | Relation::Gt => Estimate::Under,
            Relation::Eq | Relation::Ne => Estimate::Exact,
        };
        let difference = self.linearize(left, estimate)?.shifted(-right);
        self.check_finite(&difference)?;
        // Where the constants have cancelled, what is within their rounding error counts as equal.
        let lost = lost_in_sum(left.constant, -right);
        let side = |sign: f64, margin: f64| {
            let mut side = difference.clone().scaled(sign);
            side.constant += margin;
            side
        };
        Ok(match relation {
            Relation::Le => self.at_most_zero(side(1.0, -lost)),
            Relation::Ge => self.at_most_zero(side(-1.0, -lost)),
            Relation::Lt => self.below_zero(side(1.0, lost))?,
            Relation::Gt => self.below_zero(side(-1.0, lost))?,
            Relation::Ne => {
                Condition::any(vec![self.below_zero(side(1.0, lost))?, self.below_zero(side(-1.0, lost))?])
            }
            Relation::Eq => match [1.0, -1.0].map(|sign| self.at_most_zero(side(sign, -lost))) {
                [Condition::Inequality(_), Condition::Inequality(_)] if lost == 0.0 => {
                    Condition::Equation(Box::new(difference))
                }
                both => Condition::all(both.into()),
            },
        })
    }

    pub fn at_most_zero(&self, difference: Linear) -> Condition {
        let (least, most) = (self.trace.ranges.least(&difference), self.trace.ranges.most(&difference));
        let margin = ABSOLUTE + 2.0 * ROUNDING * difference.constant.abs();
        match difference.terms[..] {
            _ if most <= 0.0 => Condition::constant(true),
            _ if least > margin => Condition::constant(false),
            [(column, a)]
                if self.mip.columns[column as usize].is_zero_one() && least <= 0.0 && most > margin =>
            {
                Condition::Literal(column, a < 0.0)
            }
            _ => Condition::Inequality(Box::new(difference)),
        }
    }
}
