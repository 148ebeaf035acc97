//! One call of a solver. A [`Mip`] and a [`Tuning`] go in, and a [`SolverReply`] comes out, which
//! is only what the solver claims.
//!
//! The solver gets a thread of its own if there is one, so that the caller can keep a deadline even
//! while the solver does not listen.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::{Duration, Instant};

use good_lp::variable::UnsolvedProblem;
use good_lp::{Expression, ProblemVariables, SolverModel, Variable, variable};

use super::lp::Sensitivity;
use super::problem::Row;
use super::scaling::Scaled;
use super::simplify::RowSense;
use super::{Mip, highs, microlp};
use crate::base::control::{Control, Progress};
use crate::base::options::{Options, Shortcut, Solver};

const POLL: Duration = Duration::from_millis(20);
/// How long an interrupted solver gets to return, before it is left behind.
const GRACE: Duration = Duration::from_millis(150);
/// HiGHS can dive for ever without counting a node. So this many of its checks count as one.
const CHECKS_PER_NODE: u64 = 10;
const STACK_BYTES: usize = 64 << 20;

#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    pub without_presolve: bool,
    pub tight_tolerances: bool,
    pub with_sensitivity: bool,
}

impl Tuning {
    pub const USUAL: Self =
        Self { without_presolve: false, tight_tolerances: false, with_sensitivity: false };
    pub const WITHOUT_PRESOLVE: Self = Self { without_presolve: true, ..Self::USUAL };
    pub const CAREFUL: Self = Self { tight_tolerances: true, ..Self::WITHOUT_PRESOLVE };
}

/// What the solver says of the rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Claim {
    Optimal,
    Infeasible,
    UnboundedOrInfeasible,
    #[default]
    Stopped,
    Failed,
}

#[derive(Clone, Debug, Default)]
pub struct SolverReply {
    pub claim: Claim,
    pub values: Option<Vec<f64>>,
    /// Of an LP: the change of its optimum for each unit added to a right side.
    pub duals: Option<Vec<f64>>,
    pub bound: Option<f64>,
    pub nodes: u64,
    pub sensitivity: Option<Sensitivity>,
}

impl From<Claim> for SolverReply {
    fn from(claim: Claim) -> Self {
        SolverReply { claim, ..SolverReply::default() }
    }
}

/// One call, as both threads see it.
pub struct Call {
    pub problem: Scaled,
    pub tuning: Tuning,
    /// Whether methods are chosen by the shape of the problem.
    pub by_shape: bool,
    /// Whether it does without heuristics and most cuts, which a tiny MIP does not need.
    pub is_brief: bool,
    pub threads: u16,
    pub seed: u16,
    pub time_limit: Option<Duration>,
    pub node_limit: Option<u64>,
    pub control: Control,
    pub interrupt: AtomicBool,
    checks: AtomicU64,
    /// If the solver runs on the caller's thread: when it last reported its progress.
    last_report: Mutex<Option<Instant>>,
    so_far: Mutex<SolverReply>,
}

impl Call {
    /// The incumbent and the bound, copied out while the solver runs.
    pub fn so_far(&self) -> MutexGuard<'_, SolverReply> {
        self.so_far.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Notes that the MIP solver has checked its limits, and interrupts it if its budget is spent.
    pub fn count_check(&self) {
        self.checks.fetch_add(1, Ordering::Relaxed);
        if self.node_limit.is_some_and(|limit| self.checks_as_nodes() >= limit) {
            self.interrupt.store(true, Ordering::Relaxed);
        }
    }

    /// In a brief call, the rounds of cuts take most of the time, and each has its check.
    fn checks_as_nodes(&self) -> u64 {
        self.checks.load(Ordering::Relaxed) / if self.is_brief { 1 } else { CHECKS_PER_NODE }
    }

    /// For the solver to ask, now and then.
    pub fn is_interrupted(&self) -> bool {
        let mut last_report = self.last_report.lock().unwrap_or_else(PoisonError::into_inner);
        if last_report.is_some_and(|last| last.elapsed() >= POLL) {
            *last_report = Some(Instant::now());
            self.report();
        }
        self.interrupt.load(Ordering::Relaxed)
    }

    /// Tells the caller of the progress. If that asks to stop, interrupts the solver and says so.
    fn report(&self) -> bool {
        let is_stopped = self.control.report(&self.progress()).is_err();
        self.interrupt.fetch_or(is_stopped, Ordering::Relaxed);
        is_stopped
    }

    fn progress(&self) -> Progress {
        let reply = self.so_far();
        let objective = &self.problem.mip.objective;
        let incumbent = reply.values.as_ref().map(|values| objective.value(values));
        Progress { stage: "solving", incumbent, bound: reply.bound, nodes: reply.nodes }
    }
}

pub fn run(mip: &Mip, tuning: Tuning, options: &Options) -> SolverReply {
    if let Some(reply) = trivial(mip) {
        return reply;
    }
    if options.control.check("solving").is_err() {
        return Claim::Stopped.into();
    }
    let call = Arc::new(Call {
        problem: Scaled::new(mip),
        tuning,
        by_shape: options.takes(Shortcut::Tuning),
        is_brief: options.settings.is_brief,
        threads: options.settings.threads.max(1),
        seed: options.settings.seed,
        time_limit: options.control.remaining(),
        node_limit: options.control.work_left(),
        control: options.control.clone(),
        interrupt: AtomicBool::new(false),
        checks: AtomicU64::new(0),
        last_report: Mutex::default(),
        so_far: Mutex::default(),
    });
    let solve = if options.mip_solver() == Solver::Microlp { microlp::solve } else { highs::solve };
    let (sender, receiver) = mpsc::channel();
    let shared = Arc::clone(&call);
    let thread = options.control.host.spawn(STACK_BYTES, move || _ = sender.send(solve(&shared)));
    let reply = if let Some(thread) = thread {
        // A thread that is ending must be joined: glibc may crash if it is detached just then.
        let reply = wait(&receiver, &call).inspect(|_| _ = thread.join());
        reply.unwrap_or_else(|| call.so_far().clone())
    } else {
        *call.last_report.lock().unwrap_or_else(PoisonError::into_inner) = Some(Instant::now());
        stacker::grow(STACK_BYTES, || solve(&call)).unwrap_or(Claim::Failed.into())
    };
    options.control.spend(reply.nodes.max(call.checks_as_nodes()));
    reply
}

/// Reports progress until the reply comes. Returns `None` if the solver ignores an interrupt.
fn wait(receiver: &mpsc::Receiver<Option<SolverReply>>, call: &Call) -> Option<SolverReply> {
    let mut interrupted: Option<Instant> = None;
    while interrupted.is_none_or(|since| since.elapsed() < GRACE) {
        match receiver.recv_timeout(POLL) {
            Ok(Some(reply)) => return Some(reply),
            Ok(None) | Err(mpsc::RecvTimeoutError::Disconnected) => {
                return Some(Claim::Failed.into());
            }
            Err(mpsc::RecvTimeoutError::Timeout) => {}
        }
        if interrupted.is_none() && call.report() {
            interrupted = Some(Instant::now());
        }
    }
    None
}

/// Decides what solvers get wrong: empty domains, rows without terms, and problems without columns.
fn trivial(mip: &Mip) -> Option<SolverReply> {
    let is_false = |row: Row| {
        row.columns.is_empty() && row.sense.signs().iter().any(|sign| sign * row.rhs < 0.0)
    };
    if mip.columns.iter().any(|column| column.lower > column.upper) || mip.rows().any(is_false) {
        return Some(Claim::Infeasible.into());
    }
    let reply = SolverReply {
        values: Some(Vec::new()),
        duals: Some(vec![0.0; mip.size().rows]),
        bound: Some(mip.objective.constant),
        ..Claim::Optimal.into()
    };
    mip.columns.is_empty().then_some(reply)
}

/// States the problem in good_lp, for either solver.
pub fn load<M: SolverModel>(
    problem: &Scaled,
    solver: fn(UnsolvedProblem) -> M,
) -> (M, Vec<Variable>) {
    let mut declared = ProblemVariables::new();
    let mut variables = Vec::with_capacity(problem.mip.columns.len());
    for column in &problem.mip.columns {
        let continuous = variable().min(column.lower).max(column.upper);
        let definition = if column.integer { continuous.integer() } else { continuous };
        variables.push(declared.add(definition));
    }
    let costs = problem.mip.objective.terms.iter().copied();
    let objective = expression(costs, problem.cost_factor, &variables);
    let mut model = solver(declared.minimise(objective));
    for (row, factor) in problem.rows() {
        let left = expression(row.terms(), factor, &variables);
        let right = row.rhs * factor;
        let constraint = if row.sense == RowSense::Eq { left.eq(right) } else { left.leq(right) };
        model.add_constraint(constraint);
    }
    (model, variables)
}

fn expression(
    terms: impl Iterator<Item = (u32, f64)>,
    factor: f64,
    variables: &[Variable],
) -> Expression {
    let mut sum = Expression::with_capacity(terms.size_hint().0);
    for (column, a) in terms {
        sum.add_mul(a * factor, variables[column as usize]);
    }
    sum
}
