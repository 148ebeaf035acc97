//! Aligned columns of text.

use unicode_width::UnicodeWidthStr;

/// Lays out rows under their first row. A column of numbers is aligned right; an empty column is left out.
pub fn aligned(rows: &[Vec<String>]) -> String {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let cells = |column: usize| rows.iter().filter_map(move |row| row.get(column));
    let is_number =
        |cell: &String| cell.is_empty() || cell == "." || cell.trim_end_matches('%').parse::<f64>().is_ok();
    let layout: Vec<_> = (0..columns)
        .filter(|&column| rows.len() == 1 || cells(column).skip(1).any(|cell| !cell.is_empty()))
        .map(|column| {
            let width = cells(column).map(|cell| cell.width()).max().unwrap_or(0);
            (column, width, column > 0 && cells(column).skip(1).all(is_number))
        })
        .collect();
    let line = |row: &Vec<String>| {
        let cell = |&(column, width, right): &(usize, usize, bool)| {
            padded(row.get(column).map_or("", String::as_str), width, right)
        };
        layout.iter().map(cell).collect::<Vec<_>>().join("  ").trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

pub fn padded(text: &str, width: usize, right: bool) -> String {
    let blanks = " ".repeat(width.saturating_sub(text.width()));
    if right { blanks + text } else { text.to_owned() + &blanks }
}

/// One row for [`aligned`], from values of any printable types.
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($cell.to_string()),*] };
}
pub(crate) use row;
