//! What a model can say beyond sums, `max`, `if` and logic. Each construct has a file here, with
//! its constructor and its meaning at a point. How an engine is told of it is written apart, in
//! `decompose`.

mod circuit;
mod cumulative;
mod division;
mod lookup;
mod membership;
mod piecewise;
mod product;
pub mod requirement;

use std::hash::{Hash, Hasher};

pub use cumulative::Task;
pub use division::Rounding;
pub use lookup::{Key, picks};
pub use piecewise::{Curve, Segment};

use super::{Compound, Expr, Formula, Function, Point};
use crate::base::tolerance::Measured;

/// A number that is computed from arguments.
#[derive(Clone, Debug, PartialEq)]
pub enum Operation {
    /// The subscripts, and then an entry for each of these keys, which are sorted.
    Lookup(Vec<Key>),
    /// A whole number divided by this positive one, rounded down.
    Quotient(f64),
    /// What that division leaves.
    Remainder(f64),
    /// A whole number times any other.
    Product,
    Piecewise(Curve),
    /// 0, where the argument, which is a truth value, holds. Elsewhere it has no value.
    Requirement,
}

/// A statement about arguments.
#[derive(Clone, Debug, PartialEq)]
pub enum Global {
    /// The argument is one of these, which are sorted.
    Member(Vec<f64>),
    /// The room, and then each task's start, length and use.
    Cumulative,
    /// The successor of each of these nodes.
    Circuit(Vec<i64>),
}

/// Why something that was written has no meaning in a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Flaw {
    Product,
    Subscript,
    Dividend,
    Divisor,
    Points,
    Successor,
    Nodes,
}

impl Flaw {
    /// What follows the name of the part that has it.
    pub fn words(self) -> &'static str {
        match self {
            Flaw::Product => "multiplies two variables, and neither is an integer",
            Flaw::Subscript => "has a subscript that need not be whole",
            Flaw::Dividend => "rounds or divides a value that is not made of integers",
            Flaw::Divisor => "has a divisor that is 0, or no simple fraction",
            Flaw::Points => "needs at least one point, and finite points whose x rise",
            Flaw::Successor => "has a successor that need not be whole",
            Flaw::Nodes => "has a node twice",
        }
    }
}

/// Building never fails, so a flaw stays in the model until that is solved.
impl From<Flaw> for Expr {
    fn from(flaw: Flaw) -> Self {
        Expr::of(Function::Flawed(flaw))
    }
}

impl Operation {
    fn of(self, arguments: Vec<Expr>) -> Expr {
        Expr::of(Function::Applied(self, arguments))
    }

    /// The value times this is always whole.
    pub(super) fn denominator(&self, arguments: &[Expr]) -> Option<f64> {
        match self {
            Operation::Lookup(keys) => Expr::common_denominator(lookup::parts(keys, arguments).1),
            Operation::Quotient(_) | Operation::Remainder(_) | Operation::Requirement => Some(1.0),
            Operation::Product => arguments[1].denominator(),
            Operation::Piecewise(curve) => curve.denominator(&arguments[0]),
        }
    }
}

impl Global {
    fn of(self, arguments: Vec<Expr>) -> Formula {
        Formula::of(Compound::Global(self, arguments))
    }
}

impl Point<'_> {
    pub(super) fn operation(&mut self, operation: &Operation, arguments: &[Expr]) -> Measured {
        match operation {
            Operation::Lookup(keys) => self.entry_at(keys, arguments),
            Operation::Quotient(divisor) => self.divided(&arguments[0], *divisor).0,
            Operation::Remainder(divisor) => self.divided(&arguments[0], *divisor).1,
            Operation::Product => self.product(&arguments[0], &arguments[1]),
            Operation::Piecewise(curve) => curve.at(self.measure(&arguments[0])),
            Operation::Requirement => Measured::number(0.0),
        }
    }

    pub(super) fn global(&mut self, global: &Global, arguments: &[Expr]) -> bool {
        match global {
            Global::Member(values) => self.is_among(&arguments[0], values),
            Global::Cumulative => self.has_room(arguments),
            Global::Circuit(nodes) => self.is_round_trip(nodes, arguments),
        }
    }
}

// The arguments beside it are enough to tell most apart.
impl Hash for Operation {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(self).hash(state);
    }
}

impl Hash for Global {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(self).hash(state);
    }
}
