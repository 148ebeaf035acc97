//! A verdict in; what a mark needs beside it out: each constraint, the objective, both optima, and
//! whether what is cut off matters.

use super::checks::Checker;
use super::search::DifferenceSearch;
use super::side::Side;
use super::{
    Agreement, Check, Counterexample, CutOff, Enforcement, Equivalence, Optimum, Review, families,
};
use crate::base::error::Result;
use crate::mip::{Aim, solve_mip};
use crate::model::{Estimate, Formula, Model, Outcome};
use crate::questions::decide_model;

/// An optimum is only a remark. It gets this many nodes, and this share of a time limit.
const NODES_FOR_AN_OPTIMUM: u64 = 5_000;
const SHARE_FOR_AN_OPTIMUM: f64 = 0.25;

pub struct Reviewer<'a> {
    pub search: &'a DifferenceSearch<'a>,
    pub reference: &'a Side<'a>,
    pub candidate: &'a Side<'a>,
}

impl Reviewer<'_> {
    /// `agreement` is known if the two allow the same points.
    pub fn review(&self, verdict: &Equivalence, agreement: Option<Agreement>) -> Review {
        let Self { search, reference, candidate } = *self;
        let reference_optimum = optimum(reference);
        let is_alike = matches!(agreement, Some(Agreement::Same));
        let optima =
            [reference_optimum, if is_alike { reference_optimum } else { optimum(candidate) }];

        let is_within =
            agreement.is_some() || matches!(verdict, Equivalence::TooTight { doubt: None, .. });
        let loose = Checker {
            search,
            inner: candidate,
            outer: reference,
            known: verdict.wrongly_allowed(),
        };
        let (constraints, bounds, integrality) = if is_within {
            let enforced =
                |name: &str| Check { name: name.to_owned(), enforcement: Enforcement::Enforced };
            let names = reference.model.without_objective();
            (
                families(&names).into_keys().map(enforced).collect(),
                Enforcement::Enforced,
                Enforcement::Enforced,
            )
        } else {
            (loose.constraints(), loose.bounds(), loose.integrality())
        };
        let is_open = matches!(verdict, Equivalence::Undecided(_));
        // What follows looks at the first objective only.
        let has_more =
            [reference, candidate].iter().any(|it| !it.model.later_objectives.is_empty());
        let is_settled =
            |found: &Agreement| !has_more || matches!(found, Agreement::Differs { .. });
        let objective = agreement.or_else(|| {
            self.agreement_where_both_allow().ok().filter(|found| !is_open && is_settled(found))
        });
        let forbidden = verdict.wrongly_forbidden();
        Review {
            constraints,
            bounds,
            integrality,
            objective: objective.unwrap_or(Agreement::Open),
            optima,
            cut_off: forbidden
                .and_then(|_| self.cut_off(reference_optimum.value()?).ok())
                .filter(|cut_off| !has_more || !matches!(cut_off, CutOff::SomeOptima(_))),
            too_strict: forbidden.map(|known| self.too_strict(known)).unwrap_or_default(),
        }
    }

    /// A legal point for each of the candidate's constraints that forbids one, and for its domains.
    fn too_strict(&self, known: &Counterexample) -> Vec<Counterexample> {
        let tight = Checker {
            search: self.search,
            inner: self.reference,
            outer: self.candidate,
            known: Some(known),
        };
        let all = tight
            .constraints()
            .into_iter()
            .map(|check| check.enforcement)
            .chain([tight.bounds(), tight.integrality()]);
        let mut examples: Vec<Counterexample> = Vec::new();
        for example in all.filter_map(|enforcement| enforcement.counterexample().cloned()) {
            match examples.iter_mut().find(|same| same.point.values() == example.point.values()) {
                Some(same) => same.broken.extend(example.broken),
                None => examples.push(example),
            }
        }
        examples
    }

    fn agreement_where_both_allow(&self) -> Result<Agreement> {
        let Self { search, reference, candidate } = *self;
        if let Some(agreement) = written_alike(reference, candidate) {
            return Ok(agreement);
        }
        let [theirs, ours] =
            [reference.restricted_to(candidate), candidate.restricted_to(reference)];
        if !matches!(
            decide_model(&theirs.without_objective(), &reference.options)?,
            Outcome::Optimal(_)
        ) {
            return Ok(Agreement::Open);
        }
        search.agreement(&reference.with_model(&theirs)?, &candidate.with_model(&ours)?)
    }

    fn cut_off(&self, optimum: f64) -> Result<CutOff> {
        let mut best: Model = self.reference.model.without_objective();
        if let Some(goal) = &self.reference.model.objective {
            let no_worse = Estimate::Under.times(goal.sense.sign()).relation();
            best.require_of(goal, Formula::compare(goal.expr.clone(), no_worse, optimum.into()));
        }
        let optima = self.reference.with_model(&best)?;
        let Some(lost) = self.search.counterexample(&optima, self.candidate)? else {
            return Ok(CutOff::NoOptimum);
        };
        Ok(match decide_model(&optima.restricted_to(self.candidate), &optima.options)? {
            Outcome::Infeasible => CutOff::EveryOptimum(lost),
            _ => CutOff::SomeOptima(lost),
        })
    }
}

/// Two objectives that are one sum over the compared variables, or each other's negation.
fn written_alike(reference: &Side, candidate: &Side) -> Option<Agreement> {
    let costs = |side: &Side| {
        let objective = side.mip.objective.clone().scaled(side.mip.sense.sign());
        let cost = |&column: &usize| {
            objective.terms.iter().find(|term| term.0 as usize == column).map_or(0.0, |term| term.1)
        };
        let costs: Vec<f64> = side.compared.iter().map(cost).collect();
        let has_no_helper =
            costs.iter().filter(|&&cost| cost != 0.0).count() == objective.terms.len();
        has_no_helper.then_some((costs, objective.constant))
    };
    let is_opposed = reference.mip.sense != candidate.mip.sense;
    (costs(reference)? == costs(candidate)?).then_some(if is_opposed {
        Agreement::Negated
    } else {
        Agreement::Same
    })
}

fn optimum(side: &Side) -> Optimum {
    let options =
        side.options.with_share_of_time(SHARE_FOR_AN_OPTIMUM).with_budget(NODES_FOR_AN_OPTIMUM);
    match solve_mip(side.model, &side.mip, Aim::Formulation, &options).map(|it| it.into_outcome()) {
        Ok(Outcome::Optimal(best)) => Optimum::Value(best.objective),
        Ok(Outcome::Infeasible) => Optimum::Infeasible,
        Ok(Outcome::Unbounded) => Optimum::Unbounded,
        _ => Optimum::Unknown,
    }
}
