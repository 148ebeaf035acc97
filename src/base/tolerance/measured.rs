//! Terms in, their sum and its tolerance out. This is how the verifier tells equal from unequal.

use super::rounding::short_decimal;
use super::{ABSOLUTE, ROUNDING, SOLVER_GAP, is_whole};
use crate::base::whole::LARGEST_EXACT;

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

    /// An expression's constant. A whole one is exact at any size, since the units that it lost on
    /// the way are kept beside it.
    #[inline]
    pub fn folded(value: f64) -> Self {
        let is_past_fractions = value.is_finite() && value.abs() > LARGEST_EXACT;
        if is_past_fractions {
            Self { high: value, ..Self::default() }
        } else {
            Self::number(value)
        }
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

    /// It grows a little with the number of terms, for a total that someone else added up in plain
    /// doubles.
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

    /// The value for use as an upper limit: where a cancellation has lost digits, it errs on the
    /// high side.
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
}
