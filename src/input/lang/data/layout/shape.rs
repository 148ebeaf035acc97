//! Tells a matrix from a list, for a table of two or more indices.
//!
//! ```text
//! from  to  km         plant  U  V
//! 1     2   5          P      4  6
//! ```
//!
//! Both have a header and three columns. The signs are tried from the most certain to the least:
//! elements above the columns, the columns that hold labels, repeated rows, and the headings.

use rustc_hash::FxHashSet;

use super::matrix::Matrix;
use super::{Table, Target};
use crate::base::error::Result;
use crate::base::text::joined;
use crate::input::lang::data::names::{folded, resembles};
use crate::input::lang::data::sheet::{Cell, Kind, Row};
use crate::input::lang::data::totals::may_be_a_total;
use crate::input::lang::resolve::Axis;
use crate::input::lang::syntax::{Id, Role};

/// What people call a column of values, and one that only has remarks.
const AMOUNTS: &str = "value amount qty quantity count number units cost price hours time duration \
    distance km miles weight demand capacity profit score rate";
const REMARKS: &str = "note notes remark remarks comment comments description";

fn is_one_of(words: &str, heading: &str) -> bool {
    let heading = folded(heading);
    words.split(' ').any(|word| heading.split('_').any(|it| it == word))
}

impl<'a> Table<'a> {
    /// Drops a first column that is neither keys nor values: the row numbers that pandas writes, or
    /// a merged `From` before the labels. Returns that word.
    pub(super) fn take_outer_column(&mut self) -> Option<&'a str> {
        let [first, second, _, ..] = self.columns[..] else { return None };
        let word = self.cells(first).next()?.text;
        let is_a_banner = self.view.sheet.frame.is_none()
            && self.head.cell(first).is_none()
            && self.view.names_a_key(word)
            && self.cells(first).all(|cell| cell.text == word)
            && self.head.cell(second).is_none();
        if is_a_banner
            || (self.only_counts_rows(first) && self.view.names_a_key(self.head.text(second)))
        {
            self.columns.remove(0);
        }
        is_a_banner.then_some(word)
    }

    /// None if the table is a list.
    pub(super) fn as_matrix(&self, target: Target) -> Result<Option<Matrix<'a>>> {
        let Some(&first) = self.columns.first() else { return Ok(None) };
        let frame = self.view.sheet.frame.as_ref();
        let heads = self.heading_rows(target.axes.len());
        let side_length = target.axes.len().saturating_sub(heads.len());
        let (mut side, mut rest) = self.labels_and_others(target);
        let is_named = |column: usize| self.names_any_axis(self.head.text(column), target.axes);
        let beside_the_first: Vec<usize> =
            rest.iter().copied().filter(|&it| it != first || frame.is_some()).collect();
        let has_elements_above = self.are_elements_above(&beside_the_first, target);
        if !has_elements_above {
            side.extend(rest.iter().filter(|&&column| is_named(column)));
            let names_the_table = |&column: &usize| {
                let named = self.view.names.named(self.head.text(column));
                column != first && named.is_some_and(|(_, id)| id == target.table)
            };
            if side.len() > side_length || self.ends().is_some() || rest.iter().any(names_the_table)
            {
                return Ok(None);
            }
        }
        let may_hold_labels =
            frame.is_none() || is_named(first) || self.head.text(first) == "index";
        if side.len() < side_length && may_hold_labels && !side.contains(&first) {
            side.push(first);
        }
        side.sort_unstable();
        side.truncate(side_length);
        let is_by_row_number =
            side.is_empty() && side_length == 1 && frame.is_some_and(|it| it.row_numbers.is_some());
        if side.len() < side_length && !is_by_row_number {
            return Ok(None);
        }
        rest.retain(|column| !side.contains(column));
        let shift = usize::from(frame.is_none() && self.lacks_its_corner(first));
        let matrix = Matrix { side, heads, shift, values: rest, side_banner: None };
        Ok((!self.is_a_list_after_all(&matrix, target, has_elements_above)?).then_some(matrix))
    }

    /// The columns that hold labels, and the others. Remarks are in neither. Words that stand to
    /// the right of the values are faulty values, unless their heading names a key.
    fn labels_and_others(&self, target: Target) -> (Vec<usize>, Vec<usize>) {
        let (mut labels, mut others) = (Vec::new(), Vec::new());
        let has_empty_corner =
            self.view.sheet.frame.is_none() && self.head.cell(self.columns[0]).is_none();
        for &column in &self.columns {
            let heading = self.head.text(column);
            let has_words = self.holds_labels(column, target.table);
            let is_among_values = !labels.is_empty()
                && !heading.is_empty()
                && (has_empty_corner || !others.is_empty())
                && !self.names_any_axis(heading, target.axes)
                && !self.view.names_a_key(heading);
            if self.index_columns().contains(&column) || (has_words && !is_among_values) {
                labels.push(column);
            } else if !(has_words && is_one_of(REMARKS, heading)) {
                others.push(column);
            }
        }
        (labels, others)
    }

    /// For a table that has the form of a matrix.
    fn is_a_list_after_all(
        &self,
        matrix: &Matrix,
        target: Target,
        has_elements_above: bool,
    ) -> Result<bool> {
        let names = self.view.names;
        let is_relation = names.role(target.table) == Role::Relation;
        let fits_a_list = self.columns.len() == target.axes.len() + usize::from(!is_relation);
        let Some(&side) = matrix.side.first() else {
            return Ok(!self.has_numbered_rows_as_a_matrix(
                target,
                fits_a_list,
                has_elements_above,
            )?);
        };
        let Some(corner) = self.head.cell(side).filter(|_| matrix.shift == 0) else {
            return Ok(false);
        };
        let may_be_a_list = fits_a_list && !has_elements_above;
        if may_be_a_list && self.repeats_a_row(&matrix.side) {
            return Ok(true);
        }
        if !self.index_columns().is_empty() {
            return Ok(false);
        }
        let is_in =
            |axis: &Axis| names.elements_on(axis).is_some_and(|it| it.contains(corner.text));
        let starts_with_a_label = is_in(&target.axes[0]) && self.holds_labels(side, target.table);
        if corner.is_number() || (fits_a_list && starts_with_a_label) {
            return self.check_is_a_headless_list(target, fits_a_list).map(|()| true);
        }
        if may_be_a_list && self.has_the_headings_of_a_list(matrix, target) {
            return Ok(true);
        }
        let has_a_clear_corner = self.names_any_axis(corner.text, target.axes)
            || names.named(corner.text).is_some_and(|(_, id)| id == target.table)
            || corner.text.contains(['/', '\\']);
        let has_known_side =
            names.elements_on(&target.axes[0]).is_some() && !target.axes.iter().any(is_in);
        let has_numbers_above = self.head.cells().skip(1).all(Cell::is_number) && !fits_a_list;
        if has_a_clear_corner
            || has_known_side
            || has_numbers_above
            || !self.cells(side).all(Cell::is_number)
        {
            return Ok(false);
        }
        let (corner, name) = (corner.text, names.name(target.table));
        let message =
            format!("the numbers under `{corner}` could be labels of `{name}`, or its values");
        Err(self.error(side, &message).with_hint(self.how_to_label(target)))
    }

    fn repeats_a_row(&self, side: &[usize]) -> bool {
        let mut seen = FxHashSet::default();
        !self.rows().all(|row| seen.insert(side.iter().map(|&it| row.text(it)).collect::<Vec<_>>()))
    }

    fn has_the_headings_of_a_list(&self, matrix: &Matrix, target: Target) -> bool {
        let names = self.view.names;
        let above_values = || matrix.values.iter().map(|&column| self.head.text(column));
        let is_like_one =
            |id: Id| above_values().filter(|it| resembles(it, names.name(id))).count() == 1;
        let mut own_names = target.axes.iter().filter_map(|axis| axis.set).chain([target.table]);
        let has_known_sets = target.axes.iter().all(|axis| names.elements_on(axis).is_some());
        let is_square = target.axes[0].set == target.axes[1].set;
        let ends_in_an_amount = above_values().position(|it| is_one_of(AMOUNTS, it))
            == Some(matrix.values.len().max(2) - 1);
        has_known_sets
            || (is_square && self.cells(matrix.side[0]).all(Cell::is_number))
            || self.starts_with_a_pair()
            || own_names.any(is_like_one)
            || ends_in_an_amount
    }

    /// The table of two indices whose name stands in the corner, if the header has no other keys.
    pub(super) fn named_by_its_corner(&self) -> Option<Target<'a>> {
        let names = self.view.names;
        let (_, table) = names.named(self.head.text(*self.columns.first()?))?;
        let has_keys = self.view.named_in(self.head).any(|(_, id)| names.role(id) == Role::Set);
        let is_a_side = self.holds_labels(self.columns[0], table) || self.ends().is_none();
        (!has_keys && is_a_side).then(|| Target { table, axes: names.axes(table) })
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
            !may_be_a_total(it) && names.named(it).is_none_or(|(_, id)| names.axes(id).len() != 1)
        });
        let is_headless_list = self.view.sheet.frame.is_none()
            && self.columns.iter().skip(1).any(|&it| {
                self.holds_labels(it, target.table) && is_an_element(&self.head.text(it))
            });
        !is_headless_list && elements.len() > strangers.count()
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
        if (is_relation && !could_be_a_mask) || self.starts_with_a_pair() {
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
}
