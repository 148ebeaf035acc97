//! What every layout asks of its cells: that they are sound, and numbers where numbers belong.

use std::sync::Arc;

use super::Reader;
use super::numbers::{Convention, Reading};
use super::sheet::{Flaw, Row};
use crate::base::error::Result;
use crate::base::text::abridged;
use crate::lang::syntax::{Datum, Id, Item, Type};

const RECALCULATE: &str = "open the workbook in a spreadsheet program, recalculate it and save it";

impl Reader<'_> {
    /// Refuses a failed or uncalculated formula in the columns that are used.
    pub(super) fn check_flaws(&mut self, rows: &[Row], is_used: impl Fn(usize) -> bool) -> Result<()> {
        let mut doubtful = None;
        for row in rows {
            for cell in row.cells.iter().filter(|cell| cell.flaw.is_some() && is_used(cell.column)) {
                let at = row.at(cell.column);
                match cell.flaw {
                    Some(Flaw::ErrorValue) => {
                        return Err(
                            self.error(at, &format!("the cell holds the error {}", cell.datum.label()))
                        );
                    }
                    Some(Flaw::Uncalculated) => {
                        return Err(self
                            .error(at, "the cell holds a formula that was never calculated")
                            .advise(RECALCULATE));
                    }
                    Some(Flaw::NoResult) => {
                        return Err(self.error(at, "the cell holds a formula without a result: it is empty, has failed, or was never calculated").advise(RECALCULATE));
                    }
                    _ => doubtful = doubtful.or(Some(at)),
                }
            }
        }
        if let Some(at) = doubtful {
            self.warn(at, &format!("this formula's 0 may never have been calculated; {RECALCULATE}"));
        }
        Ok(())
    }

    /// A spreadsheet's last row or column of sums would silently become an element.
    pub(super) fn check_not_total(&self, last: Option<Item>) -> Result<()> {
        let is_total = |item: &Item| {
            ["total", "totals", "sum", "grand total"]
                .contains(&item.datum.label().to_lowercase().trim_end_matches(':'))
        };
        match last.filter(is_total) {
            Some(item) => Err(self
                .error(
                    item.at,
                    &format!("`{}` looks like a sum of the others, not an element", item.datum.label()),
                )
                .advise("delete it, or move it from the end if it is an element")),
            None => Ok(()),
        }
    }

    pub(super) fn value(
        &self,
        id: Id,
        item: Item,
        convention: Convention,
        entry_name: &dyn Fn() -> String,
    ) -> Result<Item> {
        let Datum::Text(text) = &item.datum else { return Ok(item) };
        let fault = |what: &str| {
            self.error(item.at, &format!("`{}` {what}, for `{}`", abridged(text, 60), entry_name()))
        };
        match convention.read(text) {
            _ if self.script.declarations[id].value_type == Type::Text => Ok(item),
            Reading::Number(value) => Ok(Item { datum: Datum::Number(value), at: item.at }),
            Reading::Text => Err(fault("is not a number")),
            Reading::Ambiguous if text.ends_with('%') => {
                Err(fault("is ambiguous").advise("write it with one decimal more"))
            }
            Reading::Ambiguous => Err(fault("is ambiguous").with_hint(format!(
                "write {} if the mark separates thousands, or {text}0 if it is a decimal mark",
                text.replace(['.', ','], "")
            ))),
        }
    }
}

pub fn labels(key: &[Item]) -> Vec<Arc<str>> {
    key.iter().map(|item| item.datum.label()).collect()
}
