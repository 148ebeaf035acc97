//! Decides what each sheet of a workbook fills: what its header names, or else the table that the
//! sheet itself is named after.

use super::sheet::Sheet;
use super::{Reader, workbook};
use crate::base::error::{Error, Result};
use crate::lang::syntax::{Id, Location, Role};

const BEFORE_A_SHEET: &str = ", sheet ";

/// Whether values came from this file, or from one of its sheets.
pub fn is_part_of(origin: &str, file: &str) -> bool {
    origin
        .strip_prefix(file)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with(BEFORE_A_SHEET))
}

/// A sheet that is named after a table, and waits until all files have been read.
pub struct NamedSheet {
    table: Id,
    workbook: String,
    /// What messages call it: the workbook, and the sheet if there are several.
    place: String,
    sheet: Sheet,
}

impl Reader<'_> {
    pub(super) fn read_workbook(&mut self, bytes: &[u8], target: Option<Id>) -> Result<()> {
        let mut sheets = workbook::read(bytes, self.limits)?;
        if let Some(table) = target {
            keep_sheet_for(self.name(table), &mut sheets)?;
        }
        let workbook = self.file.clone();
        let has_several = sheets.len() > 1;
        let mut is_used = false;
        for (name, sheet) in sheets {
            if has_several {
                self.file = format!("{workbook}{BEFORE_A_SHEET}{name}");
            }
            self.warn_if_hidden(&name, &sheet);
            if target.is_none()
                && let Some(table) = self.table_named_by(&name, &sheet)
            {
                let workbook = workbook.clone();
                let place = self.file.clone();
                self.named_sheets.push(NamedSheet { table, workbook, place, sheet });
                is_used = true;
            } else if has_several && self.header(&sheet).is_none() {
                self.warn(
                    Location::Unknown,
                    "no column is named after a set or a parameter, so the sheet is not used",
                );
            } else {
                self.read_sheet(&sheet, target)?;
                is_used = true;
            }
        }
        if !is_used {
            return Err(Error::invalid(
                "no sheet is named after a table, or has a column named after a set or a parameter",
            ));
        }
        Ok(())
    }

    fn warn_if_hidden(&mut self, name: &str, sheet: &Sheet) {
        if sheet.is_hidden && (self.header(sheet).is_some() || self.named(name.trim()).is_some()) {
            self.warn(Location::Unknown, "this sheet is hidden, and is read all the same");
        }
    }

    /// The table that a sheet is named after, unless the sheet's header says what it holds.
    fn table_named_by(&self, name: &str, sheet: &Sheet) -> Option<Id> {
        let (_, table) = self.named(name.trim())?;
        let columns = self.header(sheet).map_or(Vec::new(), |header| header.columns);
        let has_values = columns.iter().any(|column| self.role(column.id) != Role::Set);
        let lists_a_set = columns.len() == 1 && sheet.rows.iter().all(|row| row.cells.len() == 1);
        (self.arity(table) > 0 && !has_values && !lists_a_set).then_some(table)
    }

    pub(super) fn read_named_sheets(&mut self) -> Result<()> {
        for named in std::mem::take(&mut self.named_sheets) {
            self.read_named_sheet(&named).map_err(|error| error.in_file(&named.workbook))?;
        }
        Ok(())
    }

    fn read_named_sheet(&mut self, named: &NamedSheet) -> Result<()> {
        self.file.clone_from(&named.place);
        let Some(earlier) = &self.supplied[named.table] else {
            return self.read_sheet(&named.sheet, Some(named.table));
        };
        if earlier.file != named.workbook {
            let name = self.name(named.table);
            let message = format!("the sheet is not used, since {} gives `{name}`", earlier.file);
            self.warn(Location::Unknown, &message);
        }
        Ok(())
    }
}

/// A workbook that is given for one table has a sheet of that name, or no more than one sheet.
fn keep_sheet_for(table: &str, sheets: &mut Vec<(String, Sheet)>) -> Result<()> {
    let is_wanted = |name: &str| name.trim().eq_ignore_ascii_case(table);
    if sheets.iter().any(|(name, _)| is_wanted(name)) {
        sheets.retain(|(name, _)| is_wanted(name));
    }
    if sheets.len() > 1 {
        return Err(Error::invalid("the workbook has several sheets")
            .advise("name the sheet after the table that it fills"));
    }
    Ok(())
}
