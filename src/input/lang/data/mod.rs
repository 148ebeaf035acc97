//! Data from outside the model: single values, JSON, tables as text or in a workbook, and what the
//! Python package hands over. This is the one reader for all of them.
//!
//! [`Data`] goes in, and for each set or table that it fills a [`List`] comes out, much as if the
//! values stood in the model's text. [`read`] lists the steps.

mod blocks;
mod dates;
mod delimited;
mod given;
mod implied;
mod json;
mod key_order;
mod layout;
mod names;
mod nested;
mod pieces;
mod row_numbers;
mod sheet;
mod totals;
mod workbook;
mod workbook_xml;

pub use given::{Assignment, Data};
use layout::{Holds, Target, Unused, layout};
use names::{Names, resembles};
pub use pieces::is_part_of;
use pieces::{Content, Piece};
use row_numbers::Numbered;
use sheet::Sheet;
pub use workbook::is_workbook;

use super::list::{Datum, Item, List, Location};
use super::parse;
use super::resolve::Symbols;
use super::syntax::{Id, Role, Script};
use crate::base::error::{Error, Result};
use crate::base::limits::Limits;
use crate::base::source::Source;
use crate::base::text::did_you_mean;

/// The values of one declaration, and the file that they came from.
pub struct Supplied {
    pub list: List,
    pub file: String,
    /// The data's own value for the missing entries whose keys start with these labels.
    pub defaults: Vec<(Vec<Item>, Datum)>,
    /// The number that a frame had for each entry's row.
    row_numbers: Option<Vec<i64>>,
    /// The places of the keys that hold such numbers, and not yet labels.
    numbered: Vec<Numbered>,
    /// It was a Python set, so no values can follow its order.
    is_unordered: bool,
}

struct Reader<'a> {
    script: &'a Script,
    symbols: &'a Symbols,
    limits: &'a Limits,
    warnings: &'a mut Vec<Error>,
    /// What each declaration has been given so far.
    supplied: Vec<Option<Supplied>>,
    /// These have a value of their own, which no file overrides.
    assigned: Vec<Id>,
    /// What a frame has beside the table that it was given for. It fills what nothing else does.
    spare: Vec<(Id, Supplied)>,
    /// Each with its file or its sheet.
    unused: Vec<(String, Unused)>,
    /// Each with its name and its first headings.
    unused_sheets: Vec<(String, Vec<String>)>,
}

/// What the data give to each declaration.
pub fn read(
    data: &Data,
    script: &Script,
    symbols: &Symbols,
    limits: &Limits,
    warnings: &mut Vec<Error>,
) -> Result<Vec<Option<Supplied>>> {
    let mut reader = Reader {
        script,
        symbols,
        limits,
        warnings,
        supplied: script.declarations.iter().map(|_| None).collect(),
        assigned: Vec::new(),
        spare: Vec::new(),
        unused: Vec::new(),
        unused_sheets: Vec::new(),
    };
    let is_wanted = |name: &str| !data.lenient || symbols.find(name).is_some();
    for assignment in data.assignments.iter().filter(|assignment| is_wanted(&assignment.name)) {
        reader.assign(assignment)?;
    }
    let mut pieces = Vec::new();
    for file in data.files.iter().filter(|file| file.target.as_deref().is_none_or(is_wanted)) {
        pieces.extend(reader.pieces(file).map_err(|error| error.in_file(&file.name))?);
    }
    pieces.sort_by_key(|piece| reader.rank(piece));
    for Piece { place, content } in pieces {
        let is_for_any_table = matches!(content, Content::Sheet(_));
        match reader.read_piece(content, &place) {
            Err(error) if data.lenient && is_for_any_table && layout::names_nothing(&error) => {
                reader.unused_sheets.push((place, Vec::new()));
            }
            result => result.map_err(|error| error.in_file(&place))?,
        }
    }
    reader.take_spare_columns();
    reader.resolve_row_numbers()?;
    reader.drop_totals()?;
    reader.fill_from_keys();
    reader.report_unused(data.lenient)?;
    Ok(reader.supplied)
}

impl Supplied {
    fn new(list: List, file: &str) -> Self {
        Self {
            list,
            file: file.to_owned(),
            defaults: Vec::new(),
            row_numbers: None,
            numbered: Vec::new(),
            is_unordered: false,
        }
    }
}

pub fn cell_error(file: &str, at: Location, message: &str) -> Error {
    cell_error_at(at, Error::invalid(message)).in_file(file)
}

/// The error, with the cell that has the fault.
fn cell_error_at(at: Location, error: Error) -> Error {
    match at {
        Location::Cell { row, column } => error.at_cell(row as usize, column as usize),
        _ => error,
    }
}

impl Reader<'_> {
    fn names(&self) -> Names<'_> {
        Names::new(self.script, self.symbols, &self.supplied)
    }

    /// What needs no knowledge of the sets is read first, and so tells about them.
    fn rank(&self, piece: &Piece) -> (usize, usize) {
        let arity = |table: &Id| self.symbols.axes[*table].len();
        match &piece.content {
            Content::Value { table, .. } | Content::SheetFor(table, _) if arity(table) == 0 => {
                (0, 0)
            }
            Content::Sheet(_) => (1, 0),
            Content::Value { table, .. } | Content::SheetFor(table, _) => (2, arity(table)),
            Content::NamedSheet(table, _) => (3, arity(table)),
        }
    }

    fn assign(&mut self, Assignment { name, value, origin }: &Assignment) -> Result<()> {
        let id = self.target(name)?;
        let is_bare_text = self.names().holds_text(id) && !value.starts_with(['[', '\'']);
        let list = if is_bare_text {
            List::Dense(vec![Item::of(Datum::Text(value.as_str().into()))])
        } else {
            parse::assigned_value(&Source::new(origin, value), self.limits)?
        };
        self.supplied[id] = Some(Supplied::new(list, origin));
        self.assigned.push(id);
        Ok(())
    }

    fn read_piece(&mut self, content: Content, place: &str) -> Result<()> {
        match content {
            Content::Value { table, value, is_from_python } => {
                let supplied =
                    nested::read(&value, table, is_from_python, &self.names(), self.limits)?;
                self.supply(table, supplied, place)
            }
            Content::Sheet(sheet) => self.read_sheet(&sheet, None, place),
            Content::NamedSheet(table, _) if let Some(earlier) = &self.supplied[table] => {
                if !is_part_of(place, &earlier.file) {
                    let name = self.names().name(table);
                    let message =
                        format!("the sheet is not used, since {} gives `{name}`", earlier.file);
                    self.warnings.push(Error::invalid(message).in_file(place));
                }
                Ok(())
            }
            Content::SheetFor(table, sheet) | Content::NamedSheet(table, sheet) => {
                self.read_sheet(&sheet, Some(table), place)
            }
        }
    }

    fn read_sheet(&mut self, sheet: &Sheet, table: Option<Id>, place: &str) -> Result<()> {
        let names = self.names();
        let target = table.map(|table| Target { table, axes: names.axes(table) });
        let mut layout = layout(sheet, &names, target)?;
        // A frame in a dict is often a whole table, of which only one column is meant.
        let has_margins = layout.blocks.iter().any(|block| block.columns.len() > 1);
        let is_spare = |id: Id| {
            sheet.frame.is_some() && !has_margins && table.is_some_and(|table| table != id)
        };
        layout.blocks.retain(|block| !is_spare(block.table) || names.is_unfilled(block.table));
        for (id, supplied) in blocks::read(sheet, &layout, &names, self.limits)? {
            if is_spare(id) {
                self.spare.push((id, Supplied { file: place.to_owned(), ..supplied }));
            } else {
                self.supply(id, supplied, place)?;
            }
        }
        if sheet.frame.is_none() || table.is_none() {
            self.unused.extend(layout.unused.into_iter().map(|it| (place.to_owned(), it)));
        }
        Ok(())
    }

    fn take_spare_columns(&mut self) {
        for (id, supplied) in std::mem::take(&mut self.spare) {
            self.supplied[id].get_or_insert(supplied);
        }
    }

    fn supply(&mut self, id: Id, supplied: Supplied, place: &str) -> Result<()> {
        if self.assigned.contains(&id) {
            return Ok(());
        }
        let supplied = Supplied { file: place.to_owned(), ..supplied };
        if let Some(earlier) = self.supplied[id].replace(supplied) {
            let name = self.names().name(id);
            let message = format!("`{name}` is given twice, here and in {}", earlier.file);
            return Err(Error::invalid(message).advise("remove one of the two"));
        }
        Ok(())
    }

    /// The set or table of exactly this name.
    fn target(&self, name: &str) -> Result<Id> {
        let found = self.symbols.find(name).filter(|&id| self.names().role(id).takes_data());
        found.ok_or_else(|| {
            let error = Error::invalid(format!("the model has no set or parameter `{name}`"));
            error.with_hint(did_you_mean(name, self.symbols.data_names().map(|(name, _)| name)))
        })
    }

    /// A name that the model does not know is harmless, unless it is like one that got no data: the
    /// model's own value would then stay in place.
    fn report_unused(&mut self, is_lenient: bool) -> Result<()> {
        let names = self.names();
        let mut waiting: Vec<_> =
            names.all().filter(|&(_, id)| self.supplied[id].is_none() && !is_lenient).collect();
        waiting.sort_unstable();
        let check = |Unused { at, name, holds }: &Unused, place: &str| {
            let could_fill = |id: Id| match (names.role(id), holds) {
                // A column of keys may well be named after a set that the model lists.
                (Role::Set, _) => matches!(at, Location::Unknown),
                (_, Holds::Anything) => true,
                (_, Holds::SeveralNumbers) => !names.is_scalar(id),
                (role, Holds::Words) => role == Role::Relation || names.holds_text(id),
            };
            let is_meant = |&&(own, id): &&(&str, Id)| resembles(name, own) && could_fill(id);
            let Some((meant, _)) = waiting.iter().find(is_meant) else { return Ok(()) };
            let message = format!("the model has no `{name}`, and gets no data for `{meant}`");
            Err(cell_error(place, *at, &message).with_hint(format!(
                "rename it to `{meant}`; or if it is something else, delete it or call it otherwise"
            )))
        };
        let mut warnings = Vec::new();
        for (place, unused) in &self.unused {
            check(unused, place)?;
            warnings.push(cell_error(place, unused.at, &format!("`{}` is not used", unused.name)));
        }
        for (place, words) in &self.unused_sheets {
            for word in words {
                check(&Unused::named(word), place)?;
            }
            let message = "no column is named after a set or a parameter, so the sheet is not used";
            warnings.push(Error::invalid(message).in_file(place));
        }
        self.warnings.extend(warnings);
        Ok(())
    }
}
