//! Data from outside the model: `--set`, JSON, and tables in CSV, TSV or xlsx.

mod columns;
mod json;
mod numbers;
mod sheet;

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
    let mut reader = Reader { script, symbols, limits, warnings, supplied, file: String::new() };
    let is_wanted = |name: &str| !data.lenient || symbols.find(name).is_some();
    for file in data.files.iter().filter(|file| file.target.as_deref().is_none_or(is_wanted)) {
        reader.file.clone_from(&file.name);
        reader.read_file(file).map_err(|error| error.in_file(&file.name))?;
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
        if file.bytes.starts_with(b"PK\x03\x04") {
            return self.read_workbook(&file.bytes, target);
        }
        if file.bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            return Err(
                Error::invalid("this is an old or encrypted Excel file").advise("save it as xlsx or CSV")
            );
        }
        let source = Source::decode(&file.name, &file.bytes);
        let is_json =
            Path::new(&file.name).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
        if is_json || source.text.trim_start().starts_with('{') {
            return self.read_json(&source, target);
        }
        self.read_sheet(&sheet::delimited(&source.text)?, target)
    }

    fn read_workbook(&mut self, bytes: &[u8], target: Option<Id>) -> Result<()> {
        let mut sheets = sheet::workbook(bytes, self.limits)?;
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
        let (file, several) = (self.file.clone(), sheets.len() > 1);
        let mut used = false;
        for (name, sheet) in &sheets {
            if several {
                self.file = format!("{file}, sheet {name}");
            }
            if several && self.header(sheet).is_none() {
                self.warn(
                    Location::Unknown,
                    "no column is named after a set or a parameter, so the sheet is not used",
                );
            } else {
                used = self.read_sheet(sheet, target).map(|()| true)?;
            }
        }
        if used {
            Ok(())
        } else {
            Err(Error::invalid("no sheet has a column named after a set or a parameter"))
        }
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
