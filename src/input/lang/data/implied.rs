//! A set or relation that nothing else fills takes the keys of the first table over it.
//!
//! So a file that gives `cost` for `bolt` and `nut` need not list those two as a set as well.

use rustc_hash::FxHashSet;

use super::names::Names;
use super::{Reader, Supplied};
use crate::input::lang::list::{Datum, Item, Keyed, List};
use crate::input::lang::syntax::{Id, Role};

impl Reader<'_> {
    pub(super) fn fill_from_keys(&mut self) {
        for id in 0..self.supplied.len() {
            let names = self.names();
            let implied = match names.role(id) {
                _ if !names.is_unfilled(id) => None,
                Role::Set => {
                    implied_elements(&names, id).map(|(table, items)| (table, List::Dense(items)))
                }
                Role::Relation => {
                    implied_members(&names, id).map(|(table, list)| (table, List::Keyed(list)))
                }
                _ => None,
            };
            self.supplied[id] = match implied {
                Some((table, list)) => Some(Supplied::new(list, &table.file)),
                None => continue,
            };
        }
    }
}

/// The tables that data has filled by key. Those with the fewest indices come first.
fn keyed_tables<'a>(names: &Names<'a>) -> Vec<(Id, &'a Supplied, &'a Keyed)> {
    let keyed = |(id, supplied): (Id, &'a Option<Supplied>)| {
        let supplied = supplied.as_ref()?;
        if let List::Keyed(list) = &supplied.list { Some((id, supplied, list)) } else { None }
    };
    let mut tables: Vec<_> = names.supplied.iter().enumerate().filter_map(keyed).collect();
    tables.sort_by_key(|&(id, supplied, _)| (!supplied.numbered.is_empty(), names.axes(id).len()));
    tables
}

/// The labels that the first table over the set has for it, each once, in the order in which they
/// appear. The row numbers of a mask are no elements, since its members would be a guess.
pub fn implied_elements<'a>(names: &Names<'a>, set: Id) -> Option<(&'a Supplied, Vec<Item>)> {
    let mut empty = None;
    for (id, supplied, list) in keyed_tables(names) {
        let axes = names.axes(id);
        let places: Vec<usize> =
            (0..axes.len()).filter(|&place| axes[place].set == Some(set)).collect();
        let is_a_mask = names.role(id) == Role::Relation && !supplied.numbered.is_empty();
        if places.is_empty() || is_a_mask || list.keys.arity() != axes.len() {
            continue;
        }
        let mut elements = labels_in(list, &places);
        elements.retain(|item| !matches!(item.datum, Datum::Position { .. } | Datum::Missing));
        if !elements.is_empty() {
            return Some((supplied, elements));
        }
        empty = empty.or((list.len() == 0 && axes.len() == 1).then_some((supplied, elements)));
    }
    empty
}

fn labels_in(list: &Keyed, places: &[usize]) -> Vec<Item> {
    if let [only] = *places {
        return list.keys.labels(only).collect();
    }
    let mut seen = FxHashSet::default();
    let items = (0..list.len()).flat_map(|entry| list.keys.key(entry).enumerate());
    let own = items.filter(|(place, _)| places.contains(place)).map(|(_, item)| item);
    own.filter(|item| seen.insert(item.datum.clone())).collect()
}

/// The keys that have a value in the first table over the relation.
fn implied_members<'a>(names: &Names<'a>, relation: Id) -> Option<(&'a Supplied, Keyed)> {
    let is_over_it = |id: Id| names.declaration(id).indices.only_relation() == Some(relation);
    let (_, supplied, list) = keyed_tables(names).into_iter().find(|table| is_over_it(table.0))?;
    let listed =
        |value: &Datum| if *value == Datum::Missing { Datum::Missing } else { Datum::Listed };
    let values = list.values.iter().map(listed).collect();
    Some((supplied, Keyed { keys: list.keys.clone(), values, may_repeat: list.may_repeat }))
}
