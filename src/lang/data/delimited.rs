//! CSV and its kin in, a [`Sheet`] out.

use super::cell_error;
use super::sheet::{Cell, Row, Sheet, text_cell};
use crate::base::error::{Error, Result};
use crate::base::source::Source;
use crate::lang::syntax::Location;

/// Of separators that fit equally well, the last is taken: a comma may be a decimal comma.
const SEPARATORS: [u8; 4] = [b',', b'|', b';', b'\t'];
/// The separator is chosen by this many rows.
const SAMPLE: usize = 200;

/// `names_in` says how many of the model's names a row holds. The right separator brings out the most.
pub fn read(source: &Source, names_in: impl Fn(&Row) -> usize) -> Result<Sheet> {
    let fit = |&separator: &u8| {
        let sample: Vec<_> = records(&source.text, separator).take(SAMPLE).map_while(Result::ok).collect();
        let is_split = |record: &csv::StringRecord| record.len() > 1;
        let names =
            sample.iter().filter(|record| is_split(record)).map(|record| names_in(&row(0, record))).max();
        // A title may have a comma, but the header under it breaks the run.
        let longest_run = sample.split(|record| !is_split(record)).map(<[_]>::len).max();
        Some((names?, longest_run, separator))
    };
    let best =
        SEPARATORS.iter().filter_map(fit).max_by_key(|&(names, run, _)| (names.saturating_sub(1), run));
    let separator = best.map_or(b',', |best| best.2);

    let bytes = source.text.as_bytes();
    let mut rows = Vec::new();
    let mut line = 1;
    let mut counted_to = 0;
    for record in records(&source.text, separator) {
        let record = record.map_err(|error| Error::invalid(format!("cannot read the table: {error}")))?;
        // A record's position is that of the empty lines before it.
        let position = record.position().map_or(0, |position| position.byte() as usize);
        let start = position + bytes[position..].iter().take_while(|&&byte| byte == b'\n').count();
        line += bytes[counted_to..start].iter().filter(|&&byte| byte == b'\n').count();
        counted_to = start;
        if let Some(column) = runaway_quote(&record, &source.text[start..]) {
            let at = Location::Cell { row: line, column: column + 1 };
            let error = cell_error(
                &source.name,
                at,
                "this cell's quote is not closed, so it takes in the rows below",
            );
            return Err(
                error.advise("close the quote; one inside a cell is written twice, as in \"5\"\" nails\"")
            );
        }
        rows.extend(Some(row(line, &record)).filter(|row| !row.cells.is_empty()));
    }
    Ok(Sheet { rows, comma_separated: separator == b',', is_hidden: false })
}

fn records(text: &str, separator: u8) -> impl Iterator<Item = csv::Result<csv::StringRecord>> {
    let mut format = csv::ReaderBuilder::new();
    format.has_headers(false).flexible(true).delimiter(separator);
    format.from_reader(text.as_bytes()).into_records()
}

fn row(number: usize, record: &csv::StringRecord) -> Row {
    let cells =
        record.iter().enumerate().filter_map(|(column, text)| Some(Cell::new(column, text_cell(text)?)));
    Row { number, cells: cells.collect() }
}

/// A cell of several lines must stand in the text between two quotes. The csv crate reads on without the second.
fn runaway_quote(record: &csv::StringRecord, text: &str) -> Option<usize> {
    record.iter().position(|cell| {
        let escaped = || format!("\"{}", cell.trim_end().replace('"', "\"\""));
        let is_closed = |(_, rest): (&str, &str)| rest.trim_start().starts_with('"');
        cell.trim().contains('\n') && !text.split_once(&escaped()).is_some_and(is_closed)
    })
}
