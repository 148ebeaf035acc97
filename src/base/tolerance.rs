//! When two numbers count as equal. Every verdict rests on this one definition.
//!
//! Two things are forgiven: rounding error, which only numbers that are not whole can carry, and [`ABSOLUTE`]
//! where a continuous variable takes part. Nothing else grows with the numbers, so 0.01 is seen at 1e9.

/// What a comparison with continuous variables may be off by. It shrinks with their coefficients below 1.
pub const ABSOLUTE: f64 = 1e-6;
/// The relative error of a number that was typed, or computed in a few steps.
pub const ROUNDING: f64 = 4.0 * f64::EPSILON;
/// How far a solver's bound may lie from an optimum. Its own points drift by [`ABSOLUTE`] in several rows.
pub const SOLVER_GAP: f64 = 1e-5;
/// The relative error of a value that a solver got by solving a system of equations.
pub const SOLVER_ROUNDING: f64 = 1e-13;
/// A reduced cost or a ray's slope below this share of its terms is what rounding left of a zero.
pub const CANCELLED: f64 = 1e-11;
/// A value of an LP this close to a whole number is rounded, and the point is then verified.
pub const NEARLY_WHOLE: f64 = 1e-6;
/// `diff` looks for points that break a row over continuous variables by this much: clear of [`ABSOLUTE`].
pub const DIFF_MARGIN: f64 = 1e-5;
/// Rows that rounding has blurred by more than this are never called equivalent.
pub const WIDEST_BLUR: f64 = 1e-3;

/// Rows that are blurred by less than this count as exact: a thousandth of [`ABSOLUTE`].
pub const NEGLIGIBLE_BLUR: f64 = ABSOLUTE / 1e3;
/// `diff`'s margin, as a share of an epsilon. It is more than half, so that a point on one model's
/// border is not taken for a gap in the other.
pub const MARGIN_PER_EPSILON: f64 = 0.6;
/// What `diff` and `cut` try in turn for a strict comparison, if no epsilon is given.
pub const FALLBACK_EPSILONS: [f64; 3] = [1e-4, 1e-3, 1e-2];
/// Where an inequality can be broken without end, `cut` asks for 1 and this share of its constant.
pub const CLEAR_VIOLATION: f64 = 1e-3;
/// `tree` tells this many fractions apart, so that a tie does not rest on the LP's last digits.
pub const FRACTIONS_PER_UNIT: f64 = 1e9;
/// A conjecture holds if it is this close to the optimum. It may have roots and powers in it, whose
/// rounding is more than [`ROUNDING`].
pub const CONJECTURE_MATCHES: f64 = 1e-9;
/// An implied bound replaces the last one if it is tighter by this share. Else two rows could trade
/// ever smaller gains without end.
pub const LEAST_TIGHTENING: f64 = 1e-9;
/// HiGHS reads a bound or a right side from here on as infinite.
pub const SOLVER_INFINITY: f64 = 1e20;

/// From here on, doubles skip whole numbers.
const LARGEST_EXACT: f64 = (1u64 << 53) as f64;

/// Whether this is a whole number that a double holds exactly.
#[inline]
pub fn is_whole(value: f64) -> bool {
    value.abs() <= LARGEST_EXACT && (value as i64) as f64 == value
}

/// `left - right`, or 0 if that is only rounding error, so that `0.1 + 0.2 = 0.3`.
#[inline]
pub fn difference(left: f64, right: f64) -> f64 {
    let rounding = (2.0 * ROUNDING * left.abs()).min(0.25);
    if left == right || (left - right).abs() <= rounding { 0.0 } else { left - right }
}

/// The whole number that this equals, if there is one, and else the number itself: 7 for `0.7 / 0.1`.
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

/// How far [`sum`] may be off, where it could not recover what a cancellation took: `(1000 + √2) - 1000`.
pub fn lost_in_sum(a: f64, b: f64) -> f64 {
    let larger = a.abs().max(b.abs());
    let is_sound = 2.0 * (a + b).abs() >= larger
        || (is_short(a) && is_short(b))
        || simple_fraction(a + b, ROUNDING / 2.0 * larger).is_some();
    if is_sound { 0.0 } else { 0.75 * ROUNDING * larger }
}

/// Whether this is a whole number, or a decimal that a double holds with digits to spare.
pub fn is_short(value: f64) -> bool {
    is_whole(value) || short_decimal(value, 4.0 * ROUNDING * value.abs()) == Some(value)
}

/// The convergents of a number's continued fraction, as numerator and denominator, up to this denominator.
pub fn convergents(value: f64, largest: f64) -> impl Iterator<Item = (f64, f64)> {
    let next = |&(previous, denominator, rest): &(f64, f64, f64)| {
        Some((denominator, rest.recip().floor() * denominator + previous, rest.recip().fract()))
    };
    let denominators =
        std::iter::successors(Some((0.0, 1.0, value.abs().fract())), next).map(|step| step.1);
    denominators.take_while(move |&q| q <= largest).map(move |q| ((value * q).round(), q))
}

/// A fraction within `error` of `value`, so simple that only one number in ten thousand has one by chance.
fn simple_fraction(value: f64, error: f64) -> Option<f64> {
    let mut fractions =
        convergents(value, (1e-4 / error).sqrt().min(1e4)).map(|(p, q)| p / q + 0.0);
    fractions.find(|fraction| (fraction - value).abs() <= error)
}

/// A number of at most six decimals within `error` of `value`, if that is too close to be chance.
fn short_decimal(value: f64, error: f64) -> Option<f64> {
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

/// A sum of products, and how far it may be off. The additions themselves lose nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Measured {
    high: f64,
    /// What rounding has taken from `high`.
    low: f64,
    rounding: f64,
    inexact_terms: u32,
    /// The largest coefficient of a continuous variable.
    continuous: f64,
}

impl Measured {
    /// A constant, or the value of an integer or fixed variable.
    #[inline]
    pub fn number(value: f64) -> Self {
        let rounding = if is_whole(value) { 0.0 } else { ROUNDING * value.abs() };
        Self { high: value, rounding, ..Self::default() }
    }

    /// The value of a continuous variable.
    #[inline]
    pub fn continuous(value: f64) -> Self {
        Self { high: value, rounding: ROUNDING * value.abs(), continuous: 1.0, ..Self::default() }
    }

    /// Adds `a` times `part`.
    #[inline]
    pub fn add(&mut self, a: f64, part: Measured) {
        let product = a * part.high;
        let total = self.high + product;
        // Knuth's two-sum gives exactly what the addition lost.
        let taken = total - self.high;
        self.low += (self.high - (total - taken)) + (product - taken) + a * part.low;
        if product.abs() > LARGEST_EXACT {
            self.low += a.mul_add(part.high, -product);
        }
        self.high = total;

        let own_rounding = if is_whole(a) { 0.0 } else { ROUNDING * product.abs() };
        let rounding = own_rounding.max(a.abs() * part.rounding);
        self.rounding += rounding;
        self.inexact_terms += u32::from(rounding > 0.0);
        self.continuous = self.continuous.max(a.abs() * part.continuous);
    }

    #[inline]
    pub fn value(&self) -> f64 {
        if self.high.is_finite() { self.high + self.low } else { self.high }
    }

    pub fn negated(self) -> Self {
        Self { high: -self.high, low: -self.low, ..self }
    }

    /// The larger of two. It is continuous if either is, since a near tie could go either way.
    pub fn max(self, other: Self) -> Self {
        let larger = if self.value() > other.value() { self } else { other };
        Self { continuous: self.continuous.max(other.continuous), ..larger }
    }

    /// It grows a little with the number of terms, for a total that someone else added up in plain doubles.
    pub fn rounding(&self) -> f64 {
        self.rounding * (1.0 + f64::from(self.inexact_terms).sqrt() / 8.0)
    }

    /// The part of the tolerance that is not rounding error.
    pub fn slack(&self) -> f64 {
        ABSOLUTE * self.continuous.min(1.0)
    }

    pub fn tolerance(&self) -> f64 {
        self.rounding() + self.slack()
    }

    /// The value, without the rounding error that a cancellation has uncovered.
    pub fn tidy(&self) -> f64 {
        if self.has_cancelled() {
            short_decimal(self.value(), self.rounding / 2.0).unwrap_or(self.value())
        } else {
            self.value()
        }
    }

    /// The value for use as an upper limit: where a cancellation has lost digits, it errs on the high side.
    pub fn at_most(&self) -> f64 {
        if !self.has_cancelled() {
            return self.value();
        }
        let decimal = short_decimal(self.value(), self.rounding / 2.0);
        decimal.filter(|_| self.rounding < SOLVER_GAP).unwrap_or(self.value() + self.rounding)
    }

    fn has_cancelled(&self) -> bool {
        self.rounding > 4.0 * ROUNDING * self.value().abs()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn total(parts: &[(f64, Measured)]) -> Measured {
        let mut total = Measured::default();
        for &(a, part) in parts {
            total.add(a, part);
        }
        total
    }

    #[test]
    fn a_hundredth_is_seen_at_a_billion() {
        let excess =
            total(&[(1.0, Measured::continuous(1e9 + 0.01)), (-1.0, Measured::number(1e9))]);
        assert!(excess.value() > 1000.0 * excess.tolerance());
    }

    #[test]
    fn whole_numbers_have_no_tolerance_at_any_size() {
        let odd = Measured::number(999_999_999.0);
        let excess = total(&[(1e9 + 1.0, odd), (-1e9, Measured::number(1e9))]);
        assert_eq!((excess.value(), excess.tolerance()), (-1.0, 0.0));
    }

    #[test]
    fn a_large_m_does_not_widen_the_tolerance() {
        let row = [
            (1.0, Measured::continuous(5.0)),
            (1e12, Measured::number(1.0)),
            (-1e12, Measured::number(1.0)),
        ];
        assert!(total(&row).tolerance() < 1.001 * ABSOLUTE);
    }

    #[test]
    fn small_coefficients_shrink_the_tolerance() {
        assert!(total(&[(1e-9, Measured::continuous(1.0))]).tolerance() < 2e-15);
    }

    #[test]
    fn a_long_sum_does_not_drift() {
        assert_eq!(total(&vec![(0.1, Measured::number(1.0)); 1_000_000]).value(), 100_000.0);
    }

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
