//! A report in, one line of JSON out, with numbers that every reader takes as they are meant.
//!
//! A whole number has no `.0` and no sign at zero. From 2⁵³ on it is a string, since a double would
//! round it.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::Serializer;
use serde_json::ser::{CompactFormatter, Formatter};

const FIRST_INEXACT: u64 = 1 << f64::MANTISSA_DIGITS;

pub fn line(report: &impl Serialize) -> String {
    let mut bytes = Vec::new();
    // Memory takes any bytes, and every key of a report is text.
    _ = report.serialize(&mut Serializer::with_formatter(&mut bytes, PlainNumbers));
    bytes.push(b'\n');
    String::from_utf8(bytes).unwrap_or_default()
}

struct PlainNumbers;

impl Formatter for PlainNumbers {
    fn write_f64<W: ?Sized + Write>(&mut self, out: &mut W, value: f64) -> io::Result<()> {
        if value.fract() != 0.0 {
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

#[cfg(test)]
mod tests {
    #[test]
    fn whole_numbers_are_plain_until_a_double_would_round_them() {
        let numbers = ([3.0, -0.0, 0.5, 2f64.powi(53), f64::INFINITY], u64::MAX);
        let expected = "[[3,0,0.5,\"9007199254740992\",null],\"18446744073709551615\"]\n";
        assert_eq!(super::line(&numbers), expected);
    }
}
