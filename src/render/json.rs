//! A report in, one line of JSON out, with numbers that every reader takes as they are meant.
//!
//! A whole number has no `.0` and no sign at zero. From 2⁵³ on it is a string, since a double would
//! round it. A fraction is a string too.

use std::fmt::Display;
use std::io::{self, Write};

use indexmap::IndexMap;
use serde::{Serialize, Serializer};
use serde_json::ser::{CompactFormatter, Formatter};

use super::Numerals;
use crate::base::error::Error;
use crate::base::fraction::Fraction;

const FIRST_INEXACT: u64 = 1 << f64::MANTISSA_DIGITS;

pub fn line(report: &impl Serialize) -> String {
    line_in(&Numerals::Decimals, report)
}

pub fn line_in(numerals: &Numerals, report: &impl Serialize) -> String {
    let mut bytes = Vec::new();
    let numbers = PlainNumbers(numerals);
    // Memory takes any bytes, and every key of a report is text.
    _ = report.serialize(&mut serde_json::Serializer::with_formatter(&mut bytes, numbers));
    bytes.push(b'\n');
    String::from_utf8(bytes).unwrap_or_default()
}

struct PlainNumbers<'a>(&'a Numerals);

impl Formatter for PlainNumbers<'_> {
    fn write_f64<W: ?Sized + Write>(&mut self, out: &mut W, value: f64) -> io::Result<()> {
        if let Some(exact) = self.0.exact(value) {
            write!(out, "\"{exact}\"")
        } else if value.fract() != 0.0 {
            CompactFormatter.write_f64(out, value)
        } else if value.abs() < FIRST_INEXACT as f64 {
            CompactFormatter.write_i64(out, value as i64)
        } else {
            write!(out, "\"{value:.0}\"")
        }
    }

    fn write_u64<W: ?Sized + Write>(&mut self, out: &mut W, value: u64) -> io::Result<()> {
        if value < FIRST_INEXACT { write!(out, "{value}") } else { write!(out, "\"{value}\"") }
    }
}

/// A fraction that is written as a number, if it is whole.
pub struct Whole(pub Fraction);

impl Serialize for Whole {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.to_f64() {
            small if self.0.0.is_int() && small.abs() < FIRST_INEXACT as f64 => {
                serializer.serialize_i64(small as i64)
            }
            _ => self.0.serialize(serializer),
        }
    }
}

/// Why there is no proof, and what would help.
#[derive(Serialize)]
pub struct Doubt<'a> {
    reason: Option<String>,
    hint: Option<&'a str>,
}

impl<'a> Doubt<'a> {
    pub fn of(doubt: Option<&'a Error>) -> Self {
        Self { reason: doubt.map(Error::to_string), hint: doubt.and_then(Error::hint) }
    }
}

/// The fields of a [`Doubt`], if there is one.
pub fn if_in_doubt<S: Serializer>(doubt: &Option<Error>, serializer: S) -> Result<S::Ok, S::Error> {
    doubt.as_ref().map(|doubt| Doubt::of(Some(doubt))).serialize(serializer)
}

/// Pairs, as the members of an object. Of keys that are spelt alike, the last one counts.
#[derive(Default)]
pub struct Object<K, V>(pub Vec<(K, V)>);

impl<K: Display, V: Serialize> Serialize for Object<K, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let members = self.0.iter().map(|(key, value)| (key.to_string(), value));
        serializer.collect_map(members.collect::<IndexMap<_, _>>())
    }
}

impl<K, V> FromIterator<(K, V)> for Object<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(members: I) -> Self {
        Self(members.into_iter().collect())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn whole_numbers_are_plain_until_a_double_would_round_them() {
        let numbers = ([3.0, -0.0, 0.5, 2f64.powi(53), f64::INFINITY], u64::MAX);
        let expected = "[[3,0,0.5,\"9007199254740992\",null],\"18446744073709551615\"]\n";
        assert_eq!(super::line(&numbers), expected);
    }
}
