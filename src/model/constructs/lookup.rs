//! A table that is subscripted by integer expressions: `price[k]`. An entry that it lacks is 0.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::{Flaw, Operation};
use crate::base::tolerance::{Measured, is_whole, snapped};
use crate::model::{Expr, Point};

/// A value for each subscript.
pub type Key = SmallVec<[i64; 3]>;

impl Expr {
    /// The item at `index`, counted from 0, or 0 if there is none. The index must be whole.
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

    /// The entry whose key the subscripts spell, or 0 if there is none. They must be whole. Of
    /// entries with one key, the last counts.
    pub fn lookup<const N: usize>(
        subscripts: [impl Into<Expr>; N],
        entries: impl IntoIterator<Item = ([i64; N], impl Into<Expr>)>,
    ) -> Expr {
        let entries = entries.into_iter().map(|(key, entry)| (Key::from_slice(&key), entry.into()));
        Expr::try_lookup(subscripts.map(Into::into).into(), entries.collect())
            .unwrap_or_else(Expr::from)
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
