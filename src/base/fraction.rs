//! Between doubles and fractions. The double 0.1 is not a tenth, but a tenth is what was meant.

use std::fmt;

use dashu_int::ops::{Abs, BitTest, Gcd, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use serde::{Serialize, Serializer};

use super::tolerance::{ROUNDING, convergents, is_short, is_whole};

/// A decimal or a fraction of more digits could equal a given double by chance.
const MOST_DIGITS: f64 = 1e12;
/// The same, if it only comes within rounding error of the double.
const MOST_DIGITS_IF_ROUNDED: f64 = 1e9;
/// Powers of ten are exact doubles up to this one.
const MOST_DECIMALS: usize = 22;

/// An exact rational number of any size. It prints in lowest terms, as `276/7` or `3`, and is such
/// a string in JSON.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fraction(pub(crate) RBig);

impl Fraction {
    /// The nearest double.
    pub fn to_f64(&self) -> f64 {
        to_double(&self.0)
    }
}

#[doc(hidden)]
impl From<RBig> for Fraction {
    fn from(value: RBig) -> Self {
        Self(value)
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.to_string())
    }
}

impl Serialize for Fraction {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// The number that a double stands for lies within `doubt` of `value`.
pub struct Reading {
    pub value: RBig,
    pub doubt: RBig,
}

/// A short decimal or fraction is read as such. Any other number, such as √2, is taken as it is,
/// with a doubt.
pub fn read(number: f64) -> Reading {
    if is_whole(number) {
        return Reading { value: RBig::from(number as i64), doubt: RBig::ZERO };
    }
    match as_decimal(number).or_else(|| as_fraction(number)) {
        Some(value) => Reading { value, doubt: RBig::ZERO },
        None => Reading {
            value: as_typed(number).unwrap_or_else(|| exactly(number)),
            doubt: exactly(short(0.75 * ROUNDING * number.abs())),
        },
    }
}

/// The double's own value. It must be finite.
pub fn exactly(number: f64) -> RBig {
    RBig::try_from(number).unwrap_or(RBig::ZERO)
}

/// The nearest double.
pub fn to_double(value: &RBig) -> f64 {
    value.to_f64().value()
}

/// Near enough for choosing a pivot or a branch, and faster.
pub fn roughly(value: &RBig) -> f64 {
    value.to_f64_fast()
}

pub fn size(value: &RBig) -> RBig {
    value.clone().abs()
}

pub fn common_denominator<'a>(values: impl IntoIterator<Item = &'a RBig>) -> UBig {
    let denominators = values.into_iter().map(RBig::denominator);
    denominators.fold(UBig::ONE, |common, next| &common / (&common).gcd(next) * next)
}

/// The same direction, in whole numbers with no factor common to all.
pub fn in_whole_numbers(values: &[RBig]) -> Vec<RBig> {
    let numerators = values.iter().filter(|x| !x.is_zero()).map(|x| x.numerator().unsigned_abs());
    let divisor = numerators.reduce(|common, next| common.gcd(next)).unwrap_or(UBig::ONE);
    let factor = RBig::from_parts(common_denominator(values).into(), divisor);
    values.iter().map(|value| value * &factor).collect()
}

/// What an operation on this number costs, in operations on small ones.
pub fn weight(value: &RBig) -> usize {
    let words = (value.numerator().bit_len() + value.denominator().bit_len()) / 64;
    1 + words + words * words / 32
}

/// The leading four bits, which keep a doubt from lengthening every fraction that it is added to.
fn short(number: f64) -> f64 {
    const DROPPED_BITS: u32 = f64::MANTISSA_DIGITS - 4;
    f64::from_bits(number.to_bits() >> DROPPED_BITS << DROPPED_BITS)
}

fn as_decimal(number: f64) -> Option<RBig> {
    let mut scale = 1.0;
    for decimals in 0..=MOST_DECIMALS {
        let digits = (number * scale).round();
        let candidate = digits / scale;
        if stands_for(number, candidate, digits.abs())
            || (candidate == number && decimals <= 3 && is_short(number))
        {
            let denominator = UBig::from(10u8).pow(decimals);
            return Some(RBig::from_parts(IBig::from(digits as i64), denominator));
        }
        scale *= 10.0;
    }
    None
}

/// A large amount with cents is the likeliest reading of its double, if no sure one.
fn as_typed(number: f64) -> Option<RBig> {
    let cents = (number * 100.0).round();
    (is_whole(cents) && cents / 100.0 == number)
        .then(|| RBig::from_parts(IBig::from(cents as i64), UBig::from(100u8)))
}

fn as_fraction(number: f64) -> Option<RBig> {
    let mut fractions = convergents(number, MOST_DIGITS);
    let (p, q) = fractions.find(|&(p, q)| stands_for(number, p / q, p.abs() * q))?;
    Some(RBig::from_parts(IBig::from(p as i64), UBig::from(q as u64)))
}

fn stands_for(number: f64, candidate: f64, digits: f64) -> bool {
    let is_close = (candidate - number).abs() <= ROUNDING / 2.0 * number.abs();
    (candidate == number && digits < MOST_DIGITS) || (is_close && digits < MOST_DIGITS_IF_ROUNDED)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_numbers_are_read_as_they_were_meant() {
        let cases = [
            (0.1 + 0.2, "3/10"),
            (-28.0 / 9.0, "-28/9"),
            (1_700_000_000.01, "170000000001/100"),
            (1e-12, "1/1000000000000"),
            (1.000_000_05, "20000001/20000000"),
            (1e9 / 7.0, "1000000000/7"),
        ];
        for (number, meant) in cases {
            let reading = read(number);
            assert_eq!((reading.value.to_string().as_str(), reading.doubt), (meant, RBig::ZERO));
        }
    }

    #[test]
    fn any_other_number_keeps_a_doubt() {
        for number in [2f64.sqrt(), 1e300, 1e-200, 1e12 + 1.0 / 3.0] {
            let reading = read(number);
            assert_eq!(to_double(&reading.value), number);
            let epsilons = to_double(&reading.doubt) / number / f64::EPSILON;
            assert!((2.0..=3.0).contains(&epsilons), "{number}");
        }
    }
}
