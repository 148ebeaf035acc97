//! Evaluates expressions over data: a node of the syntax tree goes in, and a [`Value`] comes out.
//! After the solve, variables are data too.
//!
//! ```text
//! parameter a{i} := [2 9];
//! sum{i} a[i] * i        binds i to 1 and then to 2, and gives 2*1 + 9*2 = 20
//! ```
//!
//! The [`Evaluator`] holds the tables that are filled so far, and the indices that are bound.

mod compare;
mod elements;
mod gaps;
mod lookup;
mod operators;
mod outside;

use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

pub use gaps::{Gap, unlisting};
pub use lookup::Found;
pub use outside::hint_for_label;

use super::syntax::{Id, Kind, Node, Script, Usage};
use super::tables::{Key, Set, Table, whole};
use crate::base::deep;
use crate::base::error::{Error, Result};
use crate::base::limits::Limit;
use crate::base::options::Options;
use crate::base::source::{Source, Span};
use crate::base::text::{abridged, joined, number};
use crate::base::tolerance::{WHOLE_IN_DATA, snapped};
use crate::model::{Expr, Model, Point};

/// A message quotes this many characters of a text.
const QUOTED_TEXT: usize = 40;

#[derive(Clone, Debug)]
pub enum Value {
    Number(f64),
    /// An element with a spelling of its own, by its set's declaration and its code.
    Element(Id, i64),
    Text(Arc<str>),
}

/// An index, and the element that it stands for at the moment.
#[derive(Clone, Copy)]
pub struct Bound<'a> {
    name: &'a str,
    pub code: i64,
    /// The set's declaration, if its elements have a spelling of their own.
    names: Option<Id>,
}

impl<'a> Bound<'a> {
    pub fn new(name: &'a str, set: &Set, code: i64) -> Self {
        Self { name, code, names: set.names() }
    }

    pub fn value(&self) -> Value {
        match self.names {
            Some(set) => Value::Element(set, self.code),
            None => Value::Number(self.code as f64),
        }
    }
}

/// For a relation and the places that select: the entries that have each combination of codes
/// there.
pub type Selection = Rc<FxHashMap<Key, Vec<u32>>>;

/// What lasts from one declaration to the next.
#[derive(Default)]
pub struct Work {
    pub warnings: Vec<Error>,
    pub selections: FxHashMap<(Id, Vec<usize>), Selection>,
    /// The binaries that the constraint at hand has as `M*(1 - y)`.
    pub complemented: Vec<u32>,
    /// The largest such M in the comparison at hand.
    pub largest_m: f64,
    /// Whether a large `M*(1 - y)` stays in one piece, and is not multiplied out.
    pub keeps_large_ms_apart: bool,
    /// The entries so far, of a parameter or a named expression that uses its own.
    pub earlier_values: Vec<Value>,
    pub earlier_exprs: Vec<Expr>,
    /// Data was wanted, and a variable was found.
    pub wants_a_solution: bool,
    /// The result is compared within a tolerance, so its last digits may be rounded.
    pub is_an_estimate: bool,
    /// The places in the text that have had their warning.
    warned: FxHashSet<Span>,
    /// By where it starts in the text: whether a subscript has been inside its set.
    was_inside: Vec<bool>,
    /// The error for each subscript that has been outside its set, in case it is never inside.
    outside: IndexMap<Span, Error, FxBuildHasher>,
    /// Somebody can do without an entry that has no value, and waits to hear of it in `gap`.
    is_probing: bool,
    gap: Option<Gap>,
    /// The defaults that use their indices. One that is being worked out has no value yet.
    defaults: FxHashMap<(Id, Key), Option<Value>>,
    /// An element has just been taken as its position in this set.
    position_in: Option<Id>,
    /// Pairs of sets in which no element has two positions.
    sets_that_agree: FxHashSet<(Id, Id)>,
    /// What has been counted towards each `Limit`, in its order.
    spent: [u64; 6],
}

impl Work {
    pub fn for_text(source: &Source) -> Self {
        Self { was_inside: vec![false; source.text.len()], ..Self::default() }
    }
}

pub struct Evaluator<'a> {
    pub source: &'a Source,
    pub script: &'a Script,
    pub tables: &'a [Table],
    pub model: &'a Model,
    pub options: &'a Options,
    pub work: &'a mut Work,
    /// After the solve: the variables' values, and the point that evaluates expressions at them.
    pub solution: Option<(&'a [f64], Point<'a>)>,
    /// The declaration that is being evaluated.
    pub within: Option<&'a str>,
    /// The bound indices, outermost first.
    pub indices: Vec<Bound<'a>>,
    /// Here, an element that is used as a number can only mean its position.
    pub wants_positions: bool,
}

impl<'a> Evaluator<'a> {
    /// Most nodes are leaves, and those need no [`Value`] of their own.
    #[inline(always)]
    pub fn number(&mut self, node: &'a Node) -> Result<f64> {
        match node.kind {
            Kind::Number(value) => Ok(value),
            Kind::Index(index) if self.indices[index].names.is_none() => {
                Ok(self.indices[index].code as f64)
            }
            _ => self.value(node).and_then(|value| self.as_number(&value, node.span)),
        }
    }

    /// An entry that has no value is false, so a condition can ask whether it is there.
    pub fn truth(&mut self, node: &'a Node) -> Result<bool> {
        Ok(match self.value_or_gap(node)? {
            Ok(value) => self.as_number(&value, node.span)? != 0.0,
            Err(_) => false,
        })
    }

    pub fn text(&mut self, node: &'a Node) -> Result<Arc<str>> {
        self.value(node).map(|value| self.as_text(&value))
    }

    #[inline]
    pub fn value(&mut self, node: &'a Node) -> Result<Value> {
        if node.is_shallow() { self.evaluate(node) } else { deep(|| self.evaluate(node)) }
    }

    fn evaluate(&mut self, node: &'a Node) -> Result<Value> {
        let number = match &node.kind {
            Kind::Number(value) => *value,
            Kind::Text(text) => return Ok(Value::Text(Arc::clone(text))),
            Kind::Index(index) => return Ok(self.indices[*index].value()),
            Kind::Entry(id, subscripts) => {
                return self.entry_or_gap(*id, subscripts, node)?.map_err(|gap| self.lacking(gap));
            }
            Kind::Size(id) => match &self.tables[*id] {
                Table::Set(set) => set.len() as f64,
                _ => self.table(*id).0.len() as f64,
            },
            Kind::Negate(operand) => -self.number(operand)?,
            Kind::Not(operand) => f64::from(!self.truth(operand)?),
            Kind::Power(operands) => {
                let base = self.number(&operands[0])?;
                let exponent = self.number(&operands[1])?;
                self.raised(base, snapped(exponent), node.span)?
            }
            Kind::Sum(terms) => self.sum_of(terms, node.span)?,
            Kind::Product(factors) => self.product_of(factors)?,
            Kind::Join(parts) => return self.join(parts, node.span),
            Kind::Compare(operands, relations) => {
                let wanted = self.wants_positions || node.usage == Usage::Positions;
                f64::from(self.with_positions(wanted, |this| this.chain(operands, relations))?)
            }
            Kind::Logic(connective, operands) => f64::from(self.connect(*connective, operands)?),
            Kind::Call(builtin, arguments) => return self.call(*builtin, arguments, node.span),
            Kind::Over(over) => return self.aggregate(over, node.span),
            Kind::Member(member) => f64::from(self.is_member(&member.0, &member.1)?),
            Kind::Construct(construct, arguments) => {
                self.construct_over_data(*construct, arguments, node.span)?
            }
            // `resolve` has replaced these.
            Kind::Name(..) | Kind::SizeOf(_) => f64::NAN,
        };
        self.defined(number, node.span)
    }

    #[inline]
    fn defined(&self, number: f64, span: Span) -> Result<Value> {
        if number.is_nan() {
            Err(self.fault(span, "this has no value"))
        } else {
            Ok(Value::Number(number))
        }
    }

    #[inline]
    pub fn as_number(&mut self, value: &Value, span: Span) -> Result<f64> {
        match value {
            Value::Number(number) => Ok(*number),
            Value::Element(set, code) => self.element_as_number(*set, *code, span),
            Value::Text(text) => {
                let text = abridged(text, QUOTED_TEXT);
                Err(self.fault(span, &format!("expected a number, but found the text '{text}'")))
            }
        }
    }

    pub fn as_text(&self, value: &Value) -> Arc<str> {
        match value {
            Value::Number(value) => number(*value).into(),
            Value::Element(set, code) => self.set(*set).label(*code).into(),
            Value::Text(text) => Arc::clone(text),
        }
    }

    /// Forgives rounding error. `what` names the value in the message.
    pub fn whole_number(&self, value: f64, span: Span, what: &str) -> Result<i64> {
        if let Some(rounded) = whole(value.round())
            && (snapped(value) - value.round()).abs() < WHOLE_IN_DATA
        {
            return Ok(rounded);
        }
        let limit = if value.fract() == 0.0 { " below 9e15" } else { "" };
        let message = format!("{what} must be a whole number{limit}, not {}", number(value));
        Err(self.fault(span, &message))
    }
}

/// The caller may cancel whenever a count passes a multiple of this.
const CANCEL_INTERVAL: u64 = 1 << 16;

impl Evaluator<'_> {
    pub fn spent(&self, limit: Limit) -> u64 {
        self.work.spent[limit as usize]
    }

    /// Counts towards a limit, and now and then lets the caller cancel.
    #[inline]
    pub fn spend(&mut self, limit: Limit, amount: usize, span: Span) -> Result<()> {
        let before = self.work.spent[limit as usize];
        let after = before.saturating_add(amount as u64);
        self.work.spent[limit as usize] = after;
        if before / CANCEL_INTERVAL != after / CANCEL_INTERVAL {
            self.options.control.check("reading the model")?;
        }
        self.check_limit(limit, after, span)
    }

    /// Refuses an amount that is past the limit, and counts nothing.
    #[inline]
    pub fn check_limit(&self, limit: Limit, amount: impl TryInto<u64>, span: Span) -> Result<()> {
        self.options.settings.limits.check(limit, amount).map_err(|error| self.located(error, span))
    }

    #[cold]
    pub fn fault(&self, span: Span, message: &str) -> Error {
        self.located(Error::invalid(message), span)
    }

    /// Adds the place, the declaration, and the values of the indices at this moment.
    #[cold]
    pub fn located(&self, error: Error, span: Span) -> Error {
        let mut parts = Vec::new();
        if let Some(name) = self.within {
            parts.push(format!("in `{name}`"));
        }
        for index in &self.indices {
            parts.push(format!("{} = {}", index.name, self.as_text(&index.value())));
        }
        let context = joined(parts, ", ");
        let error = if context.is_empty() { error } else { error.during(&context) };
        self.source.locate(error, span)
    }

    /// Warns once for each place in the text.
    pub(super) fn warn(&mut self, span: Span, message: &str) {
        if self.work.warned.insert(span) {
            let warning = self.fault(span, message);
            self.work.warnings.push(warning);
        }
    }
}
