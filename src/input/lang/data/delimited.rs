//! CSV and its kin in, a [`Sheet`] out.
//!
//! A file does not say what separates its cells, so each separator is tried on its first rows.

use super::cell_error;
use super::sheet::{Cell, Kind, Sheet, unquoted};
use crate::base::error::{Error, Result};
use crate::base::source::Source;
use crate::input::lang::list::Location;

/// Of separators that fit equally well, the last is taken: a comma may be a decimal comma.
const SEPARATORS: [u8; 4] = [b',', b'|', b';', b'\t'];
/// The separator is chosen by this many rows.
const SAMPLE: usize = 200;

/// How well a separator suits a text. The first field counts most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    /// The most names from the model in one row, not counting the first.
    further_names: usize,
    /// The most rows on end that it splits. A title may have a comma, but the header under it
    /// breaks the run.
    longest_run: usize,
}

/// `is_a_name` knows the model's names. The right separator brings out the most.
pub fn read(source: &Source, is_a_name: impl Fn(&str) -> bool) -> Result<Sheet> {
    let separator = best_separator(&source.text, &is_a_name);
    let bytes = source.text.as_bytes();
    let mut sheet = Sheet::default();
    sheet.comma_separated = separator == b',';
    let mut line = 1;
    let mut counted_to = 0;
    for record in records(&source.text, separator) {
        let record =
            record.map_err(|error| Error::invalid(format!("cannot read the table: {error}")))?;
        // A record's position is that of the empty lines before it.
        let position = record.position().map_or(0, |position| position.byte() as usize);
        let start = position + bytes[position..].iter().take_while(|&&byte| byte == b'\n').count();
        line += bytes[counted_to..start].iter().filter(|&&byte| byte == b'\n').count();
        counted_to = start;
        if let Some(column) = runaway_quote(&record, &source.text[start..]) {
            let at = Location::Cell { row: line as u32, column: column as u32 + 1 };
            let message = "this cell's quote is not closed, so it takes in the rows below";
            let advice =
                "close the quote; one inside a cell is written twice, as in \"5\"\" nails\"";
            return Err(cell_error(&source.name, at, message).advise(advice));
        }
        let cells = record.iter().map(unquoted).enumerate();
        sheet
            .push_row(line, cells.map(|(column, text)| Cell { column, text, kind: Kind::Text }))?;
    }
    Ok(sheet)
}

fn best_separator(text: &str, is_a_name: &impl Fn(&str) -> bool) -> u8 {
    let fits = SEPARATORS
        .into_iter()
        .filter_map(|separator| Some((separator, fit_of(separator, text, is_a_name)?)));
    fits.max_by_key(|&(_, fit)| fit).map_or(b',', |(separator, _)| separator)
}

/// A separator that splits no row has none.
fn fit_of(separator: u8, text: &str, is_a_name: &impl Fn(&str) -> bool) -> Option<Fit> {
    let sample: Vec<csv::StringRecord> =
        records(text, separator).take(SAMPLE).map_while(Result::ok).collect();
    let split = sample.iter().filter(|record| record.len() > 1);
    let names =
        split.map(|record| record.iter().filter(|cell| is_a_name(unquoted(cell))).count()).max()?;
    let runs = sample.split(|record| record.len() <= 1);
    let longest_run = runs.map(<[_]>::len).max()?;
    Some(Fit { further_names: names.saturating_sub(1), longest_run })
}

fn records(text: &str, separator: u8) -> impl Iterator<Item = csv::Result<csv::StringRecord>> {
    let mut format = csv::ReaderBuilder::new();
    format.has_headers(false).flexible(true).delimiter(separator);
    format.from_reader(text.as_bytes()).into_records()
}

/// A cell of several lines must stand in the text between two quotes. The csv crate reads on
/// without the second.
fn runaway_quote(record: &csv::StringRecord, text: &str) -> Option<usize> {
    record.iter().position(|cell| cell.trim().contains('\n') && !is_quoted_in(text, cell))
}

fn is_quoted_in(text: &str, cell: &str) -> bool {
    let opened = format!("\"{}", cell.trim_end().replace('"', "\"\""));
    text.split_once(opened.as_str()).is_some_and(|(_, rest)| rest.trim_start().starts_with('"'))
}
