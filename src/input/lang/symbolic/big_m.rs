//! Watches for `M*(1 - y)` while products are multiplied out, for two reasons. `explain` needs to
//! tell an M from a size. And a large M would round the constant beside it:
//!
//! ```text
//! x <= 0.01 + 1e15*(1 - y)
//! x <= 1e15 - 1e15*y               multiplied out, it has no hundredth left
//! x <= 0.01 + 1e15*(not y)         so it is evaluated again, with the M kept apart
//! ```

use crate::base::error::Result;
use crate::base::tolerance::is_whole;
use crate::input::lang::evaluate::Evaluator;
use crate::input::lang::syntax::{Kind, Node};
use crate::model::{Expr, Var};

/// From this size on, a constant that is added to an M is rounded by more than the tolerance.
const LARGE_M: f64 = 1e10;

impl<'a> Evaluator<'a> {
    /// Adds `m` times the node, which is the only factor of its product that has variables.
    #[inline]
    pub(super) fn add_multiple(&mut self, node: &'a Node, m: f64, sum: &mut Expr) -> Result<()> {
        if self.work.keeps_large_ms_apart && m.abs() >= LARGE_M {
            let switch = self.expr(node)?.merged().with_complements_apart();
            sum.add_scaled(&switch, m);
            return Ok(());
        }
        let first = sum.terms.len();
        self.add(node, m, sum)?;
        if matches!(node.kind, Kind::Sum(_) | Kind::Not(_)) {
            self.note_complements(node, &sum.terms[first..], m);
        }
        Ok(())
    }

    /// Notes the binaries that `M*(1 - y)` or `M*(2 - y - z)` has added.
    fn note_complements(&mut self, node: &Node, added: &[(Var, f64)], m: f64) {
        let constant_sign = match &node.kind {
            Kind::Sum(terms) => {
                terms.iter().find(|(_, term)| !term.symbolic).map(|(sign, _)| *sign)
            }
            _ => Some(1.0),
        };
        let Some(sign) = constant_sign else { return };
        for &(var, coefficient) in added {
            if var.is_zero_one() && coefficient == -sign * m {
                self.work.complemented.push(var.index() as u32);
                self.work.largest_m = self.work.largest_m.max(m.abs());
            }
        }
    }

    /// The two sides of a comparison, multiplied out unless that would cost digits.
    #[inline]
    pub(super) fn sides(&mut self, left: &'a Node, right: &'a Node) -> Result<[Expr; 2]> {
        self.work.largest_m = 0.0;
        let multiplied_out = [self.expr(left)?, self.expr(right)?];
        if self.work.largest_m >= LARGE_M
            && let Some(kept_apart) = self.sparing_digits(left, right)?
        {
            return Ok(kept_apart);
        }
        Ok(multiplied_out)
    }

    /// The sides with each large `M*(1 - y)` kept in one piece, if multiplying it out would round
    /// the constant beside it.
    fn sparing_digits(&mut self, left: &'a Node, right: &'a Node) -> Result<Option<[Expr; 2]>> {
        let m = self.work.largest_m;
        // The flag is put back before an error is passed on.
        let outer = std::mem::replace(&mut self.work.keeps_large_ms_apart, true);
        let left = self.expr(left);
        let right = self.expr(right);
        self.work.keeps_large_ms_apart = outer;

        let sides = [left?, right?];
        let is_safe =
            |side: &Expr| side.constant == 0.0 || (is_whole(side.constant) && is_whole(8.0 * m));
        Ok(if sides.iter().all(is_safe) { None } else { Some(sides) })
    }
}
