//! One call of a solver, unverified. The solver gets a fresh thread; the caller's keeps the deadline.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::time::{Duration, Instant};

use good_lp::{Expression, ProblemVariables, SolverModel, Variable, variable, variable::UnsolvedProblem};

use super::lp::Sensitivity;
use super::scaling::Scaled;
use super::{highs, microlp};
use crate::base::control::Progress;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::options::{Options, Shortcut, Solver};
use crate::reformulate::{Mip, Row, RowSense};

const POLL: Duration = Duration::from_millis(20);
/// How long an interrupted solver gets to return, before it is left behind.
const GRACE: Duration = Duration::from_millis(150);

#[derive(Clone, Copy, Debug, Default)]
pub struct Tuning {
    pub without_presolve: bool,
    pub tight_tolerances: bool,
    pub with_sensitivity: bool,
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
pub struct Reply {
    pub claim: Claim,
    pub values: Option<Vec<f64>>,
    /// Of an LP: the change of its optimum for each unit added to a right side.
    pub duals: Option<Vec<f64>>,
    pub bound: Option<f64>,
    pub nodes: u64,
    pub sensitivity: Option<Sensitivity>,
}

impl From<Claim> for Reply {
    fn from(claim: Claim) -> Self {
        Reply { claim, ..Reply::default() }
    }
}

/// One call, as both threads see it.
pub struct Call {
    pub problem: Scaled,
    pub tuning: Tuning,
    /// Whether methods are chosen by the shape of the problem.
    pub by_shape: bool,
    pub threads: u16,
    pub seed: u16,
    pub time_limit: Option<Duration>,
    pub interrupt: AtomicBool,
    so_far: Mutex<Reply>,
}

impl Call {
    /// The incumbent and the bound, copied out while the solver runs.
    pub fn so_far(&self) -> MutexGuard<'_, Reply> {
        self.so_far.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn progress(&self) -> Progress {
        let (reply, mip) = (self.so_far(), &self.problem.mip);
        let incumbent = reply.values.as_ref().map(|values| mip.objective.value(values));
        Progress { stage: "solving", incumbent, bound: reply.bound, nodes: reply.nodes }
    }
}

pub fn run(mip: &Mip, tuning: Tuning, options: &Options) -> Result<Reply> {
    if let Some(reply) = trivial(mip) {
        return Ok(reply);
    }
    if options.control.check("solving").is_err() {
        return Ok(Claim::Stopped.into());
    }
    let call = Arc::new(Call {
        problem: Scaled::new(mip),
        tuning,
        by_shape: options.takes(Shortcut::Tuning),
        threads: options.threads.max(1),
        seed: options.seed,
        time_limit: options.control.remaining(),
        interrupt: AtomicBool::new(false),
        so_far: Mutex::default(),
    });
    let solve = match options.solver {
        Solver::Highs => highs::solve,
        Solver::Microlp => microlp::solve,
    };
    let (sender, receiver) = mpsc::channel();
    let shared = Arc::clone(&call);
    std::thread::Builder::new()
        .stack_size(64 << 20)
        .spawn(move || sender.send(solve(&shared)).ok())
        .map_err(|error| {
            Error::new(
                ErrorKind::TooLarge,
                format!("out of memory or threads, so the solver cannot start: {error}"),
            )
        })?;

    let mut interrupted: Option<Instant> = None;
    while interrupted.is_none_or(|since| since.elapsed() < GRACE) {
        match receiver.recv_timeout(POLL) {
            Ok(reply) => return Ok(reply.unwrap_or_else(|| Claim::Failed.into())),
            Err(mpsc::RecvTimeoutError::Disconnected) => return Ok(Claim::Failed.into()),
            Err(mpsc::RecvTimeoutError::Timeout) => {}
        }
        if interrupted.is_none() && options.control.report(&call.progress()).is_err() {
            call.interrupt.store(true, Ordering::Relaxed);
            interrupted = Some(Instant::now());
        }
    }
    Ok(call.so_far().clone())
}

/// Decides what solvers get wrong: empty domains, rows without terms, and problems without columns.
fn trivial(mip: &Mip) -> Option<Reply> {
    let is_false =
        |row: Row| row.columns.is_empty() && row.sense.signs().iter().any(|sign| sign * row.rhs < 0.0);
    if mip.columns.iter().any(|column| column.lower > column.upper) || mip.rows().any(is_false) {
        return Some(Claim::Infeasible.into());
    }
    let reply = Reply {
        values: Some(Vec::new()),
        duals: Some(vec![0.0; mip.size().rows]),
        bound: Some(mip.objective.constant),
        ..Claim::Optimal.into()
    };
    mip.columns.is_empty().then_some(reply)
}

/// States the problem in good_lp, for either solver.
pub fn load<M: SolverModel>(problem: &Scaled, solver: fn(UnsolvedProblem) -> M) -> (M, Vec<Variable>) {
    let mut declared = ProblemVariables::new();
    let columns = problem.mip.columns.iter().map(|column| {
        let definition = variable().min(column.lower).max(column.upper);
        declared.add(if column.integer { definition.integer() } else { definition })
    });
    let variables: Vec<Variable> = columns.collect();
    let expression = |terms: &mut dyn Iterator<Item = (u32, f64)>, factor: f64| {
        let mut sum = Expression::with_capacity(terms.size_hint().0);
        terms.for_each(|(column, a)| sum.add_mul(a * factor, variables[column as usize]));
        sum
    };
    let objective = expression(&mut problem.mip.objective.terms.iter().copied(), problem.cost_factor);
    let mut model = solver(declared.minimise(objective));
    for (row, factor) in problem.rows() {
        let (left, right) = (expression(&mut row.terms(), factor), row.rhs * factor);
        model.add_constraint(if row.sense == RowSense::Eq { left.eq(right) } else { left.leq(right) });
    }
    (model, variables)
}
