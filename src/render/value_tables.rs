//! Values by entry in, tables by index out.
//!
//! ```text
//! i    make  stock        ship[i,j]  P  Q
//! Jan    40      0        A          4  0
//! Feb     0     10        B          0  6
//! ```

use indexmap::{IndexMap, IndexSet};
use maud::{Markup, html};

use super::page::table;
use super::table::row;
use crate::base::text::joined;
use crate::model::{Entry, Label};

/// A longer table shows only what is not 0.
const MOST_ROWS: usize = 100;
const MOST_COLUMNS: usize = 30;

type Table = Vec<Vec<String>>;

struct Family<'a> {
    name: &'a str,
    indices: Vec<&'a str>,
    entries: Vec<(&'a [Label], String)>,
}

/// Each value is spelt already. `indices` gives those that a variable is declared with, if they are
/// known.
pub fn value_tables<'a>(
    noun: &str,
    values: impl Iterator<Item = (&'a Entry, String)>,
    indices: impl Fn(&str) -> Vec<&'a str>,
) -> Markup {
    let mut families = IndexMap::<(&str, usize), Family>::new();
    for (entry, value) in values {
        let name = entry.name();
        let family = families.entry((name, entry.index().len()));
        let family =
            family.or_insert_with(|| Family { name, indices: indices(name), entries: Vec::new() });
        family.entries.push((entry.index(), value));
    }
    // Those without an index share a table, and so do those over one set.
    let mut groups = IndexMap::<(Vec<&[Label]>, String), Vec<&Family>>::new();
    for family in families.values() {
        let labels = family.entries.iter().map(|(labels, _)| *labels).collect();
        let apart = if family.arity() > 1 { family.name.to_owned() } else { family.index(0) };
        groups.entry((labels, apart)).or_default().push(family);
    }
    let tables = groups.values().map(|group| match group[0].arity() {
        0 => without_zeros(scalars(noun, group), 1),
        1 => without_zeros(side_by_side(group), 1),
        arity => matrix(group[0]).unwrap_or_else(|| without_zeros(side_by_side(group), arity)),
    });
    html! { div.tables { @for rows in tables { (table(&rows)) } } }
}

impl Family<'_> {
    fn arity(&self) -> usize {
        self.entries[0].0.len()
    }

    fn index(&self, place: usize) -> String {
        self.indices.get(place).copied().unwrap_or("index").to_owned()
    }
}

fn scalars(noun: &str, group: &[&Family]) -> Table {
    let rows = group.iter().map(|family| row![family.name, family.entries[0].1]);
    [row![noun, "value"]].into_iter().chain(rows).collect()
}

/// A column for each index, and one for each family.
fn side_by_side(group: &[&Family]) -> Table {
    let first = group[0];
    let names = group.iter().map(|family| family.name.to_owned());
    let mut rows = vec![(0..first.arity()).map(|place| first.index(place)).chain(names).collect()];
    for (place, (labels, _)) in first.entries.iter().enumerate() {
        let values = group.iter().map(|family| family.entries[place].1.clone());
        rows.push(labels.iter().map(Label::to_string).chain(values).collect());
    }
    rows
}

/// The last index runs across. None unless that is narrow and there are few rows.
fn matrix(family: &Family) -> Option<Table> {
    let mut across = IndexSet::<&Label>::new();
    let mut down = IndexMap::<&[Label], IndexMap<&Label, &str>>::new();
    for (labels, value) in &family.entries {
        let (last, leading) = labels.split_last()?;
        across.insert(last);
        down.entry(leading).or_default().insert(last, value);
    }
    if across.len() > MOST_COLUMNS || down.len() > MOST_ROWS {
        return None;
    }
    // A family with gaps may meet its columns in another order than their set has.
    if family.entries.len() < across.len() * down.len() {
        let row_of = |label: &Label| down.keys().position(|leading| leading.last() == Some(label));
        across.sort_by_key(|label| (label.as_integer(), row_of(label).unwrap_or(usize::MAX)));
    }
    let corner = match &family.indices[..] {
        [] => family.name.to_owned(),
        indices => format!("{}[{}]", family.name, indices.join(",")),
    };
    let mut rows =
        vec![[corner].into_iter().chain(across.iter().map(ToString::to_string)).collect()];
    for (leading, values) in down {
        let cell = |label: &&Label| values.get(label).copied().unwrap_or_default().to_owned();
        rows.push([joined(leading, ", ")].into_iter().chain(across.iter().map(cell)).collect());
    }
    Some(rows)
}

/// `labels` columns come before the values.
fn without_zeros(mut rows: Table, labels: usize) -> Table {
    if rows.len() > MOST_ROWS + 1 {
        let mut body = rows.split_off(1);
        let all = body.len();
        body.retain(|row| row[labels..].iter().any(|cell| cell != "0"));
        let mut rest = vec![String::new(); labels];
        "all others".clone_into(&mut rest[0]);
        rest.resize(rows[0].len(), "0".to_owned());
        let rest = (body.len() < all).then_some(rest);
        rows.extend(body.into_iter().chain(rest));
    }
    rows
}
