//! The calls of `aries-solver`: load a problem, assume literals, search within a budget.

use std::time::{Duration, Instant};

use aries_solver::backtrack::{Backtrack, DecLvl};
use aries_solver::lang::CoreExpr;
use aries_solver::lang::linear::ScaledVar;
use aries_solver::prelude::{Disjunction, LinSum, Lit, Model, SearchLimit, Solver, Var};
use aries_solver::solver::search::Brancher;
use aries_solver::solver::search::combinators::CombinatorExt;
use aries_solver::solver::search::conflicts::ConflictBasedBrancher;

use super::integers::IntegerBrancher;
use super::problem::{CpProblem, Literal};
use super::watchdog::Watchdog;
use crate::base::control::{Control, Progress};
use crate::base::error::{Error, Result};

const DECISIONS_BETWEEN_CHECKS: u64 = 64;
const LOADED_BETWEEN_CHECKS: usize = 1 << 14;
const BETWEEN_REPORTS: Duration = Duration::from_millis(20);
/// The search starts again after this many conflicts, and each time after a fifth more.
const RESTARTS: (u64, f32) = (100, 1.2);

pub struct Aries<'a> {
    solver: Solver<String>,
    variables: Vec<Var>,
    watchdog: Watchdog,
    control: &'a Control,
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

/// The assumptions so far, to come back to.
#[derive(Clone, Copy)]
pub struct Mark(DecLvl);

impl Mark {
    pub const START: Self = Self(DecLvl::ROOT);
}

impl<'a> Aries<'a> {
    pub fn load(problem: &CpProblem, control: &'a Control) -> Result<Self> {
        let mut model = Model::new();
        let mut variables = Vec::new();
        let mut booleans = Vec::new();
        for range in &problem.ranges {
            let [lower, upper] = [range.lower, range.upper].map(|end| end.unwrap_or(0) as i64);
            let variable = model.new_variable(lower, upper);
            variables.push(variable);
            if upper - lower == 1 {
                booleans.push(variable.geq(upper));
            }
        }
        let watchdog = Watchdog::new(problem, &variables, control);
        model.enforce_user_propagator(watchdog.clone());

        // Once the 0/1 choices are made, the other variables mostly follow without a conflict.
        let by_conflicts: Brancher<String> = Box::new(ConflictBasedBrancher::new(booleans));
        let restarting = by_conflicts.with_restarts(RESTARTS.0, RESTARTS.1);
        let mut solver = Solver::new(model);
        let integers = IntegerBrancher::new(problem, &variables);
        solver.set_brancher_boxed(restarting.and_then(Box::new(integers)));
        // A search would do this, but an assumption before the first search would not, and panic.
        solver.brancher.import_vars(&solver.model);

        let progress = Progress { stage: "solving", ..Progress::default() };
        let mut engine =
            Self { solver, variables, watchdog, control, last_report: Instant::now(), progress };
        engine.state(problem)?;
        Ok(engine)
    }

    fn state(&mut self, problem: &CpProblem) -> Result<()> {
        for clauses in problem.clauses.chunks(LOADED_BETWEEN_CHECKS) {
            self.report()?;
            for clause in clauses {
                let literals: Vec<Lit> = clause.iter().map(|&literal| self.lit(literal)).collect();
                self.solver
                    .model
                    .enforce_if(Lit::TRUE, CoreExpr::from(Disjunction::from(literals)));
            }
        }
        for inequalities in problem.inequalities.chunks(LOADED_BETWEEN_CHECKS) {
            self.report()?;
            for inequality in inequalities {
                let terms = inequality.terms.iter();
                let terms = terms.map(|&(x, a)| ScaledVar::new(self.variables[x], a as i64));
                let excess = LinSum::new(-inequality.limit as i64, terms);
                let guard = self.lit(inequality.guard);
                self.solver.model.enforce_if(guard, CoreExpr::LinearLeq(excess));
            }
        }
        Ok(())
    }

    /// Drops the assumptions since the mark. False if those before it now leave no solution.
    pub fn go_back(&mut self, Mark(level): Mark) -> Result<bool> {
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
        self.solver.reset();
        self.solver.model.enforce_if(Lit::TRUE, self.lit(literal));
        self.propagate()
    }

    /// False if it plainly leaves no solution.
    pub fn assume(&mut self, literal: Literal) -> Result<bool> {
        self.solver.reset_search();
        let literal = self.lit(literal);
        if self.solver.model.state.entails(!literal) || self.solver.assume(literal).is_err() {
            return Ok(false);
        }
        self.propagate()
    }

    /// Looks for a solution under the assumptions, until `budget` more conflicts have passed.
    pub fn search(&mut self, budget: u64) -> Result<SearchResult> {
        let last = self.conflicts().saturating_add(budget);
        loop {
            self.report()?;
            let pause = SearchLimit::NumDecisions(self.decisions() + DECISIONS_BETWEEN_CHECKS);
            let conflicts_before = self.conflicts();
            let outcome = self.solver.solve(pause);
            self.control.spend(self.conflicts() - conflicts_before);
            self.watchdog.check()?;
            match outcome {
                Ok(Some(_)) => {
                    let values = (0..self.variables.len()).map(|variable| self.range(variable).0);
                    return Ok(SearchResult::Found(values.collect()));
                }
                Ok(None) => return Ok(SearchResult::Refuted),
                Err(_) if self.conflicts() >= last => return Ok(SearchResult::OutOfBudget),
                Err(_) => {}
            }
        }
    }

    /// Later searches try the values of the solution just found first, if its loss is the least
    /// yet.
    pub fn stay_near(&mut self, loss: i64) {
        let solution = self.solver.model.state.extract_solution();
        self.solver.warm_start(loss, &solution);
    }

    /// The least and the largest value that the variable can still take.
    pub fn range(&self, variable: usize) -> (i64, i64) {
        self.solver.model.state.bounds(self.variables[variable])
    }

    pub fn conflicts(&self) -> u64 {
        self.solver.stats.num_conflicts
    }

    pub fn decisions(&self) -> u64 {
        self.solver.stats.num_decisions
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

    fn report(&mut self) -> Result<()> {
        if self.last_report.elapsed() < BETWEEN_REPORTS && self.control.work_left() != Some(0) {
            return Ok(());
        }
        self.last_report = Instant::now();
        self.progress.nodes = self.decisions();
        *self.watchdog.progress() = self.progress.clone();
        self.control.report(&self.progress)
    }

    fn lit(&self, literal: Literal) -> Lit {
        match literal {
            Literal::Constant(truth) => truth.into(),
            Literal::AtLeast(variable, bound) => self.variables[variable].geq(bound),
            Literal::AtMost(variable, bound) => self.variables[variable].leq(bound),
        }
    }
}
