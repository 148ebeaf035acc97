//! Solves a model with a `Circuit` by cutting off subtours in rounds (Dantzig, Fulkerson and
//! Johnson).
//!
//! ```text
//! without the flow   1 → 2 → 1 and 3 → 4 → 5 → 3
//! the new row        at most one of the arcs 1 → 2 and 2 → 1
//! ```
//!
//! The MIP without its flow is a relaxation, and its LP is much faster. The LP's subtours are cut
//! off first, and then those of whole solutions. Each whole solution is also patched into one tour,
//! so that a stopped run has an incumbent. If the rounds do not end, the flow comes back.

mod cuts;
mod patch;

use std::ops::ControlFlow;

use super::check::{gain, tie};
use super::problem::{Origin, Rule};
use super::range::is_in_range;
use super::reformulate::Tour;
use super::simplify::RowSense;
use super::{Aim, Linear, Lp, Mip, Presolve, solve_lp, solve_mip};
use crate::base::control::Progress;
use crate::base::error::Result;
use crate::base::options::{Exact, Options, Shortcut};
use crate::model::{
    Formula, Model, Outcome, Part, Proof, Status, Structure, StructureKind, Verdict,
};

/// With fewer nodes, the flow is as fast.
const FEWEST_NODES: usize = 10;
const MOST_LP_ROUNDS: usize = 100;
const MOST_WHOLE_ROUNDS: usize = 30;

pub fn suit(mip: &Mip, options: &Options) -> bool {
    mip.trace.tours.iter().any(|tour| tour.nodes >= FEWEST_NODES)
        && options.takes(Shortcut::Subtours)
        && options.settings.exact != Exact::Always
        && is_in_range(mip)
}

pub fn solve(model: &Model, mip: &Mip, options: &Options) -> Result<Verdict> {
    let mut rounds = Rounds::new(model, mip, options);
    let mut verdict = match rounds.run() {
        Err(error) if !error.is_undecided() => return Err(error),
        Ok(Some(proved)) => proved,
        _ if options.control.check("solving").is_err() => rounds.so_far.clone(),
        _ => {
            let by_flow = solve_mip(model, &rounds.with_flow, Aim::Formulation, options)?;
            rounds.combined(by_flow)
        }
    };
    verdict.nodes = verdict.nodes.max(rounds.nodes);
    verdict.relaxation = None;
    for tour in &mip.trace.tours {
        let recognised = &mut verdict.recognised;
        Structure::count_in(recognised, StructureKind::Circuit, model, tour.part, tour.nodes);
    }
    Ok(verdict)
}

struct Rounds<'a> {
    model: &'a Model,
    tours: &'a [Tour],
    options: &'a Options,
    /// What the relaxation's solutions are verified on: the model without its circuits.
    relaxed_model: Model,
    /// Both get the cuts.
    relaxed: Mip,
    with_flow: Mip,
    /// The best tour and the best bound.
    so_far: Verdict,
    nodes: u64,
}

impl<'a> Rounds<'a> {
    fn new(model: &'a Model, mip: &'a Mip, options: &'a Options) -> Self {
        let tours = &mip.trace.tours;
        let mut relaxed_model = model.clone();
        let mut is_flow = vec![false; mip.columns.len()];
        for tour in tours {
            if let Part::Constraint(index) = tour.part {
                relaxed_model.constraints[index as usize] = Formula::constant(true);
            }
            is_flow[tour.flows.clone()].fill(true);
        }
        let (relaxed, with_flow) = (mip.without_rows_of(&is_flow), mip.clone());
        let so_far = Verdict::open(None, None);
        Self { model, tours, options, relaxed_model, relaxed, with_flow, so_far, nodes: 0 }
    }

    /// A proved verdict, or None if it takes the flow to get one.
    fn run(&mut self) -> Result<Option<Verdict>> {
        for round in 0..MOST_LP_ROUNDS {
            let lp = solve_lp(&self.relaxed_model, &self.relaxed, Presolve::On, &self.quiet())?;
            let Lp::Optimal { values, objective } = lp else { break };
            self.so_far = self.combined(Verdict::open(None, Some(objective)));
            if round == 0 && self.options.control.deadline.is_some() {
                self.patch(&values, self.options)?;
            }
            if !self.cut_off(&values) {
                break;
            }
        }
        for _ in 0..MOST_WHOLE_ROUNDS {
            let round =
                solve_mip(&self.relaxed_model, &self.relaxed, Aim::Formulation, &self.quiet())?;
            self.nodes += round.nodes;
            self.so_far = self.combined(Verdict::open(None, round.bound()));
            if round.status() == Status::Infeasible {
                return Ok(Some(round).filter(|_| self.so_far.solution().is_none()));
            }
            let Some(found) = round.solution() else { break };
            self.patch(&found.values, &self.options.with_overtime("verifying"))?;
            let meets = |value| {
                gain(&self.relaxed, found.objective, value).abs()
                    <= tie(&self.relaxed, &found.values)
            };
            let optimum =
                self.so_far.solution().filter(|best| round.is_proved() && meets(best.objective));
            if let Some(best) = optimum {
                return Ok(Some(Verdict::proved(Outcome::Optimal(best.clone()), Proof::Solver)));
            }
            if !round.is_proved() || !self.cut_off(&found.values) {
                break;
            }
        }
        Ok(None)
    }

    /// False if the point has no subtour.
    fn cut_off(&mut self, values: &[f64]) -> bool {
        let rows = self.relaxed.size().rows;
        for tour in self.tours {
            for is_inside in cuts::subtours(tour, values) {
                let mut excess =
                    Linear::constant(1.0 - is_inside.iter().filter(|&&x| x).count() as f64);
                for arc in tour.arcs.iter().filter(|arc| is_inside[arc.from] && is_inside[arc.to]) {
                    excess.add(1.0, &arc.is_taken);
                }
                let (excess, origin) =
                    (excess.merged(), Origin { part: tour.part, rule: Rule::Circuit });
                self.relaxed.add_row(&excess, RowSense::Le, origin);
                self.with_flow.add_row(&excess, RowSense::Le, origin);
            }
        }
        self.relaxed.size().rows > rows
    }

    /// Joins the point's subtours, and solves the whole MIP for the rest. Other constraints may
    /// rule that tour out.
    fn patch(&mut self, values: &[f64], options: &Options) -> Result<()> {
        let mut fixed = self.with_flow.clone();
        for tour in self.tours {
            let Some(next) = patch::one_tour(tour, values, &self.relaxed) else { return Ok(()) };
            for arc in &tour.arcs {
                let wanted = f64::from(next[arc.from] == arc.to);
                if let [(column, a)] = arc.is_taken.terms[..] {
                    fixed.columns[column as usize].fix((wanted - arc.is_taken.constant) / a + 0.0);
                }
            }
        }
        let mut options = options.clone().on_progress(|_| ControlFlow::Continue(()));
        options.control.gap = None;
        let completed = solve_mip(self.model, &fixed, Aim::Formulation, &options)?;
        self.so_far = self.combined(Verdict::open(completed.solution().cloned(), None));
        Ok(())
    }

    fn combined(&self, verdict: Verdict) -> Verdict {
        let mip = &self.relaxed;
        verdict.combine(self.so_far.clone(), self.model, |found, known| {
            gain(mip, found.objective, known.objective) > tie(mip, &known.values)
        })
    }

    /// For a relaxation, whose incumbents are none of the model's. The watcher hears of the tours.
    fn quiet(&self) -> Options {
        let control = self.options.control.clone();
        let (incumbent, bound) =
            (self.so_far.solution().map(|best| best.objective), self.so_far.bound());
        let mut quiet = self.options.clone().on_progress(move |progress| {
            match control.report(&Progress { incumbent, bound, ..progress.clone() }) {
                Ok(()) => ControlFlow::Continue(()),
                Err(_) => ControlFlow::Break(()),
            }
        });
        quiet.control.gap = None;
        quiet
    }
}
