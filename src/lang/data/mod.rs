//! Data from outside the model: `--set`, JSON, and tables as text or in a workbook.

mod cells;
mod columns;
mod dates;
mod delimited;
mod json;
mod layout;
mod matrix;
mod numbers;
mod scalars;
mod sheet;
mod workbook;

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::parse;
use super::resolve::Symbols;
use super::syntax::{Datum, Id, Item, List, Location, Role, Script, Type};
use super::tables::Ordered;
use crate::base::error::{Error, Result};
use crate::base::limits::Limits;
use crate::base::source::Source;
use crate::base::text::did_you_mean;
use sheet::Sheet;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Data {
    pub assignments: Vec<(String, String)>,
    pub files: Vec<DataFile>,
    /// Data for a name that the model lacks is passed over, as when one instance feeds many students' models.
    pub lenient: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DataFile {
    /// The one set or table that the whole file fills.
    pub target: Option<String>,
    pub name: String,
    pub bytes: Vec<u8>,
}

pub struct Supplied {
    pub list: List,
    pub file: String,
}

struct Reader<'a> {
    script: &'a Script,
    symbols: &'a Symbols,
    limits: &'a Limits,
    warnings: &'a mut Vec<Error>,
    supplied: Vec<Option<Supplied>>,
    /// The file that is being read.
    file: String,
    /// Sheets that are named after a table. Each fills it in the end, unless something else has.
    named_sheets: Vec<NamedSheet>,
}

struct NamedSheet {
    table: Id,
    workbook: String,
    place: String,
    sheet: Sheet,
}

/// What the data gives to each declaration.
pub fn read(
    data: &Data,
    script: &Script,
    symbols: &Symbols,
    limits: &Limits,
    warnings: &mut Vec<Error>,
) -> Result<Vec<Option<Supplied>>> {
    let supplied = script.declarations.iter().map(|_| None).collect();
    let mut reader =
        Reader { script, symbols, limits, warnings, supplied, file: String::new(), named_sheets: Vec::new() };
    let is_wanted = |name: &str| !data.lenient || symbols.find(name).is_some();
    for file in data.files.iter().filter(|file| file.target.as_deref().is_none_or(is_wanted)) {
        reader.file.clone_from(&file.name);
        reader.read_file(file).map_err(|error| error.in_file(&file.name))?;
    }
    for named in std::mem::take(&mut reader.named_sheets) {
        reader.read_named_sheet(&named).map_err(|error| error.in_file(&named.workbook))?;
    }
    for (name, value) in data.assignments.iter().filter(|(name, _)| is_wanted(name)) {
        reader.assign(name, value)?;
    }
    reader.fill_from_keys();
    Ok(reader.supplied)
}

pub fn cell_error(file: &str, at: Location, message: &str) -> Error {
    match at {
        Location::Cell { row, column } => {
            Error::invalid(format!("row {row}, column {column}: {message}")).at_cell(file, row, column)
        }
        _ => Error::invalid(message).in_file(file),
    }
}

impl Reader<'_> {
    fn read_file(&mut self, file: &DataFile) -> Result<()> {
        let target = file.target.as_deref().map(|name| self.target(name)).transpose()?;
        if workbook::is_workbook(&file.bytes) {
            return self.read_workbook(&file.bytes, target);
        }
        let source = Source::decode(&file.name, &file.bytes);
        let is_json =
            Path::new(&file.name).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
        if is_json || source.text.trim_start().starts_with('{') {
            return self.read_json(&source, target);
        }
        let sheet = delimited::read(&source, |row| self.named_columns(row).len())?;
        self.read_sheet(&sheet, target)
    }

    fn read_workbook(&mut self, bytes: &[u8], target: Option<Id>) -> Result<()> {
        let mut sheets = workbook::read(bytes, self.limits)?;
        let wanted = |name: &str| {
            target.is_some_and(|id| name.trim().eq_ignore_ascii_case(&self.script.declarations[id].name.text))
        };
        if sheets.iter().any(|(name, _)| wanted(name)) {
            sheets.retain(|(name, _)| wanted(name));
        }
        if target.is_some() && sheets.len() > 1 {
            return Err(Error::invalid("the workbook has several sheets")
                .advise("name the sheet after the table that it fills"));
        }
        let workbook = self.file.clone();
        let several = sheets.len() > 1;
        let mut used = false;
        for (name, sheet) in sheets {
            if several {
                self.file = format!("{workbook}, sheet {name}");
            }
            if sheet.is_hidden && (self.header(&sheet).is_some() || self.named(name.trim()).is_some()) {
                self.warn(Location::Unknown, "this sheet is hidden, and is read all the same");
            }
            if let Some(table) = self.table_named_by(&name, &sheet).filter(|_| target.is_none()) {
                self.named_sheets.push(NamedSheet {
                    table,
                    workbook: workbook.clone(),
                    place: self.file.clone(),
                    sheet,
                });
                used = true;
            } else if several && self.header(&sheet).is_none() {
                self.warn(
                    Location::Unknown,
                    "no column is named after a set or a parameter, so the sheet is not used",
                );
            } else {
                self.read_sheet(&sheet, target)?;
                used = true;
            }
        }
        if used {
            Ok(())
        } else {
            Err(Error::invalid(
                "no sheet is named after a table, or has a column named after a set or a parameter",
            ))
        }
    }

    /// The table that a sheet is named after, unless the sheet's header says what it holds.
    fn table_named_by(&self, name: &str, sheet: &Sheet) -> Option<Id> {
        let table = self.named(name.trim())?.1;
        let columns = self.header(sheet).map_or(Vec::new(), |header| header.1);
        let has_values = columns.iter().any(|column| self.role(column.id) != Role::Set);
        let lists_a_set = columns.len() == 1 && sheet.rows.iter().all(|row| row.cells.len() == 1);
        (!self.symbols.axes[table].is_empty() && !has_values && !lists_a_set).then_some(table)
    }

    fn read_named_sheet(&mut self, named: &NamedSheet) -> Result<()> {
        self.file.clone_from(&named.place);
        match &self.supplied[named.table] {
            None => self.read_sheet(&named.sheet, Some(named.table)),
            Some(earlier) if earlier.file == named.workbook => Ok(()),
            Some(earlier) => {
                let message = format!(
                    "the sheet is not used, since {} gives `{}`",
                    earlier.file,
                    self.name(named.table)
                );
                self.warn(Location::Unknown, &message);
                Ok(())
            }
        }
    }

    /// The set or table that a heading names, in any case and with blanks for underscores.
    fn named(&self, heading: &str) -> Option<(&str, Id)> {
        let folded = heading.to_lowercase().replace(' ', "_");
        let alike: Vec<_> =
            self.symbols.data_names().filter(|(name, _)| name.to_lowercase() == folded).collect();
        alike.iter().copied().find(|(name, _)| alike.len() == 1 || *name == heading)
    }

    fn name(&self, id: Id) -> &str {
        &self.script.declarations[id].name.text
    }

    fn assign(&mut self, name: &str, value: &str) -> Result<()> {
        let (id, file) = (self.target(name)?, format!("--set {name}"));
        let is_bare_text =
            self.script.declarations[id].value_type == Type::Text && !value.starts_with(['[', '\'']);
        let list = if is_bare_text {
            List::Dense(vec![Item { datum: Datum::Text(value.into()), at: Location::Unknown }])
        } else {
            parse::assigned_value(&Source::new(&file, value), self.limits)?
        };
        self.supplied[id] = Some(Supplied { list, file });
        Ok(())
    }

    fn target(&self, name: &str) -> Result<Id> {
        self.symbols.find(name).filter(|&id| self.role(id).takes_data()).ok_or_else(|| {
            Error::invalid(format!("the model has no set or parameter `{name}`"))
                .with_hint(self.suggestion(name))
        })
    }

    fn suggestion(&self, name: &str) -> Option<String> {
        did_you_mean(name, self.symbols.data_names().map(|entry| entry.0))
    }

    fn role(&self, id: Id) -> Role {
        self.script.declarations[id].role
    }

    fn supply(&mut self, id: Id, list: List) -> Result<()> {
        match self.supplied[id].replace(Supplied { list, file: self.file.clone() }) {
            None => Ok(()),
            Some(earlier) => {
                let message = format!(
                    "`{}` is given twice, here and in {}",
                    self.script.declarations[id].name.text, earlier.file
                );
                Err(self.error(Location::Unknown, &message))
            }
        }
    }

    /// A set or relation that nothing else fills takes the keys of the first table over it, fewest indices first.
    fn fill_from_keys(&mut self) {
        let mut tables: Vec<Id> =
            (0..self.supplied.len()).filter(|&id| self.supplied[id].is_some()).collect();
        tables.sort_by_key(|&id| self.symbols.axes[id].len());
        for id in tables {
            let Some(Supplied { list: List::Keyed(entries), file }) = &self.supplied[id] else { continue };
            let is_empty =
                |id: &Id| self.supplied[*id].is_none() && self.script.declarations[*id].definition.is_none();
            let axes = &self.symbols.axes[id];
            let mut filled = Vec::new();
            for set in axes.iter().filter_map(|axis| axis.set).filter(is_empty) {
                let keys = entries
                    .iter()
                    .flat_map(|entry| entry.key.iter().zip(axes))
                    .filter(|(_, axis)| axis.set == Some(set));
                let mut seen = Ordered::<Arc<str>>::default();
                let is_label = |item: &&Item| !matches!(item.datum, Datum::Position { .. });
                let elements: Vec<_> = keys
                    .map(|(item, _)| item)
                    .filter(is_label)
                    .filter(|item| seen.insert(item.datum.label()))
                    .cloned()
                    .collect();
                filled.extend((!elements.is_empty()).then_some((set, List::Dense(elements))));
            }
            if let Some(relation) = self.script.declarations[id].indices.only_relation().filter(is_empty) {
                let tuples =
                    entries.iter().map(|entry| super::syntax::Entry { key: entry.key.clone(), value: None });
                filled.push((relation, List::Keyed(tuples.collect())));
            }
            let file = file.clone();
            filled
                .into_iter()
                .for_each(|(id, list)| self.supplied[id] = Some(Supplied { list, file: file.clone() }));
        }
    }

    fn error(&self, at: Location, message: &str) -> Error {
        cell_error(&self.file, at, message)
    }

    fn warn(&mut self, at: Location, message: &str) {
        self.warnings.push(self.error(at, message));
    }

    fn warn_unused(&mut self, at: Location, what: &str, name: &str) {
        let hint = self.suggestion(name).map_or(String::new(), |hint| format!("; {hint}"));
        self.warn(at, &format!("the {what} `{name}` is not used{hint}"));
    }
}
