//! `e in [6 13]`: a value is one of some numbers.

use super::Global;
use crate::base::tolerance::Measured;
use crate::model::Var;
use crate::model::evaluate::Point;
use crate::model::expr::Expr;
use crate::model::formula::Formula;

impl Expr {
    /// This equals one of the values.
    pub fn is_in(self, values: impl IntoIterator<Item = impl Into<f64>>) -> Formula {
        let mut values: Vec<f64> = values.into_iter().map(|value| value.into() + 0.0).collect();
        values.sort_by(f64::total_cmp);
        values.dedup();
        let subject = self.merged();
        if subject.as_constant().is_some() || values.len() < 2 {
            return Formula::any(values.into_iter().map(|value| subject.clone().equals(value)));
        }
        Global::Member(values).of(vec![subject])
    }
}

impl Var {
    /// This equals one of the values.
    pub fn is_in(self, values: impl IntoIterator<Item = impl Into<f64>>) -> Formula {
        Expr::from(self).is_in(values)
    }
}

impl Point<'_> {
    pub(super) fn is_among(&mut self, subject: &Expr, values: &[f64]) -> bool {
        let subject = self.measure(subject);
        values.iter().any(|&value| self.difference(subject, Measured::number(value)) == 0.0)
    }
}
