//! The calls of `aries-solver`: load a problem, assume literals, search within a budget.
//!
//! Budgets are counted in units of work, so that runs repeat. A unit is one conflict, or as much
//! propagation as takes about the same time.

mod active_bounds;
mod branching;
mod earliest_first;
mod plug;
mod watchdog;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use aries_solver::backtrack::{Backtrack, DecLvl};
use aries_solver::lang::CoreExpr;
use aries_solver::lang::linear::ScaledVar;
use aries_solver::prelude::{Disjunction, Domains, LinSum, Lit, Model, SearchLimit, Solver, Var};
use aries_solver::reasoners::ReasonerId;

use branching::Branching;
use plug::Plug;
use watchdog::Watchdog;

use super::globals::Resource;
use super::problem::{CpProblem, Literal};
use super::propagate::{EdgeFinding, TableLookup, TimeTable};
use crate::base::control::{Control, Progress};
use crate::base::error::{Error, Result};

const DECISIONS_BETWEEN_CHECKS: u64 = 32;
const LOADED_BETWEEN_CHECKS: usize = 1 << 14;
const BETWEEN_REPORTS: Duration = Duration::from_millis(5);
/// A step is one pass of a propagator's inner loop.
const STEPS_PER_UNIT: u64 = 10_000;
/// For the change of a bound, beyond one for each difference that its variable stands in.
const STEPS_PER_CHANGE: u64 = 40;
const STEPS_PER_TERM_LOADED: u64 = 100;

pub struct Aries<'a> {
    solver: Solver<String>,
    problem: &'a CpProblem,
    /// One for each level above the root, unless an earlier one has left no solution.
    assumptions: Vec<Lit>,
    watchdog: Watchdog,
    control: &'a Control,
    /// Those of our own propagators, and of loading.
    steps: Arc<AtomicU64>,
    /// The terms of all the sums, and how many of them the change of one bound has Aries read.
    terms_in_sums: (u64, u64),
    steps_per_change: u64,
    /// The work that has been taken from the control's budget.
    spent: u64,
    hints: i64,
    last_report: Instant,
    /// What the watcher is told.
    pub progress: Progress,
}

pub enum SearchResult {
    /// A value for each of the problem's variables.
    Found(Vec<i64>),
    Refuted,
    OutOfBudget,
}

/// The assumptions so far, to come back to. A known solution must satisfy them, so that they
/// cannot fail when they are made again.
#[derive(Clone, Copy)]
pub struct Mark(DecLvl);

impl Mark {
    pub const START: Self = Self(DecLvl::ROOT);
}

/// Aries numbers its variables in the order in which they are made, after its constants 0 and 1.
fn var(variable: usize) -> Var {
    Var::from(variable + 2)
}

fn lit(literal: Literal) -> Lit {
    match literal {
        Literal::Constant(truth) => truth.into(),
        Literal::AtLeast(variable, bound) => var(variable).geq(bound),
        Literal::AtMost(variable, bound) => var(variable).leq(bound),
    }
}

impl<'a> Aries<'a> {
    /// Leaves out the resources that the rest implies, until [`Aries::add_implied_resources`].
    pub fn load(problem: &'a CpProblem, control: &'a Control) -> Result<Self> {
        let mut model = Model::new();
        for range in &problem.ranges {
            let [lower, upper] = [range.lower, range.upper].map(|end| end.unwrap_or(0) as i64);
            model.new_variable(lower, upper);
        }
        let watchdog = Watchdog::new(problem, control);
        model.enforce_user_propagator(watchdog.clone());
        let mut solver = Solver::new(model);
        solver.set_brancher(Branching::new(problem, solver.input_stream()));
        // A search would do this, but an assumption before the first search would not, and panic.
        solver.brancher.import_vars(&solver.model);

        let sums = problem.inequalities.iter().filter(|inequality| !inequality.is_difference());
        let lengths = sums.map(|sum| sum.terms.len() as u64);
        let read: u64 = lengths.clone().map(|length| length * length).sum();
        let size = problem.size() as u64;
        let differences = problem.inequalities.len() - lengths.clone().count();
        let wide = problem.ranges.iter().filter(|range| range.width() > Some(1)).count();
        let mut engine = Self {
            solver,
            problem,
            assumptions: Vec::new(),
            watchdog,
            control,
            steps: Arc::new((STEPS_PER_TERM_LOADED * size).into()),
            terms_in_sums: (lengths.sum(), read / (problem.ranges.len() as u64).max(1)),
            steps_per_change: STEPS_PER_CHANGE + (2 * differences / wide.max(1)) as u64,
            spent: 0,
            hints: 0,
            last_report: Instant::now(),
            progress: Progress { stage: "solving", ..Progress::default() },
        };
        engine.state(problem)?;
        Ok(engine)
    }

    fn state(&mut self, problem: &CpProblem) -> Result<()> {
        for clauses in problem.clauses.chunks(LOADED_BETWEEN_CHECKS) {
            self.report()?;
            for clause in clauses {
                let literals: Vec<Lit> = clause.iter().copied().map(lit).collect();
                let clause = CoreExpr::from(Disjunction::from(literals));
                self.solver.model.enforce_if(Lit::TRUE, clause);
            }
        }
        for inequalities in problem.inequalities.chunks(LOADED_BETWEEN_CHECKS) {
            self.report()?;
            for inequality in inequalities {
                let terms = inequality.terms.iter().map(|&(x, a)| ScaledVar::new(var(x), a as i64));
                let excess = LinSum::new(-inequality.limit as i64, terms);
                self.solver.model.enforce_if(lit(inequality.guard), CoreExpr::LinearLeq(excess));
            }
        }
        for table in &problem.tables {
            let plug = Plug::new(TableLookup::new(table.clone()), &self.steps);
            self.solver.model.enforce_user_propagator(plug);
        }
        for resource in problem.resources.iter().filter(|resource| !resource.is_implied()) {
            self.add_resource(resource.clone());
        }
        Ok(())
    }

    /// They help a proof, and only slow a first solution. False if no solution is left.
    pub fn add_implied_resources(&mut self) -> Result<bool> {
        self.drop_assumptions();
        for resource in self.problem.resources.iter().filter(|resource| resource.is_implied()) {
            self.add_resource(resource.clone());
        }
        self.propagate()
    }

    fn add_resource(&mut self, resource: Resource) {
        let model = &mut self.solver.model;
        if resource.is_unary() {
            model.enforce_user_propagator(Plug::new(EdgeFinding::new(resource), &self.steps));
        } else {
            model.enforce_user_propagator(Plug::new(TimeTable::new(resource), &self.steps));
        }
    }

    /// Drops the assumptions since the mark. False if those before it now leave no solution.
    pub fn go_back(&mut self, Mark(level): Mark) -> Result<bool> {
        self.assumptions.truncate(level.into());
        self.solver.restore(level);
        self.propagate()
    }

    /// The assumptions so far. The last search's own choices are dropped.
    pub fn mark(&mut self) -> Mark {
        self.solver.reset_search();
        Mark(self.solver.current_decision_level())
    }

    /// Adds the literal for good, and drops all assumptions. False if no solution is left.
    pub fn require(&mut self, literal: Literal) -> Result<bool> {
        self.drop_assumptions();
        self.solver.model.enforce_if(Lit::TRUE, lit(literal));
        self.propagate()
    }

    /// False if it plainly leaves no solution.
    pub fn assume(&mut self, literal: Literal) -> Result<bool> {
        self.solver.reset_search();
        self.assumptions.push(lit(literal));
        self.make_assumptions()
    }

    /// Makes those that the solver does not have yet. False if they plainly leave no solution.
    fn make_assumptions(&mut self) -> Result<bool> {
        while let Some(&next) = self.assumptions.get(self.solver.num_saved() as usize) {
            let is_false = self.solver.model.state.entails(!next);
            if is_false || self.solver.assume(next).is_err() || !self.propagate()? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn drop_assumptions(&mut self) {
        self.assumptions.clear();
        self.solver.reset();
    }

    /// Aries asserts a unit clause above the assumptions. Its clause minimisation then follows
    /// every path back to that clause, which takes exponential time and cannot be stopped. At the
    /// root, the clause and all that follows from it are left out at once.
    fn move_units_to_the_root(&mut self) -> Result<bool> {
        self.solver.reset();
        Ok(self.propagate()? && self.make_assumptions()?)
    }

    /// Looks for a solution under the assumptions, until `conflicts` more have passed, or the work
    /// has reached `last_work`.
    pub fn search(&mut self, conflicts: u64, last_work: u64) -> Result<SearchResult> {
        let last_conflict = self.conflicts().saturating_add(conflicts);
        loop {
            self.report()?;
            let pause = self.decisions() + DECISIONS_BETWEEN_CHECKS;
            let outcome = self.solver.solve(SearchLimit::NumDecisions(pause));
            self.watchdog.check()?;
            let has_learnt_a_unit = outcome.is_err() && self.decisions() < pause;
            if has_learnt_a_unit && !self.move_units_to_the_root()? {
                return Ok(SearchResult::Refuted);
            }
            match outcome {
                Ok(Some(_)) => {
                    let values = (0..self.problem.ranges.len()).map(|each| self.range(each).0);
                    return Ok(SearchResult::Found(values.collect()));
                }
                Ok(None) => return Ok(SearchResult::Refuted),
                Err(_) if self.conflicts() >= last_conflict || self.work() >= last_work => {
                    return Ok(SearchResult::OutOfBudget);
                }
                Err(_) => {}
            }
        }
    }

    /// Later searches try the values of this point first.
    pub fn stay_near(&mut self, point: &[i64]) {
        let mut fixed = Domains::new();
        for &value in point {
            fixed.new_var(value, value);
        }
        // Aries takes only a hint that ranks better than the last.
        self.hints += 1;
        self.solver.warm_start(-self.hints, &fixed.extract_solution());
    }

    /// The least and the largest value that the variable can still take.
    pub fn range(&self, variable: usize) -> (i64, i64) {
        self.solver.model.state.bounds(var(variable))
    }

    pub fn holds(&self, literal: Literal) -> bool {
        self.solver.model.state.entails(lit(literal))
    }

    pub fn conflicts(&self) -> u64 {
        self.solver.stats.num_conflicts
    }

    pub fn decisions(&self) -> u64 {
        self.solver.stats.num_decisions
    }

    /// The units of work so far. Aries does not count the work of its sums, so that is estimated.
    pub fn work(&self) -> u64 {
        let stats = &self.solver.stats;
        let (all, for_each_change) = self.terms_in_sums;
        let rounds = stats[ReasonerId::Cp].propagation_loops;
        let in_sums = (rounds * all).min(stats.num_dom_updates * for_each_change);
        let changes = self.steps_per_change * (stats.num_dom_updates + rounds);
        let steps = self.steps.load(Ordering::Relaxed) + in_sums + changes;
        stats.num_conflicts + steps / STEPS_PER_UNIT
    }

    /// A report would see this too, but only when the clock says.
    pub fn check_gap(&self) -> Result<()> {
        match &self.control.gap {
            Some(gap) if gap.notice(self.progress.incumbent, self.progress.bound) => {
                Err(Error::stopped())
            }
            _ => Ok(()),
        }
    }

    fn propagate(&mut self) -> Result<bool> {
        let is_consistent = self.solver.propagate_and_backtrack_to_consistent().is_ok();
        self.watchdog.check()?;
        Ok(is_consistent)
    }

    /// Takes the work from the control's budget, and fails if the run is to stop.
    pub fn report(&mut self) -> Result<()> {
        let work = self.work();
        self.control.spend(work - std::mem::replace(&mut self.spent, work));
        if self.last_report.elapsed() < BETWEEN_REPORTS && self.control.work_left() != Some(0) {
            return Ok(());
        }
        self.last_report = Instant::now();
        self.progress.nodes = self.decisions();
        *self.watchdog.progress() = self.progress.clone();
        self.control.report(&self.progress)
    }
}
