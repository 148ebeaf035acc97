//! What every layout asks of its cells: that they are sound, and numbers where numbers belong.

use std::sync::Arc;

use super::Reader;
use super::numbers::{Convention, Reading};
use super::sheet::{Flaw, Row};
use crate::base::error::{Error, Result};
use crate::base::text::abridged;
use crate::lang::syntax::{Datum, Id, Item, Location};

const RECALCULATE: &str = "open the workbook in a spreadsheet program, recalculate it and save it";
const UNCALCULATED: &str = "the cell holds a formula that was never calculated";
const NO_RESULT: &str = "the cell holds a formula without a result: \
    it is empty, has failed, or was never calculated";
/// What people call a row or a column of sums.
const TOTALS: [&str; 4] = ["total", "totals", "sum", "grand total"];
/// A message quotes this many characters of a cell.
const QUOTED_LENGTH: usize = 60;

impl Reader<'_> {
    /// Refuses a failed or uncalculated formula in the columns that are used.
    pub(super) fn check_flaws(
        &mut self,
        rows: &[Row],
        is_used: impl Fn(usize) -> bool,
    ) -> Result<()> {
        let mut first_doubtful = None;
        for row in rows {
            for cell in &row.cells {
                let Some(flaw) = cell.flaw else { continue };
                if !is_used(cell.column) {
                    continue;
                }
                let at = row.at(cell.column);
                match flaw {
                    Flaw::ErrorValue => {
                        let message = format!("the cell holds the error {}", cell.datum.label());
                        return Err(self.error(at, &message));
                    }
                    Flaw::Uncalculated => {
                        return Err(self.error(at, UNCALCULATED).advise(RECALCULATE));
                    }
                    Flaw::NoResult => return Err(self.error(at, NO_RESULT).advise(RECALCULATE)),
                    Flaw::PerhapsUncalculated => first_doubtful = first_doubtful.or(Some(at)),
                }
            }
        }
        if let Some(at) = first_doubtful {
            let message = format!("this formula's 0 may never have been calculated; {RECALCULATE}");
            self.warn(at, &message);
        }
        Ok(())
    }

    /// A spreadsheet's last row or column of sums would silently become an element.
    pub(super) fn check_not_total(&self, last: Option<Item>) -> Result<()> {
        let Some(item) = last else { return Ok(()) };
        let label = item.datum.label();
        let folded = label.to_lowercase();
        if TOTALS.contains(&folded.trim_end_matches(':')) {
            let message = format!("`{label}` looks like a sum of the others, not an element");
            let advice = "delete it, or move it from the end if it is an element";
            return Err(self.error(item.at, &message).advise(advice));
        }
        Ok(())
    }

    /// A cell as the value of a table at `key`. Text becomes a number, unless the table holds text.
    pub(super) fn value(
        &self,
        id: Id,
        key: &[Item],
        item: Item,
        convention: Convention,
    ) -> Result<Item> {
        if self.holds_text(id) {
            return Ok(item);
        }
        let Datum::Text(text) = &item.datum else { return Ok(item) };
        let fault = |what: &str| {
            let quoted = abridged(text, QUOTED_LENGTH);
            self.error(item.at, &format!("`{quoted}` {what}, for `{}`", self.entry_name(id, key)))
        };
        match convention.read(text) {
            Reading::Number(value) => Ok(Item { datum: Datum::Number(value), at: item.at }),
            Reading::Text => Err(fault("is not a number")),
            Reading::Ambiguous => Err(fault("is ambiguous").with_hint(how_to_disambiguate(text))),
        }
    }

    /// A cell that must hold something for `name`.
    pub(super) fn filled_cell(&self, row: &Row, column: usize, name: &str) -> Result<Item> {
        row.item(column).ok_or_else(|| self.empty_cell(row.at(column), name))
    }

    pub(super) fn empty_cell(&self, at: Location, name: &str) -> Error {
        self.error(at, &format!("the cell for `{name}` is empty"))
    }

    /// `km[Bern,Basel]`, or just the name of a table without indices.
    pub(super) fn entry_name(&self, id: Id, key: &[Item]) -> String {
        let name = self.name(id);
        if key.is_empty() { name.to_owned() } else { format!("{name}[{}]", labels(key).join(",")) }
    }
}

pub fn labels(key: &[Item]) -> Vec<Arc<str>> {
    key.iter().map(|item| item.datum.label()).collect()
}

fn how_to_disambiguate(number: &str) -> String {
    if number.ends_with('%') {
        return "write it with one decimal more".to_owned();
    }
    let whole = number.replace(['.', ','], "");
    format!("write {whole} if the mark separates thousands, or {number}0 if it is a decimal mark")
}
