//! Takes a table's totals out, so that they become no element. This works on keys and values, and
//! so is the same for every format.
//!
//! ```text
//! tent 4, rope 1, Total 5      `Total` is the sum of the others, and is dropped
//! tent 4, rope 1, Total 9      an error, unless the set is listed and says what `Total` is
//! ```

use rustc_hash::FxHashSet;

use super::names::Names;
use super::{Reader, Supplied, cell_error};
use crate::base::error::Result;
use crate::lang::list::{Datum, Item, Keyed, List};
use crate::lang::syntax::{Id, Role};

/// What people call a row or a column of sums.
const SUMS: [&str; 10] = [
    "total",
    "totals",
    "sum",
    "subtotal",
    "grand total",
    "overall",
    "summe",
    "gesamt",
    "somme",
    "σ",
];
/// These may be figures about the others, and may well be elements too.
const SUMMARIES: [&str; 4] = ["all", "average", "mean", "avg"];
/// A total may differ from the sum by this share, as the shown values of a sheet are rounded.
const ROUNDING: f64 = 1e-3;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Suspicion {
    /// `Total`
    Sum,
    /// `All`, `North Total` or an empty key, which counts only if its values add up.
    Perhaps,
}

pub fn is_a_total(label: &str) -> bool {
    suspicion(&Datum::Text(label.into())).is_some()
}

fn suspicion(datum: &Datum) -> Option<Suspicion> {
    let label = match datum {
        Datum::Text(label) => label.trim_end_matches(':').to_lowercase(),
        Datum::Missing => return Some(Suspicion::Perhaps),
        _ => return None,
    };
    if SUMS.contains(&&*label) {
        return Some(Suspicion::Sum);
    }
    let is_compound = label.split(' ').any(|word| SUMS.contains(&word));
    (is_compound || SUMMARIES.contains(&&*label)).then_some(Suspicion::Perhaps)
}

/// A label that may stand for a total, in one place of one list.
struct Suspect {
    table: Id,
    set: Option<Id>,
    item: Item,
    is_a_total: bool,
}

impl Reader<'_> {
    pub(super) fn drop_totals(&mut self) -> Result<()> {
        let names = self.names();
        let suspects: Vec<Suspect> =
            (0..self.supplied.len()).flat_map(|id| suspects_in(&names, id)).collect();
        let totals: FxHashSet<(Option<Id>, Datum)> = suspects
            .iter()
            .filter(|it| it.is_a_total)
            .map(|it| (it.set, it.item.datum.clone()))
            .collect();
        let mut tables = FxHashSet::default();
        for Suspect { table, set, item, .. } in suspects {
            if totals.contains(&(set, item.datum.clone())) {
                tables.insert((table, sets_of(&names, table)));
            } else if let (Some(Suspicion::Sum), Some(set), Some(supplied)) =
                (suspicion(&item.datum), set, &self.supplied[table])
            {
                let label = item.datum.label();
                let message =
                    format!("`{label}` looks like a total, but is not the sum of the others");
                return Err(cell_error(&supplied.file, item.at, &message).with_hint(format!(
                    "delete it; or if it is an element, list the set in the model: \
                     `set {} := [... '{label}'];`",
                    names.name(set)
                )));
            }
        }
        for (table, sets) in tables {
            let Some(Supplied { list: List::Keyed(list), .. }) = &mut self.supplied[table] else {
                continue;
            };
            let has_no_total = |key: &Vec<Item>| {
                !key.iter()
                    .zip(&sets)
                    .any(|(item, &set)| totals.contains(&(set, item.datum.clone())))
            };
            *list = list.rekeyed(sets.len(), |entry| {
                Some(list.keys.key(entry).collect()).filter(has_no_total)
            });
        }
        Ok(())
    }
}

/// The set of each place of a key. A column that lists a set has that set.
fn sets_of(names: &Names, id: Id) -> Vec<Option<Id>> {
    match names.role(id) {
        Role::Set => vec![Some(id)],
        _ => names.axes(id).iter().map(|axis| axis.set).collect(),
    }
}

fn suspects_in(names: &Names, table: Id) -> Vec<Suspect> {
    let Some(Supplied { list: List::Keyed(list), .. }) = &names.supplied[table] else {
        return Vec::new();
    };
    let sets = sets_of(names, table);
    let mut suspected = Vec::new();
    let mut is_listed = Vec::new();
    for (place, &set) in sets.iter().enumerate().take(list.keys.arity()) {
        let mut items: Vec<Item> =
            list.keys.labels(place).filter(|it| suspicion(&it.datum).is_some()).collect();
        // A column of a sheet may have the total in it too, so only a plain list settles the
        // matter.
        let is_a_column =
            |set: Id| matches!(&names.supplied[set], Some(Supplied { list: List::Keyed(_), .. }));
        let stated = set
            .filter(|&set| !items.is_empty() && !is_a_column(set))
            .and_then(|set| names.stated_elements(set));
        items.retain(|item| !stated.as_ref().is_some_and(|it| it.contains(&item.datum.label())));
        is_listed.push(stated.is_some() || set.is_none());
        suspected.push(items);
    }
    let is_in_every_place = suspected.len() > 1 && suspected.iter().all(|items| !items.is_empty());
    let mut suspects = Vec::new();
    for (place, items) in suspected.iter().enumerate().filter(|(_, items)| !items.is_empty()) {
        let are_sums = adds_up(list, &suspected, place, items);
        for item in items {
            let label = item.datum.label().to_lowercase();
            let is_a_word =
                SUMS.contains(&label.trim_end_matches(':')) || SUMMARIES.contains(&&*label);
            // The margins of a pivot table may hold averages, and then do not add up.
            let is_a_margin = is_in_every_place && label == "all";
            let is_a_total = (is_a_word && is_listed[place])
                || is_a_margin
                || are_sums
                || adds_up(list, &suspected, place, std::slice::from_ref(item));
            suspects.push(Suspect { table, set: sets[place], item: item.clone(), is_a_total });
        }
    }
    suspects
}

/// Whether the entries with these labels in this place add up to as much as the ordinary entries
/// do.
fn adds_up(list: &Keyed, suspected: &[Vec<Item>], place: usize, labels: &[Item]) -> bool {
    let has = |items: &[Item], item: &Item| items.iter().any(|other| other.datum == item.datum);
    // By how many of their labels are suspected: none, only this one, or more.
    let mut sums = [None::<f64>; 3];
    for (entry, value) in list.values.iter().enumerate() {
        let Datum::Number(value) = value else { continue };
        let key: Vec<Item> = list.keys.key(entry).collect();
        let count = key.iter().zip(suspected).filter(|(item, items)| has(items, item)).count();
        if count == 0 || has(labels, &key[place]) {
            *sums[count.min(2)].get_or_insert(0.0) += value;
        }
    }
    let [Some(ordinary), own, grand] = sums else { return false };
    own.or(grand)
        .is_some_and(|total| total != 0.0 && (total - ordinary).abs() <= ROUNDING * total.abs())
}
