//! The solver's branch and bound, with each point that it returns checked against the model.
//!
//! A point counts once its integers are rounded and the model holds at it. It is optimal only if
//! its recomputed objective also meets the solver's bound. If not, the solver tries again with
//! tighter tolerances, and then on both sides of a variable that was only nearly whole:
//!
//! ```text
//! minimise x + 1000 y, where x ≥ 0.5, x ≤ 1e6 y, and y is binary
//! the solver says   x = 0.5, y = 5e-7   but y rounds to 0, and then the model fails
//! with y ≤ 0        no solution
//! with y ≥ 1        x = 0.5, y = 1      which holds, and meets its bound of 1000.5
//! ```
//!
//! `root` solves the LP relaxation, `settle` runs the solver until its claim is borne out, and
//! `point` checks what either finds.

mod point;
mod root;
mod settle;

use super::certificate::has_ray;
use super::lp::has_open_objective;
use super::narrow::Posed;
use super::verdict::{Proof, Solved};
use super::{Outcome, Solution};
use crate::base::error::Result;
use crate::base::options::{Options, Shortcut};
use crate::base::tolerance::without_noise;
use crate::model::Model;
use crate::reformulate::Mip;

/// What the solver says of `posed`, which stands for `original`. It is a proof only if `posed` is
/// trusted.
pub fn search(model: &Model, original: &Mip, posed: &Posed, options: &Options) -> Result<Solved> {
    let mip = &posed.mip;
    let mut search = Search::new(model, original, posed, options);
    let root = search.root(mip)?;
    let relaxation = root.bound;
    let mut solved = if let Some(solution) = root.solution
        && options.takes(Shortcut::WholeLp)
    {
        Solved::proved(Outcome::Optimal(solution), Proof::Certificate)
    } else if !root.is_proved && has_open_objective(mip) && has_ray(mip, options)? {
        search.unbounded_if_feasible(mip)?
    } else {
        search.optimize(mip, relaxation)?
    };
    solved.relaxation = relaxation;
    solved.nodes = search.nodes;
    Ok(solved)
}

/// The LP optimum of a MIP within the solver's range, if that is a solution and its duals prove it
/// optimal.
pub fn whole_lp_optimum(model: &Model, mip: &Mip, options: &Options) -> Result<Option<Solution>> {
    let posed = &Posed::unchanged(mip);
    Ok(Search::new(model, mip, posed, options).root(mip)?.solution)
}

struct Search<'a> {
    model: &'a Model,
    original: &'a Mip,
    posed: &'a Posed,
    options: &'a Options,
    nodes: u64,
    splits: u32,
    /// The solver's bound on the whole problem.
    bound: Option<f64>,
    /// The usual tolerances have already proved too coarse.
    tight: bool,
    /// Some run had tight tolerances, under which presolve errs more often.
    was_tight: bool,
}

impl<'a> Search<'a> {
    fn new(model: &'a Model, original: &'a Mip, posed: &'a Posed, options: &'a Options) -> Self {
        Self {
            model,
            original,
            posed,
            options,
            nodes: 0,
            splits: 0,
            bound: None,
            tight: false,
            was_tight: false,
        }
    }

    /// With rational numbers, a MIP whose LP is unbounded is so too, if it has a solution at all.
    fn unbounded_if_feasible(&mut self, mip: &Mip) -> Result<Solved> {
        Ok(match self.settle(&mip.without_objective())? {
            Outcome::Optimal(_) => Solved::proved(Outcome::Unbounded, Proof::Certificate),
            Outcome::Infeasible => Solved::proved(Outcome::Infeasible, Proof::Solver),
            open => Solved::open(open.into_solution(), None),
        })
    }

    /// An outcome without a proof gets the tighter of the solver's bound and the relaxation's.
    fn optimize(&mut self, mip: &Mip, relaxation: Option<f64>) -> Result<Solved> {
        let outcome = self.settle(mip)?;
        if outcome.status().is_proved() {
            return Ok(Solved::proved(outcome, Proof::Solver));
        }
        let sign = self.original.sense.sign();
        let bounds = self.bound.into_iter().chain(relaxation);
        let tightest = bounds.max_by(|a, b| (sign * a).total_cmp(&(sign * b)));
        Ok(Solved::open(outcome.into_solution(), tightest.map(without_noise)))
    }
}
