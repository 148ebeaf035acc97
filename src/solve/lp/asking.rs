//! Runs the solver on an LP, with more care each time, until a claim is borne out.
//!
//! | the claim | what bears it out |
//! | --- | --- |
//! | optimal | a point that holds, and duals that leave no room for a better one |
//! | unbounded | a point that holds, and a ray |
//! | infeasible | duals; or within the solver's range, its word at the usual tolerances |

use super::{Lp, Presolve, has_open_objective, optimum};
use crate::base::error::Result;
use crate::base::options::Options;
use crate::reformulate::Mip;
use crate::solve::certificate::{has_ray, proves_infeasible, proves_optimal};
use crate::solve::engine::{self, Claim, Tuning};
use crate::solve::range::is_in_range;
use crate::solve::verdict::Proof;

/// What the solver's runs on an LP come to.
pub enum Asked {
    Settled(Lp, Proof),
    /// Its duals leave room for a better point, and yet it has found none.
    Likely(Vec<f64>),
    /// With a point that passed, if there is one.
    Open(Option<Vec<f64>>),
}

/// `passes` says whether a point holds.
pub fn ask(
    lp: &Mip,
    presolve: Presolve,
    passes: &dyn Fn(&[f64]) -> bool,
    options: &Options,
) -> Result<Asked> {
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
        let reply = engine::run(lp, tuning, options)?;
        let claim = reply.claim;
        if let Some(values) = &reply.values
            && passes(values)
        {
            if proves_optimal(lp, &reply) {
                return Ok(Asked::Settled(optimum(lp, values.clone()), Proof::Certificate));
            }
            is_likely |= claim == Claim::Optimal;
            point = Some(values.clone());
        }
        if claim == Claim::Stopped {
            return Ok(Asked::Open(point));
        }
        if may_have_ray && matches!(claim, Claim::Optimal | Claim::UnboundedOrInfeasible) {
            if has_ray(lp, options)? {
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
            return Ok(Asked::Settled(Lp::Infeasible, proof));
        }
        if tuning.tight_tolerances {
            break;
        }
    }
    Ok(match point {
        Some(values) if is_likely && is_in_range(lp) => Asked::Likely(values),
        None if is_denied && is_in_range(lp) => Asked::Settled(Lp::Infeasible, Proof::Solver),
        point => Asked::Open(point),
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
    if denies && proves_infeasible(lp, options)? {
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
) -> Result<Asked> {
    if !has_point {
        match ask(&lp.without_objective(), Presolve::On, passes, options)? {
            Asked::Settled(Lp::Optimal { .. }, _) => {}
            other => return Ok(other),
        }
    }
    Ok(Asked::Settled(Lp::Unbounded, Proof::Certificate))
}
