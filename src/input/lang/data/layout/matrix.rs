//! A matrix: labels before its rows and above its columns. A row or a column that is named after a
//! table of one index is a margin, and fills that table.
//!
//! ```text
//!         U   V   supply
//! P       4   6   50         cost[P,U] = 4,  cost[P,V] = 6,  supply[P] = 50
//! demand  30  20             demand[U] = 30,  demand[V] = 20
//! ```

use std::collections::BTreeSet;

use super::{Block, KeySource, Layout, Rows, Table, Target};
use crate::base::error::{Error, Result};
use crate::input::lang::data::cell_error_at;
use crate::input::lang::data::key_order::{Clue, LABELS_COMPARED, is_a_head, is_an_end, key_order};
use crate::input::lang::data::names::{folded, is_misspelt};
use crate::input::lang::data::sheet::Row;
use crate::input::lang::syntax::Id;

/// A name of no more letters than this is like too many labels.
const SHORTEST_MARGIN: usize = 3;

/// Where the labels and the values are.
pub struct Matrix<'a> {
    /// The columns with the labels of the rows. A frame may have only row numbers instead.
    pub side: Vec<usize>,
    /// The rows with the labels of the columns.
    pub heads: Vec<usize>,
    /// How far a label stands to the left of its column: R leaves the corner cell out altogether.
    pub shift: usize,
    pub values: Vec<usize>,
    /// A word before the labels of the rows, such as `From`.
    pub side_banner: Option<&'a str>,
}

impl<'a> Table<'a> {
    pub(super) fn read_as_matrix(
        mut self,
        matrix: Matrix<'a>,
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
            self.keys_of(&matrix, target)?.into_iter().unzip();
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
            self.check_for_misspelt_margins(&block, &matrix, target, layout)?;
        }
        let is_read =
            |column: &usize| matrix.side.contains(column) || matrix.values.contains(column);
        let remarks = self.head.cells().filter(|cell| !is_read(&(cell.column + matrix.shift)));
        layout.unused.extend(remarks.map(|cell| self.unused(cell)));
        layout.blocks.push(block);
        Ok(())
    }

    /// Where each key stands, and what is known about it.
    fn keys_of(
        &mut self,
        matrix: &Matrix<'a>,
        target: Target,
    ) -> Result<Vec<(KeySource, Clue<'a>)>> {
        let sheet = self.view.sheet;
        let corner = |column: usize| if matrix.shift == 0 { self.head.text(column) } else { "" };
        let mut down: Vec<&str> = matrix.side.iter().map(|&column| corner(column)).collect();
        let level_name =
            |row: usize| sheet.frame.as_ref().map_or("", |frame| &frame.heading_names[row]);
        let mut across: Vec<&str> = matrix.heads.iter().map(|&row| level_name(row)).collect();
        if let (None, &[corner]) = (&sheet.frame, &down[..]) {
            [down, across] = self.names_of_sides(corner, matrix, target)?.map(|name| vec![name]);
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
        Ok(keys)
    }

    /// What a sheet calls the labels of its rows, and those of its columns. Either may be empty.
    fn names_of_sides(
        &mut self,
        corner: &'a str,
        matrix: &Matrix<'a>,
        target: Target,
    ) -> Result<[&'a str; 2]> {
        let names = self.view.names;
        let (view, head) = (self.view, self.head);
        let is_a_key =
            |text: &str| self.names_any_axis(text, target.axes) || view.names_a_key(text);
        // pandas writes the name of the rows into a row of its own, under that of the columns.
        let own_row = self.rows().next().filter(|row| row.cells().len() == 1);
        if let Some(down) = own_row.map(|row| row.text(matrix.side[0])).filter(|it| is_a_key(it)) {
            self.body.range.start += 1;
            return Ok([down, corner]);
        }
        let above = head.index.checked_sub(1).and_then(|row| view.banner(view.sheet.row(row)));
        if above.is_some() || matrix.side_banner.is_some() {
            return Ok([matrix.side_banner.unwrap_or(corner), above.unwrap_or("")]);
        }
        if let Some((down, across)) = corner.split_once(['/', '\\']) {
            let halves = [down.trim(), across.trim()];
            let bare = |half: &'a str| half.split(' ').next().filter(|it| is_an_end(&folded(it)));
            return Ok(halves.map(|it| if is_a_key(it) { bare(it).unwrap_or(it) } else { "" }));
        }
        if target.axes[0].set == target.axes[1].set && is_a_head(&folded(corner)) {
            let message = format!("`{corner}` could name the rows of the matrix, or its columns");
            let advice = "write both in the corner, the rows first, as in `from\\to`";
            return Err(self.error(matrix.side[0], &message).advise(advice));
        }
        // A margin on the right has a value for each row.
        let last =
            matrix.values.last().map_or("", |&it| head.text(it.saturating_sub(matrix.shift)));
        let of_margin = names.named(last).and_then(|(_, id)| match names.axes(id) {
            [axis] if !is_a_key(corner) => axis.set,
            _ => None,
        });
        Ok([of_margin.map_or(corner, |set| names.name(set)), ""])
    }

    /// Labels that fill a set are never found wrong later, so here is the only chance to doubt
    /// them.
    fn check_sides_meet(&self, clues: &[Clue], target: Target) -> Result<()> {
        let names = self.view.names;
        let [down, across] = [&clues[0].labels, &clues[1].labels];
        let fills_one_set = target.axes[0].set == target.axes[1].set
            && names.elements_on(&target.axes[0]).is_none();
        let is_whole = |labels: &Vec<String>| (1..LABELS_COMPARED).contains(&labels.len());
        if !fills_one_set || !is_whole(down) || !is_whole(across) {
            return Ok(());
        }
        let only_down = || down.iter().filter(|label| !across.contains(label));
        let twin = |label: &String| {
            across.iter().find(|&other| !down.contains(other) && is_misspelt(label, other))
        };
        let message = if let Some((one, other)) = only_down().find_map(|it| Some((it, twin(it)?))) {
            format!("the row `{one}` and the column `{other}` would be two elements of one set")
        } else if only_down().count() == down.len() {
            let (one, other) = (&down[0], &across[0]);
            format!(
                "no label of a row, such as `{one}`, is also that of a column, such as `{other}`, \
                 though both are elements of one set"
            )
        } else {
            return Ok(());
        };
        let advice = "spell them alike, or list the set in the model, or declare two sets";
        Err(self.error(self.columns[0], &message).advise(advice))
    }

    /// A last row or column that is nearly named after a table would become an element.
    fn check_for_misspelt_margins(
        &self,
        block: &Block,
        matrix: &Matrix,
        target: Target,
        layout: &Layout,
    ) -> Result<()> {
        let names = self.view.names;
        if target.axes.iter().all(|axis| names.elements_on(axis).is_some()) {
            return Ok(());
        }
        let last_column =
            block.columns.last().map(|&it| (self.head, it.saturating_sub(matrix.shift)));
        let last_row = block.rows.of(self.view.sheet).last().zip(matrix.side.first().copied());
        for (row, column) in last_column.into_iter().chain(last_row) {
            let label = row.text(column);
            let is_meant = |&(name, id): &(&str, Id)| {
                names.axes(id).len() == 1
                    && names.supplied[id].is_none()
                    && layout.blocks.iter().all(|block| block.table != id)
                    && name.len() > SHORTEST_MARGIN
                    && label.split(' ').any(|word| is_misspelt(word, name))
            };
            if let Some((name, _)) = names.all().filter(is_meant).min() {
                let message = format!("`{label}` could be an element, or the values of `{name}`");
                let error = Error::invalid(message)
                    .with_hint(format!("rename it to `{name}`, or list the sets in the model"));
                return Err(cell_error_at(row.at(column), error));
            }
        }
        Ok(())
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
