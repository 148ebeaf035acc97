//! Walks a model's formulas and expressions, which nest in each other, and adds them to a problem.
//!
//! It remembers what it has stated, so that equal parts share a literal or a helper.

mod formulas;
mod numbers;

use rustc_hash::{FxHashMap, FxHashSet};

use super::problem::{Goal, Literal, Problem, Range};
use super::refusal::{Refusal, Result};
use super::sum::{LARGEST, Sum};
use super::values::ValueLiterals;
use crate::base::limits::Limit;
use crate::base::options::Options;
use crate::base::tolerance::is_whole;
use crate::model::{Compound, Domain, Formula, Function, Model, Objective, Part, Shared, Var};
use numbers::Side;

const STEPS_BETWEEN_CHECKS: usize = 1 << 12;

pub struct Translator<'a> {
    model: &'a Model,
    options: &'a Options,
    problem: Problem,
    /// Each continuous variable or helper, and the model's variable that makes it so.
    continuous: FxHashMap<usize, usize>,
    /// A formula's literal implies it, or its negation implies the negation, or both: as needed.
    literals: FxHashMap<Shared<Compound>, Literal>,
    /// Each guard, formula and polarity that is stated.
    stated: FxHashSet<(Literal, Shared<Compound>, bool)>,
    functions: FxHashMap<(Shared<Function>, Side), Sum>,
    values: ValueLiterals,
    steps: usize,
}

impl<'a> Translator<'a> {
    pub fn new(model: &'a Model, options: &'a Options) -> Result<Self> {
        let mut problem = Problem::new();
        let mut continuous = FxHashMap::default();
        for (index, &domain) in model.domains.iter().enumerate() {
            if domain.is_empty() && domain.integer {
                problem.clause([]);
            }
            problem.variable(declared_range(index, domain)?);
            if !domain.integer {
                continuous.insert(index, index);
            }
        }
        Ok(Self {
            model,
            options,
            problem,
            continuous,
            literals: FxHashMap::default(),
            stated: FxHashSet::default(),
            functions: FxHashMap::default(),
            values: ValueLiterals::default(),
            steps: 0,
        })
    }

    pub fn constraint(&mut self, part: Part, formula: &Formula) -> Result<()> {
        self.problem.part = part;
        self.require(Literal::TRUE, formula, true)
    }

    pub fn objective(&mut self, goal: &Objective) -> Result<()> {
        self.problem.part = Part::Objective;
        let sign = goal.sense.sign();
        let value = self.sum(&goal.expr, Side::Over.times(sign))?;
        let step = value.step().max(1) * sign as i128;
        let terms = value.terms.iter().map(|&(variable, a)| (variable, a / step)).collect();
        let loss = Sum { terms, ..Sum::whole(0) };
        let variable = match loss.terms[..] {
            [(variable, 1)] => variable,
            // It is only read, so it need not pass the test for continuous variables.
            _ => {
                let level = self.helper(self.problem.range_of(&loss))?;
                self.problem.at_most_zero(Literal::TRUE, &loss.minus(&Sum::variable(level))?);
                level
            }
        };
        let Sum { constant, denominator, .. } = value;
        self.problem.objective = Some(Goal { variable, step, constant, denominator });
        Ok(())
    }

    pub fn finish(self) -> Problem {
        self.problem
    }

    fn continuous_in(&self, sum: &Sum) -> Option<usize> {
        sum.terms.iter().find_map(|term| self.continuous.get(&term.0).copied())
    }

    fn index_of(&self, var: Var) -> Result<usize> {
        if self.model.owns(var) { Ok(var.index()) } else { Err(Refusal::Meaningless) }
    }

    fn step(&mut self) -> Result<()> {
        self.steps += 1;
        if self.steps.is_multiple_of(STEPS_BETWEEN_CHECKS) {
            self.options.control.check("translating")?;
        }
        Ok(self.options.settings.limits.check(Limit::Nonzeros, self.problem.size)?)
    }
}

/// A continuous variable with one value is read as that number, and only keeps its place here. So
/// does an integer without any.
fn declared_range(index: usize, domain: Domain) -> Result<Range> {
    let Domain { lower, upper, integer } = domain.rounded();
    if (integer && lower > upper) || (!integer && lower == upper) {
        return Ok(Range::between(0, 0));
    }
    let end = |bound: f64, endless: f64| match bound {
        _ if bound == endless => Ok(None),
        _ if bound.abs() > LARGEST as f64 => Err(Refusal::Wide(index)),
        _ if !is_whole(bound) || lower > upper => Err(Refusal::Fractional(index)),
        _ => Ok(Some(bound as i128)),
    };
    Ok(Range { lower: end(lower, f64::NEG_INFINITY)?, upper: end(upper, f64::INFINITY)? })
}
