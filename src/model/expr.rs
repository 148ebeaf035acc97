//! Numeric expressions: a constant, linear terms, and piecewise-linear functions.

use std::hash::{Hash, Hasher};

use smallvec::SmallVec;

use super::{Flaw, Formula, Node, Operation, Shared, Var};
use crate::base::tolerance::{lost_units, sum};

pub type Terms<K> = SmallVec<[(K, f64); 2]>;

/// A number that depends on variables.
///
/// Build one with `+`, `-`, `*`, `/` and `%` from variables and numbers, or with
/// [`Iterator::sum`]. A [`Formula`] counts as 0 or 1. In a product, one side must be made of
/// integers with bounds. A remainder has the sign of its divisor, and is taken of integers.
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Expr {
    pub(crate) terms: Terms<Var>,
    pub(crate) functions: Vec<(Shared<Function>, f64)>,
    pub(crate) constant: f64,
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Function {
    /// 1 if the formula holds, else 0.
    Truth(Formula),
    Max(Vec<Expr>),
    /// The first expression if the formula holds, else the second.
    If(Formula, Box<[Expr; 2]>),
    Applied(Operation, Vec<Expr>),
    /// Stands for what has no meaning, until solving reports it.
    Flawed(Flaw),
}

impl Default for Function {
    fn default() -> Self {
        Function::Max(Vec::new())
    }
}

impl Expr {
    /// The absolute value.
    pub fn abs(self) -> Expr {
        Expr::max([self.clone(), -self])
    }

    /// The largest of the items, of which there must be at least one.
    pub fn max(items: impl IntoIterator<Item = impl Into<Expr>>) -> Expr {
        let (constants, mut pieces): (Vec<_>, Vec<_>) = items
            .into_iter()
            .map(|item| item.into().merged())
            .partition(|piece| piece.as_constant().is_some_and(f64::is_finite));
        if let Some(largest) = constants.iter().map(|piece| piece.constant).reduce(f64::max) {
            pieces.push(Expr::from(largest));
        }
        if pieces.len() == 1 { pieces.remove(0) } else { Expr::of(Function::Max(pieces)) }
    }

    /// The smallest of the items, of which there must be at least one.
    pub fn min(items: impl IntoIterator<Item = impl Into<Expr>>) -> Expr {
        -Expr::max(items.into_iter().map(|item| -item.into()))
    }

    pub(crate) fn of(function: Function) -> Expr {
        Expr { functions: vec![(Shared::new(function), 1.0)], ..Expr::default() }
    }

    pub(crate) fn linear(terms: impl IntoIterator<Item = (Var, f64)>) -> Expr {
        Expr { terms: terms.into_iter().collect(), ..Expr::default() }
    }

    pub(crate) fn as_constant(&self) -> Option<f64> {
        (self.terms.is_empty() && self.functions.is_empty()).then_some(self.constant)
    }

    /// The formula whose truth value this is, if it is one.
    pub(crate) fn as_formula(&self) -> Option<Formula> {
        match (&self.switches()?[..], self.constant) {
            ([], constant) => Some(Formula::constant(constant != 0.0)),
            ([(formula, 1.0)], 0.0) => Some(formula.clone()),
            ([(formula, -1.0)], 1.0) => Some(!formula.clone()),
            _ => None,
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.terms.len() + self.functions.len()
    }

    pub(crate) fn add_scaled(&mut self, other: &Expr, factor: f64) {
        for &(var, a) in &other.terms {
            self.terms.push((var, a * factor));
        }
        self.functions
            .extend(other.functions.iter().map(|(function, a)| (function.clone(), a * factor)));
        self.add_constant(factor, other.constant);
    }

    /// Adds `factor` times `value`. In `1e9*(x - 1e9) + 1` the constant has no digit left for the
    /// 1, which decides where the rest cancels. So what it loses is kept as a term of its own.
    #[inline]
    pub(crate) fn add_constant(&mut self, factor: f64, value: f64) {
        // An infinite cost times a sum without a constant adds none.
        if value == 0.0 {
            return;
        }
        let total = sum(self.constant, factor * value);
        let lost = lost_units(self.constant, factor, value, total);
        self.constant = total;
        if lost != 0.0 {
            self.functions.push((Shared::new(Function::Truth(Formula::constant(true))), lost));
        }
    }

    fn scaled(mut self, factor: f64) -> Expr {
        let constant = std::mem::take(&mut self.constant);
        let mut scaled = self.map_numbers(|a| a * factor);
        scaled.add_constant(factor, constant);
        scaled
    }

    pub(crate) fn map_numbers(mut self, change: impl Fn(f64) -> f64) -> Expr {
        for (_, a) in &mut self.terms {
            *a = change(*a);
        }
        for (_, a) in &mut self.functions {
            *a = change(*a);
        }
        self.constant = change(self.constant);
        self
    }

    /// The same expression with each variable once, in order, and no zero coefficient.
    pub(crate) fn merged(mut self) -> Expr {
        merge_terms(&mut self.terms, |var| (var.index, var.model));
        self.functions.retain(|&(_, a)| a != 0.0);
        self
    }

    /// `2 - y - z` as `(not y) + (not z)`, which has no constant for a large factor to blow up.
    pub(crate) fn with_complements_apart(mut self) -> Expr {
        for (var, a) in std::mem::take(&mut self.terms) {
            if var.is_zero_one() && a * self.constant < 0.0 {
                self.functions.push((Shared::new(Function::Truth(!var)), -a));
                self.constant += a;
            } else {
                self.terms.push((var, a));
            }
        }
        self
    }

    pub(crate) fn times(self, other: Expr) -> Result<Expr, Flaw> {
        let left = self.merged();
        let right = other.merged();
        match (left.as_constant(), right.as_constant()) {
            (Some(factor), _) => Ok(right.scaled(factor)),
            (_, Some(factor)) => Ok(left.scaled(factor)),
            _ => match left.switching(&right).or_else(|| right.switching(&left)) {
                Some(product) => Ok(product),
                None => left.integer_product(right),
            },
        }
    }

    /// (c + Σ aᵢ bᵢ) · e = c e + Σ aᵢ if(bᵢ, e, 0), for 0/1 values bᵢ.
    fn switching(&self, other: &Expr) -> Option<Expr> {
        let mut product = other.clone().scaled(self.constant);
        let other_switches = other.switches().filter(|switches| switches.len() == 1);
        for (switch, a) in self.switches()? {
            let part = match other_switches.as_deref() {
                // Two 0/1 values multiply to their conjunction, which is again 0 or 1.
                Some([(second, b)]) => {
                    Expr::from(switch.clone() & second.clone()) * *b
                        + Expr::from(switch) * other.constant
                }
                _ => switch.if_else(other.clone(), 0),
            };
            product.add_scaled(&part, a);
        }
        Some(product)
    }

    /// The terms as formulas and their coefficients, if each is a 0/1 value.
    fn switches(&self) -> Option<Vec<(Formula, f64)>> {
        let variables =
            self.terms.iter().map(|&(var, a)| var.is_zero_one().then(|| (var.into(), a)));
        let truths = self.functions.iter().map(|(function, a)| match &**function {
            Function::Truth(formula) => Some((formula.clone(), *a)),
            _ => None,
        });
        variables.chain(truths).collect()
    }
}

/// Sorts terms and adds up those of one key. What is left of `0.1 + 0.2 - 0.3` is rounding error,
/// and goes.
pub fn merge_terms<K: Copy + Eq, R: Ord>(terms: &mut Terms<K>, rank: impl Fn(K) -> R) {
    if !terms.is_sorted_by(|a, b| rank(a.0) < rank(b.0)) {
        terms.sort_by_key(|term| rank(term.0));
        terms.dedup_by(|next, kept| {
            let same = next.0 == kept.0;
            if same {
                kept.1 = sum(kept.1, next.1);
            }
            same
        });
    }
    if terms.iter().any(|term| term.1 == 0.0) {
        terms.retain(|term| term.1 != 0.0);
    }
}

impl Hash for Expr {
    fn hash<H: Hasher>(&self, state: &mut H) {
        for (var, a) in &self.terms {
            (var.index, a.to_bits()).hash(state);
        }
        for (function, a) in &self.functions {
            (function, a.to_bits()).hash(state);
        }
        // Adding 0 turns -0 into 0, which it equals.
        (self.constant + 0.0).to_bits().hash(state);
    }
}

impl From<f64> for Expr {
    fn from(constant: f64) -> Self {
        Expr { constant, ..Expr::default() }
    }
}

impl From<i32> for Expr {
    fn from(constant: i32) -> Self {
        f64::from(constant).into()
    }
}

impl From<Var> for Expr {
    fn from(var: Var) -> Self {
        Expr::linear([(var, 1.0)])
    }
}

impl From<Formula> for Expr {
    fn from(formula: Formula) -> Self {
        match formula.0 {
            Node::Constant(truth) => f64::from(truth).into(),
            Node::Literal(var, true) if var.is_zero_one() => var.into(),
            Node::Literal(var, false) if var.is_zero_one() => 1 - var,
            Node::Compound(node, false) => 1 - Expr::from(Formula(Node::Compound(node, true))),
            _ => Expr::of(Function::Truth(formula)),
        }
    }
}

impl<T: Clone + Into<Expr>> From<&T> for Expr {
    fn from(item: &T) -> Self {
        item.clone().into()
    }
}
