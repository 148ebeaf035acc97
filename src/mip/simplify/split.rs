//! A constraint in, its conjuncts out, each marked as plain or logical.
//!
//! ```text
//! before   x + y <= 4 and not (x >= 3 or (y >= 1 and b))
//! after    plain: x + y <= 4;  plain: not x >= 3;  logical: not (y >= 1 and b)
//! ```
//!
//! The plain ones go first, since the bounds that they imply simplify the others and size every M.

use smallvec::{SmallVec, smallvec};

use crate::model::{Compound, Formula, Node, Relation};

pub enum Conjunct {
    /// It needs no helper and no choice.
    Plain(Formula),
    Logical(Formula),
    /// An `and` that was taken apart. It stands for nothing but the work.
    Junction,
}

/// The conjuncts, in the order in which they are written.
pub fn conjuncts(constraint: &Formula) -> impl Iterator<Item = Conjunct> {
    let mut pending: SmallVec<[(&Formula, bool); 4]> = smallvec![(constraint, true)];
    std::iter::from_fn(move || {
        let (formula, positive) = pending.pop()?;
        let signed = || formula.clone().signed(positive);
        let Node::Compound(node, sign) = &formula.0 else { return Some(Conjunct::Plain(signed())) };
        let holds = *sign == positive;
        Some(match (&**node, holds) {
            // not (a or b) is (not a) and (not b).
            (Compound::All(items), true) | (Compound::Any(items), false) => {
                pending.extend(items.iter().rev().map(|item| (item, holds)));
                Conjunct::Junction
            }
            (Compound::Compare(comparison), _)
                if comparison.left.functions.is_empty()
                    && comparison.relation.signed(holds) != Relation::Ne =>
            {
                Conjunct::Plain(signed())
            }
            _ => Conjunct::Logical(signed()),
        })
    })
}
