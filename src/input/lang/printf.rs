//! The formats of `Write` and `Format`: a template and its values go in, and text comes out as from
//! C's `printf`.

use super::evaluate::{Evaluator, Value};
use super::syntax::Node;
use crate::base::error::Result;
use crate::base::limits::Limit;
use crate::base::source::Span;
use crate::base::text::counted;
use crate::render::table::padded;

/// The largest width or precision.
const WIDEST: usize = 1000;
const DEFAULT_PRECISION: usize = 6;
/// `%g` writes a number with a smaller exponent than this as `%e` does.
const LEAST_PLAIN_EXPONENT: i32 = -4;

/// `%-8.2f` has the flags `-`, the width 8, the precision 2 and the conversion `f`.
struct Placeholder {
    flags: String,
    width: usize,
    precision: Option<usize>,
    conversion: char,
}

/// Fills in the format. Each argument is a list of values, and its placeholder is repeated for
/// each.
pub fn printf<'a>(
    evaluator: &mut Evaluator<'a>,
    format: &'a Node,
    arguments: &[Vec<Value>],
) -> Result<String> {
    let template = evaluator.text(format)?;
    evaluator.spend(Limit::Bytes, template.len(), format.span)?;
    let mut text = String::new();
    let mut rest = &*template;
    let mut used = 0;
    while let Some((literal, after_percent)) = rest.split_once('%') {
        text += literal;
        let Some((placeholder, after_placeholder)) = Placeholder::parse(after_percent) else {
            let error = evaluator.fault(format.span, "this format has an unknown placeholder");
            return Err(error.advise("use %d, %f, %e, %g or %s, and %% for a percent sign"));
        };
        rest = after_placeholder;
        if placeholder.conversion == '%' {
            text.push('%');
            continue;
        }
        if let Some(values) = arguments.get(used) {
            for value in values {
                text += &placeholder.fill(evaluator, value, format.span)?;
            }
        }
        used += 1;
    }
    if used != arguments.len() {
        let placeholders = counted(used, "placeholder");
        let values = counted(arguments.len(), "value");
        let message = format!("this format has {placeholders}, for {values}");
        return Err(evaluator.fault(format.span, &message));
    }
    Ok(text + rest)
}

impl Placeholder {
    /// Reads what follows a `%`, and returns the rest.
    fn parse(text: &str) -> Option<(Self, &str)> {
        let layout_length = text.find(|c: char| !c.is_ascii_digit() && !"-+.".contains(c))?;
        let (layout, rest) = text.split_at(layout_length);
        let conversion = rest.chars().next().filter(|c| "difegs%".contains(*c))?;
        let flags_length = layout.find(|c: char| !"-+0".contains(c)).unwrap_or(layout.len());
        let (flags, sizes) = layout.split_at(flags_length);
        let (width, precision) = match sizes.split_once('.') {
            Some((width, precision)) => (parse_size(width)?, Some(parse_size(precision)?)),
            None => (parse_size(sizes)?, None),
        };
        Some((Self { flags: flags.to_owned(), width, precision, conversion }, &rest[1..]))
    }

    /// One value, padded to the width.
    fn fill(&self, evaluator: &mut Evaluator<'_>, value: &Value, span: Span) -> Result<String> {
        let field: String = if self.conversion == 's' {
            let longest = self.precision.unwrap_or(usize::MAX);
            evaluator.as_text(value).chars().take(longest).collect()
        } else {
            self.number(evaluator.as_number(value, span)?)
        };
        evaluator.spend(Limit::Bytes, field.len() + self.width, span)?;
        Ok(padded(&field, self.width, self.aligns_right()))
    }

    fn aligns_right(&self) -> bool {
        !self.flags.contains('-')
    }

    fn number(&self, value: f64) -> String {
        let digits = self.digits(value.abs());
        let is_zero = digits.bytes().all(|digit| matches!(digit, b'0' | b'.'));
        let sign = if value < 0.0 && !is_zero {
            "-"
        } else if self.flags.contains('+') {
            "+"
        } else {
            ""
        };
        let pads_with_zeros = self.flags.contains('0') && self.aligns_right();
        let width = if pads_with_zeros { self.width.saturating_sub(sign.len()) } else { 0 };
        format!("{sign}{digits:0>width$}")
    }

    fn digits(&self, size: f64) -> String {
        let precision = self.precision.unwrap_or(DEFAULT_PRECISION);
        match self.conversion {
            'f' => format!("{size:.precision$}"),
            'e' => scientific(size, precision),
            'g' => general(size, precision.max(1)),
            _ => {
                let least_digits = self.precision.unwrap_or(0);
                format!("{:0least_digits$.0}", size.round())
            }
        }
    }
}

/// A width or a precision. No digits mean 0.
fn parse_size(digits: &str) -> Option<usize> {
    if digits.is_empty() {
        return Some(0);
    }
    digits.parse::<usize>().ok().filter(|&size| size <= WIDEST)
}

/// The digits and the exponent of a finite number, rounded to this many decimals.
fn digits_and_exponent(size: f64, decimals: usize) -> Option<(String, i32)> {
    let text = format!("{size:.decimals$e}");
    let (digits, exponent) = text.split_once('e')?;
    Some((digits.to_owned(), exponent.parse().ok()?))
}

/// C's `%e`, whose exponent has a sign and at least two digits.
fn scientific(size: f64, decimals: usize) -> String {
    match digits_and_exponent(size, decimals) {
        Some((digits, exponent)) => format!("{digits}e{exponent:+03}"),
        None => size.to_string(),
    }
}

/// C's `%g`: this many significant digits, without trailing zeros, and with an exponent only if it
/// is far out.
fn general(size: f64, significant: usize) -> String {
    let Some((digits, exponent)) = digits_and_exponent(size, significant - 1) else {
        return size.to_string();
    };
    if (LEAST_PLAIN_EXPONENT..significant as i32).contains(&exponent) {
        let decimals = (significant as i32 - 1 - exponent) as usize;
        without_trailing_zeros(&format!("{size:.decimals$}")).to_owned()
    } else {
        format!("{}e{exponent:+03}", without_trailing_zeros(&digits))
    }
}

fn without_trailing_zeros(digits: &str) -> &str {
    if digits.contains('.') { digits.trim_end_matches('0').trim_end_matches('.') } else { digits }
}
