//! Variables, expressions and logical formulas, and their values at a point.

mod closed;
mod constructs;
pub mod decompose;
mod entry;
mod estimate;
mod evaluate;
mod expr;
mod formula;
mod lineage;
mod linear;
mod names;
mod objective;
mod operand;
mod operators;
pub mod propagate;
mod range;
mod rename;
pub mod rulebook;
mod shared;
mod solution;
mod structure;
mod subset;
mod values;
mod verdict;
mod whole;

use std::ops::{Bound, RangeBounds};
use std::sync::Arc;

pub use constructs::{Curve, Flaw, Global, Key, Operation, Rounding, Task, picks};
pub use entry::{Entry, Index, Label};
pub use estimate::Estimate;
pub use evaluate::Point;
pub use expr::{Expr, Function, Terms, merge_terms};
pub use formula::{Comparison, Compound, Formula, Node, Relation};
use lineage::{Lineage, Stamp};
pub use names::{Names, Subscripts, spelling};
pub use objective::{Objective, Sense};
pub use operand::{Operand, Visited};
pub use range::{Candidates, Ranges};
pub use rename::Renaming;
pub use shared::Shared;
pub use solution::{Engine, Outcome, Solution, Status};
pub use structure::{Structure, StructureKind};
pub use values::Values;
pub use verdict::{Dominance, Proof, Verdict};

use crate::base::error::{Error, ErrorKind};
use crate::base::source::{Source, Span};
use crate::base::text::did_you_mean;
use crate::base::tolerance::snapped;

/// A variable of a [`Model`]. It is an [`Expr`] in arithmetic, and a [`Formula`] if it is binary.
// Not `PartialOrd`: on a `&Var`, its `le` and `ge` would take the place of ours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Var {
    index: u32,
    model: Stamp,
    kind: Kind,
}

/// What arithmetic and evaluation must know of a variable without its model at hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Kind {
    Continuous,
    Fixed,
    Integer,
    ZeroOne,
}

impl Var {
    pub(crate) fn index(self) -> usize {
        self.index as usize
    }

    pub(crate) fn is_zero_one(self) -> bool {
        self.kind == Kind::ZeroOne
    }
}

/// The values that a variable may take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Domain {
    pub lower: f64,
    pub upper: f64,
    pub integer: bool,
}

impl Domain {
    pub const BINARY: Self = Self::integer(0.0, 1.0);
    pub const FREE: Self = Self::continuous(f64::NEG_INFINITY, f64::INFINITY);

    pub const fn continuous(lower: f64, upper: f64) -> Self {
        Self { lower, upper, integer: false }
    }

    pub const fn integer(lower: f64, upper: f64) -> Self {
        Self { lower, upper, integer: true }
    }

    pub fn is_zero_one(&self) -> bool {
        self.integer && snapped(self.lower) > -1.0 && snapped(self.upper) < 2.0
    }

    pub fn is_empty(&self) -> bool {
        self.rounded().lower > self.rounded().upper
    }

    /// The values that both allow.
    pub fn within(self, other: Self) -> Self {
        Self {
            lower: self.lower.max(other.lower),
            upper: self.upper.min(other.upper),
            integer: self.integer || other.integer,
        }
    }

    pub fn fix(&mut self, value: f64) {
        self.lower = value;
        self.upper = value;
    }

    /// The same values, with an integer's bounds moved in to whole numbers.
    pub fn rounded(self) -> Self {
        if self.integer {
            Self::integer(snapped(self.lower).ceil() + 0.0, snapped(self.upper).floor())
        } else {
            self
        }
    }
}

/// The part of a model that a row, a helper variable or an error comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Part {
    Constraint(u32),
    Objective,
}

/// Variables, constraints over them, and objectives in order of priority.
///
/// Building never fails. A fault, such as a number that is not finite or a variable of another
/// model, is reported by [`Model::solve`] under the name of its constraint. A clone shares the
/// variables so far, but none that is added later.
#[derive(Clone, Debug)]
pub struct Model {
    pub(crate) lineage: Lineage,
    pub(crate) domains: Vec<Domain>,
    pub(crate) constraints: Vec<Formula>,
    pub(crate) objective: Option<Objective>,
    /// Each of these decides among the optima of those before it.
    pub(crate) later_objectives: Vec<Objective>,
    pub(crate) variable_names: Names,
    pub(crate) constraint_names: Names,
    pub(crate) source: Option<Arc<Source>>,
    /// Each constraint and binary y that its text has as `M*(1 - y)`, in order. The terms no longer
    /// show it.
    pub(crate) complemented: Vec<(u32, u32)>,
}

impl Default for Model {
    fn default() -> Self {
        Self::new()
    }
}

impl Model {
    /// An empty model.
    pub fn new() -> Self {
        Self {
            lineage: Lineage::new(),
            domains: Vec::new(),
            constraints: Vec::new(),
            objective: None,
            later_objectives: Vec::new(),
            variable_names: Names::default(),
            constraint_names: Names::default(),
            source: None,
            complemented: Vec::new(),
        }
    }

    /// Adds a variable that is 0 or 1.
    pub fn binary(&mut self, name: impl Into<String>) -> Var {
        self.variable(name, Domain::BINARY)
    }

    /// Adds an integer variable, with bounds such as `1..=9`, `0..10` or `0..`.
    pub fn integer(&mut self, name: impl Into<String>, bounds: impl RangeBounds<i64>) -> Var {
        let limit = |bound: Bound<&i64>, inward: f64| match bound {
            Bound::Included(&value) => value as f64,
            Bound::Excluded(&value) => value as f64 + inward,
            Bound::Unbounded => -inward * f64::INFINITY,
        };
        self.variable(
            name,
            Domain::integer(limit(bounds.start_bound(), 1.0), limit(bounds.end_bound(), -1.0)),
        )
    }

    /// Adds a continuous variable, with bounds such as `0.0..=8.5`, `0.0..` or `..`. Both ends are
    /// included.
    pub fn continuous(&mut self, name: impl Into<String>, bounds: impl RangeBounds<f64>) -> Var {
        let limit = |bound: Bound<&f64>, open: f64| match bound {
            Bound::Included(&value) | Bound::Excluded(&value) => value,
            Bound::Unbounded => open,
        };
        let lower = limit(bounds.start_bound(), f64::NEG_INFINITY);
        self.variable(name, Domain::continuous(lower, limit(bounds.end_bound(), f64::INFINITY)))
    }

    /// Adds a constraint: `formula` must be true.
    pub fn require(&mut self, name: impl Into<String>, formula: impl Into<Formula>) {
        self.constraint_names.begin(name.into(), self.constraints.len(), None, None);
        self.constraints.push(formula.into().confined(&self.domains));
    }

    pub(crate) fn variable(&mut self, name: impl Into<String>, domain: Domain) -> Var {
        self.variable_names.begin(name.into(), self.domains.len(), None, None);
        self.lineage.add(self.domains.len());
        self.domains.push(domain);
        self.var(self.domains.len() - 1)
    }

    pub(crate) fn var(&self, index: usize) -> Var {
        let kind = match &self.domains[index] {
            domain if domain.is_zero_one() => Kind::ZeroOne,
            domain if domain.integer => Kind::Integer,
            domain if domain.lower == domain.upper => Kind::Fixed,
            _ => Kind::Continuous,
        };
        Var { index: index as u32, model: self.lineage.stamp_of(index), kind }
    }

    pub(crate) fn owns(&self, var: Var) -> bool {
        var.index() < self.domains.len() && var.model == self.lineage.stamp_of(var.index())
    }

    /// The variables that are named, as families or as entries; all of them if there is no name.
    /// `this` is how an error speaks of the model.
    pub(crate) fn variables_called(
        &self,
        wanted: &[String],
        this: &str,
    ) -> Result<Vec<usize>, Error> {
        let names = &self.variable_names;
        let all = 0..self.domains.len();
        let is_called = |index: usize, name: &str| {
            let own = spelling(&names.get(index));
            names.family(index) == name || own == spelling(name) || own == unquoted(name)
        };
        if let Some(unknown) = wanted.iter().find(|name| !all.clone().any(|x| is_called(x, name))) {
            let hint = did_you_mean(unknown, all.map(|index| names.family(index)));
            return Err(
                Error::invalid(format!("{this} has no variable `{unknown}`")).with_hint(hint)
            );
        }
        let is_wanted =
            |&x: &usize| wanted.is_empty() || wanted.iter().any(|name| is_called(x, name));
        Ok(all.filter(is_wanted).collect())
    }

    pub(crate) fn part_name(&self, part: Part) -> String {
        match part {
            Part::Constraint(index) => self.constraint_names.get(index as usize),
            Part::Objective => {
                self.objective.as_ref().map_or("objective", |goal| &goal.name).to_owned()
            }
        }
    }

    pub(crate) fn part_entry(&self, part: Part) -> Entry {
        match part {
            Part::Constraint(index) => self.constraint_names.entry(index as usize),
            Part::Objective => Entry::parse(&self.part_name(part)),
        }
    }

    pub(crate) fn part_span(&self, part: Part) -> Option<Span> {
        match part {
            Part::Constraint(index) => self.constraint_names.span(index as usize),
            Part::Objective => self.objective.as_ref()?.span,
        }
    }

    /// A part as it was written, if the model was read from text.
    pub(crate) fn part_text(&self, part: Part) -> Option<&str> {
        Some(self.source.as_ref()?.slice(self.part_span(part)?))
    }

    /// The error for a part that cannot do without a bound.
    pub(crate) fn missing_bound(&self, part: Part, variable: usize, is_upper: bool) -> Error {
        let name = self.variable_names.get(variable);
        let side = if is_upper { "an upper" } else { "a lower" };
        let message = format!("`{}` needs {side} bound on `{name}`", self.part_name(part));
        let advice = format!(
            "declare bounds for `{name}`, or add a linear constraint that limits it; \
             no M is guessed"
        );
        let error = Error::new(ErrorKind::MissingBound, message).with_hint(advice);
        self.locate(error, self.part_span(part))
    }

    /// The error for a part that has no meaning. `what` follows its name.
    pub(crate) fn fault_in(&self, part: Part, what: &str) -> Error {
        let error = Error::invalid(format!("`{}` {what}", self.part_name(part)));
        self.locate(error, self.part_span(part))
    }

    /// Points an error at the text that a part was read from.
    pub(crate) fn locate(&self, error: Error, span: Option<Span>) -> Error {
        match (&self.source, span) {
            (Some(source), Some(span)) => source.locate(error, span),
            _ => error,
        }
    }
}

/// `ship[Bern,3]`, for `ship['Bern', 3]` as it stands in a model.
fn unquoted(name: &str) -> String {
    let mut plain = String::new();
    for (position, piece) in name.replace("\\'", "\0").split('\'').enumerate() {
        let is_in_quotes = position % 2 == 1;
        plain += &if is_in_quotes { piece.to_owned() } else { piece.replace(' ', "") };
    }
    spelling(&plain.replace('\0', "'"))
}
