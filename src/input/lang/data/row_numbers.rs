//! Gives keys to values that have only row numbers, or only an order.
//!
//! pandas numbers the rows of a frame, and a column keeps its numbers when it is sorted or
//! filtered. So the numbers on an axis without a name can mean three things:
//!
//! ```text
//! rows        {"item": df.item, "weight": df.weight}       the element in the row of that number
//! positions   {"t": range(1, 4), "need": Series([5, 6, 7])}
//! labels      {"t": [1, 2], "need": Series({1: 5, 2: 6})}
//! ```
//!
//! A reading is taken if it is certain, and no other that fits as well gives another result.

use rustc_hash::{FxHashMap, FxHashSet};

use super::implied::implied_elements;
use super::names::{Elements, Names};
use super::{Reader, Supplied};
use crate::base::error::{Error, Result};
use crate::input::lang::list::{Datum, Item, Keyed, List};
use crate::input::lang::syntax::{Id, Role};
use crate::input::lang::tables::Ordered;

const BY_KEY_OR_POSITION: &str = "give the set as a column of the same frame, as in `df.item`; or \
    give these values their keys with set_index; if the numbers are the keys, name them with \
    rename_axis; or to go by position, give to_numpy()";

/// A place in the keys of a list that holds such numbers.
#[derive(Clone, Copy)]
pub struct Numbered {
    pub place: usize,
    /// It was a column of some frame, so nobody chose its numbers or its order.
    pub is_a_column: bool,
}

/// The elements of a set or the rows of a relation, as the data list them.
struct Listing {
    id: Id,
    keys: Vec<Vec<Datum>>,
    /// False for a row that a mask or a column of flags leaves out.
    is_member: Vec<bool>,
    row_numbers: Option<Vec<i64>>,
}

/// For each entry of a list, its key. None for an entry that the listing has no row for.
type Reading = Vec<Option<Vec<Datum>>>;

impl Reader<'_> {
    /// The relations go first, since values may stand in their rows.
    pub(super) fn resolve_row_numbers(&mut self) -> Result<()> {
        for role in [Role::Relation, Role::Parameter] {
            let mut resolved = Vec::new();
            let names = self.names();
            for (id, supplied) in
                self.supplied.iter().enumerate().filter(|(id, _)| names.role(*id) == role)
            {
                let Some(supplied) = supplied else { continue };
                let list = check_has_an_order(&names, id, supplied)
                    .and_then(|()| resolve(&names, id, supplied));
                resolved.extend(
                    list.map_err(|error| error.in_file(&supplied.file))?.map(|list| (id, list)),
                );
            }
            for (id, list) in resolved {
                if let Some(supplied) = &mut self.supplied[id] {
                    supplied.list = List::Keyed(list);
                    supplied.numbered.clear();
                }
            }
        }
        Ok(())
    }
}

fn check_has_an_order(names: &Names, id: Id, supplied: &Supplied) -> Result<()> {
    let axes = names.axes(id);
    let is_unordered = |id: Option<Id>| {
        id.and_then(|id| names.supplied[id].as_ref()).is_some_and(|it| it.is_unordered)
    };
    let goes_by_order = match (&supplied.list, names.declaration(id).indices.only_relation()) {
        (List::Dense(_), _) if names.role(id) == Role::Relation && axes.len() == 1 => false,
        (List::Dense(items), Some(relation)) => items.len() > 1 && is_unordered(Some(relation)),
        (List::Dense(items), None) => {
            items.len() > 1 && axes.iter().any(|axis| is_unordered(axis.set))
        }
        (List::Keyed(list), _) => axes.iter().enumerate().any(|(place, axis)| {
            let is_a_position = |item: Item| matches!(item.datum, Datum::Position { .. });
            is_unordered(axis.set) && list.keys.labels(place).any(is_a_position)
        }),
        (List::Range(..), _) => false,
    };
    if goes_by_order { Err(without_order(names.name(id))) } else { Ok(()) }
}

pub fn without_order(table: &str) -> Error {
    Error::invalid(format!("the values of `{table}` go by their order, and a Python set has none"))
        .advise("give a list in its place, or the values as a dict")
}

/// None if the list stays as it is.
fn resolve(names: &Names, id: Id, supplied: &Supplied) -> Result<Option<Keyed>> {
    let relation =
        names.declaration(id).indices.only_relation().filter(|_| names.role(id) == Role::Parameter);
    let mut list = match &supplied.list {
        List::Keyed(list) if !supplied.numbered.is_empty() => list.clone(),
        List::Dense(items) => {
            return Ok(
                relation.and_then(|it| beside_all_rows(items, &rows_of_relation(names, it)?))
            );
        }
        _ => return Ok(None),
    };
    for &Numbered { place, is_a_column } in &supplied.numbered {
        let number =
            |entry| list.keys.key(entry).nth(place).and_then(|item| item.datum.as_integer());
        let numbers: Vec<i64> = (0..list.len()).map(|entry| number(entry).unwrap_or(0)).collect();
        let of_relation =
            relation.filter(|_| list.keys.arity() == 1).and_then(|it| rows_of_relation(names, it));
        let axis = names.axes(id).get(place).filter(|_| list.keys.arity() == names.axes(id).len());
        let axis = axis.map(|axis| {
            (axis.set.and_then(|set| rows_of_set(names, set)), names.elements_on(axis))
        });
        let (of_set, elements) = axis.unwrap_or((None, None));
        let column = Column { numbers, is_a_column, table: names.name(id) };
        let listings: Vec<Listing> = of_relation.into_iter().chain(of_set).collect();
        let reading = column.reading(&listings, elements, names)?;
        let arity = list.keys.arity() - 1 + reading.iter().flatten().next().map_or(1, Vec::len);
        list = list.rekeyed(arity, |entry| {
            let mut key: Vec<Item> = list.keys.key(entry).collect();
            key.splice(place..=place, reading[entry].clone()?.into_iter().map(Item::of));
            Some(key)
        });
    }
    Ok(Some(list))
}

/// A plain list may have a value for each row of a relation, also for those that are no members.
fn beside_all_rows(items: &[Item], listing: &Listing) -> Option<Keyed> {
    if items.len() != listing.keys.len() || !listing.is_member.contains(&false) {
        return None;
    }
    let mut list = Keyed::new(listing.keys[0].len());
    for (key, item) in listing.keys.iter().zip(items) {
        list.push(key.iter().cloned().map(Item::of), item.clone());
    }
    Some(list)
}

fn rows_of_relation(names: &Names, id: Id) -> Option<Listing> {
    let supplied = names.supplied[id].as_ref()?;
    let (keys, is_member) = match &supplied.list {
        List::Keyed(list) => (0..list.len())
            .map(|entry| {
                let is_member = !matches!(list.values[entry], Datum::Number(0.0) | Datum::Missing);
                (list.keys.key(entry).map(|item| item.datum).collect(), is_member)
            })
            .unzip(),
        List::Dense(items) if names.axes(id).len() == 1 => {
            items.iter().map(|item| (vec![item.datum.clone()], true)).unzip()
        }
        _ => return None,
    };
    Some(Listing { id, keys, is_member, row_numbers: supplied.row_numbers.clone() })
}

/// None for a range, which is known by its ends.
fn rows_of_set(names: &Names, set: Id) -> Option<Listing> {
    let Elements::Labels(labels) = names.elements(set)? else { return None };
    let lister = names.supplied[set]
        .as_ref()
        .or_else(|| Some(implied_elements(names, set).filter(|_| names.is_unfilled(set))?.0));
    let keys: Vec<Vec<Datum>> = labels.iter().map(|label| vec![Datum::of_label(label)]).collect();
    let own_numbers = || keys.iter().map(|key| key[0].as_integer()).collect();
    let row_numbers = match lister {
        Some(lister) if !lister.numbered.is_empty() => own_numbers(),
        Some(lister) => lister.row_numbers.clone().filter(|numbers| numbers.len() == keys.len()),
        None => None,
    };
    Some(Listing { id: set, is_member: vec![true; keys.len()], keys, row_numbers })
}

/// The numbers that the entries of a list have in one place.
struct Column<'a> {
    numbers: Vec<i64>,
    is_a_column: bool,
    table: &'a str,
}

impl Column<'_> {
    /// `listings` are those of the table's relation and of its set, as far as it has them.
    fn reading(
        &self,
        listings: &[Listing],
        elements: Option<&Elements>,
        names: &Names,
    ) -> Result<Reading> {
        let count = self.distinct().len();
        let counts_from_0 = self.counts_from_0();
        if !self.is_a_column && !counts_from_0 && elements.is_some() {
            return Ok(self.as_labels());
        }
        let is_a_range = matches!(elements, Some(Elements::Range(..) | Elements::WholeNumbers));
        if counts_from_0 && is_a_range && listings.is_empty() {
            let position = |&it: &i64| Datum::Position { index: it as usize, length: count };
            return Ok(self.numbers.iter().map(|it| Some(vec![position(it)])).collect());
        }
        if let Some(reading) = self.candidates(listings, elements, names).only(listings.first()) {
            return Ok(reading);
        }
        let table = self.table;
        let message = match listings {
            [] if elements.is_none() => {
                format!(
                    "`{table}` has row numbers and no keys, and no set in the data has those rows"
                )
            }
            _ if self.are_labels(elements) => {
                format!("the numbers that index `{table}` could be its labels, or only row numbers")
            }
            [_, _] if listings.iter().any(|it| self.by_rows(it).is_some()) => {
                format!(
                    "the row numbers of `{table}` could be the rows of its relation, or those \
                     of its set"
                )
            }
            _ => {
                let owner = listings.first().map_or("its set", |it| names.name(it.id));
                format!(
                    "`{table}` has row numbers and no keys, and `{owner}` does not have those rows"
                )
            }
        };
        Err(Error::invalid(message).advise(BY_KEY_OR_POSITION))
    }

    fn candidates(
        &self,
        listings: &[Listing],
        elements: Option<&Elements>,
        names: &Names,
    ) -> Candidates {
        let distinct = self.distinct();
        let certain = listings.iter().filter_map(|it| self.by_rows(it)).collect();
        let mut candidates = Candidates { certain, possible: Vec::new() };
        for listing in listings {
            let has_an_order =
                names.supplied[listing.id].as_ref().is_none_or(|it| !it.is_unordered);
            if has_an_order
                && self.counts_from_0()
                && let Some(reading) = self.by_position(listing, distinct.len())
            {
                candidates.add(reading, !self.is_a_column || listing.counts_up());
            }
        }
        if self.are_labels(elements) {
            let rows = 0..distinct.len() as i64;
            let could_be_rows = distinct.iter().all(|number| rows.contains(number));
            let are_all = elements.and_then(Elements::len) == Some(distinct.len());
            candidates.add(self.as_labels(), are_all && !could_be_rows);
        }
        candidates
    }

    fn counts_from_0(&self) -> bool {
        self.distinct().into_iter().zip(0..).all(|(number, count)| number == count)
    }

    fn are_labels(&self, elements: Option<&Elements>) -> bool {
        elements
            .is_some_and(|it| self.numbers.iter().all(|number| it.contains(&number.to_string())))
    }

    fn as_labels(&self) -> Reading {
        self.numbers.iter().map(|&it| Some(vec![Datum::Number(it as f64)])).collect()
    }

    fn distinct(&self) -> Vec<i64> {
        self.numbers.iter().copied().collect::<Ordered<i64>>().into_iter().collect()
    }

    /// As pandas would match two columns.
    fn by_rows(&self, listing: &Listing) -> Option<Reading> {
        let rows = listing.row_numbers.as_ref()?;
        if *rows == self.numbers {
            return Some(listing.keys.iter().cloned().map(Some).collect());
        }
        let by_number: FxHashMap<i64, &Vec<Datum>> =
            rows.iter().copied().zip(&listing.keys).collect();
        let reading: Reading = self
            .numbers
            .iter()
            .map(|number| by_number.get(number).map(|&key| key.clone()))
            .collect();
        // Fewer rows that count from 0 may have been numbered anew.
        let was_filtered =
            !rows.iter().copied().eq(0..rows.len() as i64) && listing.is_covered_by(&reading);
        let fits =
            by_number.len() == rows.len() && (was_filtered || reading.iter().all(Option::is_some));
        fits.then_some(reading)
    }

    fn by_position(&self, listing: &Listing, length: usize) -> Option<Reading> {
        let rows = listing.keys.iter().zip(&listing.is_member);
        let keys: Vec<_> =
            rows.filter(|(_, is_member)| **is_member || length == listing.keys.len()).collect();
        let is_matched_by_rows = listing.row_numbers.is_some() && self.by_rows(listing).is_some();
        (keys.len() == length && !is_matched_by_rows).then(|| {
            self.numbers.iter().map(|&number| Some(keys[number as usize].0.clone())).collect()
        })
    }
}

/// The readings that fit a column.
struct Candidates {
    certain: Vec<Reading>,
    possible: Vec<Reading>,
}

impl Candidates {
    fn add(&mut self, reading: Reading, is_certain: bool) {
        if is_certain { self.certain.push(reading) } else { self.possible.push(reading) }
    }

    /// A certain reading that no other contradicts. One that leaves a member without a value gives
    /// way to one that does not.
    fn only(mut self, members: Option<&Listing>) -> Option<Reading> {
        let is_complete = |reading: &Reading| members.is_none_or(|it| it.is_covered_by(reading));
        if self.certain.iter().any(is_complete) {
            self.certain.retain(is_complete);
            self.possible.retain(is_complete);
        }
        let mut readings = self.certain.into_iter();
        let first = readings.next()?;
        let agrees = |other: Reading| {
            first.iter().zip(&other).all(|(a, b)| a == b || a.is_none() || b.is_none())
        };
        readings.chain(self.possible).all(agrees).then_some(first)
    }
}

impl Listing {
    /// Whether the keys are numbers such as 1, 2, 3, which have only one order.
    fn counts_up(&self) -> bool {
        let number =
            |key: &Vec<Datum>| if let [only] = &key[..] { only.as_integer() } else { None };
        self.keys
            .windows(2)
            .all(|pair| number(&pair[0]).is_some_and(|it| number(&pair[1]) == Some(it + 1)))
    }

    fn is_covered_by(&self, reading: &Reading) -> bool {
        let given: FxHashSet<&Vec<Datum>> = reading.iter().flatten().collect();
        self.keys
            .iter()
            .zip(&self.is_member)
            .all(|(key, is_member)| !is_member || given.contains(key))
    }
}
