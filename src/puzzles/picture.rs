//! Text pictures: one character a cell.

use crate::base::error::Result;
use crate::base::source::{Source, Span};

/// A character that is not a blank. Blank lines and indents count towards its row and column, from 1.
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
        let visible = line
            .trim_end()
            .char_indices()
            .filter(|(_, c)| !matches!(c, '\u{200b}' | '\u{feff}' | '\u{fe0f}'));
        for (column, (offset, symbol)) in (1..).zip(visible) {
            let span = (start + offset..start + offset + symbol.len_utf8()).into();
            match symbol {
                '\t' => {
                    return Err(source
                        .error(span, "a tab has no certain width in a picture")
                        .advise("use spaces or dots"));
                }
                _ if symbol.is_whitespace() => {}
                _ if symbols.contains(symbol) => marks.push(Mark { row, column, symbol, span }),
                _ => {
                    return Err(source
                        .error(span, format!("{symbol:?} has no meaning in this picture"))
                        .advise(legend));
                }
            }
        }
    }
    Ok(marks)
}

/// If every second column holds only spaces, they are spacers, and go: `o o o` is `ooo`.
pub fn without_spacers(mut marks: Vec<Mark>) -> Vec<Mark> {
    let is_spaced = marks.windows(2).all(|pair| (pair[0].column - pair[1].column) % 2 == 0);
    if is_spaced && marks.windows(2).any(|pair| pair[0].column != pair[1].column) {
        marks.iter_mut().for_each(|mark| mark.column = (mark.column + 1) / 2);
    }
    marks
}
