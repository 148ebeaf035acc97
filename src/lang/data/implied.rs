//! A set or relation that nothing else fills takes the keys of the first table over it.
//!
//! So a file that gives `cost` for `bolt` and `nut` need not list those two as a set as well.

use std::sync::Arc;

use super::{Reader, Supplied};
use crate::lang::resolve::Axis;
use crate::lang::syntax::{Datum, Entry, Id, Item, List};
use crate::lang::tables::Ordered;

impl Reader<'_> {
    /// The tables with the fewest indices go first.
    pub(super) fn fill_from_keys(&mut self) {
        let mut tables: Vec<Id> =
            (0..self.supplied.len()).filter(|&id| self.supplied[id].is_some()).collect();
        tables.sort_by_key(|&id| self.arity(id));
        for table in tables {
            let Some(Supplied { list: List::Keyed(entries), file, .. }) = &self.supplied[table]
            else {
                continue;
            };
            let file = file.clone();
            let implied = self.implied_lists(table, entries);
            for (id, list) in implied {
                self.supplied[id] = Some(Supplied::new(list, &file));
            }
        }
    }

    /// What a table's entries give to the unfilled sets, and the relation, that it is over.
    fn implied_lists(&self, table: Id, entries: &[Entry]) -> Vec<(Id, List)> {
        let axes = &self.symbols.axes[table];
        let mut lists = Vec::new();
        for set in axes.iter().filter_map(|axis| axis.set).filter(|&set| self.is_unfilled(set)) {
            let elements = elements_of(set, axes, entries);
            if !elements.is_empty() {
                lists.push((set, List::Dense(elements)));
            }
        }
        if let Some(relation) = self.script.declarations[table].indices.only_relation()
            && self.is_unfilled(relation)
        {
            let tuples = entries.iter().map(|entry| Entry { key: entry.key.clone(), value: None });
            lists.push((relation, List::Keyed(tuples.collect())));
        }
        lists
    }
}

/// The labels that the keys have for a set, each once, in the order in which they appear.
fn elements_of(set: Id, axes: &[Axis], entries: &[Entry]) -> Vec<Item> {
    let mut seen = Ordered::<Arc<str>>::default();
    let mut elements = Vec::new();
    for entry in entries {
        for (item, axis) in entry.key.iter().zip(axes) {
            let is_label = !matches!(item.datum, Datum::Position { .. });
            if axis.set == Some(set) && is_label && seen.insert(item.datum.label()) {
                elements.push(item.clone());
            }
        }
    }
    elements
}
