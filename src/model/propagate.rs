//! The bounds that one linear inequality implies. From `x + 2 y <= 8`, with x and y at least 0,
//! follow x <= 8 and y <= 4.

use super::Domain;
use crate::base::tolerance::{ABSOLUTE, LEAST_TIGHTENING, Measured, NEARLY_WHOLE, ROUNDING};

/// A term of the left side of a `<=`: its coefficient, and the domain of its variable.
type Term = (f64, Domain);

/// What the right side leaves once each term is at its least.
pub struct Slack {
    size: Measured,
    /// How many terms have no least value, and are left out.
    unlimited: usize,
}

impl Slack {
    pub fn of(terms: impl Iterator<Item = Term>, right: Measured) -> Self {
        let mut slack = Self { size: right, unlimited: 0 };
        for (a, domain) in terms {
            match ends(a, domain) {
                [near, _] if near.is_finite() => slack.size.add(-a, Measured::number(near)),
                _ => slack.unlimited += 1,
            }
        }
        slack
    }

    /// Whether the inequality fails at every point, by more than rounding could explain.
    pub fn is_negative(&self) -> bool {
        self.unlimited == 0 && self.size.value() < -ABSOLUTE - self.size.rounding()
    }

    /// From Σ aᵢ xᵢ ≤ b follows aⱼ xⱼ ≤ b − Σ over i ≠ j of min(aᵢ xᵢ). Returns the variable's new
    /// upper bound if `a` is positive, or else its lower bound, provided that it is clearly
    /// tighter.
    pub fn bound(&self, (a, domain): Term) -> Option<f64> {
        let [near, far] = ends(a, domain);
        if self.unlimited > usize::from(near.is_infinite()) {
            return None;
        }
        let mut room = self.size;
        if near.is_finite() {
            room.add(a, Measured::number(near));
        }
        // From here on, `direction` times the variable is at most `limit`.
        let direction = a.signum();
        let mut limit = room.at_most() / a.abs();
        if domain.integer {
            limit = (limit + NEARLY_WHOLE + 2.0 * ROUNDING * limit.abs()).floor();
        }
        let gain = direction * far - limit;
        // Where the bounds would cross, no point is feasible, or only rounding says so. The
        // opposite bound is valid either way.
        let bound = direction * limit.max(direction * near) + 0.0;
        let is_tighter = gain > LEAST_TIGHTENING * bound.abs().max(1.0) && bound != far;
        (is_tighter && bound.is_finite()).then_some(bound)
    }
}

/// The end of the domain at which the term is least, and the other end.
fn ends(a: f64, domain: Domain) -> [f64; 2] {
    if a > 0.0 { [domain.lower, domain.upper] } else { [domain.upper, domain.lower] }
}
