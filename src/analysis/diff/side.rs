//! One of the two models, asked about one point of the compared variables.

use super::{Broken, unconfirmed};
use crate::analysis::conflict::conflict;
use crate::analysis::epsilon::reformulate_with_any_epsilon;
use crate::base::error::Result;
use crate::base::options::Options;
use crate::base::tolerance::Measured;
use crate::model::{Model, Point};
use crate::reformulate::{Mip, reformulate};
use crate::solve::{Outcome, Presolve, solve_lp, solve_mip, tie};

pub struct Side<'a> {
    pub model: &'a Model,
    pub mip: Mip,
    /// Its column for each compared entry.
    pub compared: Vec<usize>,
    pub options: Options,
}

/// An objective value, and how far off it may be.
#[derive(Clone, Copy)]
pub struct Worth {
    pub value: f64,
    pub doubt: f64,
}

impl<'a> Side<'a> {
    pub fn new(model: &'a Model, compared: Vec<usize>, options: &Options) -> Result<Self> {
        let (mip, options) = reformulate_with_any_epsilon(model, options)?;
        Ok(Self { model, mip, compared, options })
    }

    pub fn lp_bound(&self, options: &Options) -> Option<f64> {
        solve_lp(self.model, &self.mip, Presolve::On, options).ok()?.objective()
    }

    /// Whether every column moves in steps, and no row rests on an epsilon.
    pub fn is_discrete(&self) -> bool {
        let Mip { columns, trace, .. } = &self.mip;
        let has_step = |column| trace.step(columns, column).is_some();
        trace.epsilon.is_none() && (0..columns.len() as u32).all(has_step)
    }

    /// The compared entries of a point of this model.
    pub fn compared_part(&self, values: &[f64]) -> Vec<f64> {
        self.compared.iter().map(|&column| values[column]).collect()
    }

    /// What the point breaks, whatever the helpers are. Empty if the model allows it.
    pub fn broken_by(&self, point: &[f64]) -> Result<Vec<Broken>> {
        let model = &self.model.without_objective();
        let mut broken = self.broken_domains(point);
        let constraints = if self.compared.len() == model.domains.len() {
            let mut values = vec![0.0; model.domains.len()];
            for (&column, &value) in self.compared.iter().zip(point) {
                values[column] = value;
            }
            Point::new(&values, None).broken_constraints(model)
        } else {
            let pinned = self.pinned(point).without_objective();
            if !broken.is_empty() || !matches!(self.solve(&pinned)?.0, Outcome::Infeasible) {
                return Ok(broken);
            }
            let constraints = conflict(&pinned, &self.options)?.constraints;
            if constraints.is_empty() {
                broken.push(Broken::HelperBounds);
            }
            constraints
        };
        let entries = constraints.into_iter().map(|index| model.constraint_names.entry(index));
        broken.extend(entries.map(Broken::Constraint));
        Ok(broken)
    }

    /// The best objective value over the helpers, unless it is unbounded.
    pub fn worth_of(&self, point: &[f64]) -> Result<Option<Worth>> {
        let (outcome, mip) = self.solve(&self.pinned(point))?;
        if matches!(outcome, Outcome::Infeasible) {
            return Err(unconfirmed());
        }
        Ok(outcome
            .solution()
            .map(|best| Worth { value: best.objective, doubt: tie(&mip, &best.values) }))
    }

    fn broken_domains(&self, point: &[f64]) -> Vec<Broken> {
        let mut broken = Vec::new();
        for (&column, &value) in self.compared.iter().zip(point) {
            let domain = self.model.domains[column].rounded();
            let entry = || self.model.variable_names.entry(column);
            let slack = Measured::continuous(value).tolerance();
            if value < domain.lower - slack || value > domain.upper + slack {
                broken.push(Broken::Bounds(entry()));
            } else if domain.integer && (value - value.round()).abs() > slack {
                broken.push(Broken::Integrality(entry()));
            }
        }
        broken
    }

    /// The model with the compared entries fixed.
    fn pinned(&self, point: &[f64]) -> Model {
        let mut pinned = self.model.clone();
        for (&column, &value) in self.compared.iter().zip(point) {
            pinned.domains[column].fix(value);
        }
        pinned
    }

    /// The solver goes first: a pinned point has been rounded, and exact arithmetic would hold that
    /// against it.
    fn solve(&self, model: &Model) -> Result<(Outcome, Mip)> {
        let mip = reformulate(model, &self.options)?;
        let outcome = solve_mip(model, &mip, &self.options)?.verdict.into_proved()?;
        Ok((outcome, mip))
    }
}
