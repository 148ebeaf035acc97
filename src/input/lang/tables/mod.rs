//! What declarations evaluate to: sets, and tables over them.
//!
//! A table keeps its entries in one flat list, and its [`Shape`] turns a key into the number of an
//! entry and back. A full table stores no keys, so a million variables cost no million names:
//!
//! ```text
//! x{i,j} with 2 by 3 elements      x[2,1] is entry 1*3 + 0 = 3
//! ```

mod calendar;
mod labels;
mod set;

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

pub use calendar::YEARS;
pub use labels::Labels;
pub use set::{Set, saturated, whole};

use super::list::Datum;
use crate::model::{Expr, Label, Subscripts};

pub type Ordered<T> = IndexSet<T, FxBuildHasher>;

/// One code for each axis. An element is coded by its value in a set of integers, and by its
/// position from 1 in a set of names.
pub type Key = SmallVec<[i64; 3]>;

/// Which entries a table has: all combinations of its axes, last index fastest, or the listed ones.
#[derive(Debug, Default)]
pub struct Shape {
    pub axes: Vec<Arc<Set>>,
    pub keys: Option<Ordered<Key>>,
}

impl Shape {
    pub fn len(&self) -> usize {
        match &self.keys {
            Some(keys) => keys.len(),
            None => self.axes.iter().map(|axis| axis.len()).fold(1, usize::saturating_mul),
        }
    }

    pub fn key(&self, entry: usize) -> Key {
        self.codes(entry).collect()
    }

    /// The entry's key, code by code. In a full table the positions are the digits of `entry`, with
    /// each axis's length as their base.
    #[inline(always)]
    pub fn codes(&self, entry: usize) -> impl Iterator<Item = i64> {
        let listed = self.keys.as_ref().map(|keys| &keys[entry][..]);
        let mut rest = entry;
        let mut stride = self.len();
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
        if let Some(keys) = &self.keys {
            return keys.get_index_of(key);
        }
        let mut entry: usize = 0;
        for (axis, &code) in self.axes.iter().zip(key) {
            entry = entry * axis.len() + axis.position(code)?;
        }
        Some(entry)
    }

    /// Whether the key has the same element of one set twice, as the distance from A to A has.
    pub fn is_on_diagonal(&self, key: &[i64]) -> bool {
        let is_twice =
            |a: usize, b: usize| key[a] == key[b] && Arc::ptr_eq(&self.axes[a], &self.axes[b]);
        (1..key.len()).any(|later| (0..later).any(|earlier| is_twice(earlier, later)))
    }

    /// Appends the key as `[2,tart]`.
    #[inline(always)]
    pub fn spell(&self, key: impl IntoIterator<Item = i64>, out: &mut String) {
        for (place, (axis, code)) in self.axes.iter().zip(key).enumerate() {
            out.push(if place == 0 { '[' } else { ',' });
            match &**axis {
                Set::Names { .. } | Set::Padded { .. } => out.push_str(&axis.label(code)),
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

    fn labels(&self, entry: usize) -> Vec<Label> {
        let coded = self.axes.iter().zip(self.codes(entry));
        coded.map(|(axis, code)| Label::from(&*axis.label(code))).collect()
    }

    fn find(&self, labels: &[Label]) -> Option<usize> {
        if labels.len() != self.axes.len() {
            return None;
        }
        let codes =
            self.axes.iter().zip(labels).map(|(axis, label)| axis.code_of_label(label.as_str()));
        self.entry(&codes.collect::<Option<Key>>()?)
    }
}

#[derive(Clone)]
pub enum Table {
    /// Not evaluated yet, or a constraint.
    Pending,
    /// It depends on the solution.
    Figure,
    Set(Arc<Set>),
    Indexed(Arc<Shape>, Entries),
}

impl Table {
    pub fn as_set(&self) -> Option<&Set> {
        if let Table::Set(set) = self { Some(set) } else { None }
    }

    pub fn is_a_figure(&self) -> bool {
        matches!(self, Table::Figure)
    }
}

#[derive(Clone)]
pub enum Entries {
    /// A relation: each entry is 1.
    Members,
    /// NaN is an entry that is left out. A table that data has filled knows what that means.
    Numbers(Vec<f64>, Option<Arc<FromData>>),
    Texts(Vec<Option<Arc<str>>>, Option<Arc<FromData>>),
    /// The index of the first variable.
    Variables(usize),
    Expressions(Vec<Expr>),
    /// The table is being evaluated, and its entries so far are with the evaluator.
    Unfinished,
}

impl Entries {
    pub fn origin(&self) -> Option<&FromData> {
        match self {
            Entries::Numbers(_, from_data) | Entries::Texts(_, from_data) => from_data.as_deref(),
            _ => None,
        }
    }
}

/// What decides about the entries that the data leave out of a parameter.
pub struct FromData {
    pub file: String,
    /// The data's own defaults, each for the keys that start in one way.
    pub defaults: FxHashMap<Key, Datum>,
    /// No entry with the same element twice has a value other than 0.
    pub has_empty_diagonal: bool,
    /// Every value is 0 or 1.
    pub has_only_flags: bool,
    pub has_only_whole_numbers: bool,
}
