//! A table of two indices, with labels before its rows and above its columns.
//!
//! ```text
//!     x  y
//! A   4  7      gives  [A,x] = 4,  [A,y] = 7,
//! B      9             [B,x] = 0,  [B,y] = 9
//! ```

use std::collections::BTreeSet;

use super::Reader;
use super::numbers::{Convention, is_number};
use super::sheet::{Row, Sheet};
use crate::base::error::Result;
use crate::base::limits::Limit;
use crate::base::text::counted;
use crate::lang::syntax::{Datum, Entry, Id, Item, List, Location, Role};

/// Where a sheet's labels and values are.
struct Matrix<'a> {
    /// The labels of the columns.
    head: &'a Row,
    rows: &'a [Row],
    /// The column with the labels of the rows.
    side: usize,
    /// How far a label stands to the left of its column: R leaves the corner cell out altogether.
    shift: usize,
    /// The columns of values.
    columns: BTreeSet<usize>,
}

impl<'a> Matrix<'a> {
    fn new(head: &'a Row, rows: &'a [Row]) -> Self {
        let side = rows.iter().filter_map(|row| row.filled_columns().next()).min().unwrap_or(0);
        let lacks_corner =
            head.datum(side).is_some() && rows.iter().all(|row| row.width() == head.width() + 1);
        let shift = usize::from(lacks_corner);
        let labelled = head.filled_columns().map(|column| column + shift);
        let filled = rows.iter().flat_map(Row::filled_columns);
        let columns = labelled.chain(filled).filter(|&column| column > side).collect();
        Self { head, rows, side, shift, columns }
    }

    /// The column of the head's cell above the labels of the rows, unless that is left out.
    fn corner(&self) -> Option<usize> {
        (self.shift == 0).then_some(self.side)
    }

    fn row_labels(&self) -> impl Iterator<Item = &Datum> {
        self.rows.iter().filter_map(|row| row.cells.first()).map(|cell| &cell.datum)
    }

    fn column_labels(&self) -> impl Iterator<Item = &Datum> {
        let corner = self.corner();
        let cells = self.head.cells.iter().filter(move |cell| Some(cell.column) != corner);
        cells.map(|cell| &cell.datum)
    }

    fn has_a_label_on_both_sides(&self) -> bool {
        let above: BTreeSet<_> = self.column_labels().map(Datum::label).collect();
        self.row_labels().any(|label| above.contains(&label.label()))
    }
}

impl Reader<'_> {
    pub(super) fn read_matrix(&mut self, sheet: &Sheet, id: Id) -> Result<()> {
        let Some(header) = sheet.first_row().filter(|header| header + 1 < sheet.rows.len()) else {
            let name = self.name(id);
            let message = format!("`{name}` needs a matrix with a row and a column of labels");
            return Err(self.error(Location::Unknown, &message));
        };
        self.check_flaws(&sheet.rows[header..], |_| true)?;
        let matrix = Matrix::new(&sheet.rows[header], &sheet.rows[header + 1..]);
        self.check_matrix(&matrix)?;
        if let Some(doubt) = self.doubt_about_labels(id, &matrix) {
            let message = format!("`{}` is read as a matrix, {doubt}", self.name(id));
            self.warn(matrix.head.at(matrix.corner().unwrap_or(0)), &message);
        }
        let convention = Convention::of_cells(sheet, matrix.rows, |column| column > matrix.side);
        let entries = self.matrix_entries(id, &matrix, convention)?;
        self.supply(id, List::Keyed(entries))?;
        if let Some(supplied) = &mut self.supplied[id] {
            supplied.is_matrix = true;
        }
        Ok(())
    }

    fn check_matrix(&self, matrix: &Matrix) -> Result<()> {
        let head = matrix.head;
        if matrix.columns.is_empty() {
            let advice = "separate its cells by tabs, commas or semicolons; spaces will not do";
            return Err(self.error(head.at(0), "the matrix has only one column").advise(advice));
        }
        if let Some(corner) = matrix.corner()
            && head.datum(corner).is_some_and(is_number)
        {
            let message = "the matrix starts with a number, so it seems to have no labels";
            let advice = "put the elements' names above the columns and before the rows, \
                and leave the corner empty";
            return Err(self.error(head.at(corner), message).advise(advice));
        }
        self.limits
            .check(Limit::Entries, matrix.rows.len().saturating_mul(matrix.columns.len()))?;
        self.check_not_total(
            matrix.columns.last().and_then(|last| head.item(last - matrix.shift)),
        )?;
        self.check_not_total(matrix.rows.last().and_then(|last| last.item(matrix.side)))
    }

    /// Labels that fill a set are never found wrong later, so here is the only chance to doubt
    /// them.
    fn doubt_about_labels(&self, id: Id, matrix: &Matrix) -> Option<&'static str> {
        let down = self.symbols.axes[id][0].set;
        let across = self.symbols.axes[id][1].set;
        let fills = |set: Option<Id>| set.is_some_and(|set| self.is_unfilled(set));
        if down == across && fills(down) && !matrix.has_a_label_on_both_sides() {
            return Some(
                "but no label of a row is also that of a column, \
                 though both are elements of one set",
            );
        }
        let has_odd_corner = matrix.corner().is_some_and(|corner| {
            matrix.head.datum(corner).is_some() && self.column(matrix.head, corner).is_none()
        });
        if (fills(down) || fills(across))
            && has_odd_corner
            && matrix.row_labels().all(is_number)
            && !matrix.column_labels().any(is_number)
        {
            return Some(
                "so the numbers in the first column are taken as labels, \
                 and the first row's names as elements",
            );
        }
        None
    }

    /// An empty cell is 0, which deserves a warning in a parameter but not in a relation.
    fn matrix_entries(
        &mut self,
        id: Id,
        matrix: &Matrix,
        convention: Convention,
    ) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        let mut empty_cells: usize = 0;
        let mut first_empty = None;
        for row in matrix.rows {
            for &column in &matrix.columns {
                let key = vec![
                    self.matrix_label(row, matrix.side)?,
                    self.matrix_label(matrix.head, column - matrix.shift)?,
                ];
                let item = match row.item(column) {
                    Some(item) => self.value(id, &key, item, convention)?,
                    None => {
                        let at = row.at(column);
                        empty_cells += 1;
                        first_empty.get_or_insert_with(|| (at, self.entry_name(id, &key)));
                        Item { datum: Datum::Number(0.0), at }
                    }
                };
                entries.push(Entry { key, value: Some(item) });
            }
        }
        if let Some((at, first)) = first_empty
            && self.role(id) == Role::Parameter
        {
            let count = counted(empty_cells, "empty cell");
            self.warn(at, &format!("the matrix has {count}, read as 0; the first is `{first}`"));
        }
        Ok(entries)
    }

    fn matrix_label(&self, row: &Row, column: usize) -> Result<Item> {
        row.item(column)
            .ok_or_else(|| self.error(row.at(column), "a label of the matrix is missing"))
    }
}
