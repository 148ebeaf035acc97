//! Two conditions, each with its negation, in; "both or neither" out.
//!
//! ```text
//! before   b <-> P                       P <-> Q
//! after    (not b or P) and (b or not P)   (P and Q) or (not P and not Q)
//! ```
//!
//! With a literal on one side, the first form needs no binary to pick a branch.

use super::Condition;

/// A formula in both polarities.
pub struct BothWays {
    pub holds: Condition,
    pub fails: Condition,
}

pub fn equivalent(left: BothWays, right: BothWays) -> Condition {
    let is_literal = |side: &BothWays| matches!(side.holds, Condition::Literal(..));
    if is_literal(&left) || is_literal(&right) {
        let forwards = Condition::any(vec![left.fails, right.holds]);
        let backwards = Condition::any(vec![left.holds, right.fails]);
        Condition::all(vec![forwards, backwards])
    } else {
        let both = Condition::all(vec![left.holds, right.holds]);
        let neither = Condition::all(vec![left.fails, right.fails]);
        Condition::any(vec![both, neither])
    }
}
