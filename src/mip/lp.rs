//! Linear programs, for relaxations and for analysis: change a clone of the [`Mip`] and solve
//! again.
//!
//! The solver runs with more care each time, until its claim is borne out. The less the answer
//! rests on, the more effort exact arithmetic gets to replace it.
//!
//! | the claim | what bears it out |
//! | --- | --- |
//! | optimal | a point that holds, and duals that leave no room for a better one |
//! | unbounded | a point that holds, and a ray |
//! | infeasible | duals; or within the solver's range, its word at the usual tolerances |
//!
//! Only HiGHS gives the ranges of duals and costs, so it is asked for them whichever solver is
//! chosen.

use super::certificate::{farkas_multipliers, improving_ray, is_feasible, proves_optimal};
use super::exact::{self, Effort};
use super::problem::Origin;
use super::range::{is_in_range, unproved};
use super::scaling::check_range;
use super::simplify::RowSense;
use super::solver::{self, Claim, Tuning};
use super::{Linear, Mip};
use crate::base::error::{Error, Result};
use crate::base::options::{Exact, Options, Solver};
use crate::base::tolerance::{CANCELLED, without_noise};
use crate::model::{Domain, Model, Proof};

#[derive(Clone, Debug)]
pub enum Lp {
    Optimal { values: Vec<f64>, objective: f64 },
    Infeasible,
    Unbounded,
}

impl Lp {
    pub fn objective(&self) -> Option<f64> {
        if let Lp::Optimal { objective, .. } = self { Some(*objective) } else { None }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Presolve {
    On,
    Off,
}

/// Solves the LP relaxation. The answer is proved as a MIP's is, or else the error says why not.
pub fn solve_lp(model: &Model, mip: &Mip, presolve: Presolve, options: &Options) -> Result<Lp> {
    check_range(model, mip)?;
    let lp = mip.relaxed();
    if (!is_in_range(&lp) || options.settings.exact == Exact::Always)
        && let Some(answer) = solve_exactly(&lp, Effort::QUICK, options)
    {
        return Ok(answer);
    }
    let answer = match ask_solver(&lp, presolve, &|values| is_feasible(&lp, values), options)? {
        LpResult::Settled(answer, Proof::Solver) => {
            solve_exactly(&lp, Effort::GLANCE, options).or(Some(answer))
        }
        LpResult::Settled(answer, _) => Some(answer),
        LpResult::UnprovedOptimum(values) => {
            solve_exactly(&lp, Effort::QUICK, options).or_else(|| Some(optimum(&lp, values)))
        }
        LpResult::Open(_) => solve_exactly(&lp, Effort::THOROUGH, options),
    };
    answer.ok_or_else(|| left_open(model, mip, options))
}

/// The error for a question that got no answer: time ran out, or the proof did.
pub fn left_open(model: &Model, mip: &Mip, options: &Options) -> Error {
    options.control.check("solving").err().unwrap_or_else(|| unproved(model, mip, options))
}

fn solve_exactly(lp: &Mip, effort: Effort, options: &Options) -> Option<Lp> {
    let finding = exact::search(lp, None, effort, options);
    if !finding.is_complete {
        return None;
    }
    if finding.is_unbounded {
        return Some(Lp::Unbounded);
    }
    Some(match finding.best {
        Some((values, _)) if finding.has_doubts => optimum(lp, values),
        Some((values, objective)) => Lp::Optimal { values, objective },
        None => Lp::Infeasible,
    })
}

/// The point without the solver's noise, unless the rows or the objective need it.
fn optimum(lp: &Mip, values: Vec<f64>) -> Lp {
    let objective = lp.measure(&lp.objective, &values);
    let clean: Vec<f64> = values.iter().copied().map(without_noise).collect();
    let change = lp.objective.value(&clean) - objective.value();
    let is_harmless = change.abs() <= objective.tolerance() && is_feasible(lp, &clean);
    let values = if is_harmless { clean } else { values };
    let objective = lp.measure(&lp.objective, &values);
    let is_tiny = objective.tolerance() < CANCELLED;
    let objective = if is_tiny { objective.tidy() } else { without_noise(objective.tidy()) };
    Lp::Optimal { values, objective }
}

/// Whether the bounds alone leave the objective free to improve for ever.
pub fn has_open_objective(mip: &Mip) -> bool {
    mip.objective.terms.iter().any(|&(column, a)| {
        let domain = mip.columns[column as usize];
        let favoured = if mip.sense.sign() * a > 0.0 { domain.lower } else { domain.upper };
        favoured.is_infinite()
    })
}

/// What the solver's runs on an LP come to.
pub enum LpResult {
    Settled(Lp, Proof),
    /// Its duals leave room for a better point, and yet it has found none.
    UnprovedOptimum(Vec<f64>),
    /// With a point that passed, if there is one.
    Open(Option<Vec<f64>>),
}

/// `passes` says whether a point holds.
pub fn ask_solver(
    lp: &Mip,
    presolve: Presolve,
    passes: &dyn Fn(&[f64]) -> bool,
    options: &Options,
) -> Result<LpResult> {
    let attempts: &[Tuning] = match presolve {
        Presolve::On => &[Tuning::USUAL, Tuning::WITHOUT_PRESOLVE, Tuning::CAREFUL],
        Presolve::Off => &[Tuning::WITHOUT_PRESOLVE, Tuning::CAREFUL],
    };
    let mut point: Option<Vec<f64>> = None;
    let mut is_likely = false;
    let mut is_denied = false;
    let mut may_have_ray = has_open_objective(lp);
    for &attempt in attempts {
        // The same tolerances would end at a point with the same weak duals.
        let tuning = Tuning { tight_tolerances: attempt.tight_tolerances || is_likely, ..attempt };
        let reply = solver::run(lp, tuning, options);
        let claim = reply.claim;
        if let Some(values) = &reply.values
            && passes(values)
        {
            if proves_optimal(lp, &reply) {
                return Ok(LpResult::Settled(optimum(lp, values.clone()), Proof::Certificate));
            }
            is_likely |= claim == Claim::Optimal;
            point = Some(values.clone());
        }
        if claim == Claim::Stopped {
            return Ok(LpResult::Open(point));
        }
        if may_have_ray && matches!(claim, Claim::Optimal | Claim::UnboundedOrInfeasible) {
            if improving_ray(lp, options).is_some() {
                return ask_if_unbounded(lp, point.is_some(), passes, options);
            }
            may_have_ray = false;
        }
        is_denied |= is_credible_denial(claim, tuning);
        // Presolve is sometimes wrong that there is no point, so a run without it gets the chance
        // to find one.
        if tuning.without_presolve
            && point.is_none()
            && let Some(proof) = proof_of_denial(lp, claim, tuning, options)?
        {
            return Ok(LpResult::Settled(Lp::Infeasible, proof));
        }
        if tuning.tight_tolerances {
            break;
        }
    }
    Ok(match point {
        Some(values) if is_likely && is_in_range(lp) => LpResult::UnprovedOptimum(values),
        None if is_denied && is_in_range(lp) => LpResult::Settled(Lp::Infeasible, Proof::Solver),
        point => LpResult::Open(point),
    })
}

/// Tight tolerances cause false claims of infeasibility.
fn is_credible_denial(claim: Claim, tuning: Tuning) -> bool {
    claim == Claim::Infeasible && !tuning.tight_tolerances
}

/// What a claim that there is no point can rest on, if the claim is one.
fn proof_of_denial(
    lp: &Mip,
    claim: Claim,
    tuning: Tuning,
    options: &Options,
) -> Result<Option<Proof>> {
    if is_credible_denial(claim, tuning) && is_in_range(lp) {
        return Ok(Some(Proof::Solver));
    }
    let denies = matches!(claim, Claim::Infeasible | Claim::UnboundedOrInfeasible);
    if denies && farkas_multipliers(lp, options).is_some() {
        return Ok(Some(Proof::Certificate));
    }
    Ok(None)
}

/// An LP with a ray is unbounded if it has any point.
fn ask_if_unbounded(
    lp: &Mip,
    has_point: bool,
    passes: &dyn Fn(&[f64]) -> bool,
    options: &Options,
) -> Result<LpResult> {
    if !has_point {
        match ask_solver(&lp.without_objective(), Presolve::On, passes, options)? {
            LpResult::Settled(Lp::Optimal { .. }, _) => {}
            other => return Ok(other),
        }
    }
    Ok(LpResult::Settled(Lp::Unbounded, Proof::Certificate))
}

/// How an LP's optimum responds to its numbers. Within a range the basis stays optimal.
#[derive(Clone, Debug)]
pub struct Sensitivity {
    /// The vertex that the ranges are for.
    pub values: Vec<f64>,
    pub duals: Vec<f64>,
    pub reduced_costs: Vec<f64>,
    pub cost_ranges: Vec<[f64; 2]>,
    pub rhs_ranges: Vec<[f64; 2]>,
}

/// Duals and ranges of an LP that has an optimum, and whether they can be relied on.
pub fn sensitivity(lp: &Mip, options: &Options) -> Result<Option<(Sensitivity, bool)>> {
    let padded = with_an_entry(lp);
    let options = options.clone().solver(Solver::Highs);
    let mut likely = None;
    for tight_tolerances in [false, true] {
        let tuning = Tuning { without_presolve: true, tight_tolerances, with_sensitivity: true };
        let reply = solver::run(&padded, tuning, &options);
        let is_proved = proves_optimal(&padded, &reply);
        if reply.claim == Claim::Stopped {
            return Err(Error::stopped());
        }
        if let Some(mut found) = reply.sensitivity {
            let holds = is_feasible(&padded, &found.values);
            found.values.pop();
            if holds && is_proved {
                return Ok(Some((found, true)));
            }
            likely = likely.or(Some((found, holds && is_in_range(lp))));
        }
    }
    Ok(likely)
}

/// HiGHS has no basis to range unless the matrix has an entry, so a column and a row of no
/// consequence are added.
fn with_an_entry(lp: &Mip) -> Mip {
    let mut padded = lp.clone();
    padded.columns.push(Domain::continuous(0.0, 1.0));
    let always_negative = Linear::column(lp.columns.len() as u32).shifted(-2.0);
    padded.add_row(&always_negative, RowSense::Le, Origin::EXTRA);
    padded
}
