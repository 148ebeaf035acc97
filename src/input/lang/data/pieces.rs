//! A file in, its pieces out: the sheets of a workbook, a table of text, or the members of a JSON
//! object. Nothing is read from them yet.

use std::path::Path;

use serde::de::IgnoredAny;

use super::given::DataFile;
use super::json::{self, Value};
use super::layout::{Unused, has_a_name, names_its_values};
use super::sheet::Sheet;
use super::{Reader, delimited, is_workbook, workbook};
use crate::base::error::{Error, Result};
use crate::base::remedy::Remedy;
use crate::base::source::Source;
use crate::input::lang::syntax::Id;

const BEFORE_A_SHEET: &str = ", sheet ";

pub struct Piece {
    /// What messages call it: the file, and the sheet if there are several.
    pub place: String,
    pub content: Content,
}

pub enum Content {
    Value {
        table: Id,
        value: Value,
        is_from_python: bool,
    },
    /// Its headings say what it fills.
    Sheet(Sheet),
    /// It is given for this set or table.
    SheetFor(Id, Sheet),
    /// It is only named after this table, and gives way to other data.
    NamedSheet(Id, Sheet),
}

/// Whether values came from this file, or from one of its sheets.
pub fn is_part_of(origin: &str, file: &str) -> bool {
    origin
        .strip_prefix(file)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with(BEFORE_A_SHEET))
}

impl Reader<'_> {
    pub(super) fn pieces(&mut self, file: &DataFile) -> Result<Vec<Piece>> {
        let target = file.target.as_deref().map(|name| self.target(name)).transpose()?;
        let bytes = file.bytes(self.limits)?;
        if is_workbook(&bytes) {
            return self.sheets(workbook::read(&bytes, self.limits)?, &file.name, target);
        }
        let source = Source::decode(&file.name, &bytes);
        let is_json =
            Path::new(&file.name).extension().is_some_and(|it| it.eq_ignore_ascii_case("json"));
        let is_one_value =
            target.is_some() && serde_json::from_str::<IgnoredAny>(&source.text).is_ok();
        let contents = if is_json || is_one_value || source.text.trim_start().starts_with('{') {
            self.members(json::parse(&source)?, &file.name, target)?
        } else {
            let names = self.names();
            vec![Content::of(target, delimited::read(&source, |cell| names.named(cell).is_some())?)]
        };
        Ok(contents
            .into_iter()
            .map(|content| Piece { place: file.name.clone(), content })
            .collect())
    }

    fn members(&mut self, value: Value, file: &str, target: Option<Id>) -> Result<Vec<Content>> {
        let mut members = match (value, target) {
            (Value::Frame(frame), _) => return Ok(vec![Content::of(target, frame.sheet()?)]),
            (value, Some(table)) => {
                return Ok(vec![Content::Value { table, value, is_from_python: false }]);
            }
            (Value::Object(members), None) => members,
            _ => {
                return Err(
                    Error::invalid("expected a JSON object").with_remedy(Remedy::NameTheTable)
                );
            }
        };
        let is_from_python = json::take_python_mark(&mut members);
        let mut contents = Vec::new();
        let tables: Vec<Option<Id>> =
            members.iter().map(|(name, _)| self.member_named(name, &members)).collect();
        for ((name, value), table) in members.into_iter().zip(tables) {
            match (table, value) {
                (None, _) => {
                    self.unused.push((file.to_owned(), Unused::named(&name)));
                }
                (Some(table), Value::Frame(frame)) => {
                    contents.push(Content::SheetFor(table, frame.sheet()?));
                }
                (Some(table), value) => {
                    contents.push(Content::Value { table, value, is_from_python });
                }
            }
        }
        Ok(contents)
    }

    /// Beside the member `n`, a member `N` is something else. Alone, a single letter in another
    /// case may be too.
    fn member_named(&self, name: &str, members: &[(String, Value)]) -> Option<Id> {
        let (declared, id) = self.names().named(name.trim())?;
        let is_taken =
            || members.iter().any(|(other, _)| other == declared) || declared.chars().count() == 1;
        (declared == name.trim() || !is_taken()).then_some(id)
    }

    fn sheets(
        &mut self,
        mut sheets: Vec<(String, Sheet)>,
        file: &str,
        target: Option<Id>,
    ) -> Result<Vec<Piece>> {
        if let Some(table) = target {
            keep_sheet_for(self.names().name(table), &mut sheets)?;
        }
        let has_several = sheets.len() > 1;
        let mut pieces = Vec::new();
        for (name, sheet) in sheets {
            let names = self.names();
            let place =
                if has_several { format!("{file}{BEFORE_A_SHEET}{name}") } else { file.to_owned() };
            let may_fill_it = |&id: &Id| !names.axes(id).is_empty() || !has_a_name(&sheet, &names);
            let named = names.named(name.trim()).map(|(_, id)| id).filter(may_fill_it);
            let is_hidden = sheet.is_hidden;
            let content = match named
                .filter(|_| target.is_none() && !names_its_values(&sheet, &names))
            {
                Some(table) => Content::NamedSheet(table, sheet),
                None if has_several && !has_a_name(&sheet, &names) => {
                    let headings = sheet.row(0).cells().map(|cell| cell.text.to_owned());
                    self.unused_sheets.push((place, [name].into_iter().chain(headings).collect()));
                    continue;
                }
                None => Content::of(target, sheet),
            };
            if is_hidden {
                self.warnings.push(
                    Error::invalid("this sheet is hidden, and is read all the same")
                        .in_file(&place),
                );
            }
            pieces.push(Piece { place, content });
        }
        if pieces.is_empty() {
            let message =
                "no sheet is named after a table, or has a column named after a set or a parameter";
            return Err(Error::invalid(message));
        }
        Ok(pieces)
    }
}

impl Content {
    fn of(target: Option<Id>, sheet: Sheet) -> Self {
        match target {
            Some(table) => Content::SheetFor(table, sheet),
            None => Content::Sheet(sheet),
        }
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
