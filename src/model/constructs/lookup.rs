//! A table that is subscripted by integer expressions: `price[k]`.
//!
//! The lookup itself is 0 for a key that it lacks. A requirement beside it keeps the subscripts
//! inside the table.

use std::collections::{BTreeMap, BTreeSet};

use smallvec::SmallVec;

use super::{Flaw, Operation};
use crate::base::tolerance::{Measured, is_whole, snapped};
use crate::model::evaluate::Point;
use crate::model::expr::{Expr, Function};
use crate::model::formula::Formula;

/// A value for each subscript.
pub type Key = SmallVec<[i64; 3]>;

impl Expr {
    /// The item at `index`, counted from 0. The index must be whole. Wherever the term counts, it
    /// stays inside the list.
    ///
    /// ```
    /// use puzzlemip::{Expr, Model};
    ///
    /// let mut model = Model::new();
    /// let size = model.integer("size", 0..4);
    /// model.minimize(Expr::element(size, [9, 4, 7, 6]));
    /// assert_eq!(model.solve()?.optimal().map(|best| best.value(size)), Some(1.0));
    /// # Ok::<(), puzzlemip::Error>(())
    /// ```
    pub fn element(
        index: impl Into<Expr>,
        items: impl IntoIterator<Item = impl Into<Expr>>,
    ) -> Expr {
        Expr::lookup([index], (0..).map(|position| [position]).zip(items))
    }

    /// The entry whose key the subscripts spell. They must be whole, and wherever the term counts,
    /// they spell one of the keys. Of entries with one key, the last counts.
    pub fn lookup<const N: usize>(
        subscripts: [impl Into<Expr>; N],
        entries: impl IntoIterator<Item = ([i64; N], impl Into<Expr>)>,
    ) -> Expr {
        let entries = entries.into_iter().map(|(key, entry)| (Key::from_slice(&key), entry.into()));
        let entries: BTreeMap<Key, Expr> = entries.collect();
        let subscripts: Vec<Expr> = subscripts.map(Into::into).into();
        let inside = Expr::requirement(picks_one_of(&subscripts, entries.keys()));
        Expr::try_lookup(subscripts, entries).unwrap_or_else(Expr::from) + inside
    }

    pub(crate) fn try_lookup(
        subscripts: Vec<Expr>,
        entries: BTreeMap<Key, Expr>,
    ) -> Result<Expr, Flaw> {
        let mut arguments: Vec<Expr> = subscripts.into_iter().map(Expr::merged).collect();
        if !arguments.iter().all(Expr::is_whole) {
            return Err(Flaw::Subscript);
        }
        if entries.is_empty() || arguments.is_empty() {
            return Ok(entries.into_values().sum());
        }
        let keys = entries.keys().cloned().collect();
        arguments.extend(entries.into_values().map(Expr::merged));
        Ok(Operation::Lookup(keys).of(arguments))
    }
}

/// That the subscripts spell this key.
pub fn picks(subscripts: &[Expr], key: &Key) -> Formula {
    let parts = subscripts.iter().zip(key);
    Formula::all(parts.map(|(subscript, &value)| subscript.clone().equals(value as f64)))
}

/// Where the keys are all combinations of some values, each subscript has a condition of its own.
fn picks_one_of<'k>(
    subscripts: &[Expr],
    keys: impl ExactSizeIterator<Item = &'k Key> + Clone,
) -> Formula {
    let values_at = |place: usize| keys.clone().map(|key| key[place]).collect::<BTreeSet<i64>>();
    let values: Vec<BTreeSet<i64>> = (0..subscripts.len()).map(values_at).collect();
    if values.iter().map(BTreeSet::len).fold(1, usize::saturating_mul) != keys.len() {
        return Formula::any(keys.map(|key| picks(subscripts, key)));
    }
    let each = subscripts.iter().zip(&values);
    Formula::all(each.map(|(subscript, values)| subscript.clone().among_whole_numbers(values)))
}

impl Expr {
    /// For a whole expression. Values without a gap between them take only two bounds.
    pub(crate) fn among_whole_numbers(self, values: &BTreeSet<i64>) -> Formula {
        match values.first().zip(values.last()) {
            Some((&first, &last)) if last.abs_diff(first) == values.len() as u64 - 1 => {
                self.clone().ge(first as f64) & self.le(last as f64)
            }
            _ => self.is_in(values.iter().map(|&value| value as f64)),
        }
    }

    /// The subscripts, and each key with its entry, if this function is a lookup.
    pub(crate) fn lookup_in(function: &Function) -> Option<(&[Expr], BTreeMap<Key, Expr>)> {
        let Function::Applied(Operation::Lookup(keys), arguments) = function else { return None };
        let (subscripts, entries) = parts(keys, arguments);
        Some((subscripts, keys.iter().cloned().zip(entries.iter().cloned()).collect()))
    }
}

/// The subscripts and the entries.
pub(super) fn parts<'a>(keys: &[Key], arguments: &'a [Expr]) -> (&'a [Expr], &'a [Expr]) {
    arguments.split_at(arguments.len() - keys.len())
}

impl Point<'_> {
    pub(super) fn entry_at(&mut self, keys: &[Key], arguments: &[Expr]) -> Measured {
        let (subscripts, entries) = parts(keys, arguments);
        let whole = |subscript: &Expr| {
            let value = snapped(self.measure(subscript).tidy());
            is_whole(value).then_some(value as i64)
        };
        let key: Option<Key> = subscripts.iter().map(whole).collect();
        match key.and_then(|key| keys.binary_search(&key).ok()) {
            Some(position) => self.measure(&entries[position]),
            None => Measured::number(0.0),
        }
    }
}
