//! A list: columns of keys and of values, with or without a header.
//!
//! ```text
//! shop  item  price  open
//! A     nut   3      1
//! A     bolt  5      1
//! ```
//!
//! The columns that are named after sets, `shop` and `item`, are keys. Each other one fills a table
//! by the keys that it needs: `price[A,nut] = 3`, `price[A,bolt] = 5` and `open[A] = 1`.

use super::unnamed::Chief;
use super::{Block, KeySource, Layout, Rows, Table, Target};
use crate::base::error::{Error, Result};
use crate::base::remedy::Remedy;
use crate::base::text::joined;
use crate::input::lang::data::cell_error_at;
use crate::input::lang::data::names::folded;
use crate::input::lang::data::sheet::{Cell, Row};
use crate::input::lang::resolve::Axis;
use crate::input::lang::syntax::{Id, Role};

/// What the header says of each column.
#[derive(Default)]
pub struct Columns {
    /// Each with the index that it stands for.
    pub keys: Vec<(KeySource, Axis)>,
    /// Each with the table that it fills. Without a column, the keys are a relation's members.
    pub values: Vec<(Option<usize>, Id)>,
    pub unknown: Vec<usize>,
}

impl<'a> Table<'a> {
    pub(super) fn read_as_list(
        mut self,
        target: Option<Target>,
        layout: &mut Layout,
    ) -> Result<()> {
        let has_header = match target {
            Some(target) => self.has_header(target)?,
            None => true,
        };
        let mut columns = Columns::default();
        if has_header {
            self.take_setting_beside(layout);
            self.check_under_header()?;
            columns = self.columns_by_name(target)?;
        } else {
            self.check_has_no_title()?;
            self.body.range.start = self.head.index;
            columns.unknown.clone_from(&self.columns);
        }
        let names = self.view.names;
        let widest =
            columns.values.iter().map(|&(_, table)| Target { table, axes: names.axes(table) });
        if let Some(main) = target.or_else(|| widest.max_by_key(|it| it.axes.len())) {
            let chief = Chief { target: main, is_given: target.is_some(), has_header };
            self.adopt_keys(&mut columns, chief)?;
        }
        if let Some(target) = target {
            self.adopt_values(&mut columns, target)?;
        }
        self.check_for_strays(&columns)?;
        let headed = columns.unknown.iter().filter_map(|&column| self.head.cell(column));
        layout.unused.extend(headed.map(|cell| self.unused(cell)));
        if columns.values.is_empty() {
            return self.list_sets(&columns, layout);
        }
        for &(column, table) in &columns.values {
            let axes =
                target.filter(|it| it.table == table).map_or(names.axes(table), |it| it.axes);
            let keys = axes
                .iter()
                .map(|axis| self.key_for(axis, table, &columns))
                .collect::<Result<Vec<_>>>()?;
            let may_repeat = keys.len() < columns.keys.len() || keys.is_empty();
            let rows = self.body.clone();
            layout.blocks.push(Block {
                table,
                keys,
                rows,
                columns: column.into_iter().collect(),
                may_repeat,
            });
        }
        Ok(())
    }

    /// A setting may stand in the header's row, with nothing below it.
    fn take_setting_beside(&mut self, layout: &mut Layout) {
        for (name, table) in self.view.named_in(self.head) {
            let own = [name.column, name.column + 1];
            if self.view.names.is_scalar(table)
                && self.head.cell(own[1]).is_some_and(Cell::is_number)
                && own.iter().all(|&column| self.cells(column).next().is_none())
            {
                layout.blocks.push(Block::of_one_cell(table, self.head, own[1]));
                self.columns.retain(|column| !own.contains(column));
            }
        }
    }

    fn columns_by_name(&self, target: Option<Target>) -> Result<Columns> {
        let names = self.view.names;
        let named: Vec<(Cell, Id)> = self.view.named_in(self.head).collect();
        let axes: Vec<&Axis> = (target.into_iter().flat_map(|target| target.axes))
            .chain(named.iter().flat_map(|&(_, id)| names.axes(id)))
            .collect();
        let mut columns = Columns::default();
        let mut seen = Vec::new();
        for &column in &self.columns {
            let heading = self.head.text(column);
            // Beside `price`, a column `Price (old)` is something else.
            let is_its_rival = |id: Id| {
                let mut others = named.iter().filter(|it| it.0.column != column && it.1 == id);
                heading.ends_with([')', ']']) && others.any(|it| !it.0.text.ends_with([')', ']']))
            };
            let found = names.named(heading).filter(|&(_, id)| !is_its_rival(id));
            let as_index = axes.iter().find(|axis| axis.index.to_lowercase() == folded(heading));
            let key = KeySource::Column(column);
            match (found, as_index) {
                (Some((name, _)), _) if seen.contains(&name) => {
                    return Err(self.error(column, &format!("two columns are named `{name}`")));
                }
                (Some((name, set)), _) if names.role(set) == Role::Set => {
                    columns.keys.push((key, Axis { index: name.to_owned(), set: Some(set) }));
                }
                (Some((_, subset)), _) if self.lists_a_subset(subset, &named) => {
                    columns.keys.push((key, names.axes(subset)[0].clone()));
                    columns.values.push((None, subset));
                }
                (Some((_, table)), _) => columns.values.push((Some(column), table)),
                (None, Some(&axis)) => columns.keys.push((key, axis.clone())),
                (None, None) => columns.unknown.push(column),
            }
            seen.extend(found.map(|(name, _)| name));
        }
        Ok(columns)
    }

    /// A column that is named after a subset holds flags beside the set's column, and else its
    /// members.
    fn lists_a_subset(&self, id: Id, named: &[(Cell, Id)]) -> bool {
        let names = self.view.names;
        let [axis] = names.axes(id) else { return false };
        let Some((own, _)) = named.iter().find(|(_, other)| *other == id) else { return false };
        names.role(id) == Role::Relation
            && named.iter().all(|(_, other)| Some(*other) != axis.set)
            && !self.cells(own.column).all(|cell| cell.as_flag().is_some())
    }

    pub(super) fn header_to_use(&self, table: Id) -> String {
        let names = self.view.names;
        let indices = names.axes(table).iter().map(|axis| axis.index.as_str());
        format!("name the columns `{}`", joined(indices.chain([names.name(table)]), ","))
    }

    /// A setting or a remark right under a list would become an element.
    fn check_for_strays(&self, columns: &Columns) -> Result<()> {
        let Some(last) = self.rows().last().filter(|_| self.view.sheet.frame.is_none()) else {
            return Ok(());
        };
        let Some(first) = last.cells().next() else { return Ok(()) };
        let is_an_element = |(_, key): &(KeySource, Axis)| {
            self.view.names.elements_on(key).is_some_and(|it| it.contains(first.text))
        };
        let is_a_remark = |row: Row| {
            row.is_set_off()
                && row.cells().len() == 1
                && self.columns.len() > 1
                && !columns.values.is_empty()
        };
        let is_a_setting = |row: Row| {
            self.view.is_a_setting(row)
                && row.cells().len() == 2
                && first.text.chars().count() > 1
                && self.view.names.named(first.text).is_some_and(|(name, _)| name == first.text)
        };
        let (what, advice) = if is_a_setting(last) {
            ("a setting", "put a setting above the header, or list the set in the model")
        } else if is_a_remark(last) {
            ("a remark", "delete it, or put it above the header")
        } else {
            return Ok(());
        };
        if columns.keys.iter().any(is_an_element) {
            return Ok(());
        }
        let message = format!("`{}` could be an element, or {what} below the table", first.text);
        Err(cell_error_at(last.at(first.column), Error::invalid(message).advise(advice)))
    }

    /// A sheet without values lists the elements of sets.
    fn list_sets(&self, columns: &Columns, layout: &mut Layout) -> Result<()> {
        for (count, (source, key)) in columns.keys.iter().enumerate() {
            let (KeySource::Column(column), Some(table)) = (*source, key.set) else { continue };
            if columns.keys[..count].iter().any(|(_, earlier)| earlier.set == key.set) {
                let error = Error::invalid("no column is named after a parameter or a relation");
                return Err(error.with_remedy(Remedy::NameTheRelation));
            }
            let except =
                self.rows().filter(|row| row.cell(column).is_none()).map(|row| row.index).collect();
            let rows = Rows { range: self.body.range.clone(), except };
            layout.blocks.push(Block {
                table,
                keys: vec![*source],
                rows,
                columns: Vec::new(),
                may_repeat: false,
            });
        }
        if columns.keys.is_empty() { Err(self.view.no_header()) } else { Ok(()) }
    }

    /// The name of a key matters only if its set has several.
    fn key_for(&self, axis: &Axis, table: Id, columns: &Columns) -> Result<KeySource> {
        let names = self.view.names;
        let of_its_set = || columns.keys.iter().filter(|(_, key)| key.set == axis.set);
        let is_alone = of_its_set().count() == 1
            && axis.set.is_some()
            && names.axes(table).iter().filter(|other| other.set == axis.set).count() == 1;
        if let Some((source, _)) = of_its_set().find(|(_, key)| key.index == axis.index || is_alone)
        {
            return Ok(*source);
        }
        let message = format!("`{}` needs a key column named `{}`", names.name(table), axis.index);
        let error = self
            .error(self.columns.first().map_or(0, |&it| it), &message)
            .with_hint(self.header_to_use(table));
        let may_be_a_matrix = columns.keys.is_empty()
            && names.axes(table).len() == 2
            && self.view.sheet.frame.is_none();
        Err(error.with_remedy(may_be_a_matrix.then_some(Remedy::NameTheMatrix)))
    }
}
