//! An answer as a table for each variable and constraint, with its indices as columns. The tables
//! are written as one CSV file, or as a workbook with a sheet for each.

use indexmap::{IndexMap, IndexSet};
use rust_xlsxwriter::{Format, Workbook, Worksheet, XlsxError};
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::Answer;
use super::inquiry::{Inquiry, Main};
use crate::base::error::{Error, Result};
use crate::model::{Entry, Label, Solution, Values};
use crate::questions::document::Document;
use crate::questions::duals::{Duals, Price};
use crate::render::csv::csv;

const OF_A_VARIABLE: [&str; 5] = ["value", "reduced cost", "cost", "cost from", "cost to"];
const OF_A_CONSTRAINT: [&str; 5] =
    ["dual", "right side", "right side from", "right side to", "slack"];

pub struct Sheets {
    pub sheets: Vec<Sheet>,
    /// What the values are, such as `optimal`.
    pub status: String,
    pub objectives: Vec<(String, f64)>,
}

#[derive(Serialize)]
pub struct Sheet {
    pub name: String,
    /// The headings of the labels, and then of the numbers.
    pub indices: Vec<String>,
    pub figures: &'static [&'static str],
    pub rows: Vec<(Vec<Label>, Vec<f64>)>,
}

impl Answer {
    pub(crate) fn sheets(&self) -> Option<Sheets> {
        Some(self.sheets_of(&[self.solution()?.values()], None))
    }

    fn sheets_of(&self, solutions: &[Values], duals: Option<&Duals>) -> Sheets {
        let objectives = self.objectives().into_iter();
        Sheets {
            sheets: self.document.sheets(solutions, duals),
            status: self.status().to_string(),
            objectives: objectives.map(|(name, value)| (name.to_owned(), value)).collect(),
        }
    }
}

impl Inquiry {
    /// None if there are no values.
    pub fn sheets(&self) -> Option<Sheets> {
        let duals = self.found_duals();
        match (&self.main, &self.optima) {
            (Main::Solved(answer), Some(optima))
                if optima.solutions.len() > 1 && duals.is_none() =>
            {
                let all: Vec<Values> = optima.solutions.iter().map(Solution::values).collect();
                Some(answer.sheets_of(&all, None))
            }
            (Main::Solved(answer), _) => {
                Some(answer.sheets_of(&[answer.solution()?.values()], duals))
            }
            (Main::Relaxed(lp), _) => {
                let goal = lp.document.model().objective.as_ref();
                Some(Sheets {
                    sheets: lp.document.sheets(&[lp.point()?.values()], duals),
                    status: "LP relaxation".to_owned(),
                    objectives: goal
                        .map(|goal| goal.name.clone())
                        .zip(lp.objective())
                        .into_iter()
                        .collect(),
                })
            }
        }
    }
}

impl Document {
    /// Several solutions are told apart by one more index.
    fn sheets(&self, solutions: &[Values], duals: Option<&Duals>) -> Vec<Sheet> {
        let mut sheets = IndexMap::<(String, usize, bool), Sheet>::new();
        let mut add = |entry: &Entry,
                       number: Option<usize>,
                       figures: &'static [&'static str],
                       row: Vec<f64>| {
            let key = (entry.name().to_owned(), entry.index().len(), figures == OF_A_CONSTRAINT);
            let sheet = sheets.entry(key).or_insert_with(|| {
                let numbered = number.map(|_| "solution".to_owned());
                let indices = numbered.into_iter().chain(self.index_names(entry)).collect();
                Sheet { name: entry.name().to_owned(), indices, figures, rows: Vec::new() }
            });
            let labels = number.map(Label::from).into_iter().chain(entry.index().iter().cloned());
            sheet.rows.push((labels.collect(), row));
        };
        let figures =
            |price: &Price| [price.value, price.written, *price.range.start(), *price.range.end()];
        for (number, values) in (1..).zip(solutions) {
            let number = (solutions.len() > 1).then_some(number);
            for (variable, (entry, value)) in values.iter().enumerate() {
                let mut row = vec![value];
                row.extend(duals.iter().flat_map(|duals| figures(&duals.variables()[variable])));
                add(&entry, number, &OF_A_VARIABLE[..row.len()], row);
            }
        }
        for price in duals.iter().flat_map(|duals| duals.constraints()) {
            add(
                &price.entry,
                None,
                &OF_A_CONSTRAINT,
                figures(price).into_iter().chain(price.slack).collect(),
            );
        }
        sheets.into_values().collect()
    }

    pub(crate) fn declared_indices(&self, table: &str) -> Vec<&str> {
        self.program().map(|program| program.index_names(table)).unwrap_or_default()
    }

    /// As they are declared, where they are. None is the heading of another column.
    fn index_names(&self, entry: &Entry) -> Vec<String> {
        let declared = self.declared_indices(entry.name());
        let name = |place: usize| match declared.get(place) {
            Some(name) if ["name", "solution", "value", "cost", "dual", "slack"].contains(name) => {
                format!("index {name}")
            }
            Some(name) => (*name).to_owned(),
            None => format!("index {}", place + 1),
        };
        (0..entry.index().len()).map(name).collect()
    }
}

/// Of a sheet, in characters.
const LONGEST_NAME: usize = 31;
/// With more sheets than this, those without an index share one.
const MOST_SHEETS: usize = 100;
/// A spreadsheet keeps 15 digits of a number.
const LEAST_ROUNDED: i64 = 1_000_000_000_000_000;

impl Answer {
    /// The solution as CSV, if there is one: a row for each entry, with its indices as columns.
    pub fn csv(&self) -> Option<String> {
        self.sheets().map(|sheets| sheets.csv())
    }

    /// The solution as an Excel workbook, if there is one, with a sheet for each variable.
    ///
    /// # Errors
    ///
    /// If a variable has more entries than a sheet has rows.
    pub fn xlsx(&self) -> Result<Option<Vec<u8>>, Error> {
        self.sheets().map(Sheets::xlsx).transpose()
    }
}

impl Sheets {
    /// Tables that have an index of one name share its column. A range without an end has none
    /// there.
    pub fn csv(&self) -> String {
        let mut columns = IndexSet::from(["name"]);
        columns.extend(self.sheets.iter().flat_map(|sheet| &sheet.indices).map(String::as_str));
        columns.insert("value");
        columns.extend(self.sheets.iter().flat_map(|sheet| sheet.figures));
        let mut table = vec![columns.iter().map(|&heading| heading.to_owned()).collect()];
        for sheet in &self.sheets {
            let places: Vec<usize> =
                sheet.headings().filter_map(|heading| columns.get_index_of(heading)).collect();
            for (labels, figures) in &sheet.rows {
                let mut row = vec![String::new(); columns.len()];
                row[0].clone_from(&sheet.name);
                let figures = figures.iter().map(|figure| {
                    if figure.is_finite() { (figure + 0.0).to_string() } else { String::new() }
                });
                for (&place, cell) in
                    places.iter().zip(labels.iter().map(Label::to_string).chain(figures))
                {
                    row[place] = cell;
                }
                table.push(row);
            }
        }
        csv(&table)
    }

    pub fn xlsx(mut self) -> Result<Vec<u8>> {
        if self.sheets.len() > MOST_SHEETS {
            self.sheets = gathered(self.sheets);
        }
        let mut workbook = Workbook::new();
        // Excel keeps this name for itself.
        let mut taken = FxHashSet::from_iter(["history".to_owned()]);
        for sheet in &self.sheets {
            let written =
                sheet.write(workbook.add_worksheet(), &free_name(&sheet.name, &mut taken));
            written.map_err(|error| {
                Error::invalid(format!("`{}` does not fit a sheet: {error}", sheet.name))
                    .advise("CSV has no such limit")
            })?;
        }
        let summary =
            self.write_summary(workbook.add_worksheet(), &free_name("summary", &mut taken));
        summary
            .and_then(|()| workbook.save_to_buffer())
            .map_err(|error| Error::invalid(format!("cannot make the workbook: {error}")))
    }

    fn write_summary(&self, page: &mut Worksheet, name: &str) -> Result<(), XlsxError> {
        page.set_name(name)?.write_string(0, 0, "status")?.write_string(0, 1, &self.status)?;
        for (row, (name, value)) in (1..).zip(&self.objectives) {
            page.write_string(row, 0, name)?.write_number(row, 1, *value)?;
        }
        page.autofit();
        Ok(())
    }
}

impl Sheet {
    fn headings(&self) -> impl Iterator<Item = &str> {
        self.indices.iter().map(String::as_str).chain(self.figures.iter().copied())
    }

    /// Text is written as such, and so is never a formula.
    fn write(&self, page: &mut Worksheet, name: &str) -> Result<(), XlsxError> {
        page.set_name(name)?.set_freeze_panes(1, 0)?;
        let bold = Format::new().set_bold();
        for (column, heading) in (0..=u16::MAX).zip(self.headings()) {
            page.write_string_with_format(0, column, heading, &bold)?;
        }
        for (row, (labels, figures)) in (1..).zip(&self.rows) {
            let mut columns = 0..=u16::MAX;
            for (label, column) in labels.iter().zip(&mut columns) {
                let is_plain = |whole: &i64| {
                    whole.to_string() == label.as_str()
                        && (-LEAST_ROUNDED..LEAST_ROUNDED).contains(whole)
                };
                match label.as_integer().filter(is_plain) {
                    Some(whole) => page.write_number(row, column, whole as f64)?,
                    None => page.write_string(row, column, label.as_str())?,
                };
            }
            for (&figure, column) in figures.iter().zip(columns) {
                if figure.is_finite() {
                    page.write_number(row, column, figure + 0.0)?;
                } else {
                    page.write_string(row, column, figure.to_string())?;
                }
            }
        }
        page.autofit();
        Ok(())
    }
}

/// An LP file may have thousands of variables, each with a name of its own.
fn gathered(sheets: Vec<Sheet>) -> Vec<Sheet> {
    let (plain, mut kept): (Vec<_>, Vec<_>) =
        sheets.into_iter().partition(|sheet| sheet.indices.iter().all(|index| index == "solution"));
    for alike in plain.chunk_by(|a, b| a.figures == b.figures) {
        let named = |sheet: &Sheet| {
            let with_name = |(labels, figures): &(Vec<Label>, Vec<f64>)| {
                ([&labels[..], &[Label::from(&sheet.name)]].concat(), figures.clone())
            };
            sheet.rows.iter().map(with_name).collect::<Vec<_>>()
        };
        kept.push(Sheet {
            name: if alike[0].figures[0] == "value" { "variables" } else { "constraints" }
                .to_owned(),
            indices: [&alike[0].indices[..], &["name".to_owned()]].concat(),
            figures: alike[0].figures,
            rows: alike.iter().flat_map(named).collect(),
        });
    }
    kept
}

/// Excel tells no case apart, and refuses some characters.
fn free_name(wanted: &str, taken: &mut FxHashSet<String>) -> String {
    let is_refused = |character: char| character.is_control() || r"[]:*?/\'".contains(character);
    let stem = if wanted.is_empty() { "_".to_owned() } else { wanted.replace(is_refused, "_") };
    let mut suffix = String::new();
    for number in 2.. {
        let name: String =
            stem.chars().take(LONGEST_NAME - suffix.len()).chain(suffix.chars()).collect();
        if taken.insert(name.to_lowercase()) {
            return name;
        }
        suffix = format!(" ({number})");
    }
    stem
}
