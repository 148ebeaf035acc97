//! Whole division, by an integer helper for the quotient.
//!
//! ```text
//! before   Floor(n/6)                   n % 6
//! after    q, where 6 q <= n <= 6 q + 5   r, where n = 6 q + r and 0 <= r <= 5
//! ```

use super::helpers::{Argument, Helpers};
use crate::model::Var;
use crate::model::expr::Expr;
use crate::model::range::Range;

pub fn quotient(dividend: &Argument, divisor: f64, helpers: &mut Helpers) -> Expr {
    helpers.note("whole division: an integer q with d q <= n <= d q + d - 1");
    let quotient = helper(dividend, divisor, helpers);
    let rest = dividend.expr.clone() - divisor * quotient;
    helpers.define(rest.clone().ge(0) & rest.le(divisor - 1.0));
    quotient.into()
}

pub fn remainder(dividend: &Argument, divisor: f64, helpers: &mut Helpers) -> Expr {
    helpers.note("remainder: integers q and r with n = d q + r and 0 <= r < d");
    let quotient = helper(dividend, divisor, helpers);
    let remainder = helpers.variable(Range { lower: 0.0, upper: divisor - 1.0 }, true, None);
    helpers.define(dividend.expr.clone().equals(divisor * quotient + remainder));
    remainder.into()
}

fn helper(dividend: &Argument, divisor: f64, helpers: &mut Helpers) -> Var {
    helpers.variable(dividend.range().divided(divisor), true, dividend.culprit)
}
