//! The formats of `Write` and `Format`.

use super::evaluate::{Evaluator, Value};
use super::syntax::Node;
use crate::base::error::Result;
use crate::base::limits::Limit;
use crate::base::table::padded;
use crate::base::text::{counted, significant};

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
            'e' => format!("{size:.precision$e}"),
            'g' => significant(size, precision),
            _ => format!("{:.0}", size.round()),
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
