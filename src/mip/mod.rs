//! A model as a mixed-integer program (MIP), and the solvers that answer it.
//!
//! `simplify` and `reformulate` turn the model into a [`Mip`]. `prove` has HiGHS or exact
//! arithmetic solve that, and decides whether the answer is proved. Only `highs` and `microlp` name
//! a solver.

mod certificate;
pub mod check;
mod dominance;
mod exact;
mod highs;
mod leak;
pub mod lp;
mod microlp;
mod narrow;
pub mod problem;
mod prove;
pub mod range;
pub mod reformulate;
mod scaling;
mod search;
pub mod simplify;
mod solver;
mod subtours;
mod symmetry;

pub use certificate::{farkas_multipliers, improving_ray};
pub use lp::{Lp, Presolve, solve_lp};
pub use problem::{Mip, Rule, Size};
pub use prove::{Aim, solve_mip};
pub use reformulate::{reformulate, reformulate_or_close, reformulate_with_any_epsilon};
pub use simplify::Linear;
