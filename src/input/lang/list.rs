//! Literal values, from the model's text or from data, before they are matched with any set.
//!
//! ```text
//! [4 9 2]                 dense: every entry, in order
//! [(A,x)=4 (B,x)=9]       keyed: the labels A, B and x, and two entries that refer to them
//! ```
//!
//! A keyed list stores each label once, so a million rows take little memory.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::tables::whole;
use crate::base::source::Span;
use crate::base::text::number;

#[derive(Clone, Debug)]
pub enum List {
    Dense(Vec<Item>),
    Keyed(Keyed),
    Range(i64, i64),
}

#[derive(Clone, Debug)]
pub struct Item {
    pub datum: Datum,
    pub at: Location,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Datum {
    /// Never NaN.
    Number(f64),
    Text(Arc<str>),
    /// As a key: the element at `index`, from 0, of a set that must have `length` elements.
    Position {
        index: usize,
        length: usize,
    },
    /// An empty cell, a `null`, or the `.` of a list.
    Missing,
    /// What a key has that is listed without a value, as a relation's tuples are.
    Listed,
}

#[derive(Clone, Copy, Debug, Default)]
pub enum Location {
    /// The bytes of the model's text.
    Text(u32, u32),
    /// Both from 1.
    Cell { row: u32, column: u32 },
    #[default]
    Unknown,
}

#[derive(Clone, Debug, Default)]
pub struct Keyed {
    /// The columns of one sheet share them.
    pub keys: Arc<Keys>,
    pub values: Vec<Datum>,
    /// A key may come again with the same value, as a shop's rent does on each of its rows.
    pub may_repeat: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Keys {
    /// For each place of a key: its distinct labels, and where each first stands.
    labels: Vec<IndexMap<Datum, Location, FxBuildHasher>>,
    /// The numbers of the labels, key after key.
    numbers: Vec<u32>,
    locations: Vec<Location>,
}

impl List {
    pub fn first_value(&self) -> Option<&Datum> {
        match self {
            List::Dense(items) => items.first().map(|item| &item.datum),
            List::Keyed(list) => list.values.first(),
            List::Range(..) => None,
        }
    }
}

impl Item {
    pub fn of(datum: Datum) -> Self {
        Self { datum, at: Location::Unknown }
    }
}

impl From<Span> for Location {
    fn from(span: Span) -> Self {
        match (span.start.try_into(), span.end.try_into()) {
            (Ok(start), Ok(end)) => Location::Text(start, end),
            _ => Location::Unknown,
        }
    }
}

impl Datum {
    /// A label from a text. A plain whole number is stored as such, which takes no memory.
    pub fn of_label(text: &str) -> Self {
        match integer_label(text) {
            Some(integer) => Datum::Number(integer as f64),
            None if text.is_empty() => Datum::Missing,
            None => Datum::Text(text.into()),
        }
    }

    pub fn as_number(&self) -> Option<f64> {
        if let Datum::Number(value) = self { Some(*value) } else { None }
    }

    pub fn as_integer(&self) -> Option<i64> {
        match self {
            Datum::Number(value) => whole(*value),
            Datum::Text(text) => integer_label(text),
            _ => None,
        }
    }

    pub fn label(&self) -> Arc<str> {
        match self {
            // Every digit counts, since two labels may differ in the last.
            Datum::Number(value) if value.fract() != 0.0 => value.to_string().into(),
            Datum::Number(value) => number(*value).into(),
            Datum::Text(text) => Arc::clone(text),
            Datum::Position { index, .. } => (index + 1).to_string().into(),
            Datum::Missing | Datum::Listed => "".into(),
        }
    }
}

impl Eq for Datum {}

impl Hash for Datum {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            // Whole numbers differ only in their high bits, and adding 0 turns -0 into 0.
            Datum::Number(value) => (value + 0.0).to_bits().swap_bytes().hash(state),
            Datum::Text(text) => text.hash(state),
            Datum::Position { index, .. } => index.hash(state),
            Datum::Missing | Datum::Listed => {}
        }
    }
}

/// `7` and `7.0`, but not `007` or `+7`.
pub fn integer_label(label: &str) -> Option<i64> {
    let digits = label.strip_suffix(".0").unwrap_or(label);
    let value: i64 = digits.parse().ok()?;
    if itoa::Buffer::new().format(value) == digits { whole(value as f64) } else { None }
}

impl Keys {
    /// For keys of `arity` labels, with room for `count` of them.
    pub fn new(arity: usize, count: usize) -> Self {
        let distinct = if arity == 1 { count } else { 0 };
        let labels = || IndexMap::with_capacity_and_hasher(distinct, FxBuildHasher);
        Self {
            labels: std::iter::repeat_with(labels).take(arity).collect(),
            numbers: Vec::with_capacity(arity * count),
            locations: Vec::with_capacity(count),
        }
    }

    pub fn arity(&self) -> usize {
        self.labels.len()
    }

    /// The key must have the right number of labels.
    pub fn push(&mut self, key: impl IntoIterator<Item = Item>, at: Location) {
        for (labels, item) in self.labels.iter_mut().zip(key) {
            let entry = labels.entry(item.datum);
            self.numbers.push(entry.index() as u32);
            entry.or_insert(item.at);
        }
        self.locations.push(at);
    }

    /// The distinct labels in one place, in the order in which they first come.
    pub fn labels(&self, place: usize) -> impl Iterator<Item = Item> + Clone {
        let labels = self.labels.get(place).into_iter().flatten();
        labels.map(|(datum, &at)| Item { datum: datum.clone(), at })
    }

    /// For each place of an entry's key, its label's position among [`Keys::labels`].
    pub fn numbers(&self, entry: usize) -> &[u32] {
        &self.numbers[entry * self.arity()..][..self.arity()]
    }

    pub fn key(&self, entry: usize) -> impl Iterator<Item = Item> {
        self.labels.iter().zip(self.numbers(entry)).filter_map(|(labels, &number)| {
            let (datum, &at) = labels.get_index(number as usize)?;
            Some(Item { datum: datum.clone(), at })
        })
    }

    pub fn location(&self, entry: usize) -> Location {
        self.locations[entry]
    }
}

impl Keyed {
    pub fn new(arity: usize) -> Self {
        Self { keys: Arc::new(Keys::new(arity, 0)), ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn push(&mut self, key: impl IntoIterator<Item = Item>, value: Item) {
        Arc::make_mut(&mut self.keys).push(key, value.at);
        self.values.push(value.datum);
    }

    pub fn value(&self, entry: usize) -> Item {
        Item { datum: self.values[entry].clone(), at: self.keys.location(entry) }
    }

    /// The entries for which `rekey` gives a key, each under that key of `arity` labels.
    pub fn rekeyed(&self, arity: usize, mut rekey: impl FnMut(usize) -> Option<Vec<Item>>) -> Self {
        let mut rekeyed = Self { may_repeat: self.may_repeat, ..Self::new(arity) };
        for entry in 0..self.len() {
            if let Some(key) = rekey(entry) {
                rekeyed.push(key, self.value(entry));
            }
        }
        rekeyed
    }
}
