//! A product of two factors that depend on one integer, by its values.
//!
//! ```text
//! before   a^2, for a in 0..3, if it is minimised
//! after    max(a, 3 a - 2, 5 a - 6)
//! ```

use super::helpers::Helpers;
use super::{lookup, piecewise};
use crate::base::error::Result;
use crate::base::tolerance::is_whole;
use crate::model::constructs::{Curve, Segment};
use crate::model::estimate::Estimate;
use crate::model::expr::Expr;
use crate::model::{Domain, Var};

/// It gets a chord between each two neighbouring values, up to this many.
const MOST_CHORDS: f64 = 4096.0;
/// Where its use is not convex, it gets a binary for each of up to this many values.
const MOST_CASES: f64 = 256.0;

pub struct Parabola {
    var: Var,
    ends: [f64; 2],
    /// The slope and the constant of each.
    factors: [(f64, f64); 2],
}

impl Parabola {
    /// None if it has no values, or doubles would skip some of its whole ones.
    pub fn new(var: Var, factors: [&Expr; 2], helpers: &Helpers) -> Option<Self> {
        let Domain { lower, upper, .. } = helpers.domains[var.index()];
        let factors = factors.map(|line| (line.terms[0].1, line.constant));
        let largest = |(a, c): (f64, f64)| (a * lower + c).abs().max((a * upper + c).abs());
        let is_exact = is_whole((2.0 * largest(factors[0]) * largest(factors[1])).ceil());
        (is_exact && lower <= upper).then_some(Self { var, ends: [lower, upper], factors })
    }

    /// None if the variable has too many values.
    pub fn tabulated(&self, estimate: Estimate, helpers: &mut Helpers) -> Result<Option<Expr>> {
        let Self { var, ends: [lower, upper], .. } = *self;
        if upper - lower > MOST_CHORDS {
            return Ok(None);
        }
        let points: Vec<_> = (lower as i64..=upper as i64).map(|x| self.at(x as f64)).collect();
        helpers.spend(points.len())?;
        let Ok(curve) = Curve::through(points) else { return Ok(None) };
        if let Some(envelope) = piecewise::envelope(&curve, &var.into(), estimate) {
            helpers.note(
                "square: its use is convex, so it lies beyond each chord and needs no binary",
            );
            return Ok(Some(envelope));
        }
        if upper - lower > MOST_CASES {
            return Ok(None);
        }
        helpers.note("square: each of its values times the binary that picks it");
        helpers.enumerated.push(var);
        let cases = curve.points().iter().map(|&[x, y]| (var.equals(x), y));
        Ok(Some(lookup::number_by_case(cases.collect(), estimate, helpers.style)))
    }

    /// Holds `value` beyond the chords at 1, 2, 4, ... from the vertex. They cut off no solution,
    /// and keep the LP's value of a square within a ninth of the true one.
    pub fn support(&self, value: &Expr, helpers: &mut Helpers) {
        let Self { var, ends: [lower, upper], factors: [(a, c), (b, d)] } = *self;
        let vertex = (-(c / a + d / b) / 2.0).clamp(lower, upper).floor();
        let distances = (0..f64::MANTISSA_DIGITS).map(|place| 2f64.powi(place as i32));
        let places = distances.flat_map(|distance| [vertex - distance, vertex + distance]);
        for x in places.chain([vertex]).filter(|x| (lower..upper).contains(x)) {
            let chord = Segment { from: self.at(x), to: self.at(x + 1.0) }.line(&var.into());
            let value = value.clone();
            helpers.define(if a * b > 0.0 { value.ge(chord) } else { value.le(chord) });
        }
    }

    fn at(&self, x: f64) -> [f64; 2] {
        let [first, second] = self.factors.map(|(a, c)| a * x + c);
        [x, first * second]
    }
}
