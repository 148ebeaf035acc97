//! Doubles in, the same without their rounding error out: `0.1 + 0.2 - 0.3` is 0.

use super::{ABSOLUTE, BY_CHANCE, ROUNDING, SOLVER_ROUNDING};
use crate::base::whole::LARGEST_EXACT;

/// Numbers that differ by more than this are never the same, however large they are.
const WIDEST_ROUNDING: f64 = 0.25;
const LARGEST_DENOMINATOR: f64 = 1e4;

/// Whether this is a whole number that a double holds exactly.
#[inline]
pub fn is_whole(value: f64) -> bool {
    value.abs() <= LARGEST_EXACT && (value as i64) as f64 == value
}

/// `left - right`, or 0 if that is only rounding error, so that `0.1 + 0.2 = 0.3`.
#[inline]
pub fn difference(left: f64, right: f64) -> f64 {
    let rounding = (2.0 * ROUNDING * left.abs()).min(WIDEST_ROUNDING);
    if left == right || (left - right).abs() <= rounding { 0.0 } else { left - right }
}

/// The whole number that this equals, if there is one, and else the number itself: 7 for
/// `0.7 / 0.1`.
#[inline]
pub fn snapped(value: f64) -> f64 {
    if is_whole(value) || difference(value, value.round()) != 0.0 {
        value
    } else {
        value.round() + 0.0
    }
}

/// `a + b`. Where the leading digits cancel, the rounding error that this uncovers is dropped:
/// `1700000000.3 - 1700000000.1` is 0.2, and not 0.2000000477.
#[inline]
pub fn sum(a: f64, b: f64) -> f64 {
    let total = a + b;
    let larger = a.abs().max(b.abs());
    if 2.0 * total.abs() >= larger || (is_whole(a) && is_whole(b)) {
        return total;
    }
    let error = ROUNDING / 2.0 * larger;
    simple_fraction(total, error).or_else(|| short_decimal(total, error)).unwrap_or(total)
}

/// How far [`sum`] may be off, where it could not recover what a cancellation took:
/// `(1000 + √2) - 1000`.
pub fn lost_in_sum(a: f64, b: f64) -> f64 {
    let larger = a.abs().max(b.abs());
    let is_sound = 2.0 * (a + b).abs() >= larger
        || (is_short(a) && is_short(b))
        || (a.fract() == 0.0 && b.fract() == 0.0)
        || simple_fraction(a + b, ROUNDING / 2.0 * larger).is_some();
    if is_sound { 0.0 } else { 0.75 * ROUNDING * larger }
}

/// What `total` lacks of `a + factor × b`, if those are whole and it is past the doubles' reach.
#[inline]
pub fn lost_units(a: f64, factor: f64, b: f64, total: f64) -> f64 {
    /// Such sums fit an `i128`.
    const LARGEST: f64 = 1e36;
    let size = a.abs() + (factor * b).abs();
    if size <= LARGEST_EXACT {
        return 0.0;
    }
    let are_whole = a.fract() == 0.0 && b.fract() == 0.0 && is_whole(factor);
    // A larger number was rounded when it was typed, so that its multiples have no exact value.
    if !(are_whole && size < LARGEST && (is_whole(b) || factor.abs() == 1.0)) {
        return 0.0;
    }
    (a as i128 + factor as i128 * b as i128 - total as i128) as f64
}

/// Whether this is a whole number, or a decimal that a double holds with digits to spare.
pub fn is_short(value: f64) -> bool {
    is_whole(value) || short_decimal(value, 4.0 * ROUNDING * value.abs()) == Some(value)
}

/// The convergents of a number's continued fraction, as numerator and denominator, up to this
/// denominator.
pub fn convergents(value: f64, largest: f64) -> impl Iterator<Item = (f64, f64)> {
    let next = |&(previous, denominator, rest): &(f64, f64, f64)| {
        Some((denominator, rest.recip().floor() * denominator + previous, rest.recip().fract()))
    };
    let denominators =
        std::iter::successors(Some((0.0, 1.0, value.abs().fract())), next).map(|step| step.1);
    denominators.take_while(move |&q| q <= largest).map(move |q| ((value * q).round(), q))
}

/// The least q up to `largest` that makes each value whole, by continued fractions.
pub fn common_denominator(values: impl IntoIterator<Item = f64>, largest: f64) -> Option<f64> {
    let mut denominator = 1.0;
    for value in values {
        let value = value * denominator;
        let is_exact = |&(p, q): &(f64, f64)| (value * q - p).abs() <= 2.0 * ROUNDING * p.abs();
        denominator *= convergents(value, largest).find(is_exact)?.1;
        if denominator > largest {
            return None;
        }
    }
    Some(denominator)
}

/// A fraction within `error` of `value`, too simple to be there by chance.
fn simple_fraction(value: f64, error: f64) -> Option<f64> {
    let mut fractions = convergents(value, (BY_CHANCE / error).sqrt().min(LARGEST_DENOMINATOR))
        .map(|(p, q)| p / q + 0.0);
    fractions.find(|fraction| (fraction - value).abs() <= error)
}

/// A number of at most six decimals within `error` of `value`, if that is too close to be chance.
pub(super) fn short_decimal(value: f64, error: f64) -> Option<f64> {
    let scale = [1e6, 1e5, 1e4, 1e3, 1e2, 1e1, 1.0]
        .into_iter()
        .find(|scale| 10.0 * error * scale <= 1.0)?;
    let decimal = (value * scale).round() / scale + 0.0;
    ((decimal - value).abs() <= error).then_some(decimal)
}

/// Turns a solver's 2.9999999999999996 into 3, and -0 into 0.
pub fn without_noise(value: f64) -> f64 {
    let rounded = (value * 1e6).round() / 1e6;
    let size = if rounded == 0.0 { 1.0 } else { value.abs().max(10.0) };
    if (value - rounded).abs() <= (SOLVER_ROUNDING * size).min(ABSOLUTE / 10.0) {
        rounded + 0.0
    } else {
        value
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_rounding_error_is_snapped() {
        assert_eq!(
            [0.7 / 0.1, 1.1 * 50.0, 2.9999999999, 1e15 + 0.5].map(snapped),
            [7.0, 55.0, 2.9999999999, 1e15 + 0.5]
        );
    }

    #[test]
    fn cancellation_keeps_the_decimals_as_written() {
        assert_eq!(sum(1_700_000_000.3, -1_700_000_000.1), 0.2);
        assert_eq!(sum(0.1 + 0.2, -0.3), 0.0);
        assert_eq!(
            (sum(1000.0 + 10.0 / 3.0, -1000.0), lost_in_sum(1000.0 + 10.0 / 3.0, -1000.0)),
            (10.0 / 3.0, 0.0)
        );
        let root = 2f64.sqrt();
        assert!((sum(1000.0 + root, -1000.0) - root).abs() < lost_in_sum(1000.0 + root, -1000.0));
        assert!((sum(1.000_000_05, -1.0) - 5e-8).abs() < 1e-15);
    }
}
