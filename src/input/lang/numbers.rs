//! Numbers as spreadsheets write them. `1,234` has two readings, so the file's other numbers must
//! decide: beside `2,5` it is 1.234, beside `2.5` it is 1234, and beside both or neither it is
//! ambiguous.

use crate::base::error::{Error, Result};
use crate::base::text::abridged;
use crate::base::whole::{EXACT_UP_TO, is_rounded, too_many_digits};

/// What people and programs write where they have no number.
const NO_NUMBER: [&str; 9] = ["-", "–", "—", "na", "n/a", "nan", "null", "none", "<na>"];
/// A message quotes this many characters of a cell.
const QUOTED: usize = 60;
/// How far a full-width character, such as `２`, lies from its ASCII twin.
const FULL_WIDTH_OFFSET: u32 = 0xfee0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    Number(f64),
    Ambiguous,
    /// A whole number that a double would round.
    TooLong,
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
    /// For a format whose decimal mark is the point.
    pub const PLAIN: Self = Self { point: true, comma: false, comma_separated: false };

    pub fn of<'a>(cells: impl Iterator<Item = &'a str>, comma_separated: bool) -> Self {
        let mut convention = Self { comma_separated, ..Self::default() };
        for cell in cells.filter(|cell| cell.contains(['.', ',']) || !cell.is_ascii()) {
            match readings(cell) {
                (Some(_), None) => convention.point = true,
                (None, Some(_)) => convention.comma = true,
                _ => {}
            }
        }
        convention
    }

    /// The number in a cell, or none if the cell says that it has none.
    pub fn value(self, cell: &str) -> Result<Option<f64>> {
        let fault = |what: &str| Error::invalid(format!("`{}` {what}", abridged(cell, QUOTED)));
        match self.read(cell) {
            Reading::Number(value) => Ok(Some(value)),
            Reading::Text if stands_for_nothing(cell) => Ok(None),
            Reading::Text => Err(fault("is not a number")),
            Reading::Ambiguous => Err(fault("is ambiguous").with_hint(how_to_disambiguate(cell))),
            Reading::TooLong => Err(Error::invalid(too_many_digits(cell)).with_hint(format!(
                "{EXACT_UP_TO}; if these are names, declare a `string parameter`"
            ))),
        }
    }

    pub fn read(self, cell: &str) -> Reading {
        if let Ok(small) = cell.parse::<i32>() {
            return Reading::Number(small.into());
        }
        let reading = match readings(cell) {
            (Some(value), None) | (None, Some(value)) => Reading::Number(value),
            (Some(with_point), Some(with_comma)) => self.choose(cell, with_point, with_comma),
            (None, None) => read_word(cell),
        };
        match reading {
            Reading::Number(value) if is_rounded(cell, value) => Reading::TooLong,
            other => other,
        }
    }

    fn choose(self, cell: &str, with_point: f64, with_comma: f64) -> Reading {
        if with_point == with_comma {
            return Reading::Number(with_point);
        }
        match (self.point, self.comma) {
            (true, false) => Reading::Number(with_point),
            (false, true) => Reading::Number(with_comma),
            (false, false) if self.comma_separated && cell.contains('.') => {
                Reading::Number(with_point)
            }
            _ => Reading::Ambiguous,
        }
    }
}

pub fn is_number(cell: &str) -> bool {
    Convention::default().read(cell) != Reading::Text
}

pub fn stands_for_nothing(cell: &str) -> bool {
    cell.is_empty() || NO_NUMBER.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

fn read_word(cell: &str) -> Reading {
    Reading::Number(match &*cell.to_lowercase() {
        "true" => 1.0,
        "false" => 0.0,
        "inf" | "+inf" | "infinity" | "+infinity" | "∞" | "+∞" => f64::INFINITY,
        "-inf" | "-infinity" | "-∞" | "−∞" => f64::NEG_INFINITY,
        _ => return Reading::Text,
    })
}

fn how_to_disambiguate(number: &str) -> String {
    if number.ends_with('%') {
        return "write it with one decimal more".to_owned();
    }
    let whole = number.replace(['.', ','], "");
    format!("write {whole} if the mark separates thousands, or {number}0 if it is a decimal mark")
}

/// The value with a decimal point, and with a decimal comma.
fn readings(cell: &str) -> (Option<f64>, Option<f64>) {
    let mut cell: String = cell.chars().map(ascii_twin).collect();
    // Accountants write a negative number as (5) or as 5-.
    let bracketed = cell.strip_prefix('(').and_then(|inner| inner.strip_suffix(')'));
    if let Some(size) = bracketed.or(cell.strip_suffix('-')) {
        cell = format!("-{size}");
    }
    // Moving the point gives the very double that 0.07 does, which dividing 7 by 100 need not.
    if let Some(share) = cell.strip_suffix('%') {
        cell = format!("{}e-2", share.trim_end());
    }
    (read_with_marks(&cell, '.', ','), read_with_marks(&cell, ',', '.'))
}

fn ascii_twin(c: char) -> char {
    match c {
        '−' | '–' => '-',
        '！'..='～' => char::from((c as u32 - FULL_WIDTH_OFFSET) as u8),
        _ => c,
    }
}

fn read_with_marks(cell: &str, decimal: char, thousands: char) -> Option<f64> {
    let unsigned = cell.strip_prefix(['-', '+']).unwrap_or(cell);
    let whole_end = unsigned.find([decimal, 'e', 'E']).unwrap_or(unsigned.len());
    let (whole, rest) = unsigned.split_at(whole_end);
    let groups: Vec<&str> =
        whole.split([thousands, ' ', '\u{202f}', '\u{2009}', '\'', '’']).collect();
    let digits = groups.concat();
    let is_plain = digits.bytes().all(|digit| digit.is_ascii_digit()) && !rest.contains(thousands);
    if !is_plain || !is_well_grouped(&groups) {
        return None;
    }
    let value: f64 = format!("{digits}{}", rest.replace(decimal, ".")).parse().ok()?;
    let signed = if cell.starts_with('-') { -value } else { value };
    signed.is_finite().then_some(signed)
}

/// Digits come in one piece, or in threes after a first group of up to three.
fn is_well_grouped(groups: &[&str]) -> bool {
    let leads = (1..=3).contains(&groups[0].len()) && !groups[0].starts_with('0');
    groups.len() == 1 || (leads && groups[1..].iter().all(|group| group.len() == 3))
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
