//! A linear comparison in, the same without `>=`, `<`, `>` and `<>` out.
//!
//! ```text
//! before   i <> 3            b >= 0.5    x <= 20    for integer i, binary b, and x in [0, 10]
//! after    i <= 2 or i >= 4  b           true
//! ```

use super::strict::Tightener;
use super::{Condition, Fault, Linear, Purpose, RowSense, Statement, Variables};
use crate::base::tolerance::{ABSOLUTE, ROUNDING};
use crate::model::Relation;

/// The left side of a comparison less its right.
pub struct Difference {
    pub linear: Linear,
    /// Where the two sides' constants have cancelled, what is within this counts as equal.
    pub lost: f64,
}

impl Difference {
    /// `sign` times the difference, plus `margin`.
    fn side(&self, sign: f64, margin: f64) -> Linear {
        let mut side = self.linear.clone().scaled(sign);
        side.constant += margin;
        side
    }
}

/// `difference (relation) 0`, as part of a formula.
pub fn condition(
    difference: Difference,
    relation: Relation,
    variables: &Variables,
    tightener: &mut Tightener<'_>,
) -> Result<Condition, Fault> {
    let weak = |sign| at_most_zero(difference.side(sign, -difference.lost), variables);
    let mut strict = |sign| tightener.below_zero(difference.side(sign, difference.lost), variables);
    Ok(match relation {
        Relation::Le => weak(1.0),
        Relation::Ge => weak(-1.0),
        Relation::Lt => strict(1.0)?,
        Relation::Gt => strict(-1.0)?,
        Relation::Ne => Condition::any(vec![strict(1.0)?, strict(-1.0)?]),
        Relation::Eq => match (weak(1.0), weak(-1.0)) {
            (Condition::Inequality(_), Condition::Inequality(_)) if difference.lost == 0.0 => {
                Condition::Equation(Box::new(difference.linear))
            }
            (below, above) => Condition::all(vec![below, above]),
        },
    })
}

/// `linear <= 0`, as a constant or a literal where the ranges allow.
pub fn at_most_zero(linear: Linear, variables: &Variables) -> Condition {
    let least = variables.ranges.least(&linear);
    let most = variables.ranges.most(&linear);
    let margin = ABSOLUTE + 2.0 * ROUNDING * linear.constant.abs();
    if most <= 0.0 {
        return Condition::constant(true);
    }
    if least > margin {
        return Condition::constant(false);
    }
    if let [(variable, a)] = linear.terms[..]
        && variables.domains[variable as usize].is_zero_one()
        && least <= 0.0
        && most > margin
    {
        return Condition::Literal(variable, a < 0.0);
    }
    Condition::Inequality(Box::new(linear))
}

/// A written comparison that must always hold, and whose constants have cancelled: it is loosened
/// by their rounding error.
pub fn loosened(difference: Difference, sense: RowSense, variables: &Variables) -> Vec<Statement> {
    let Difference { linear, lost } = difference;
    let is_whole = linear.terms.iter().all(|term| variables.step(term.0).is_some());
    if sense == RowSense::Eq && !is_whole {
        // It stays one comparison, with one dual. The tolerance of its continuous variables does
        // the rest.
        return vec![Statement::LooseEquation { difference: linear, error: lost }];
    }
    let side = |&sign: &f64| {
        let loose = Linear { constant: linear.constant - sign * lost, ..linear.clone() };
        let sense = if sign > 0.0 { RowSense::Le } else { RowSense::Ge };
        Statement::compare(loose, sense, Purpose::Written)
    };
    sense.signs().iter().map(side).collect()
}
