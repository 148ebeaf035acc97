//! Finds the keys and the values of a list among the columns that bear none of the model's names.

use super::list::Columns;
use super::{KeySource, Table, Target};
use crate::base::error::Result;
use crate::input::lang::data::cell_error_at;
use crate::input::lang::data::key_order::key_order;
use crate::input::lang::data::sheet::{Cell, Kind};
use crate::input::lang::resolve::Axis;
use crate::input::lang::syntax::Role;

/// The table that a list is chiefly for.
#[derive(Clone, Copy)]
pub struct Chief<'a> {
    pub target: Target<'a>,
    /// The user has said so, and not just a heading.
    pub is_given: bool,
    pub has_header: bool,
}

impl Table<'_> {
    /// Finds columns for the indices that none is named after.
    pub(super) fn adopt_keys(&self, columns: &mut Columns, chief: Chief) -> Result<()> {
        let Target { table, axes } = chief.target;
        let is_named = |axis: &Axis| {
            let shares_its_set = axes.iter().filter(|other| other.set == axis.set).count() > 1;
            let mut keys = columns.keys.iter().map(|(_, key)| key);
            keys.any(|key| key.index == axis.index || (key.set == axis.set && !shares_its_set))
        };
        let wanted: Vec<Axis> = axes.iter().filter(|axis| !is_named(axis)).cloned().collect();
        if wanted.is_empty() {
            return Ok(());
        }
        // Another name of the set, as `i` is for `a{j,k}`, does not say which key it is.
        let is_loose = |key: &Axis| {
            wanted.iter().any(|axis| axis.set == key.set)
                && axes.iter().all(|axis| axis.index != key.index)
        };
        let loose = columns.keys.extract_if(.., |(_, key)| is_loose(key));
        let loose = loose.filter_map(|(source, _)| source.column()).collect();
        let frame = self.view.sheet.frame.as_ref();
        let Some(adopted) = self.key_columns(columns, loose, wanted.len(), chief) else {
            let has_row_numbers = frame.is_some_and(|it| it.row_numbers.is_some());
            if let ([only], true) = (&wanted[..], chief.is_given && has_row_numbers) {
                columns.keys.push((KeySource::RowNumber, only.clone()));
            }
            return Ok(());
        };

        let named = columns.keys.iter().filter(|(_, key)| axes.iter().any(|it| it.set == key.set));
        let named = named.filter_map(|(source, _)| source.column()).take(axes.len() - wanted.len());
        let all: Vec<usize> = named.chain(adopted.iter().copied()).collect();
        let has_headings = chief.has_header && !frame.is_some_and(|it| it.has_numbered_columns);
        let heading = |column: usize| if has_headings { self.head.text(column) } else { "" };
        let clues: Vec<_> = all.iter().map(|&column| self.clue(heading(column), column)).collect();
        let order = key_order(&clues, table, axes, self.view.names)
            .map_err(|error| cell_error_at(self.head.at(adopted[0]), error))?;
        for (axis, clue) in axes.iter().zip(order).filter(|it| adopted.contains(&all[it.1])) {
            columns.keys.push((KeySource::Column(all[clue]), axis.clone()));
        }
        columns.unknown.retain(|column| !adopted.contains(column));
        Ok(())
    }

    /// Adds to `found` until it has exactly `count` columns that are surely keys. The most certain
    /// sign comes first: headings such as `from` and `to`, then an index, then words in the cells,
    /// and last that no other column is left.
    fn key_columns(
        &self,
        columns: &Columns,
        mut found: Vec<usize>,
        count: usize,
        chief: Chief,
    ) -> Option<Vec<usize>> {
        let table = chief.target.table;
        let ends = self.ends();
        let signs: [&dyn Fn(usize) -> bool; 3] = [
            &|column| ends.is_some_and(|ends| ends.contains(&column)),
            &|column| {
                self.index_columns().contains(&column)
                    || (self.head.cell(column).is_none() && self.holds_labels(column, table))
            },
            &|column| chief.is_given && self.holds_labels(column, table),
        ];
        let mut rest = columns.unknown.clone();
        for is_a_key in signs {
            if found.len() < count {
                found.extend(rest.extract_if(.., |column| is_a_key(*column)));
            }
        }
        rest.retain(|&column| !self.only_counts_rows(column));
        let lacks_values = self.view.names.role(table) == Role::Parameter
            && columns.values.iter().all(|&(_, other)| other != table);
        // A frame of one row may as well have its keys as headings.
        let is_one_record =
            lacks_values && self.view.sheet.frame.is_some() && self.rows().count() == 1;
        let leaves_no_choice = found.len() + rest.len() == count + usize::from(lacks_values);
        if chief.is_given && found.len() < count && leaves_no_choice && !is_one_record {
            let holds_truths = |column: usize| {
                self.rows().next().is_some() && self.cells(column).all(|it| it.kind == Kind::Truth)
            };
            rest.truncate(count - found.len());
            found.extend(rest.into_iter().filter(|&column| !holds_truths(column)));
        }
        found.sort_unstable();
        (found.len() == count).then_some(found)
    }

    /// The target needs no column of its name: a relation is just the keys, and a parameter or a
    /// set takes the one column that is left.
    pub(super) fn adopt_values(
        &self,
        columns: &mut Columns,
        Target { table, .. }: Target,
    ) -> Result<()> {
        let names = self.view.names;
        let name = names.name(table);
        let is_named = columns.values.iter().any(|value| value.1 == table)
            || columns.keys.iter().any(|(_, key)| key.set == Some(table));
        let mut left: Vec<usize> =
            columns.unknown.iter().copied().filter(|&it| !self.only_counts_rows(it)).collect();
        if left.len() > 1 {
            left.retain(|&column| {
                !self.holds_labels(column, table) && !self.index_columns().contains(&column)
            });
        }
        let is_by_row = columns.keys.iter().any(|key| key.0 == KeySource::RowNumber);
        match (names.role(table), &left[..]) {
            (Role::Set, _) if is_named => {
                columns.values.retain(|_| self.view.sheet.frame.is_none());
                columns
                    .keys
                    .retain(|(_, key)| !columns.values.is_empty() || key.set == Some(table));
            }
            _ if is_named => {}
            (Role::Set, &[column]) => {
                columns.keys = vec![(
                    KeySource::Column(column),
                    Axis { index: name.to_owned(), set: Some(table) },
                )];
            }
            (Role::Relation, _) if !is_by_row => {
                self.check_has_no_flags(&left, name)?;
                columns.values.push((None, table));
                return Ok(());
            }
            (_, &[column]) => columns.values.push((Some(column), table)),
            _ => {
                let error = self.error(
                    self.columns.first().map_or(0, |&it| it),
                    &format!("no column is named `{name}`"),
                );
                return Err(error.with_hint(self.header_to_use(table)));
            }
        }
        columns.unknown.retain(|column| is_named || !left.contains(column));
        Ok(())
    }

    fn check_has_no_flags(&self, unknown: &[usize], relation: &str) -> Result<()> {
        for &column in unknown {
            let flags: Option<Vec<bool>> = self
                .rows()
                .map(|row| row.cell(column).map_or(Some(false), Cell::as_flag))
                .collect();
            if flags.is_some_and(|flags| flags.contains(&false))
                && self.cells(column).next().is_some()
            {
                let heading = self.head.text(column);
                let message = format!(
                    "the column `{heading}` may or may not say which rows are in `{relation}`"
                );
                return Err(self
                    .error(column, &message)
                    .with_hint(format!("name it `{relation}`, or leave it out")));
            }
        }
        Ok(())
    }
}
