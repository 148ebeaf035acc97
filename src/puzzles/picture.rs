//! Text pictures, with one character a cell.
//!
//! A file's text goes in, and its marks come out. Each keeps its place in the file, so that a
//! puzzle's reader can point at it in an error.

use crate::base::error::Result;
use crate::base::source::{Source, Span};

/// The zero-width space, the byte-order mark and the emoji selector take no column.
const INVISIBLE: [char; 3] = ['\u{200b}', '\u{feff}', '\u{fe0f}'];

/// A character that is not a blank. Blank lines and indents count towards its row and column,
/// from 1.
#[derive(Clone, Copy)]
pub struct Mark {
    pub row: i64,
    pub column: i64,
    pub symbol: char,
    pub span: Span,
}

/// The marks of a picture, in reading order. `legend` says which `symbols` it may use.
pub fn marks(source: &Source, symbols: &str, legend: &str) -> Result<Vec<Mark>> {
    let mut marks = Vec::new();
    for (row, line) in (1..).zip(source.text.lines()) {
        let start = source.span_of(line).start;
        let visible = line.trim_end().char_indices().filter(|(_, c)| !INVISIBLE.contains(c));
        for (column, (offset, symbol)) in (1..).zip(visible) {
            let span: Span = (start + offset..start + offset + symbol.len_utf8()).into();
            if symbol == '\t' {
                let message = "a tab has no certain width in a picture";
                return Err(source.error(span, message).advise("use spaces or dots"));
            }
            if symbol.is_whitespace() {
                continue;
            }
            if !symbols.contains(symbol) {
                let message = format!("{symbol:?} has no meaning in this picture");
                return Err(source.error(span, message).advise(legend));
            }
            marks.push(Mark { row, column, symbol, span });
        }
    }
    Ok(marks)
}

/// If every second column holds only spaces, they are spacers, and go: `o o o` is `ooo`.
pub fn without_spacers(mut marks: Vec<Mark>) -> Vec<Mark> {
    let is_spaced = marks.windows(2).all(|pair| (pair[0].column - pair[1].column) % 2 == 0);
    let has_several_columns = marks.windows(2).any(|pair| pair[0].column != pair[1].column);
    if is_spaced && has_several_columns {
        for mark in &mut marks {
            mark.column = (mark.column + 1) / 2;
        }
    }
    marks
}
