//! All that a rewrite may know of the variables: the model's own, and the helpers after them.

use rustc_hash::FxHashMap;

use super::{Fault, Linear, Ranges, Side, Steps, common_step};
use crate::base::deep;
use crate::base::error::{Error, Result};
use crate::base::tolerance::SOLVER_INFINITY;
use crate::model::{Domain, Model};

#[derive(Clone, Debug)]
pub struct Variables {
    pub domains: Vec<Domain>,
    pub ranges: Ranges,
    pub steps: Steps,
    /// Of the helpers that stand for functions, to name the variable that lacks a bound.
    arguments: FxHashMap<u32, Vec<Linear>>,
}

/// A variable that a rewrite adds.
#[derive(Clone, Debug)]
pub struct Helper {
    pub domain: Domain,
    /// Its true value lies in this range, which need not be declared to a solver.
    pub range: [f64; 2],
    pub step: Option<f64>,
    /// If it stands for a function, that function's arguments.
    pub arguments: Vec<Linear>,
}

impl Helper {
    pub fn binary() -> Self {
        Self::within(Domain::BINARY)
    }

    pub fn within(domain: Domain) -> Self {
        Self { domain, range: [domain.lower, domain.upper], step: None, arguments: Vec::new() }
    }

    /// A free variable for a function that always equals one of its pieces, and is at least
    /// `lower`.
    pub fn one_of(pieces: &[Linear], lower: f64, variables: &Variables) -> Self {
        let tops = pieces.iter().map(|piece| variables.ranges.most(piece));
        let upper = tops.reduce(f64::max).unwrap_or(0.0);
        let step_and_constant =
            |piece: &Linear| Some([variables.step_of_terms(piece)?, piece.constant]);
        let numbers: Option<Vec<_>> = pieces.iter().map(step_and_constant).collect();
        Self {
            domain: Domain::FREE,
            range: [lower, upper],
            step: numbers.and_then(|numbers| common_step(numbers.concat())),
            arguments: pieces.to_vec(),
        }
    }
}

impl Variables {
    pub fn declared(model: &Model) -> Result<Self> {
        check_bounds(model)?;
        let domains: Vec<Domain> = model.domains.iter().map(|domain| domain.rounded()).collect();
        let ranges = Ranges::declared(&domains);
        Ok(Self { domains, ranges, steps: Steps::default(), arguments: FxHashMap::default() })
    }

    /// The number that the next helper will get.
    pub fn count(&self) -> u32 {
        self.domains.len() as u32
    }

    pub fn add(&mut self, helper: Helper) -> u32 {
        let variable = self.count();
        self.domains.push(helper.domain);
        self.ranges.push(helper.range);
        if let Some(step) = helper.step {
            self.steps.insert(variable, step);
        }
        if !helper.arguments.is_empty() {
            self.arguments.insert(variable, helper.arguments);
        }
        variable
    }

    pub fn step(&self, variable: u32) -> Option<f64> {
        self.steps.of(&self.domains, variable)
    }

    pub fn step_of_terms(&self, linear: &Linear) -> Option<f64> {
        self.steps.of_terms(&self.domains, linear)
    }

    /// The most that `linear` can be, or else the declared variable that lacks a bound.
    pub fn finite_most(&self, linear: &Linear) -> Result<f64, Fault> {
        let most = self.ranges.most(linear);
        if most.is_finite() {
            return Ok(most);
        }
        Err(match self.missing_bound(linear, Side::Upper) {
            Some((variable, side)) => Fault::MissingBound(variable, side),
            None => Fault::Overflow,
        })
    }

    /// The bound that `linear` would need to have one on this side.
    fn missing_bound(&self, linear: &Linear, side: Side) -> Option<(u32, Side)> {
        let mut needed =
            linear.terms.iter().map(|&(variable, a)| (variable, Side::maximizing(side.sign() * a)));
        let (variable, side) =
            needed.find(|&(variable, side)| self.ranges.bound(variable, side).is_infinite())?;
        match self.arguments.get(&variable) {
            Some(arguments) => {
                arguments.iter().find_map(|argument| deep(|| self.missing_bound(argument, side)))
            }
            None => Some((variable, side)),
        }
    }
}

fn check_bounds(model: &Model) -> Result<()> {
    let is_usable = |bound: f64, open: f64| bound == open || bound.abs() < SOLVER_INFINITY;
    for (index, &Domain { lower, upper, .. }) in model.domains.iter().enumerate() {
        if !is_usable(lower, f64::NEG_INFINITY) || !is_usable(upper, f64::INFINITY) {
            let name = model.variable_names.get(index);
            let error =
                Error::invalid(format!("`{name}` cannot have the bounds {lower:e} and {upper:e}"))
                    .advise("a bound is below 1e20 in size, or else -inf below and inf above");
            return Err(model.locate(error, model.variable_names.span(index)));
        }
    }
    Ok(())
}
