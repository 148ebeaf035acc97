//! Takes a table's totals out, so that they become no element. This works on keys and values, and
//! so is the same for every format.
//!
//! ```text
//! tent 4, rope 1, Total 5      `Total` is the sum of the others, and is dropped
//! tent 4, rope 1, Total 9      an error, unless the set is listed and says what `Total` is
//! ```
//!
//! A label is dropped only if its word suggests a total, and each of its values bears that out.

use rustc_hash::{FxHashMap, FxHashSet};

use super::names::Names;
use super::{Reader, Supplied, cell_error};
use crate::base::error::Result;
use crate::input::lang::list::{Datum, Item, Keyed, List};
use crate::input::lang::syntax::{Id, Role};

/// What people call a row or a column of sums.
const SUMS: &str = "total totals totale totaal sum subtotal overall summe gesamt gesamtsumme \
    gesamtergebnis insgesamt somme σ";
const AVERAGES: &str = "average mean avg";
/// These stand after the periods that they add up, and may well be periods themselves.
const WHOLE_PERIODS: &str = "year annual ytd";
/// A total may differ from the sum by this share, as the shown values of a sheet are rounded.
const ROUNDING: f64 = 1e-3;

/// How strongly a label suggests a total.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Wording {
    /// `Total`
    Sum,
    /// `All`, which may also be the average of rows that are not shown
    All,
    /// `Average`, which may also be a scenario between `Good` and `Bad`
    Average,
    /// `North Total` or `All items`
    Subtotal,
    /// `Total hours`, which may also be a resource of its own
    Qualified,
    /// An empty key, or `Year`
    Faint,
}

pub fn may_be_a_total(label: &str) -> bool {
    wording(&Datum::Text(label.into())).is_some()
}

fn wording(datum: &Datum) -> Option<Wording> {
    let label = match datum {
        Datum::Text(label) => label.trim_end_matches(':').to_lowercase(),
        Datum::Missing => return Some(Wording::Faint),
        _ => return None,
    };
    let is_in = |words: &str, word: &str| words.split(' ').any(|it| it == word);
    let (first, last) = (label.split(' ').next()?, label.rsplit(' ').next()?);
    match &*label {
        word if is_in(SUMS, word) || word == "grand total" => Some(Wording::Sum),
        "all" => Some(Wording::All),
        word if is_in(AVERAGES, word) => Some(Wording::Average),
        _ if is_in(SUMS, last) || first == "all" => Some(Wording::Subtotal),
        _ if is_in(SUMS, first) => Some(Wording::Qualified),
        word => is_in(WHOLE_PERIODS, word).then_some(Wording::Faint),
    }
}

/// What the tables say about a label that may stand for a total.
struct Suspect {
    /// Where it was first seen.
    table: Id,
    item: Item,
    wording: Wording,
    /// None until a value has been found for it.
    adds_up: Option<bool>,
    /// No ordinary label follows it.
    is_last: bool,
    /// It cannot be an element: the set is listed without it, or it is a pivot table's margin.
    is_ruled_out: bool,
}

/// By the set that the label would belong to.
type Suspects = indexmap::IndexMap<(Option<Id>, Datum), Suspect>;

impl Reader<'_> {
    pub(super) fn drop_totals(&mut self) -> Result<()> {
        let names = self.names();
        let mut suspects = Suspects::new();
        let tables: Vec<(Id, Vec<Option<Id>>)> = (0..self.supplied.len())
            .filter(|&table| collect_suspects(&names, table, &mut suspects))
            .map(|table| (table, sets_of(&names, table)))
            .collect();
        let mut totals = FxHashSet::default();
        for (key, suspect) in suspects {
            if suspect.is_a_total(key.0, &names)? {
                totals.insert(key);
            }
        }
        for (table, sets) in tables.into_iter().filter(|_| !totals.is_empty()) {
            let Some(Supplied { list: List::Keyed(list), .. }) = &mut self.supplied[table] else {
                continue;
            };
            let is_a_total = |(item, &set): (&Item, _)| totals.contains(&(set, item.datum.clone()));
            *list = list.rekeyed(sets.len(), |entry| {
                let key: Vec<Item> = list.keys.key(entry).collect();
                (!key.iter().zip(&sets).any(is_a_total)).then_some(key)
            });
        }
        Ok(())
    }
}

impl Suspect {
    fn is_a_total(&self, set: Option<Id>, names: &Names) -> Result<bool> {
        let adds_up = self.adds_up == Some(true);
        let label = self.item.datum.label();
        let names_a_table = label.split_once(' ').is_some_and(|it| names.named(it.1).is_some());
        let (is_a_total, is_in_doubt) = match self.wording {
            Wording::Sum => (adds_up || self.is_ruled_out, true),
            Wording::All => (adds_up || self.is_ruled_out, self.is_last),
            Wording::Average => (self.is_ruled_out, adds_up),
            Wording::Subtotal => (adds_up, self.is_last && !self.is_ruled_out),
            Wording::Qualified if names_a_table => (adds_up, self.is_last),
            Wording::Qualified => (adds_up && self.is_ruled_out, adds_up),
            Wording::Faint => (adds_up, false),
        };
        if is_a_total {
            return Ok(true);
        }
        let (true, Some(set), Some(supplied)) = (is_in_doubt, set, &names.supplied[self.table])
        else {
            return Ok(false);
        };
        let message = if adds_up {
            format!("`{label}` could be an element, or a summary of the other rows")
        } else {
            format!("`{label}` looks like a total, but is not the sum of the others")
        };
        Err(cell_error(&supplied.file, self.item.at, &message).with_hint(format!(
            "delete it; or if it is an element, list the set in the model: \
             `set {} := [... '{label}'];`",
            names.name(set)
        )))
    }
}

/// The set of each place of a key. A column that lists a set has that set.
fn sets_of(names: &Names, id: Id) -> Vec<Option<Id>> {
    match names.role(id) {
        Role::Set => vec![Some(id)],
        _ => names.axes(id).iter().map(|axis| axis.set).collect(),
    }
}

/// Returns whether the table has any.
fn collect_suspects(names: &Names, table: Id, suspects: &mut Suspects) -> bool {
    let Some(Supplied { list: List::Keyed(list), .. }) = &names.supplied[table] else {
        return false;
    };
    // For each place of a key, the position of each suspect among all, by its label's number.
    let mut places: Vec<FxHashMap<u32, usize>> = Vec::new();
    for (place, set) in sets_of(names, table).into_iter().enumerate().take(list.keys.arity()) {
        let mut found = FxHashMap::default();
        for (number, suspect) in suspects_at(names, table, list, place, set) {
            let entry = suspects.entry((set, suspect.item.datum.clone()));
            found.insert(number, entry.index());
            entry.or_insert(suspect);
        }
        places.push(found);
    }
    if places.iter().all(FxHashMap::is_empty) {
        return false;
    }
    // The margins of a pivot table may hold averages of rows that are not shown.
    if places.len() > 1 && places.iter().all(|found| !found.is_empty()) {
        for &position in places.iter().flat_map(FxHashMap::values) {
            suspects[position].is_ruled_out |= &*suspects[position].item.datum.label() == "All";
        }
    }
    check_sums(list, &places, suspects);
    true
}

/// Each with the number of its label. One that the set lists is an element.
fn suspects_at(
    names: &Names,
    table: Id,
    list: &Keyed,
    place: usize,
    set: Option<Id>,
) -> Vec<(u32, Suspect)> {
    let mut last_ordinary = 0;
    let mut found = Vec::new();
    for (number, item) in (0..).zip(list.keys.labels(place)) {
        match wording(&item.datum) {
            Some(wording) => found.push((number, item, wording)),
            None => last_ordinary = number,
        }
    }
    // A column of a sheet may have the total in it too, so only a plain list settles the matter.
    let is_a_column =
        |id: Id| matches!(&names.supplied[id], Some(it) if matches!(it.list, List::Keyed(_)));
    let listed = set.filter(|&set| !found.is_empty() && !is_a_column(set));
    let listed = listed.and_then(|set| names.stated_elements(set));
    found
        .retain(|(_, item, _)| !listed.as_ref().is_some_and(|it| it.contains(&item.datum.label())));
    let is_ruled_out = listed.is_some() || set.is_none();
    let suspect = |(number, item, wording)| {
        let is_last = number > last_ordinary;
        (number, Suspect { table, item, wording, adds_up: None, is_last, is_ruled_out })
    };
    found.into_iter().map(suspect).collect()
}

#[derive(Clone, Copy, Default)]
struct Tally {
    sum: f64,
    count: usize,
}

impl Tally {
    fn add(&mut self, value: f64) {
        self.sum += value;
        self.count += 1;
    }

    /// One value that equals another shows nothing, unless its label says that it is a total.
    fn bears_out(self, total: f64, wording: Wording) -> bool {
        let is_near = |value: f64| (total - value).abs() <= ROUNDING * total.abs();
        match wording {
            Wording::Sum | Wording::Subtotal => self.count > 0 && is_near(self.sum),
            Wording::Average => self.count > 1 && is_near(self.sum / self.count as f64),
            Wording::All | Wording::Qualified | Wording::Faint => {
                self.count > 1 && is_near(self.sum)
            }
        }
    }
}

/// Holds each value of a suspect against the ordinary entries that share the rest of its key: all
/// of them if it stands at an edge, or those since the last subtotal.
fn check_sums(list: &Keyed, places: &[FxHashMap<u32, usize>], suspects: &mut Suspects) {
    let suspected = |entry: usize| -> Vec<bool> {
        places.iter().zip(list.keys.numbers(entry)).map(|(it, n)| it.contains_key(n)).collect()
    };
    let values = || {
        let entries = list.values.iter().enumerate();
        entries.filter_map(|(entry, it)| Some((entry, it.as_number()?)))
    };
    let patterns: FxHashSet<Vec<bool>> = values().map(|(entry, _)| suspected(entry)).collect();
    for pattern in patterns.iter().filter(|pattern| pattern.contains(&true)) {
        let rest_of_key = |entry: usize| -> Vec<u32> {
            list.keys
                .numbers(entry)
                .iter()
                .zip(pattern)
                .filter(|it| !it.1)
                .map(|it| *it.0)
                .collect()
        };
        let mut in_all = FxHashMap::<_, Tally>::default();
        for (entry, value) in values().filter(|it| !suspected(it.0).contains(&true)) {
            in_all.entry(rest_of_key(entry)).or_default().add(value);
        }
        let mut in_run = FxHashMap::<_, Tally>::default();
        for (entry, value) in values() {
            let own = suspected(entry);
            if !own.contains(&true) {
                in_run.entry(rest_of_key(entry)).or_default().add(value);
            } else if own == *pattern {
                let all = in_all.get(&rest_of_key(entry)).copied().unwrap_or_default();
                let run = in_run.remove(&rest_of_key(entry)).unwrap_or_default();
                let keyed = places.iter().zip(list.keys.numbers(entry));
                let members: Vec<usize> = keyed.filter_map(|(it, n)| it.get(n).copied()).collect();
                judge(&members, value, [all, run], suspects);
            }
        }
    }
}

/// Notes whether one value adds up, for each suspect in its key.
fn judge(members: &[usize], value: f64, [all, run]: [Tally; 2], suspects: &mut Suspects) {
    let is_borne_out = |&member: &usize| {
        let Suspect { wording, is_last, .. } = suspects[member];
        let is_at_an_edge = is_last || run.count == 0;
        let is_a_subtotal =
            matches!(wording, Wording::Sum | Wording::Subtotal | Wording::Qualified);
        (is_at_an_edge && all.bears_out(value, wording))
            || (is_a_subtotal && run.bears_out(value, wording))
    };
    let adds_up = members.iter().any(is_borne_out);
    for &member in members {
        *suspects[member].adds_up.get_or_insert(true) &= adds_up;
    }
}
