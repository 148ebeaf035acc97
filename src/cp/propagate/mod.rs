//! The propagators of the global constraints. Each looks at the bounds in a [`Store`], and tightens
//! them.
//!
//! Every inference comes with its reasons, from which the engine learns its clauses. A reason that
//! is too weak would lead to a wrong "optimal" that the verifier cannot see. So the tests hold each
//! inference, with only its reasons, to enumeration.

mod edge_finding;
mod table;
#[cfg(test)]
mod tests;
mod time_table;
mod windows;

pub use edge_finding::EdgeFinding;
pub use table::TableLookup;
pub use time_table::TimeTable;

use super::globals::Term;
use super::problem::Literal;

pub trait Propagator: Clone + Send + 'static {
    /// It is run again whenever one of these has changed, also by its own inferences.
    fn variables(&self) -> Vec<usize>;

    /// Once all its variables are fixed, this fails unless the constraint holds.
    fn propagate(&mut self, store: &mut impl Store) -> Result<(), Conflict>;
}

/// An inference has left a variable without a value.
pub struct Conflict;

/// The bounds of the variables, at some node of the search.
pub trait Store {
    fn lower(&self, variable: usize) -> i64;

    fn upper(&self, variable: usize) -> i64;

    /// Adds a literal that holds to the reasons for the next inference.
    fn because(&mut self, reason: Literal);

    /// Makes a literal hold. It must follow from the constraint and the reasons alone.
    fn infer(&mut self, conclusion: Literal) -> Result<(), Conflict>;

    /// Whether at most one choice has been made, so that a costly look is worth its time.
    fn is_near_the_root(&self) -> bool;

    /// Counts the passes of an inner loop as work.
    fn spend(&mut self, steps: usize);

    fn holds(&self, literal: Literal) -> bool {
        match literal {
            Literal::Constant(truth) => truth,
            Literal::AtLeast(variable, bound) => self.lower(variable) >= bound,
            Literal::AtMost(variable, bound) => self.upper(variable) <= bound,
        }
    }

    fn least(&self, term: Term) -> i64 {
        match term.factor {
            0 => term.offset,
            1 => term.offset + self.lower(term.variable),
            _ => term.offset - self.upper(term.variable),
        }
    }

    fn most(&self, term: Term) -> i64 {
        -self.least(term.negated())
    }
}
