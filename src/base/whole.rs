//! Whole numbers past 2^53, where doubles skip some. They are exact or refused, and never rounded.

use super::error::Error;
use super::text::abridged;

/// Up to this size, a double holds every whole number.
pub const LARGEST_EXACT: f64 = (1u64 << 53) as f64;
/// A number with no more digits than this, such as 1e30, is a size that a double holds as well as
/// it holds 0.1.
const SAFE_DIGITS: usize = 15;
const EXPONENT: [char; 4] = ['e', 'E', 'd', 'D'];
/// A message quotes this many characters of a number.
const QUOTED: usize = 40;

/// Whether `value`, which was read from `text`, has lost whole units on the way.
pub fn is_rounded(text: &str, value: f64) -> bool {
    if value.abs() < LARGEST_EXACT || value.is_infinite() {
        return false;
    }
    let written = significant_digits(text);
    // A number with an exponent claims no more digits than it shows.
    let held = if text.contains(EXPONENT) {
        format!("{value:.*e}", written.len().saturating_sub(1))
    } else {
        format!("{value:.0}")
    };
    written.len() > SAFE_DIGITS && written != significant_digits(&held)
}

/// Whether a double that another program has read has too many digits to be what was typed.
pub fn may_be_rounded(value: f64) -> bool {
    value.abs() >= LARGEST_EXACT && digits_in(value) > SAFE_DIGITS
}

fn digits_in(value: f64) -> usize {
    significant_digits(&format!("{value:e}")).len()
}

fn significant_digits(text: &str) -> String {
    let mantissa = text.split(EXPONENT).next().unwrap_or(text);
    let digits: String = mantissa.chars().filter(char::is_ascii_digit).collect();
    digits.trim_matches('0').to_owned()
}

/// What is wrong with a number that [`is_rounded`].
pub fn too_many_digits(text: &str) -> String {
    format!("`{}` has too many digits to be held exactly", abridged(text, QUOTED))
}

pub const EXACT_UP_TO: &str = "whole numbers are exact up to 2^53, which is about 9e15";

/// For arithmetic on whole numbers whose result a double cannot hold.
pub fn inexact_result() -> Error {
    Error::invalid("this whole number is too large to be computed exactly").with_hint(format!(
        "{EXACT_UP_TO}; take remainders earlier, use larger units, or write a round number as 1e30"
    ))
}

/// Whether the sum of two whole numbers was rounded.
#[inline]
pub fn sum_is_rounded(a: f64, b: f64, total: f64) -> bool {
    is_past_exact(total, a, b) && (total - a != b || total - b != a)
}

/// Whether the product of two whole numbers was rounded, and is no round number such as 3e30.
#[inline]
pub fn product_is_rounded(a: f64, b: f64, product: f64) -> bool {
    is_past_exact(product, a, b)
        && a.mul_add(b, -product) != 0.0
        && digits_in(a) + digits_in(b) > SAFE_DIGITS
}

/// Whether the quotient of two whole numbers has lost whole units.
#[inline]
pub fn quotient_is_rounded(a: f64, b: f64, quotient: f64) -> bool {
    is_past_exact(quotient, a, b) && quotient.mul_add(b, -a) != 0.0
}

/// Whether the power of a whole number was rounded.
pub fn power_is_rounded(base: f64, exponent: f64, power: f64) -> bool {
    if !is_past_exact(power, base, exponent) || base == 10.0 {
        return false;
    }
    // The power is finite, so this takes at most about a thousand steps.
    let mut product: f64 = 1.0;
    for _ in 0..exponent as u32 {
        if product_is_rounded(product, base, product * base) {
            return true;
        }
        product *= base;
    }
    product != power
}

#[inline]
fn is_past_exact(result: f64, a: f64, b: f64) -> bool {
    result.abs() >= LARGEST_EXACT && result.is_finite() && a.fract() == 0.0 && b.fract() == 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_number_that_loses_units_is_rounded() {
        let rounded = |text: &str| is_rounded(text, text.parse().unwrap());
        for exact in ["9007199254740992", "9007199254740994", "1e30", "2.1474836458525164e18"] {
            assert!(!rounded(exact), "{exact}");
        }
        for inexact in ["9007199254740993", "-1234567890123456789", "9.007199254740993e15"] {
            assert!(rounded(inexact), "{inexact}");
        }
    }

    #[test]
    fn arithmetic_agrees_with_wide_integers() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let mut number = || random.i128(-(1 << 53)..=1 << 53) >> random.u32(0..50);
            let (a, b) = (number(), number());
            let (x, y) = (a as f64, b as f64);
            assert_eq!(sum_is_rounded(x, y, x + y), (x + y) as i128 != a + b);
            assert_eq!(product_is_rounded(x, y, x * y), (x * y) as i128 != a * b);
        }
        assert!(sum_is_rounded(LARGEST_EXACT, 1.0, LARGEST_EXACT + 1.0));
        assert!(power_is_rounded(3.0, 40.0, 3f64.powi(40)));
        assert!(!power_is_rounded(2.0, 80.0, 2f64.powi(80)));
    }
}
