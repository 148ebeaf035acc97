//! A piecewise linear function. Either way its LP relaxation is the convex hull of its graph, on
//! the side that matters.
//!
//! ```text
//! before       the line through (0, 0), (10, 50) and (30, 110), at q
//! maximised    min(5 q, 3 q + 20)
//! minimised    5 d₁ + 3 d₂, where q = d₁ + d₂,  10 z <= d₁ <= 10,  0 <= d₂ <= 20 z
//! ```
//!
//! The second is the incremental formulation: a segment is entered only once the one before is
//! full.

use super::Style;
use super::helpers::{Argument, Helpers};
use crate::base::error::Result;
use crate::base::tolerance::difference;
use crate::model::Var;
use crate::model::constructs::{Curve, Segment};
use crate::model::estimate::Estimate;
use crate::model::expr::Expr;
use crate::model::range::Range;

pub fn decompose(
    curve: &Curve,
    at: &Argument,
    estimate: Estimate,
    helpers: &mut Helpers,
) -> Result<Expr> {
    helpers.spend(curve.points().len() * at.expr.len())?;
    helpers.define(curve.covers(&at.expr));
    if let Some(envelope) = envelope(curve, &at.expr, estimate) {
        helpers
            .note("piecewise: its use is convex, so it lies beyond each line and needs no binary");
        return Ok(envelope);
    }
    helpers.note("piecewise: the segments fill in order, with a binary between each two");
    Ok(match helpers.style {
        Style::Rows => incremental(curve, at, helpers),
        Style::Clauses => by_cases(curve, &at.expr),
    })
}

/// A convex function is the largest of its lines, and a concave one the least. None unless that
/// takes no choice.
pub fn envelope(curve: &Curve, at: &Expr, estimate: Estimate) -> Option<Expr> {
    let slopes = || curve.segments().map(Segment::slope);
    let is_convex = slopes().is_sorted_by(|&a, &b| difference(a, b) <= 0.0);
    let is_concave = slopes().is_sorted_by(|&a, &b| difference(a, b) >= 0.0);
    let mut lines = curve.segments().map(|segment| segment.line(at));
    match estimate {
        _ if is_convex && is_concave => Some(lines.next().unwrap_or(curve.points()[0][1].into())),
        Estimate::Over if is_convex => Some(Expr::max(lines)),
        Estimate::Under if is_concave => Some(Expr::min(lines)),
        _ => None,
    }
}

fn incremental(curve: &Curve, at: &Argument, helpers: &mut Helpers) -> Expr {
    // Counted in whole steps where there are any, the value has steps too, and `<` needs no
    // epsilon.
    let corners: Vec<Expr> = curve.points().iter().map(|point| point[0].into()).collect();
    let unit = Expr::common_denominator(corners.iter().chain([&at.expr]));
    let scale = unit.unwrap_or(1.0);
    let [start, mut value] = curve.points()[0].map(Expr::from);
    let mut reached = start;
    let mut before: Option<(Var, f64)> = None;
    for segment in curve.segments() {
        let length = unit.map_or(segment.length(), |unit| (segment.length() * unit).round());
        let part = helpers.variable(Range { lower: 0.0, upper: length }, unit.is_some(), None);
        if let Some((earlier, its_length)) = before {
            let is_entered = helpers.binary();
            helpers.define(earlier.ge(its_length * is_entered) & part.le(length * is_entered));
        }
        reached += part / scale;
        value += segment.slope() / scale * part;
        before = Some((part, length));
    }
    helpers.define(at.expr.clone().equals(reached));
    value
}

fn by_cases(curve: &Curve, at: &Expr) -> Expr {
    let mut segments = curve.segments().rev();
    let last = segments.next().map(|segment| segment.line(at)).unwrap_or_default();
    segments
        .fold(last, |later, segment| at.clone().le(segment.to[0]).if_else(segment.line(at), later))
}
