//! Numbers and words for people to read.

/// A number with more whole digits than this is written with an exponent.
const MOST_WHOLE_DIGITS: usize = 16;
/// The least such number.
const EXPONENT_FROM: f64 = 1e16;
const EXPONENT_BELOW: f64 = 1e-6;
/// No more characters than this of a misspelt name are compared.
const COMPARED_LENGTH: usize = 100;

/// A number to ten significant digits, without trailing zeros or a negative zero. A large one keeps
/// up to three decimals, so that a cent shows in a billion.
pub fn number(value: f64) -> String {
    if value.abs() < 1e7 {
        return significant(value, 10);
    }
    let whole_digits = value.abs().log10().min(MOST_WHOLE_DIGITS as f64) as usize + 1;
    significant(value, (whole_digits + 3).clamp(10, 15))
}

/// A number to `digits` significant digits; a whole number keeps all of its own.
pub fn significant(value: f64, digits: usize) -> String {
    if value.fract() == 0.0 && value.abs() < EXPONENT_FROM {
        return (value as i64).to_string();
    }
    let whole_digits = value.abs().log10().ceil().clamp(0.0, MOST_WHOLE_DIGITS as f64) as usize;
    let digits = if whole_digits < MOST_WHOLE_DIGITS { digits.max(whole_digits) } else { digits };
    let rounded: f64 = format!("{value:.*e}", digits.saturating_sub(1)).parse().unwrap_or(value);
    if (EXPONENT_BELOW..EXPONENT_FROM).contains(&rounded.abs()) {
        rounded.to_string()
    } else {
        format!("{rounded:e}")
    }
}

/// "1 move", "3 moves".
pub fn counted(count: impl ToString, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// The first `most` items, and how many were left out.
pub fn some_of(items: impl IntoIterator<Item = impl ToString>, most: usize) -> String {
    let mut items = items.into_iter();
    let shown = joined(items.by_ref().take(most), ", ");
    match items.count() {
        0 => shown,
        rest => format!("{shown} and {rest} more"),
    }
}

pub fn joined(items: impl IntoIterator<Item = impl ToString>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

/// The text on one line, cut to `most` characters.
pub fn abridged(text: &str, most: usize) -> String {
    let line = joined(text.split_whitespace(), " ");
    match line.char_indices().nth(most) {
        Some((end, _)) => format!("{} ...", &line[..end]),
        None => line,
    }
}

/// "did you mean ...?", if a known name is close to the one written.
pub fn did_you_mean(
    written: &str,
    known: impl IntoIterator<Item = impl AsRef<str>>,
) -> Option<String> {
    let written = abridged(&written.to_lowercase(), COMPARED_LENGTH);
    let distance = |name: &str| strsim::osa_distance(&written, &name.to_lowercase());
    let distances =
        known.into_iter().map(|name| (distance(name.as_ref()), name.as_ref().to_owned()));
    let (distance, name) = distances.min()?;
    let is_close = distance <= written.chars().count() / 3;
    is_close.then(|| format!("did you mean `{name}`?"))
}

/// Splits at the commas that are not inside subscripts.
pub fn split_names(list: &str) -> Vec<&str> {
    let mut depth = 0;
    let is_separator = |character: char| {
        match character {
            '[' | '(' => depth += 1,
            ']' | ')' => depth -= 1,
            _ => {}
        }
        character == ',' && depth == 0
    };
    list.split(is_separator).map(str::trim).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_hide_rounding_error_and_keep_whole_digits() {
        let shown =
            [-0.0, 0.1 + 0.2, 8.99999999999999, 123456789012345.0, 1e-9, 1e30, f64::INFINITY]
                .map(number);
        assert_eq!(shown, ["0", "0.3", "9", "123456789012345", "1e-9", "1e30", "inf"]);
        assert_eq!(number(1_700_000_000.01), "1700000000.01");
        assert_eq!(significant(12345.678, 3), "12346");
    }
}
