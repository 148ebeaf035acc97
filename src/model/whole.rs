//! Whether an expression moves in steps: `n/6 + 1/4` is always a whole number of twelfths.

use super::{Expr, Kind};
use crate::base::tolerance::{STEPS_PER_UNIT, common_denominator};

impl Expr {
    /// The least number that makes the value whole at every point, if there is a small one.
    pub(crate) fn denominator(&self) -> Option<f64> {
        self.denominator_up_to(STEPS_PER_UNIT)
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.denominator() == Some(1.0)
    }

    pub(super) fn denominator_up_to(&self, largest: f64) -> Option<f64> {
        common_denominator(self.steps()?, largest)
    }

    pub(crate) fn common_denominator<'a>(items: impl IntoIterator<Item = &'a Expr>) -> Option<f64> {
        let steps: Option<Vec<_>> = items.into_iter().map(Expr::steps).collect();
        common_denominator(steps?.into_iter().flatten(), STEPS_PER_UNIT)
    }

    /// This times a multiple of its denominator, without the rounding error of that.
    pub(crate) fn numerator(mut self, denominator: f64) -> Expr {
        for (_, a) in &mut self.terms {
            *a = (*a * denominator).round();
        }
        for (function, a) in &mut self.functions {
            let own = function.denominator().unwrap_or(1.0);
            *a = (*a * denominator / own).round() * own;
        }
        self.constant = (self.constant * denominator).round();
        self
    }

    /// Numbers of which the value is a whole combination.
    fn steps(&self) -> Option<impl Iterator<Item = f64>> {
        let is_integer = |kind: Kind| matches!(kind, Kind::Integer | Kind::ZeroOne);
        let of_functions = self.functions.iter().map(|(f, a)| Some(a / f.denominator()?));
        let is_made_of_integers = self.terms.iter().all(|term| is_integer(term.0.kind))
            && of_functions.clone().all(|step| step.is_some());
        let of_terms = self.terms.iter().map(|term| term.1);
        is_made_of_integers.then(|| of_terms.chain(of_functions.flatten()).chain([self.constant]))
    }
}
