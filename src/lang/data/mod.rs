//! Data from outside the model: single values, JSON, and tables as text or in a workbook.
//!
//! [`Data`] goes in, and for each set or table that it fills a [`List`] comes out, the same as if
//! the values stood in the model's text. A file of tables takes two steps: `delimited` or
//! `workbook` cuts it into sheets of cells, and `layout` finds out what the cells mean.

mod cells;
mod columns;
mod dates;
mod delimited;
mod given;
mod header;
mod implied;
mod json;
mod layout;
mod matrix;
mod numbers;
mod scalars;
mod sheet;
mod workbook;
mod worksheets;

use std::path::Path;

use serde::de::IgnoredAny;

pub use given::{Assignment, Data};
pub use workbook::is_workbook;
pub use worksheets::is_part_of;

use super::parse;
use super::resolve::Symbols;
use super::syntax::{Datum, Id, Item, List, Location, Role, Script, Type};
use crate::base::error::{Error, Result};
use crate::base::limits::Limits;
use crate::base::source::Source;
use crate::base::text::did_you_mean;
use given::DataFile;
use worksheets::NamedSheet;

/// The values of one declaration, and the file that they came from.
pub struct Supplied {
    pub list: List,
    pub file: String,
    pub is_matrix: bool,
}

impl Supplied {
    fn new(list: List, file: &str) -> Self {
        Self { list, file: file.to_owned(), is_matrix: false }
    }
}

struct Reader<'a> {
    script: &'a Script,
    symbols: &'a Symbols,
    limits: &'a Limits,
    warnings: &'a mut Vec<Error>,
    /// What each declaration has been given so far.
    supplied: Vec<Option<Supplied>>,
    /// The file that is being read.
    file: String,
    /// Sheets that are named after a table. Each fills it in the end, unless something else has.
    named_sheets: Vec<NamedSheet>,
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
    let mut reader = Reader {
        script,
        symbols,
        limits,
        warnings,
        supplied,
        file: String::new(),
        named_sheets: Vec::new(),
    };
    let is_wanted = |name: &str| !data.lenient || symbols.find(name).is_some();
    for file in data.files.iter().filter(|file| file.target.as_deref().is_none_or(is_wanted)) {
        reader.file.clone_from(&file.name);
        reader.read_file(file).map_err(|error| error.in_file(&file.name))?;
    }
    reader.read_named_sheets()?;
    for assignment in data.assignments.iter().filter(|assignment| is_wanted(&assignment.name)) {
        reader.assign(assignment)?;
    }
    reader.fill_from_keys();
    Ok(reader.supplied)
}

pub fn cell_error(file: &str, at: Location, message: &str) -> Error {
    match at {
        Location::Cell { row, column } => {
            Error::invalid(format!("row {row}, column {column}: {message}"))
                .at_cell(file, row, column)
        }
        _ => Error::invalid(message).in_file(file),
    }
}

impl Reader<'_> {
    fn read_file(&mut self, file: &DataFile) -> Result<()> {
        let target = file.target.as_deref().map(|name| self.target(name)).transpose()?;
        let bytes = file.bytes(self.limits)?;
        if is_workbook(&bytes) {
            return self.read_workbook(&bytes, target);
        }
        let source = Source::decode(&file.name, &bytes);
        let is_json = Path::new(&file.name)
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
        let is_one_value =
            target.is_some() && serde_json::from_str::<IgnoredAny>(&source.text).is_ok();
        if is_json || is_one_value || source.text.trim_start().starts_with('{') {
            return self.read_json(&source, target);
        }
        let sheet = delimited::read(&source, |row| self.named_columns(row).len())?;
        self.read_sheet(&sheet, target)
    }

    fn assign(&mut self, Assignment { name, value, origin }: &Assignment) -> Result<()> {
        let id = self.target(name)?;
        let is_bare_text = self.holds_text(id) && !value.starts_with(['[', '\'']);
        let list = if is_bare_text {
            let datum = Datum::Text(value.as_str().into());
            List::Dense(vec![Item { datum, at: Location::Unknown }])
        } else {
            parse::assigned_value(&Source::new(origin, value), self.limits)?
        };
        self.supplied[id] = Some(Supplied::new(list, origin));
        Ok(())
    }

    fn supply(&mut self, id: Id, list: List) -> Result<()> {
        let supplied = Supplied::new(list, &self.file);
        if let Some(earlier) = self.supplied[id].replace(supplied) {
            let name = self.name(id);
            let message = format!("`{name}` is given twice, here and in {}", earlier.file);
            return Err(self.error(Location::Unknown, &message).advise("remove one of the two"));
        }
        Ok(())
    }

    /// The set or table of exactly this name.
    fn target(&self, name: &str) -> Result<Id> {
        match self.symbols.find(name) {
            Some(id) if self.role(id).takes_data() => Ok(id),
            _ => {
                let error = Error::invalid(format!("the model has no set or parameter `{name}`"));
                Err(error.with_hint(self.suggestion(name)))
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

    fn suggestion(&self, written: &str) -> Option<String> {
        did_you_mean(written, self.symbols.data_names().map(|(name, _)| name))
    }

    fn name(&self, id: Id) -> &str {
        &self.script.declarations[id].name.text
    }

    fn role(&self, id: Id) -> Role {
        self.script.declarations[id].role
    }

    /// The number of a table's indices.
    fn arity(&self, id: Id) -> usize {
        self.symbols.axes[id].len()
    }

    fn holds_text(&self, id: Id) -> bool {
        self.script.declarations[id].value_type == Type::Text
    }

    /// Neither the model nor the data so far gives it any values.
    fn is_unfilled(&self, id: Id) -> bool {
        self.supplied[id].is_none() && self.script.declarations[id].definition.is_none()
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
