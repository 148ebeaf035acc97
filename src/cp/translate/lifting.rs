//! Reads a comparison of maxima as logic, which needs no helpers and may turn out to be a machine.
//!
//! ```text
//! max(x, y) ≥ min(x + 3, y + 2)     x ≥ y + 2 or y ≥ x + 3
//! abs(x − y) ≠ 4                    x − y ≠ 4 and y − x ≠ 4
//! ```

use crate::model::{Comparison, Estimate, Expr, Formula, Function, Relation};

const MOST_BRANCHES: usize = 8;

/// The same as the comparison with this relation in place of its own. None if it is better left.
pub fn as_logic(
    Comparison { left, right, .. }: &Comparison,
    relation: Relation,
) -> Option<Formula> {
    if left.functions.is_empty() || !is_small_and_whole(left) {
        return None;
    }
    let rest = Expr { terms: left.terms.clone(), functions: Vec::new(), constant: left.constant };
    let compared = |sum: Expr| Formula::compare(sum, relation, Expr::from(*right));
    if let ([(function, weight)], Relation::Ne) = (&left.functions[..], relation) {
        let pieces = linear_pieces(function)?;
        let is_abs =
            matches!(pieces, [a, b] if (a.clone() + b).merged().as_constant() == Some(0.0));
        let is_reached = (right - rest.as_constant()?) * weight >= 0.0;
        let unequal = pieces.iter().map(|piece| compared(piece.clone() * *weight + &rest));
        return (is_abs && is_reached).then(|| Formula::all(unequal));
    }
    let mut sums = vec![rest];
    for (function, weight) in &left.functions {
        let pieces = linear_pieces(function)?;
        let one_will_do = Estimate::safe_for(relation).times(*weight) == Estimate::Under;
        if !one_will_do || sums.len() * pieces.len() > MOST_BRANCHES {
            return None;
        }
        let with_each =
            |sum: &Expr| pieces.iter().map(|it| it.clone() * *weight + sum).collect::<Vec<_>>();
        sums = sums.iter().flat_map(with_each).collect();
    }
    (sums.len() > 1).then(|| Formula::any(sums.into_iter().map(compared)))
}

/// Of a maximum. They must be whole, so that their sums are exact in floating point.
fn linear_pieces(function: &Function) -> Option<&[Expr]> {
    let Function::Max(pieces) = function else { return None };
    pieces
        .iter()
        .all(|piece| piece.functions.is_empty() && is_small_and_whole(piece))
        .then_some(pieces)
}

fn is_small_and_whole(sum: &Expr) -> bool {
    let weights = sum.terms.iter().map(|term| term.1).chain(sum.functions.iter().map(|it| it.1));
    weights.chain([sum.constant]).all(|number| number.fract() == 0.0 && number.abs() < 1e7)
}
