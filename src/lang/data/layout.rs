//! Tells which of three layouts a sheet has, and hands it to the module that reads that one.
//!
//! ```text
//! columns under a header     a matrix        names beside values
//! i  j  km                      A  B         budget  100
//! A  B  7                    A  0  7         trucks  3
//! B  A  9                    B  9  0
//! ```
//!
//! A `target` is the one set or table that the whole sheet is given for. A matrix needs one, since
//! nothing in it says what it holds.

use rustc_hash::FxHashSet;

use super::Reader;
use super::header::{Header, ends_of_arcs};
use super::numbers::is_number;
use super::sheet::{Row, Sheet};
use crate::base::error::{Error, Result};
use crate::base::remedy::Remedy;
use crate::base::text::some_of;
use crate::lang::syntax::{Datum, Id, Location, Role};

/// A hint lists this many of the model's names.
const NAMES_SHOWN: usize = 8;

impl Reader<'_> {
    pub(super) fn read_sheet(&mut self, sheet: &Sheet, target: Option<Id>) -> Result<()> {
        let header = self.header(sheet);
        let named = header.iter().flat_map(|header| &header.columns);
        let named_keys = named.filter(|column| self.role(column.id) == Role::Set).count();
        if target.is_none()
            && named_keys == 0
            && let Some(first) = self.first_setting(sheet)
        {
            return self.read_settings(sheet, first);
        }
        if let Some(id) = target
            && self.arity(id) == 2
            && named_keys < 2
            && !self.is_list_of_pairs(sheet, id)
        {
            return self.read_matrix(sheet, id);
        }
        let Some(mut header) = header.or_else(|| self.header_without_names(sheet, target?)) else {
            return Err(self.no_header());
        };
        self.warn_of_settings_in_title(&sheet.rows[..header.row]);
        self.adopt_keys(&sheet.rows[header.row], &mut header.columns, target)?;
        self.read_columns(sheet, header, target)
    }

    /// A sheet that is given for a table with indices may have headings of its own.
    fn header_without_names(&self, sheet: &Sheet, target: Id) -> Option<Header> {
        if self.arity(target) == 0 {
            return None;
        }
        Some(Header { row: sheet.first_row()?, columns: Vec::new() })
    }

    fn no_header(&self) -> Error {
        let mut names: Vec<_> = self.symbols.data_names().map(|(name, _)| name).collect();
        names.sort_unstable();
        self.error(Location::Unknown, "no row names a set or a parameter of the model")
            .with_hint(format!("name the columns after {}", some_of(names, NAMES_SHOWN)))
            .with_remedy(Remedy::NameTheMatrix)
    }

    /// `from,to,km` above `1,2,5` could be a matrix with the columns `to` and `km`. It is one
    /// unless a sign says no.
    fn is_list_of_pairs(&self, sheet: &Sheet, id: Id) -> bool {
        let Some(header) = sheet.first_row() else { return false };
        let head = &sheet.rows[header];
        let rows = &sheet.rows[header + 1..];
        let columns: Vec<usize> = head.filled_columns().collect();
        let [first, second, ..] = columns[..] else { return false };
        let lies_under_head =
            |row: &Row| row.filled_columns().next() == Some(first) && row.width() <= head.width();
        if !rows.iter().all(lies_under_head) {
            return false;
        }
        if ends_of_arcs(head).is_some() {
            return true;
        }

        let has_names_inside = !self.holds_text(id)
            && holds_only(rows, second, |datum| !is_number(datum))
            && (columns.len() == 2
                || columns[2..].iter().any(|&column| holds_only(rows, column, is_number)));
        let labels: FxHashSet<_> =
            rows.iter().filter_map(|row| row.datum(first)).map(Datum::label).collect();
        let has_headings = head
            .cells
            .iter()
            .all(|cell| !is_number(&cell.datum) && !labels.contains(&cell.datum.label()));
        let repeats_a_label = labels.len() < rows.len() && columns.len() <= 3;
        // A matrix over one set has the same labels on both sides.
        let axes = &self.symbols.axes[id];
        let has_numbered_nodes = axes[0].set == axes[1].set
            && holds_only(rows, first, is_whole)
            && holds_only(rows, second, is_whole);
        has_names_inside || (has_headings && (repeats_a_label || has_numbered_nodes))
    }
}

/// Every row has a cell in this column, and each of them passes the test.
fn holds_only(rows: &[Row], column: usize, test: fn(&Datum) -> bool) -> bool {
    rows.iter().all(|row| row.datum(column).is_some_and(test))
}

fn is_whole(datum: &Datum) -> bool {
    datum.as_integer().is_some()
}
