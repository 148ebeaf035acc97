//! The product of two expressions, of which one is made of integers: `w*h`.

use super::{Flaw, Operation};
use crate::base::tolerance::{Measured, snapped};
use crate::model::evaluate::Point;
use crate::model::expr::Expr;

impl Expr {
    /// This to a power. Beyond the first, the variables must be integers with bounds.
    ///
    /// ```
    /// use puzzlemip::Model;
    ///
    /// let mut model = Model::new();
    /// let side = model.integer("side", 0..=20);
    /// let length = model.integer("length", 0..=20);
    /// model.require("area", (side * length).equals(36));
    /// model.minimize((side - 5).pow(2) + length);
    /// assert_eq!(model.solve()?.optimal().map(|best| best.objective()), Some(7.0));
    /// # Ok::<(), puzzlemip::Error>(())
    /// ```
    pub fn pow(self, exponent: u8) -> Expr {
        (0..exponent).fold(Expr::from(1), |power, _| power * self.clone())
    }

    /// For factors that are not made of 0/1 values, which need no construct.
    pub(in crate::model) fn integer_product(self, other: Expr) -> Result<Expr, Flaw> {
        let (factors, unit) = match (self.denominator(), other.denominator()) {
            (Some(ours), Some(theirs)) => {
                (vec![self.numerator(ours), other.numerator(theirs)], ours * theirs)
            }
            (Some(ours), None) => (vec![self.numerator(ours), other], ours),
            (None, Some(theirs)) => (vec![other.numerator(theirs), self], theirs),
            (None, None) => return Err(Flaw::Product),
        };
        Ok(Operation::Product.of(factors) / unit)
    }
}

impl Point<'_> {
    pub(super) fn product(&mut self, whole: &Expr, other: &Expr) -> Measured {
        let mut product = Measured::default();
        product.add(snapped(self.measure(whole).tidy()), self.measure(other));
        product
    }
}
