//! An answer's tables as one CSV file, or as a workbook with a sheet for each.

use indexmap::IndexSet;
use rust_xlsxwriter::{Format, Workbook, Worksheet, XlsxError};
use rustc_hash::FxHashSet;

use super::csv::csv;
use crate::base::error::{Error, Result};
use crate::document::sheets::{Sheet, Sheets};
use crate::document::solve::Answer;
use crate::model::Label;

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
