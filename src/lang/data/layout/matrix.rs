//! A matrix: labels before its rows and above its columns. A row or a column that is named after a
//! table of one index is a margin, and fills that table.
//!
//! ```text
//!         U   V   supply
//! P       4   6   50         cost[P,U] = 4,  cost[P,V] = 6,  supply[P] = 50
//! demand  30  20             demand[U] = 30,  demand[V] = 20
//! ```

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::{Block, KeySource, Layout, Rows, Table, Target};
use crate::base::error::Result;
use crate::base::text::joined;
use crate::lang::data::cell_error_at;
use crate::lang::data::key_order::{Clue, LABELS_COMPARED, are_in_order, key_order};
use crate::lang::data::names::{folded, resembles};
use crate::lang::data::sheet::{Cell, Kind, Row};
use crate::lang::data::totals::is_a_total;
use crate::lang::resolve::Axis;
use crate::lang::syntax::{Id, Role};

/// Where the labels and the values are.
pub struct Matrix {
    /// The columns with the labels of the rows. A frame may have only row numbers instead.
    side: Vec<usize>,
    /// The rows with the labels of the columns.
    heads: Vec<usize>,
    /// How far a label stands to the left of its column: R leaves the corner cell out altogether.
    shift: usize,
    values: Vec<usize>,
}

impl<'a> Table<'a> {
    /// The table of two indices whose name stands in the corner, if the header has no other keys.
    pub(super) fn named_by_its_corner(&self) -> Option<Target<'a>> {
        let names = self.view.names;
        let (_, table) = names.named(self.head.text(*self.columns.first()?))?;
        let has_keys = self.view.named_in(self.head).any(|(_, id)| names.role(id) == Role::Set);
        let is_a_side = self.holds_labels(self.columns[0], table) || self.ends().is_none();
        (!has_keys && is_a_side).then(|| Target { table, axes: names.axes(table) })
    }

    /// None if the table is a list.
    pub(super) fn as_matrix(&self, target: Target) -> Result<Option<Matrix>> {
        let Some(&first) = self.columns.first() else { return Ok(None) };
        let arity = target.axes.len();
        let frame = self.view.sheet.frame.as_ref();
        let heads = self.heading_rows(arity);
        let side_length = arity.saturating_sub(heads.len());
        let is_a_key = |column: &usize| {
            self.index_columns().contains(column) || self.holds_labels(*column, target.table)
        };
        let (mut side, rest): (Vec<usize>, Vec<usize>) =
            self.columns.iter().copied().partition(is_a_key);
        let is_named = |column: &usize| {
            target.axes.iter().any(|axis| self.names_axis(self.head.text(*column), axis))
        };
        let beside_the_first: Vec<usize> =
            rest.iter().copied().filter(|&it| it != first || frame.is_some()).collect();
        let has_elements_above = self.are_elements_above(&beside_the_first, target);
        if !has_elements_above {
            side.extend(rest.iter().filter(|column| is_named(column)));
            let names_its_values = rest.iter().any(|&it| {
                it != first
                    && self
                        .view
                        .names
                        .named(self.head.text(it))
                        .is_some_and(|(_, id)| id == target.table)
            });
            if side.len() > side_length || self.ends().is_some() || names_its_values {
                return Ok(None);
            }
        }
        if side.len() < side_length
            && (frame.is_none() || is_named(&first) || self.head.text(first) == "index")
            && !side.contains(&first)
        {
            side.push(first);
        }
        side.sort_unstable();
        side.truncate(side_length);
        let is_by_row_number =
            side.is_empty() && side_length == 1 && frame.is_some_and(|it| it.row_numbers.is_some());
        if side.len() < side_length && !is_by_row_number {
            return Ok(None);
        }
        let values: Vec<usize> = rest.into_iter().filter(|column| !side.contains(column)).collect();
        let shift = usize::from(frame.is_none() && self.lacks_its_corner(first));
        let matrix = Matrix { side, heads, shift, values };
        Ok(self.is_surely_a_matrix(&matrix, target, has_elements_above)?.then_some(matrix))
    }

    /// A frame's level of headings with only one label says what the values are, and is no key.
    fn heading_rows(&self, arity: usize) -> Vec<usize> {
        let Some(frame) = &self.view.sheet.frame else { return vec![self.head.index] };
        let mut rows: Vec<usize> = (0..frame.heading_names.len()).collect();
        let is_uniform = |row: Row| {
            let labels = row.cells().filter(|cell| cell.column >= frame.index_columns);
            labels.map(|cell| cell.text).collect::<FxHashSet<_>>().len() == 1
        };
        if rows.len() > 1
            && rows.len() + frame.index_columns.max(1) > arity
            && is_uniform(self.view.sheet.row(0))
        {
            rows.remove(0);
        }
        rows
    }

    fn lacks_its_corner(&self, first: usize) -> bool {
        self.head.cell(first).is_some()
            && self.rows().next().is_some()
            && self.rows().all(|row| row.width() == self.head.width() + 1)
    }

    /// Whether most of these columns are headed by elements of the table's sets.
    fn are_elements_above(&self, columns: &[usize], target: Target) -> bool {
        let names = self.view.names;
        let is_square = target.axes.iter().all(|axis| axis.set == target.axes[0].set);
        let before_rows: FxHashSet<&str> = match self.columns.first() {
            Some(&first) if is_square && !columns.contains(&first) => {
                self.cells(first).map(|it| it.text).collect()
            }
            _ => FxHashSet::default(),
        };
        let is_an_element = |label: &&str| {
            before_rows.contains(label)
                || target
                    .axes
                    .iter()
                    .filter_map(|axis| names.elements_on(axis))
                    .any(|it| it.contains(label))
        };
        let is_numbered = self.view.sheet.frame.as_ref().is_some_and(|it| it.has_numbered_columns);
        if is_numbered && self.index_columns().is_empty() {
            let across = target.axes.last().and_then(|axis| names.elements_on(axis)?.len());
            return across == Some(self.columns.len()) && columns.len() == self.columns.len();
        }
        let labels = columns.iter().map(|&column| self.head.text(column));
        let (elements, others): (Vec<&str>, Vec<&str>) =
            labels.filter(|it| !it.is_empty()).partition(is_an_element);
        let strangers = others.iter().filter(|it| {
            !is_a_total(it) && names.named(it).is_none_or(|(_, id)| names.axes(id).len() != 1)
        });
        let is_headless_list = self.view.sheet.frame.is_none()
            && self.columns.iter().skip(1).any(|&it| {
                self.holds_labels(it, target.table) && is_an_element(&self.head.text(it))
            });
        !is_headless_list && elements.len() > strangers.count()
    }

    /// False if it is a list after all. `from,to,km` above `1,2,5` has the form of both.
    fn is_surely_a_matrix(
        &self,
        matrix: &Matrix,
        target: Target,
        has_elements_above: bool,
    ) -> Result<bool> {
        let names = self.view.names;
        let is_relation = names.role(target.table) == Role::Relation;
        let fits_a_list = self.columns.len() == target.axes.len() + usize::from(!is_relation);
        let Some(&side) = matrix.side.first() else {
            return self.has_numbered_rows_as_a_matrix(target, fits_a_list, has_elements_above);
        };
        let corner = self.head.cell(side).filter(|_| matrix.shift == 0);
        let mut seen = FxHashSet::default();
        let key =
            |row: Row<'a>| matrix.side.iter().map(|&column| row.text(column)).collect::<Vec<_>>();
        if fits_a_list
            && corner.is_some()
            && !has_elements_above
            && !self.rows().all(|row| seen.insert(key(row)))
        {
            return Ok(false);
        }
        let Some(corner) = corner.filter(|_| self.index_columns().is_empty()) else {
            return Ok(true);
        };
        let is_an_element =
            |axis: &Axis| names.elements_on(axis).is_some_and(|it| it.contains(corner.text));
        if corner.is_number()
            || (fits_a_list
                && is_an_element(&target.axes[0])
                && self.holds_labels(side, target.table))
        {
            return self.check_is_a_headless_list(target, fits_a_list).map(|()| false);
        }
        if fits_a_list && !has_elements_above && self.has_the_headings_of_a_list(matrix, target) {
            return Ok(false);
        }
        let names_the_side = target.axes.iter().any(|axis| self.names_axis(corner.text, axis))
            || names.named(corner.text).is_some_and(|(_, id)| id == target.table);
        let has_known_side =
            names.elements_on(&target.axes[0]).is_some() && !target.axes.iter().any(is_an_element);
        if self.cells(side).all(Cell::is_number)
            && !names_the_side
            && !has_known_side
            && !corner.text.contains(['/', '\\'])
        {
            let name = names.name(target.table);
            let message = format!(
                "the numbers under `{}` could be labels of `{name}`, or its values",
                corner.text
            );
            return Err(self.error(side, &message).with_hint(self.how_to_label(target)));
        }
        Ok(true)
    }

    fn has_the_headings_of_a_list(&self, matrix: &Matrix, target: Target) -> bool {
        let names = self.view.names;
        let headings: Vec<&str> =
            self.columns.iter().map(|&column| self.head.text(column)).collect();
        let own_names = target.axes.iter().filter_map(|axis| axis.set).chain([target.table]);
        let is_like = |id: Id| {
            matrix
                .values
                .iter()
                .filter(|&&it| resembles(self.head.text(it), names.name(id)))
                .count()
                == 1
        };
        let has_known_sets = target.axes.iter().all(|axis| names.elements_on(axis).is_some());
        let is_square = target.axes[0].set == target.axes[1].set;
        has_known_sets
            || (is_square && self.cells(matrix.side[0]).all(Cell::is_number))
            || are_in_order(&folded(headings[0]), &folded(headings[1]))
            || own_names.into_iter().any(is_like)
    }

    /// A table that starts with a number is a list without a header, or a matrix without labels.
    fn check_is_a_headless_list(&self, target: Target, fits_a_list: bool) -> Result<()> {
        let names = self.view.names;
        let size = |axis: &Axis| names.elements_on(axis).and_then(|elements| elements.len());
        let shape = [self.rows().count() + 1, self.columns.len()];
        let has_the_shape = |more: usize| {
            let fits = |(axis, length): (&Axis, usize)| {
                size(axis).is_none_or(|size| size + more == length)
            };
            target.axes.iter().zip(shape).all(fits)
                && (target.axes[0].set != target.axes[1].set || shape[0] == shape[1])
        };
        let has_labels = self.columns.iter().any(|&column| self.holds_labels(column, target.table));
        let is_relation = names.role(target.table) == Role::Relation;
        let could_be_values = !is_relation
            || self.columns.iter().all(|&it| self.cells(it).all(|cell| cell.as_flag().is_some()));
        if fits_a_list
            && (has_labels || !could_be_values || !(has_the_shape(0) || has_the_shape(1)))
        {
            return Ok(());
        }
        let message = "the table starts with a value, so it seems to have no labels";
        Err(self.error(self.columns[0], message).with_hint(self.how_to_label(target)))
    }

    /// For a frame without any column of labels.
    fn has_numbered_rows_as_a_matrix(
        &self,
        target: Target,
        fits_a_list: bool,
        has_elements_above: bool,
    ) -> Result<bool> {
        let names = self.view.names;
        let all_cells = || self.rows().flat_map(Row::cells);
        let is_relation = names.role(target.table) == Role::Relation;
        if !fits_a_list
            || all_cells().all(|cell| cell.kind == Kind::Truth)
            || (has_elements_above && !is_relation)
        {
            return Ok(true);
        }
        let could_be_a_mask =
            has_elements_above && all_cells().all(|cell| cell.as_flag().is_some());
        let headings: Vec<String> = self.head.cells().map(|cell| folded(cell.text)).collect();
        if (is_relation && !could_be_a_mask)
            || matches!(&headings[..], [first, second, ..] if are_in_order(first, second))
        {
            return Ok(false);
        }
        let message =
            format!("the frame for `{}` could be a list or a matrix", names.name(target.table));
        Err(self.error(0, &message).advise(
            "for a list, make its keys the index with set_index; for a matrix, name the index \
             with rename_axis",
        ))
    }

    fn how_to_label(&self, target: Target) -> String {
        let indices = joined(target.axes.iter().map(|axis| &axis.index), ",");
        format!(
            "for a list, make `{indices},{}` the first row; for a matrix, put the elements above \
             the columns and before the rows, and leave the corner empty",
            self.view.names.name(target.table)
        )
    }

    pub(super) fn read_as_matrix(
        mut self,
        matrix: Matrix,
        target: Target,
        layout: &mut Layout,
    ) -> Result<()> {
        let name = self.view.names.name(target.table);
        if matrix.values.is_empty() || self.body.range.is_empty() {
            let message =
                format!("`{name}` needs a matrix, and this has only one column or one row");
            let advice = "separate its cells by tabs, commas or semicolons; spaces will not do";
            return Err(self.error(0, &message).advise(advice));
        }
        let (sources, clues): (Vec<KeySource>, Vec<Clue>) =
            self.keys_of(&matrix, target).into_iter().unzip();
        let order = key_order(&clues, target.table, target.axes, self.view.names)
            .map_err(|error| cell_error_at(self.head.at(self.columns[0]), error))?;
        let keys: Vec<KeySource> = order.into_iter().map(|clue| sources[clue]).collect();
        let mut block = Block {
            table: target.table,
            keys,
            rows: self.body.clone(),
            columns: matrix.values.clone(),
            may_repeat: false,
        };
        if target.axes.len() == 2 {
            self.check_sides_meet(&clues, target)?;
            layout.blocks.extend(self.take_margins(&mut block, &matrix, target));
        }
        let is_read =
            |column: &usize| matrix.side.contains(column) || matrix.values.contains(column);
        let remarks = self.head.cells().filter(|cell| !is_read(&(cell.column + matrix.shift)));
        layout.unused.extend(remarks.map(|cell| (self.head.at(cell.column), cell.text.to_owned())));
        layout.blocks.push(block);
        Ok(())
    }

    /// Where each key stands, and what is known about it.
    fn keys_of(&mut self, matrix: &Matrix, target: Target) -> Vec<(KeySource, Clue<'a>)> {
        let sheet = self.view.sheet;
        let corner = |column: usize| if matrix.shift == 0 { self.head.text(column) } else { "" };
        let mut down: Vec<&str> = matrix.side.iter().map(|&column| corner(column)).collect();
        let level_name =
            |row: usize| sheet.frame.as_ref().map_or("", |frame| &frame.heading_names[row]);
        let mut across: Vec<&str> = matrix.heads.iter().map(|&row| level_name(row)).collect();
        // pandas writes the name of the rows into a row of its own, under that of the columns.
        let own_row = self.rows().next().filter(|row| {
            row.cells().len() == 1
                && row
                    .cells()
                    .all(|it| target.axes.iter().any(|axis| self.names_axis(it.text, axis)))
        });
        if let (None, &[only]) = (&sheet.frame, &down[..]) {
            if let Some(row) = own_row {
                (down, across) = (vec![row.text(matrix.side[0])], vec![only]);
                self.body.range.start += 1;
            } else if let Some((rows, columns)) = only.split_once(['/', '\\']) {
                (down, across) = (vec![rows.trim()], vec![columns.trim()]);
            }
        }
        let sides = matrix.side.iter().zip(down);
        let mut keys: Vec<_> = sides
            .map(|(&column, name)| (KeySource::Column(column), self.clue(name, column)))
            .collect();
        if keys.len() + matrix.heads.len() < target.axes.len() {
            keys.push((KeySource::RowNumber, Clue { heading: "", labels: Vec::new() }));
        }
        let may_be_positions = sheet.frame.as_ref().is_some_and(|frame| frame.has_numbered_columns);
        for (&row, heading) in matrix.heads.iter().zip(across) {
            let label = |column: &usize| {
                sheet.row(row).text(column.saturating_sub(matrix.shift)).to_owned()
            };
            let labels =
                matrix.values.iter().filter(|_| !may_be_positions).take(LABELS_COMPARED).map(label);
            keys.push((
                KeySource::Heading { row, shift: matrix.shift },
                Clue { heading, labels: labels.collect() },
            ));
        }
        keys
    }

    /// Labels that fill a set are never found wrong later, so here is the only chance to doubt
    /// them.
    fn check_sides_meet(&self, clues: &[Clue], target: Target) -> Result<()> {
        let names = self.view.names;
        let [down, across] = [&clues[0].labels, &clues[1].labels];
        let fills_one_set = target.axes[0].set == target.axes[1].set
            && names.elements_on(&target.axes[0]).is_none();
        let is_whole = |labels: &Vec<String>| (1..LABELS_COMPARED).contains(&labels.len());
        if !fills_one_set
            || !is_whole(down)
            || !is_whole(across)
            || down.iter().any(|label| across.contains(label))
        {
            return Ok(());
        }
        let message = format!(
            "no label of a row, such as `{}`, is also that of a column, such as `{}`, though both \
             are elements of one set",
            down[0], across[0]
        );
        Err(self.error(self.columns[0], &message).advise("spell them alike, or declare two sets"))
    }

    /// Moves the rows and columns that are named after tables into blocks of their own.
    fn take_margins(&self, block: &mut Block, matrix: &Matrix, target: Target) -> Vec<Block> {
        let names = self.view.names;
        let above = usize::from(matches!(block.keys[1], KeySource::Heading { .. }));
        let before = 1 - above;
        let margin = |label: &str, along: usize, among: usize| {
            let (_, id) = names.named(label)?;
            let is_an_element = target.axes[among]
                .set
                .and_then(|set| names.stated_elements(set))
                .is_some_and(|it| it.contains(label));
            let fits = matches!(names.axes(id), [axis] if axis.set == target.axes[along].set);
            (fits && !is_an_element).then_some(id)
        };
        let heading = |column: usize| self.head.text(column.saturating_sub(matrix.shift));
        let mut columns: Vec<(usize, Id)> = block
            .columns
            .iter()
            .filter_map(|&it| Some((it, margin(heading(it), before, above)?)))
            .collect();
        let label = |row: Row<'a>| matrix.side.first().map_or("", |&side| row.text(side));
        let mut rows: Vec<(usize, Id)> = self
            .rows()
            .filter_map(|row| Some((row.index, margin(label(row), above, before)?)))
            .collect();
        // A name on both sides is an element that is spelt like a table.
        let on_both: BTreeSet<Id> =
            columns.iter().map(|it| it.1).filter(|id| rows.iter().any(|it| it.1 == *id)).collect();
        columns.retain(|(_, id)| !on_both.contains(id));
        rows.retain(|(_, id)| !on_both.contains(id));
        block.columns.retain(|column| columns.iter().all(|it| it.0 != *column));
        block.rows.except.extend(rows.iter().map(|it| it.0));
        let of = |table, key: usize, rows, columns| Block {
            table,
            keys: vec![block.keys[key]],
            rows,
            columns,
            may_repeat: false,
        };
        let of_columns =
            columns.iter().map(|&(column, id)| of(id, before, block.rows.clone(), vec![column]));
        let of_rows = rows
            .iter()
            .map(|&(row, id)| of(id, above, Rows::all(row..row + 1), block.columns.clone()));
        of_columns.chain(of_rows).collect()
    }
}
