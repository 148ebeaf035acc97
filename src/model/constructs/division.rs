//! Rounding and remainders of expressions that are made of integers. All of them come down to
//! dividing a whole number by a whole number:
//!
//! ```text
//! Ceil(n/6 + 1/4)   is   -Floor((-2 n - 3) / 12)
//! n % 1.5           is   (2 n % 3) / 2
//! ```

use super::{Flaw, Operation};
use crate::base::tolerance::{Measured, snapped};
use crate::model::evaluate::Point;
use crate::model::expr::Expr;

/// A divisor is read as a fraction with at most this denominator.
const LARGEST_DIVISOR: f64 = 1e9;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounding {
    Down,
    Up,
    TowardsZero,
    /// A half goes away from zero.
    Nearest,
}

impl Rounding {
    /// Rounding error is forgiven: 0.7/0.1 rounds down to 7.
    pub fn of(self, number: f64) -> f64 {
        match self {
            Rounding::Down => snapped(number).floor(),
            Rounding::Up => snapped(number).ceil(),
            Rounding::TowardsZero => snapped(number).trunc(),
            Rounding::Nearest => (snapped(2.0 * number) / 2.0).round(),
        }
    }
}

impl Expr {
    /// Rounds down, as in `(n / 6).floor()`. The variables must be integers.
    ///
    /// ```
    /// use puzzlemip::Model;
    ///
    /// let mut model = Model::new();
    /// let eggs = model.integer("eggs", 0..=40);
    /// model.require("left over", (eggs % 6).equals(5));
    /// model.maximize((eggs / 6).floor());
    /// assert_eq!(model.solve()?.optimal().map(|best| best.value(eggs)), Some(35.0));
    /// # Ok::<(), puzzlemip::Error>(())
    /// ```
    pub fn floor(self) -> Expr {
        self.rounded(Rounding::Down).unwrap_or_else(Expr::from)
    }

    /// Rounds up. The variables must be integers.
    pub fn ceil(self) -> Expr {
        self.rounded(Rounding::Up).unwrap_or_else(Expr::from)
    }

    /// Rounds towards zero. The variables must be integers.
    pub fn trunc(self) -> Expr {
        self.rounded(Rounding::TowardsZero).unwrap_or_else(Expr::from)
    }

    /// Rounds to the nearest whole number, and a half away from zero. The variables must be
    /// integers.
    pub fn round(self) -> Expr {
        self.rounded(Rounding::Nearest).unwrap_or_else(Expr::from)
    }

    pub(crate) fn rounded(self, rounding: Rounding) -> Result<Expr, Flaw> {
        let value = self.merged();
        if let Some(constant) = value.as_constant() {
            return Ok(rounding.of(constant).into());
        }
        // The entries of `120/n` have no small common denominator, so each is rounded by itself.
        if let [(function, a)] = &value.functions[..]
            && value.terms.is_empty()
            && value.denominator().is_none()
            && let Some((subscripts, entries)) = Expr::lookup_in(function)
        {
            let offset = rounding.of(value.constant);
            let rounded = |(key, entry): (_, Expr)| {
                Ok((key, (entry * *a + value.constant).rounded(rounding)? - offset))
            };
            let entries = entries.into_iter().map(rounded).collect::<Result<_, Flaw>>()?;
            return Ok(Expr::try_lookup(subscripts.to_vec(), entries)? + offset);
        }
        let divisor = value.denominator_up_to(LARGEST_DIVISOR).ok_or(Flaw::Dividend)?;
        let whole = value.numerator(divisor);
        if divisor == 1.0 {
            return Ok(whole);
        }
        let by_sign = |offset: f64| {
            let positive = quotient(whole.clone() + offset, divisor);
            let negative = -quotient(offset - whole.clone(), divisor);
            whole.clone().ge(0).if_else(positive, negative)
        };
        Ok(match rounding {
            Rounding::Down => quotient(whole, divisor),
            Rounding::Up => quotient(whole + (divisor - 1.0), divisor),
            Rounding::TowardsZero => by_sign(0.0),
            Rounding::Nearest => by_sign((divisor / 2.0).floor()),
        })
    }

    /// The remainder has the sign of the divisor.
    pub(crate) fn modulo(self, divisor: f64) -> Result<Expr, Flaw> {
        if divisor < 0.0 {
            return Ok(-(-self).modulo(-divisor)?);
        }
        let value = self.merged();
        let own = value.denominator_up_to(LARGEST_DIVISOR).ok_or(Flaw::Dividend)?;
        let further = Expr::from(divisor * own).denominator_up_to(LARGEST_DIVISOR / own);
        let unit = own * further.filter(|_| divisor > 0.0).ok_or(Flaw::Divisor)?;
        let whole = value.numerator(unit);
        let divisor = (divisor * unit).round();
        let remainder = match whole.as_constant() {
            Some(constant) => constant.rem_euclid(divisor).into(),
            None => Operation::Remainder(divisor).of(vec![whole]),
        };
        Ok(remainder / unit)
    }
}

fn quotient(whole: Expr, divisor: f64) -> Expr {
    Operation::Quotient(divisor).of(vec![whole])
}

impl Point<'_> {
    /// The quotient and the remainder.
    pub(super) fn divided(&mut self, dividend: &Expr, divisor: f64) -> (Measured, Measured) {
        let mut rest = self.measure(dividend);
        // Past 2^53 a double lacks the last units, so the rest is divided once more.
        let most = snapped(rest.tidy()).div_euclid(divisor);
        rest.add(-divisor, Measured::number(most));
        let rest = snapped(rest.tidy());
        let mut quotient = Measured::number(most);
        quotient.add(1.0, Measured::number(rest.div_euclid(divisor)));
        (quotient, Measured::number(rest.rem_euclid(divisor)))
    }
}
