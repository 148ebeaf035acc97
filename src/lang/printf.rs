//! The formats of `Write` and `Format`.

use super::evaluate::{Evaluator, Value};
use super::syntax::Node;
use crate::base::error::Result;
use crate::base::limits::Limit;
use crate::base::table::padded;
use crate::base::text::counted;

const WIDEST: usize = 1000;

#[derive(Default)]
struct Placeholder {
    flags: String,
    width: usize,
    precision: Option<usize>,
    conversion: char,
}

/// Fills in the format. Each argument is a list of values, and its placeholder is repeated for each.
pub fn printf<'a>(
    evaluator: &mut Evaluator<'a>,
    format: &'a Node,
    arguments: &[Vec<Value>],
) -> Result<String> {
    let template = evaluator.text(format)?;
    let (mut text, mut rest, mut used) = (String::new(), &*template, 0);
    evaluator.spend(Limit::Bytes, template.len(), format.span)?;
    while let Some((literal, after)) = rest.split_once('%') {
        text += literal;
        let unknown = || {
            evaluator
                .fault(format.span, "this format has an unknown placeholder")
                .advise("use %d, %f, %e, %g or %s, and %% for a percent sign")
        };
        let placeholder;
        (placeholder, rest) = Placeholder::parse(after).ok_or_else(unknown)?;
        if placeholder.conversion == '%' {
            text.push('%');
            continue;
        }
        for value in arguments.get(used).into_iter().flatten() {
            let field = match placeholder.conversion {
                's' => evaluator
                    .as_text(value)
                    .chars()
                    .take(placeholder.precision.unwrap_or(usize::MAX))
                    .collect(),
                _ => placeholder.number(evaluator.as_number(value, format.span)?),
            };
            evaluator.spend(Limit::Bytes, field.len() + placeholder.width, format.span)?;
            text += &padded(&field, placeholder.width, !placeholder.flags.contains('-'));
        }
        used += 1;
    }
    if used != arguments.len() {
        let message = format!(
            "this format has {}, for {}",
            counted(used, "placeholder"),
            counted(arguments.len(), "value")
        );
        return Err(evaluator.fault(format.span, &message));
    }
    Ok(text + rest)
}

impl Placeholder {
    /// Reads what follows a `%`, and returns the rest.
    fn parse(text: &str) -> Option<(Self, &str)> {
        let (spec, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && !"-+.".contains(c))?);
        let conversion = rest.chars().next().filter(|c| "difegs%".contains(*c))?;
        let (flags, sizes) = spec.split_at(spec.find(|c| !"-+0".contains(c)).unwrap_or(spec.len()));
        let size = |digits: &str| {
            if digits.is_empty() { Some(0) } else { digits.parse().ok().filter(|&size| size <= WIDEST) }
        };
        let (width, precision) = match sizes.split_once('.') {
            Some((width, precision)) => (size(width)?, Some(size(precision)?)),
            None => (size(sizes)?, None),
        };
        Some((Self { flags: flags.to_owned(), width, precision, conversion }, &rest[1..]))
    }

    fn number(&self, value: f64) -> String {
        let (size, precision) = (value.abs(), self.precision.unwrap_or(6));
        let digits = match self.conversion {
            'f' => format!("{size:.precision$}"),
            'e' => scientific(size, precision),
            'g' => general(size, precision.max(1)),
            _ => format!("{:01$.0}", size.round(), self.precision.unwrap_or(0)),
        };
        let is_zero = digits.bytes().all(|digit| matches!(digit, b'0' | b'.'));
        let sign = if value < 0.0 && !is_zero {
            "-"
        } else if self.flags.contains('+') {
            "+"
        } else {
            ""
        };
        let zeros = if self.flags.contains('0') && !self.flags.contains('-') {
            self.width.saturating_sub(sign.len())
        } else {
            0
        };
        format!("{sign}{digits:0>zeros$}")
    }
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

/// C's `%g`: this many significant digits, without trailing zeros, and with an exponent only if it is far out.
fn general(size: f64, significant: usize) -> String {
    let trimmed = |digits: &str| match digits.contains('.') {
        true => digits.trim_end_matches('0').trim_end_matches('.').to_owned(),
        false => digits.to_owned(),
    };
    match digits_and_exponent(size, significant - 1) {
        Some((_, exponent)) if (-4..significant as i32).contains(&exponent) => {
            trimmed(&format!("{size:.*}", (significant as i32 - 1 - exponent) as usize))
        }
        Some((digits, exponent)) => format!("{}e{exponent:+03}", trimmed(&digits)),
        None => size.to_string(),
    }
}
