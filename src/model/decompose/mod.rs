//! A model with constructs in, one with only sums, `max`, `if` and logic out. It has some helper
//! variables more, and the same solutions on its own.
//!
//! ```text
//! before   n % 7 = 3
//! after    r = 3;  n = 7 q + r, for integers q and r with 0 <= r <= 6
//! ```
//!
//! Each construct has a file, which states it in terms of the model and makes no row. `rewriter`
//! finds the constructs, and `helpers` keeps what they add.

mod bounds;
mod circuit;
mod cumulative;
mod division;
mod helpers;
mod lookup;
mod membership;
mod parabola;
mod piecewise;
mod product;
mod rewriter;

use std::borrow::Cow;

pub use circuit::Tour;
pub use cumulative::needs_orders;
use rewriter::Rewriter;

use super::{Formula, Model, Operand, Part, Var};
use crate::base::error::Result;
use crate::base::options::Options;

/// What the engine is good at, where the textbooks have a way for each.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// A tight LP relaxation.
    Rows,
    /// Bounds and clauses that propagate, in whole numbers.
    Clauses,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Construct {
    Lookup,
    Membership,
    Division,
    Product,
    Piecewise,
    Cumulative,
    Circuit,
    /// What keeps a subscript inside its table, or an argument on its curve.
    Requirement,
}

/// How a construct in some part of the model was stated.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Method {
    pub part: Part,
    pub construct: Construct,
    /// For a reader of the rows.
    pub words: &'static str,
}

/// What must hold beside the constraints, for a construct's sake.
pub struct Definition {
    pub part: Part,
    pub construct: Construct,
    pub formula: Formula,
}

pub struct Decomposed<'a> {
    /// The constraints keep their numbers and names.
    pub model: Cow<'a, Model>,
    pub definitions: Vec<Definition>,
    pub methods: Vec<Method>,
    /// Integers that are compared with most of their values, and so deserve a binary for each.
    pub enumerated: Vec<Var>,
    /// The circuits that must always hold, and that were stated by a flow.
    pub tours: Vec<Tour<Formula>>,
}

pub fn decompose<'a>(model: &'a Model, style: Style, options: &Options) -> Result<Decomposed<'a>> {
    if !model.operands().any(Operand::has_construct) {
        return Ok(Decomposed {
            model: Cow::Borrowed(model),
            definitions: Vec::new(),
            methods: Vec::new(),
            enumerated: Vec::new(),
            tours: Vec::new(),
        });
    }
    Rewriter::new(model, style, options).run()
}
