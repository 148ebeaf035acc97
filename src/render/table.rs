//! Rows of cells in, lines of text with aligned columns out, for reports in a terminal.

use unicode_width::UnicodeWidthStr;

/// How one column is shown.
struct Column {
    position: usize,
    width: usize,
    is_right_aligned: bool,
}

/// Lays out rows under their first row. A column of numbers is aligned right; an empty column is
/// left out.
pub fn aligned(rows: &[Vec<String>]) -> String {
    let count = rows.iter().map(Vec::len).max().unwrap_or(0);
    let columns: Vec<Column> = (0..count).filter_map(|position| column(rows, position)).collect();
    rows.iter().map(|row| line(row, &columns)).collect()
}

/// `None` if the column is left out.
fn column(rows: &[Vec<String>], position: usize) -> Option<Column> {
    let cells = || rows.iter().filter_map(move |row| row.get(position));
    if rows.len() != 1 && cells().skip(1).all(|cell| cell.is_empty()) {
        return None;
    }
    Some(Column {
        position,
        width: cells().map(|cell| cell.width()).max().unwrap_or(0),
        is_right_aligned: position > 0 && cells().skip(1).all(|cell| fits_among_numbers(cell)),
    })
}

fn fits_among_numbers(cell: &str) -> bool {
    matches!(cell, "" | "." | "-") || is_a_number(cell.trim_matches(['%', '[', ']']))
}

/// A decimal or a fraction.
pub fn is_a_number(cell: &str) -> bool {
    cell.trim_start_matches('≈').splitn(2, '/').all(|part| part.parse::<f64>().is_ok())
}

fn line(row: &[String], columns: &[Column]) -> String {
    let mut cells = Vec::with_capacity(columns.len());
    for column in columns {
        let text = row.get(column.position).map_or("", String::as_str);
        cells.push(padded(text, column.width, column.is_right_aligned));
    }
    cells.join("  ").trim_end().to_owned() + "\n"
}

/// The text, with blanks up to `width`: before it if it is aligned `right`, and else after it.
pub fn padded(text: &str, width: usize, right: bool) -> String {
    let blanks = " ".repeat(width.saturating_sub(text.width()));
    if right { blanks + text } else { text.to_owned() + &blanks }
}

/// One row for [`aligned`], from values of any printable types.
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($cell.to_string()),*] };
}
pub(crate) use row;
