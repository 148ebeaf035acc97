//! Numbers as spreadsheets write them. `1,234` has two readings, so the file's other numbers must decide.

use super::sheet::{Row, Sheet};
use crate::lang::syntax::Datum;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    Number(f64),
    Ambiguous,
    Text,
}

/// The decimal marks that a file is seen to use.
#[derive(Clone, Copy, Default)]
pub struct Convention {
    point: bool,
    comma: bool,
    comma_separated: bool,
}

impl Convention {
    fn of<'a>(cells: impl Iterator<Item = &'a str>, comma_separated: bool) -> Self {
        let mut convention = Self { comma_separated, ..Self::default() };
        for cell in cells {
            match readings(cell) {
                [Some(_), None] => convention.point = true,
                [None, Some(_)] => convention.comma = true,
                _ => {}
            }
        }
        convention
    }

    /// By the cells of these rows that `is_value` picks by their column.
    pub fn of_cells(sheet: &Sheet, rows: &[Row], is_value: impl Fn(usize) -> bool) -> Self {
        let cells = rows.iter().flat_map(|row| &row.cells).filter(|cell| is_value(cell.column));
        let texts =
            cells.filter_map(|cell| if let Datum::Text(text) = &cell.datum { Some(&**text) } else { None });
        Self::of(texts, sheet.comma_separated)
    }

    pub fn is_comma_separated(self) -> bool {
        self.comma_separated
    }

    pub fn read(self, cell: &str) -> Reading {
        match readings(cell) {
            [Some(value), None] | [None, Some(value)] => Reading::Number(value),
            [Some(point), Some(comma)] => match (self.point, self.comma) {
                _ if point == comma => Reading::Number(point),
                (true, false) => Reading::Number(point),
                (false, true) => Reading::Number(comma),
                (false, false) if self.comma_separated && cell.contains('.') => Reading::Number(point),
                _ => Reading::Ambiguous,
            },
            [None, None] if cell.eq_ignore_ascii_case("true") => Reading::Number(1.0),
            [None, None] if cell.eq_ignore_ascii_case("false") => Reading::Number(0.0),
            [None, None] if cell == "inf" => Reading::Number(f64::INFINITY),
            [None, None] => Reading::Text,
        }
    }
}

pub fn is_number(datum: &Datum) -> bool {
    match datum {
        Datum::Text(text) => Convention::default().read(text) != Reading::Text,
        _ => true,
    }
}

/// The value with a decimal point, and with a decimal comma.
fn readings(cell: &str) -> [Option<f64>; 2] {
    let cell = cell.replace(['−', '–'], "-");
    let widened =
        |c: char| if ('！'..='～').contains(&c) { char::from((c as u32 - 0xfee0) as u8) } else { c };
    let cell: String = cell.chars().map(widened).collect();
    // Accountants write a negative number as (5) or as 5-.
    let negated = cell.strip_prefix('(').and_then(|inner| inner.strip_suffix(')')).or(cell.strip_suffix('-'));
    let cell = negated.map_or_else(|| cell.clone(), |size| format!("-{size}"));
    // Moving the point gives the very double that 0.07 does, which dividing 7 by 100 need not.
    let cell = cell.strip_suffix('%').map_or(cell.clone(), |share| format!("{}e-2", share.trim_end()));
    [read(&cell, '.', ','), read(&cell, ',', '.')]
}

fn read(cell: &str, decimal: char, thousands: char) -> Option<f64> {
    let unsigned = cell.strip_prefix(['-', '+']).unwrap_or(cell);
    let (whole, rest) = unsigned.split_at(unsigned.find([decimal, 'e', 'E']).unwrap_or(unsigned.len()));
    let groups: Vec<&str> = whole.split([thousands, ' ', '\u{202f}', '\u{2009}', '\'', '’']).collect();
    let leads = (1..=3).contains(&groups[0].len()) && !groups[0].starts_with('0');
    let well_grouped = groups.len() == 1 || (leads && groups[1..].iter().all(|group| group.len() == 3));
    let digits = groups.concat();
    let plain = digits.bytes().all(|digit| digit.is_ascii_digit()) && !rest.contains(thousands);
    let value: f64 =
        format!("{digits}{}", rest.replace(decimal, ".")).parse().ok().filter(|_| well_grouped && plain)?;
    value.is_finite().then_some(if cell.starts_with('-') { -value } else { value })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_among(cell: &str, others: &[&str]) -> Reading {
        Convention::of(others.iter().copied(), false).read(cell)
    }

    #[test]
    fn a_number_with_one_reading_needs_no_help() {
        for (cell, value) in [
            ("2,5", 2.5),
            ("1.234,5", 1234.5),
            ("1,234.5", 1234.5),
            ("1 234", 1234.0),
            ("−0,125", -0.125),
            ("1,5E3", 1500.0),
            ("(2.5)", -2.5),
            ("3-", -3.0),
            ("7%", 0.07),
            ("-1,1 %", -0.011),
            ("２．５", 2.5),
        ] {
            assert_eq!(read_among(cell, &[]), Reading::Number(value), "{cell}");
        }
    }

    #[test]
    fn other_numbers_decide_an_ambiguous_one() {
        assert_eq!(read_among("1.234", &["7"]), Reading::Ambiguous);
        assert_eq!(read_among("1.234", &["2,5"]), Reading::Number(1234.0));
        assert_eq!(read_among("1.234", &["2.5"]), Reading::Number(1.234));
        assert_eq!(read_among("1.234", &["2.5", "2,5"]), Reading::Ambiguous);
    }

    #[test]
    fn text_is_never_a_number() {
        for cell in ["nan", "12 kg", "%", "5%%", "1,2,3", "1e999", "-", "1 2", "(-2)", "1-2"] {
            assert_eq!(read_among(cell, &[]), Reading::Text, "{cell}");
        }
    }
}
