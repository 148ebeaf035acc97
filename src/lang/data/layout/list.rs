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

use super::{Block, KeySource, Layout, Rows, Table, Target};
use crate::base::error::{Error, Result};
use crate::base::remedy::Remedy;
use crate::base::text::joined;
use crate::lang::data::cell_error_at;
use crate::lang::data::key_order::{are_ends, are_in_order, key_order};
use crate::lang::data::names::{folded, resembles};
use crate::lang::data::sheet::{Cell, Kind, Row};
use crate::lang::resolve::Axis;
use crate::lang::syntax::{Id, Role};

/// What the header says of each column.
#[derive(Default)]
struct Columns {
    /// Each with the index that it stands for.
    keys: Vec<(KeySource, Axis)>,
    /// Each with the table that it fills. Without a column, the keys are a relation's members.
    values: Vec<(Option<usize>, Id)>,
    unknown: Vec<usize>,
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
            self.check_under_header()?;
            columns = self.columns_by_name(target)?;
        } else {
            self.body.range.start = self.head.index;
            columns.unknown.clone_from(&self.columns);
        }
        let names = self.view.names;
        let widest =
            columns.values.iter().map(|&(_, table)| Target { table, axes: names.axes(table) });
        if let Some(main) = target.or_else(|| widest.max_by_key(|it| it.axes.len())) {
            self.adopt_keys(&mut columns, main, target.is_some(), has_header)?;
        }
        if let Some(target) = target {
            self.adopt_values(&mut columns, target)?;
        }
        self.check_for_strays(&columns)?;
        let headed = columns.unknown.iter().filter_map(|&column| self.head.cell(column));
        layout.unused.extend(headed.map(|cell| (self.head.at(cell.column), cell.text.to_owned())));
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

    /// Whether the first row is a header, or else the first entry.
    fn has_header(&self, target: Target) -> Result<bool> {
        let names = self.view.names;
        let own = [Axis { index: names.name(target.table).to_owned(), set: Some(target.table) }];
        let axes = if names.role(target.table) == Role::Set { &own[..] } else { target.axes };
        let cells = || self.head.cells();
        let names_an_index = |cell: Cell| axes.iter().any(|axis| self.names_axis(cell.text, axis));
        let is_the_table = |cell: Cell| {
            names.named(cell.text).is_some_and(|(name, id)| id == target.table && name == cell.text)
        };
        if self.view.sheet.frame.is_some()
            || cells().filter(|&cell| names_an_index(cell)).count() >= axes.len().max(1)
        {
            return Ok(true);
        }
        let is_a_label = |cell: Cell| {
            axes.iter().filter_map(|axis| names.elements_on(axis)).any(|it| it.contains(cell.text))
                || self.rows().any(|row| row.cells().any(|other| other.text == cell.text))
        };
        let needs_a_number =
            names.role(target.table) == Role::Parameter && !names.holds_text(target.table);
        if needs_a_number {
            return Ok(!cells().any(Cell::is_a_value));
        }
        if cells().any(|cell| cell.is_number() || is_a_label(cell)) && self.ends().is_none() {
            return Ok(false);
        }
        let headings: Vec<String> = cells().map(|cell| folded(cell.text)).collect();
        let heads_numbers = |cell: Cell| {
            self.cells(cell.column).next().is_some() && self.cells(cell.column).all(Cell::is_number)
        };
        let is_like_a_set = |cell: Cell| {
            axes.iter().filter_map(|axis| axis.set).any(|set| resembles(cell.text, names.name(set)))
        };
        let is_surely_a_header = cells().any(|it| {
            names_an_index(it) || is_the_table(it) || heads_numbers(it) || is_like_a_set(it)
        }) || self.ends().is_some()
            || matches!(&headings[..], [first, second, ..] if are_in_order(first, second))
            || (axes.len() > 1 && axes.iter().all(|axis| names.elements_on(axis).is_some()));
        if is_surely_a_header {
            return Ok(true);
        }
        let header = joined(axes.iter().map(|axis| &axis.index), ",");
        let message = format!(
            "this row could be a header, or the first entry of `{}`",
            names.name(target.table)
        );
        Err(self
            .error(self.columns[0], &message)
            .with_hint(format!("make `{header}` the first row")))
    }

    pub(super) fn names_axis(&self, heading: &str, axis: &Axis) -> bool {
        folded(heading) == axis.index.to_lowercase()
            || self.view.names.named(heading).is_some_and(|(_, id)| Some(id) == axis.set)
    }

    /// The columns of a pair of headings such as `from` and `to`.
    pub(super) fn ends(&self) -> Option<[usize; 2]> {
        const MOST_HEADINGS: usize = 100;
        let headings: Vec<(usize, String)> = self
            .head
            .cells()
            .take(MOST_HEADINGS)
            .map(|cell| (cell.column, folded(cell.text)))
            .collect();
        headings.iter().find_map(|(tail, from)| {
            let (head, _) = headings.iter().find(|(_, to)| are_ends(from, to))?;
            Some([*tail.min(head), *tail.max(head)])
        })
    }

    fn check_under_header(&self) -> Result<()> {
        let width = self.head.width().max(self.index_columns().end);
        let is_frame = self.view.sheet.frame.is_some();
        if let Some(row) = self.rows().find(|row| row.width() > width && !is_frame) {
            let advice = "a decimal comma in a file that is separated by commas needs quotes";
            let error = Error::invalid("this cell has no header").advise(advice);
            return Err(cell_error_at(row.at(row.width() - 1), error));
        }
        if self.body.range.is_empty() && !is_frame {
            return Err(self.error(0, "there are no rows under the header"));
        }
        Ok(())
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
            let found = names.named(heading);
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

    /// Finds columns for the indices that none is named after.
    fn adopt_keys(
        &self,
        columns: &mut Columns,
        main: Target,
        is_target: bool,
        has_header: bool,
    ) -> Result<()> {
        let is_named = |axis: &Axis| {
            let shares_its_set = main.axes.iter().filter(|other| other.set == axis.set).count() > 1;
            columns
                .keys
                .iter()
                .any(|(_, key)| key.index == axis.index || (key.set == axis.set && !shares_its_set))
        };
        let wanted: Vec<Axis> = main.axes.iter().filter(|axis| !is_named(axis)).cloned().collect();
        if wanted.is_empty() {
            return Ok(());
        }
        // Another name of the set, as `i` is for `a{j,k}`, does not say which key it is.
        let is_loose = |key: &Axis| {
            wanted.iter().any(|axis| axis.set == key.set)
                && main.axes.iter().all(|axis| axis.index != key.index)
        };
        let loose: Vec<usize> =
            (columns.keys.extract_if(.., |(_, key)| is_loose(key)))
                .filter_map(|(source, _)| {
                    if let KeySource::Column(column) = source { Some(column) } else { None }
                })
                .collect();
        let lacks_values = self.view.names.role(main.table) == Role::Parameter
            && columns.values.iter().all(|&(_, table)| table != main.table);
        let Some(adopted) = self.key_candidates(
            columns,
            loose,
            wanted.len(),
            (main.table, is_target, lacks_values),
        ) else {
            let frame = self.view.sheet.frame.as_ref();
            if is_target && wanted.len() == 1 && frame.is_some_and(|it| it.row_numbers.is_some()) {
                columns.keys.push((KeySource::RowNumber, wanted[0].clone()));
            }
            return Ok(());
        };
        let is_unnamed =
            !has_header || self.view.sheet.frame.as_ref().is_some_and(|it| it.has_numbered_columns);
        let heading = |column: usize| if is_unnamed { "" } else { self.head.text(column) };
        let named =
            columns.keys.iter().filter(|(_, key)| main.axes.iter().any(|axis| axis.set == key.set));
        let named = named.filter_map(|(source, _)| {
            if let KeySource::Column(column) = source { Some(*column) } else { None }
        });
        let all: Vec<usize> =
            named.take(main.axes.len() - wanted.len()).chain(adopted.iter().copied()).collect();
        let clues: Vec<_> = all.iter().map(|&column| self.clue(heading(column), column)).collect();
        let order = key_order(&clues, main.table, main.axes, self.view.names)
            .map_err(|error| cell_error_at(self.head.at(adopted[0]), error))?;
        for (axis, clue) in
            main.axes.iter().zip(order).filter(|(_, clue)| adopted.contains(&all[*clue]))
        {
            columns.keys.push((KeySource::Column(all[clue]), axis.clone()));
        }
        columns.unknown.retain(|column| !adopted.contains(column));
        Ok(())
    }

    /// Exactly `count` columns that are surely keys, from the most certain sign to the least.
    fn key_candidates(
        &self,
        columns: &Columns,
        loose: Vec<usize>,
        count: usize,
        (table, is_target, lacks_values): (Id, bool, bool),
    ) -> Option<Vec<usize>> {
        let unknown = || columns.unknown.iter().copied();
        let ends = self.ends().into_iter().flatten().filter(|end| columns.unknown.contains(end));
        let has_no_heading = |column: &usize| self.head.cell(*column).is_none();
        let index = unknown().filter(|it| {
            self.index_columns().contains(it)
                || (has_no_heading(it) && self.holds_labels(*it, table))
        });
        let labels = unknown().filter(|&column| is_target && self.holds_labels(column, table));
        let mut found = loose;
        for more in [ends.collect::<Vec<_>>(), index.collect(), labels.collect()] {
            if found.len() < count {
                found.extend(
                    more.into_iter().filter(|column| !found.contains(column)).collect::<Vec<_>>(),
                );
            }
        }
        let rest: Vec<usize> =
            unknown().filter(|it| !found.contains(it) && !self.only_counts_rows(*it)).collect();
        let are_truths = |column: &usize| self.cells(*column).all(|cell| cell.kind == Kind::Truth);
        if is_target
            && found.len() < count
            && found.len() + rest.len() == count + usize::from(lacks_values)
        {
            found.extend(
                rest.into_iter()
                    .take(count - found.len())
                    .filter(|it| self.body.range.is_empty() || !are_truths(it)),
            );
        }
        found.sort_unstable();
        (found.len() == count).then_some(found)
    }

    /// The target needs no column of its name: a relation is just the keys, and a parameter or a
    /// set takes the one column that is left.
    fn adopt_values(&self, columns: &mut Columns, Target { table, .. }: Target) -> Result<()> {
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

    fn header_to_use(&self, table: Id) -> String {
        let names = self.view.names;
        let indices = names.axes(table).iter().map(|axis| axis.index.as_str());
        format!("name the columns `{}`", joined(indices.chain([names.name(table)]), ","))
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
