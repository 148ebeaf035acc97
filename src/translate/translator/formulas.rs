//! Formulas, each under a guard: a literal that makes it hold.
//!
//! ```text
//! before   a → (x <= y or y + 2 <= x or b)
//! after    not a or p or q or b;  p → x − y ≤ 0;  q → y − x ≤ −2
//! ```

use super::Translator;
use super::numbers::Side;
use crate::base::deep;
use crate::model::{Comparison, Compound, Expr, Formula, Node, Relation};
use crate::translate::problem::Literal;
use crate::translate::refusal::{Refusal, Result};
use crate::translate::sum::{Ratio, Sum, align};
use crate::translate::values::has_few_values;
use crate::translate::whole;

impl Translator<'_> {
    /// guard → the formula, or its negation.
    pub(super) fn require(
        &mut self,
        guard: Literal,
        formula: &Formula,
        positive: bool,
    ) -> Result<()> {
        self.step()?;
        let Node::Compound(node, sign) = &formula.0 else {
            let literal = self.literal(formula, positive)?;
            self.problem.clause([!guard, literal]);
            return Ok(());
        };
        let holds = *sign == positive;
        if !self.stated.insert((guard, node.clone(), holds)) {
            return Ok(());
        }
        deep(|| match (&**node, holds) {
            (Compound::Compare(comparison), _) => {
                let relation = comparison.relation.signed(holds);
                let difference = self.difference(comparison, relation)?;
                self.relate(guard, &difference, relation)
            }
            (Compound::All(items), true) | (Compound::Any(items), false) => {
                for item in items {
                    self.require(guard, item, holds)?;
                }
                Ok(())
            }
            (Compound::Any(items), true) | (Compound::All(items), false) => {
                self.any(guard, items, holds)
            }
            (Compound::Iff([left, right]), _) => {
                let left = self.exact_literal(left)?;
                let right = self.exact_literal(right)?.signed(holds);
                self.problem.clause([!guard, !left, right]);
                self.problem.clause([!guard, left, !right]);
                Ok(())
            }
            (Compound::AllDifferent(items), true) => self.all_different(guard, items),
            (Compound::AllDifferent(items), false) => self.some_equal(guard, items),
            (Compound::Global(..), _) => Err(Refusal::Meaningless),
        })
    }

    /// guard → one of the items, or one of their negations.
    fn any(&mut self, guard: Literal, items: &[Formula], positive: bool) -> Result<()> {
        // One literal chooses between two branches, which halves the search.
        if let (Literal::TRUE, [first, second]) = (guard, items) {
            let is_literal = |formula: &Formula| matches!(formula.0, Node::Literal(..));
            let (first, second) =
                if is_literal(second) { (second, first) } else { (first, second) };
            let choice = if is_literal(first) {
                self.literal(first, positive)?
            } else {
                self.problem.boolean()
            };
            self.require(choice, first, positive)?;
            return self.require(!choice, second, positive);
        }
        let mut clause = vec![!guard];
        for item in items {
            clause.push(self.literal(item, positive)?);
        }
        self.problem.clause(clause);
        Ok(())
    }

    /// A literal that implies the formula, or its negation.
    pub(super) fn literal(&mut self, formula: &Formula, positive: bool) -> Result<Literal> {
        let (node, holds) = match &formula.0 {
            Node::Constant(truth) => return Ok(Literal::Constant(*truth == positive)),
            Node::Literal(var, sign) if var.is_zero_one() => {
                return Ok(Literal::AtLeast(self.index_of(*var)?, 1).signed(*sign == positive));
            }
            Node::Literal(..) => return Err(Refusal::Meaningless),
            Node::Compound(node, sign) => (node, *sign == positive),
        };
        if let Compound::Compare(comparison) = &**node
            && let Some(literal) = self.about_one_integer(comparison)?
        {
            return Ok(literal.signed(holds));
        }
        let known = self.literals.entry(node.clone()).or_insert_with(|| self.problem.boolean());
        let literal = known.signed(holds);
        self.require(literal, formula, positive)?;
        Ok(literal)
    }

    /// A literal that holds exactly if the formula does.
    pub(super) fn exact_literal(&mut self, formula: &Formula) -> Result<Literal> {
        self.literal(formula, false)?;
        self.literal(formula, true)
    }

    /// A comparison of one integer variable with a number is a literal as it stands.
    fn about_one_integer(&mut self, comparison: &Comparison) -> Result<Option<Literal>> {
        if comparison.left.terms.len() != 1 || !comparison.left.functions.is_empty() {
            return Ok(None);
        }
        let difference = self.difference(comparison, comparison.relation)?;
        let Some(term) = self.only_integer(&difference) else { return Ok(None) };
        let at_most = self.problem.as_literal(&difference);
        let at_least = self.problem.as_literal(&difference.negated());
        Ok(match comparison.relation {
            Relation::Le => at_most,
            Relation::Ge => at_least,
            Relation::Gt => at_most.map(|literal| !literal),
            Relation::Lt => at_least.map(|literal| !literal),
            Relation::Eq | Relation::Ne => {
                let is_zero = self.values.is_zero(term, difference.constant, &mut self.problem);
                Some(is_zero.signed(comparison.relation == Relation::Eq))
            }
        })
    }

    fn only_integer(&self, sum: &Sum) -> Option<(usize, i128)> {
        let [term] = sum.terms[..] else { return None };
        (!self.continuous.contains_key(&term.0)).then_some(term)
    }

    fn difference(&mut self, comparison: &Comparison, relation: Relation) -> Result<Sum> {
        let left = self.sum(&comparison.left, Side::safe_for(relation))?;
        left.minus(&Sum::constant(Ratio::of(comparison.right)?))
    }

    /// guard → the sum stands in this relation to zero.
    pub(super) fn relate(&mut self, guard: Literal, sum: &Sum, relation: Relation) -> Result<()> {
        let is_strict = matches!(relation, Relation::Lt | Relation::Gt | Relation::Ne);
        whole::check(sum, is_strict, |variable| self.continuous.get(&variable).copied())?;
        match relation {
            Relation::Le => self.problem.at_most_zero(guard, sum),
            Relation::Lt => {
                self.problem
                    .at_most_zero(guard, &Sum { constant: sum.constant + 1, ..sum.clone() });
            }
            Relation::Ge | Relation::Gt => {
                self.relate(guard, &sum.negated(), relation.mirrored())?;
            }
            Relation::Eq => {
                self.problem.at_most_zero(guard, sum);
                self.problem.at_most_zero(guard, &sum.negated());
            }
            Relation::Ne => self.not_zero(guard, sum)?,
        }
        Ok(())
    }

    fn not_zero(&mut self, guard: Literal, sum: &Sum) -> Result<()> {
        if let Some(term) = self.only_integer(sum) {
            let is_zero = self.values.is_zero(term, sum.constant, &mut self.problem);
            self.problem.clause([!guard, !is_zero]);
            return Ok(());
        }
        if let [first, (variable, a)] = sum.terms[..] {
            let left = Sum { terms: vec![first], ..*sum };
            let right = Sum { terms: vec![(variable, -a)], constant: 0, ..*sum };
            let sides = [left, right];
            if sides.iter().all(|side| has_few_values(side, &self.problem)) {
                return self.values.all_different(guard, &sides, &mut self.problem);
            }
        }
        let below = self.problem.boolean();
        let above = if guard == Literal::TRUE { !below } else { self.problem.boolean() };
        self.problem.clause([!guard, below, above]);
        self.relate(below, sum, Relation::Lt)?;
        self.relate(above, sum, Relation::Gt)
    }

    fn all_different(&mut self, guard: Literal, items: &[Expr]) -> Result<()> {
        let mut items = self.sums(items, Side::Exact)?;
        let is_tabled =
            |item: &Sum| has_few_values(item, &self.problem) && self.continuous_in(item).is_none();
        if items.iter().all(is_tabled) {
            align(&mut items)?;
            return self.values.all_different(guard, &items, &mut self.problem);
        }
        for (first, second) in pairs(&items) {
            self.step()?;
            self.relate(guard, &first.minus(second)?, Relation::Ne)?;
        }
        Ok(())
    }

    fn some_equal(&mut self, guard: Literal, items: &[Expr]) -> Result<()> {
        let items = self.sums(items, Side::Exact)?;
        let mut clause = vec![!guard];
        for (first, second) in pairs(&items) {
            self.step()?;
            let are_equal = self.problem.boolean();
            self.relate(are_equal, &first.minus(second)?, Relation::Eq)?;
            clause.push(are_equal);
        }
        self.problem.clause(clause);
        Ok(())
    }
}

fn pairs<T>(items: &[T]) -> impl Iterator<Item = (&T, &T)> {
    let with_earlier = |(position, item)| items[..position].iter().map(move |other| (other, item));
    items.iter().enumerate().flat_map(with_earlier)
}
