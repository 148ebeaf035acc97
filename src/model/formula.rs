//! Logical formulas over binary variables and comparisons.

use std::hash::{Hash, Hasher};

use super::{Expr, Function, Global, Point, Shared, Var};
use crate::base::tolerance::{is_whole, lost_units, sum};

/// A statement about variables that is true or false.
///
/// Start from a comparison such as [`Expr::le`] or from a binary variable, and combine with `&`,
/// `|`, `^`, `!` and the functions here, nested freely.
#[derive(Clone, Debug, PartialEq, Hash)]
#[must_use]
pub struct Formula(pub(crate) Node);

/// The flag of a literal or a compound is its polarity: `false` negates it.
#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Node {
    Constant(bool),
    Literal(Var, bool),
    Compound(Shared<Compound>, bool),
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Compound {
    Compare(Comparison),
    All(Vec<Formula>),
    Any(Vec<Formula>),
    Iff([Formula; 2]),
    AllDifferent(Vec<Expr>),
    Global(Global, Vec<Expr>),
}

impl Default for Compound {
    fn default() -> Self {
        Compound::All(Vec::new())
    }
}

/// Every variable is on the left; `right` is the constant that was written on the right.
#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    pub left: Expr,
    pub relation: Relation,
    pub right: f64,
}

impl Hash for Comparison {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.left, self.relation, (self.right + 0.0).to_bits()).hash(state);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    Le,
    Lt,
    Ge,
    Gt,
    Eq,
    Ne,
}

impl Relation {
    /// Whether `difference` stands in this relation to zero.
    pub fn holds(self, difference: f64) -> bool {
        match self {
            Relation::Le => difference <= 0.0,
            Relation::Lt => difference < 0.0,
            Relation::Ge => difference >= 0.0,
            Relation::Gt => difference > 0.0,
            Relation::Eq => difference == 0.0,
            Relation::Ne => difference != 0.0,
        }
    }

    /// This relation, or its negation if `positive` is false.
    pub fn signed(self, positive: bool) -> Self {
        if positive {
            return self;
        }
        match self {
            Relation::Le => Relation::Gt,
            Relation::Lt => Relation::Ge,
            Relation::Ge => Relation::Lt,
            Relation::Gt => Relation::Le,
            Relation::Eq => Relation::Ne,
            Relation::Ne => Relation::Eq,
        }
    }

    /// The relation with its sides swapped.
    pub fn mirrored(self) -> Self {
        match self {
            Relation::Le => Relation::Ge,
            Relation::Lt => Relation::Gt,
            Relation::Ge => Relation::Le,
            Relation::Gt => Relation::Lt,
            symmetric => symmetric,
        }
    }
}

impl Formula {
    /// Always true, or always false.
    ///
    /// A `bool` is no formula by itself, because Rust's `x != y` asks whether these are two
    /// variables, and would state no constraint at all. Write `x.differs(y)`; the slip does not
    /// compile:
    ///
    /// ```compile_fail,E0277
    /// let mut model = puzzlemip::Model::new();
    /// let x = model.binary("x");
    /// let y = model.binary("y");
    /// model.require("apart", x != y);
    /// ```
    pub fn constant(truth: bool) -> Formula {
        Formula(Node::Constant(truth))
    }

    /// Every item is true. True if there is none.
    pub fn all(items: impl IntoIterator<Item = impl Into<Formula>>) -> Formula {
        Self::junction(items, true, Compound::All)
    }

    /// Some item is true. False if there is none.
    pub fn any(items: impl IntoIterator<Item = impl Into<Formula>>) -> Formula {
        Self::junction(items, false, Compound::Any)
    }

    /// At least `count` items are true.
    pub fn at_least(count: usize, items: impl IntoIterator<Item = impl Into<Formula>>) -> Formula {
        Self::count(items).ge(count as f64)
    }

    /// At most `count` items are true.
    pub fn at_most(count: usize, items: impl IntoIterator<Item = impl Into<Formula>>) -> Formula {
        Self::count(items).le(count as f64)
    }

    /// Exactly `count` items are true.
    pub fn exactly(count: usize, items: impl IntoIterator<Item = impl Into<Formula>>) -> Formula {
        Self::count(items).equals(count as f64)
    }

    /// No two items have the same value.
    pub fn all_different(items: impl IntoIterator<Item = impl Into<Expr>>) -> Formula {
        let items: Vec<Expr> = items.into_iter().map(|item| item.into().merged()).collect();
        if items.len() < 2 { Self::constant(true) } else { Self::of(Compound::AllDifferent(items)) }
    }

    /// If this is true, so is `consequence`.
    pub fn implies(self, consequence: impl Into<Formula>) -> Formula {
        !self | consequence.into()
    }

    /// This and `other` are both true or both false.
    pub fn iff(self, other: impl Into<Formula>) -> Formula {
        let other = other.into();
        match (self.as_constant(), other.as_constant()) {
            (Some(truth), _) => other.signed(truth),
            (_, Some(truth)) => self.signed(truth),
            _ => Self::of(Compound::Iff([self, other])),
        }
    }

    /// The value of `then` where this is true, and of `otherwise` where it is false.
    pub fn if_else(self, then: impl Into<Expr>, otherwise: impl Into<Expr>) -> Expr {
        let then = then.into().merged();
        let otherwise = otherwise.into().merged();
        match (self.as_constant(), then.as_constant(), otherwise.as_constant()) {
            (Some(true), ..) => then,
            (Some(false), ..) => otherwise,
            (_, Some(a), Some(b)) => Expr::from(self) * sum(a, -b) + b,
            _ => Expr::of(Function::If(self, Box::new([then, otherwise]))),
        }
    }

    pub(crate) fn compare(mut left: Expr, relation: Relation, mut right: Expr) -> Formula {
        let mut constant = std::mem::take(&mut right.constant);
        left.add_scaled(&right, -1.0);
        // A row has one constant. Where that would lose units, they are kept apart here, unless it
        // is only a written limit such as 1e19.
        let is_a_limit = right.len() == 0 && is_whole(left.constant);
        if !is_a_limit && lost_units(left.constant, -1.0, constant, left.constant - constant) != 0.0
        {
            left.add_constant(-1.0, std::mem::take(&mut constant));
        }
        let comparison = Comparison { left: left.merged(), relation, right: constant };
        if comparison.left.as_constant().is_some_and(f64::is_finite) && constant.is_finite() {
            Self::constant(Point::new(&[], None).compares(&comparison))
        } else {
            Self::of(Compound::Compare(comparison))
        }
    }

    pub(crate) fn as_constant(&self) -> Option<bool> {
        if let Node::Constant(truth) = self.0 { Some(truth) } else { None }
    }

    /// This formula, or its negation if `positive` is false.
    pub(crate) fn signed(self, positive: bool) -> Formula {
        Formula(match self.0 {
            Node::Constant(truth) => Node::Constant(truth == positive),
            Node::Literal(var, sign) => Node::Literal(var, sign == positive),
            Node::Compound(node, sign) => Node::Compound(node, sign == positive),
        })
    }

    pub(crate) fn of(compound: Compound) -> Formula {
        Formula(Node::Compound(Shared::new(compound), true))
    }

    fn count(items: impl IntoIterator<Item = impl Into<Formula>>) -> Expr {
        items.into_iter().map(Into::<Formula>::into).sum()
    }

    /// Joins the items that are not constant. A constant that is not `neutral` decides the whole.
    fn junction(
        items: impl IntoIterator<Item = impl Into<Formula>>,
        neutral: bool,
        join: fn(Vec<Formula>) -> Compound,
    ) -> Formula {
        let mut items: Vec<Formula> = items.into_iter().map(Into::into).collect();
        if items.iter().any(|item| item.as_constant() == Some(!neutral)) {
            return Self::constant(!neutral);
        }
        items.retain(|item| item.as_constant().is_none());
        if items.len() > 1 {
            Self::of(join(items))
        } else {
            items.pop().unwrap_or(Self::constant(neutral))
        }
    }
}

impl From<Var> for Formula {
    fn from(var: Var) -> Self {
        Formula(Node::Literal(var, true))
    }
}

impl<T: Clone + Into<Formula>> From<&T> for Formula {
    fn from(item: &T) -> Self {
        item.clone().into()
    }
}
