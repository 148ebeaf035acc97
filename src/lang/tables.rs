//! What declarations evaluate to: sets, and tables over them.

use std::borrow::Cow;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::syntax::{Datum, Id};
use crate::base::text::number;
use crate::model::{Expr, Subscripts};

pub type Ordered<T> = IndexSet<T, FxBuildHasher>;

/// An element is coded by its value in a set of integers, and by its position from 1 in a set of names.
pub type Key = SmallVec<[i64; 3]>;

#[derive(Debug)]
pub enum Set {
    Range(i64, i64),
    Integers(Ordered<i64>),
    /// Integers that are written with leading zeros, such as hours. They count as numbers and keep their spelling.
    Padded(Id, Ordered<i64>, Vec<Arc<str>>),
    /// If most of them look like numbers, the position of the first that is no plain whole one.
    Names(Id, Ordered<Arc<str>>, Option<usize>),
}

impl Set {
    #[inline]
    pub fn len(&self) -> usize {
        match self {
            Set::Range(first, last) => (last - first + 1).max(0) as usize,
            Set::Integers(values) | Set::Padded(_, values, _) => values.len(),
            Set::Names(_, names, _) => names.len(),
        }
    }

    #[inline]
    pub fn code(&self, position: usize) -> i64 {
        match self {
            Set::Range(first, _) => first + position as i64,
            Set::Integers(values) | Set::Padded(_, values, _) => values[position],
            Set::Names(..) => position as i64 + 1,
        }
    }

    #[inline]
    pub fn position(&self, code: i64) -> Option<usize> {
        match self {
            Set::Range(first, last) => (*first..=*last).contains(&code).then(|| (code - first) as usize),
            Set::Integers(values) | Set::Padded(_, values, _) => values.get_index_of(&code),
            Set::Names(_, names, _) => (1..=names.len() as i64).contains(&code).then(|| code as usize - 1),
        }
    }

    pub fn code_of_label(&self, label: &str) -> Option<i64> {
        match self {
            Set::Names(_, names, _) => names.get_index_of(label).map(|position| position as i64 + 1),
            _ => padded_integer(label).filter(|&code| self.position(code).is_some()),
        }
    }

    pub fn label(&self, code: i64) -> Cow<'_, str> {
        match self {
            Set::Names(_, names, _) => Cow::Borrowed(&names[code as usize - 1]),
            Set::Padded(_, values, labels) if let Some(position) = values.get_index_of(&code) => {
                Cow::Borrowed(&labels[position])
            }
            _ => code.to_string().into(),
        }
    }

    pub fn labels(&self) -> impl Iterator<Item = Cow<'_, str>> {
        (0..self.len()).map(|position| self.label(self.code(position)))
    }

    /// The declaration of a set whose elements have a spelling of their own.
    pub fn names(&self) -> Option<Id> {
        if let Set::Names(id, ..) | Set::Padded(id, ..) = self { Some(*id) } else { None }
    }

    /// Whether each element is coded by its own value, and not by its position.
    pub fn is_numeric(&self) -> bool {
        !matches!(self, Set::Names(..))
    }

    /// The element that keeps a set of what look like numbers from counting as such.
    #[inline]
    pub fn spoiler(&self) -> Option<&str> {
        if let Set::Names(_, names, Some(position)) = self { Some(&names[*position]) } else { None }
    }

    /// The set of these distinct labels, which are not all plain integers.
    pub fn of_labels(id: Id, labels: Ordered<Arc<str>>) -> Self {
        let values: Option<Ordered<i64>> = labels.iter().map(|label| padded_integer(label)).collect();
        if let Some(values) = values.filter(|values| values.len() == labels.len()) {
            return Set::Padded(id, values, labels.into_iter().collect());
        }
        let is_number = |label: &&Arc<str>| {
            label.contains(|c: char| c.is_ascii_digit())
                && label.chars().all(|c| c.is_ascii_digit() || " .,'%+-".contains(c))
                && !label[1..].contains('-')
        };
        let looks_numeric = 2 * labels.iter().filter(is_number).count() >= labels.len();
        let first_not = |read: fn(&str) -> Option<i64>| labels.iter().position(|label| read(label).is_none());
        let spoiler = first_not(padded_integer).or_else(|| first_not(integer_label));
        Set::Names(id, labels, spoiler.filter(|_| looks_numeric))
    }
}

/// A whole number that doubles hold exactly.
#[inline]
pub fn whole(value: f64) -> Option<i64> {
    let truncated = value as i64;
    (truncated as f64 == value && value.abs() < 9e15).then_some(truncated)
}

/// `007` as well as `7`.
fn padded_integer(label: &str) -> Option<i64> {
    let digits = label.strip_suffix(".0").unwrap_or(label);
    whole(digits.parse::<i64>().ok().filter(|_| !digits.starts_with('+'))? as f64)
}

/// `7` and `7.0`, but not `007` or `+7`.
fn integer_label(label: &str) -> Option<i64> {
    let digits = label.strip_suffix(".0").unwrap_or(label);
    digits
        .parse::<i64>()
        .ok()
        .filter(|&value| value.to_string() == digits)
        .and_then(|value| whole(value as f64))
}

impl Datum {
    pub fn as_integer(&self) -> Option<i64> {
        match self {
            Datum::Number(value) => whole(*value),
            Datum::Text(text) => integer_label(text),
            Datum::Position { .. } => None,
        }
    }

    pub fn label(&self) -> Arc<str> {
        match self {
            Datum::Number(value) => number(*value).into(),
            Datum::Text(text) => Arc::clone(text),
            Datum::Position { index, .. } => (index + 1).to_string().into(),
        }
    }
}

/// Which entries a table has: all combinations of its axes, last index fastest, or the listed ones.
#[derive(Debug, Default)]
pub struct Shape {
    pub axes: Vec<Arc<Set>>,
    pub keys: Option<Ordered<Key>>,
}

impl Shape {
    pub fn len(&self) -> usize {
        self.keys.as_ref().map_or_else(
            || self.axes.iter().map(|axis| axis.len()).fold(1, usize::saturating_mul),
            Ordered::len,
        )
    }

    pub fn key(&self, entry: usize) -> Key {
        self.codes(entry).collect()
    }

    #[inline(always)]
    pub fn codes(&self, entry: usize) -> impl Iterator<Item = i64> {
        let (listed, mut rest, mut stride) =
            (self.keys.as_ref().map(|keys| &keys[entry][..]), entry, self.len());
        self.axes.iter().enumerate().map(move |(place, axis)| match listed {
            Some(key) => key[place],
            None if place + 1 == self.axes.len() => axis.code(rest),
            None => {
                stride /= axis.len();
                let position = rest / stride;
                rest -= position * stride;
                axis.code(position)
            }
        })
    }

    #[inline]
    pub fn entry(&self, key: &[i64]) -> Option<usize> {
        match &self.keys {
            Some(keys) => keys.get_index_of(key),
            None => {
                self.axes.iter().zip(key).try_fold(0, |entry: usize, (axis, &code)| {
                    Some(entry * axis.len() + axis.position(code)?)
                })
            }
        }
    }

    #[inline(always)]
    pub fn spell(&self, key: impl IntoIterator<Item = i64>, out: &mut String) {
        for (place, (axis, code)) in self.axes.iter().zip(key).enumerate() {
            out.push(if place == 0 { '[' } else { ',' });
            match &**axis {
                Set::Names(..) | Set::Padded(..) => out.push_str(&axis.label(code)),
                _ => out.push_str(itoa::Buffer::new().format(code)),
            }
        }
        if !self.axes.is_empty() {
            out.push(']');
        }
    }
}

impl Subscripts for Shape {
    fn write(&self, entry: usize, out: &mut String) {
        self.spell(self.codes(entry), out);
    }
}

pub enum Table {
    /// Not evaluated yet, or a constraint.
    Pending,
    Set(Arc<Set>),
    Indexed(Arc<Shape>, Entries),
}

pub enum Entries {
    /// A relation: each entry is 1.
    Members,
    Numbers(Vec<f64>),
    Texts(Vec<Arc<str>>),
    /// The index of the first variable.
    Variables(usize),
    Expressions(Vec<Expr>),
}
