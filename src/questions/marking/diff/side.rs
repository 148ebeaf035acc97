//! One of the two models, asked about one point of the compared variables.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Broken, unconfirmed};
use crate::base::error::Result;
use crate::base::options::{Options, Shortcut};
use crate::base::tolerance::Measured;
use crate::mip::check::tie;
use crate::mip::{
    Aim, Mip, Presolve, reformulate, reformulate_with_any_epsilon, solve_lp, solve_mip,
};
use crate::model::{Model, Outcome, Point, Solution};
use crate::questions::conflict::search::conflict;
use crate::questions::decide_model;

#[derive(Clone)]
pub struct Side<'a> {
    pub model: &'a Model,
    pub mip: Mip,
    /// Its column for each compared entry.
    pub compared: Vec<usize>,
    pub options: Options,
    /// What is known of single points, by the bits of their values.
    tried: Rc<RefCell<FxHashMap<Vec<u64>, PointStatus>>>,
}

/// What a model says of one point.
#[derive(Clone, Copy, PartialEq)]
pub enum PointStatus {
    Forbidden,
    /// With the best objective value over the helpers, unless that has no limit.
    Allowed(Option<Worth>),
}

/// An objective value, and how far off it may be.
#[derive(Clone, Copy, PartialEq)]
pub struct Worth {
    pub value: f64,
    pub doubt: f64,
}

impl<'a> Side<'a> {
    pub fn new(model: &'a Model, compared: Vec<usize>, options: &Options) -> Result<Self> {
        // With an epsilon the regions are wider, and far fewer of them cover a model.
        let options = options.clone().without(Shortcut::SkippedValues);
        let (mip, options) = reformulate_with_any_epsilon(model, &options)?;
        Ok(Self { model, mip, compared, options, tried: Rc::default() })
    }

    /// For a model that has this one's variables.
    pub fn with_model<'b>(&self, model: &'b Model) -> Result<Side<'b>> {
        Side::new(model, self.compared.clone(), &self.options)
    }

    pub fn with_share_of_time(&self, share: f64) -> Self {
        Self { options: self.options.with_share_of_time(share), ..self.clone() }
    }

    /// It stops when the other does.
    pub fn until(&self, other: &Side) -> Self {
        Self { options: self.options.within(other.options.control.remaining()), ..self.clone() }
    }

    pub fn is_stopped(&self) -> bool {
        self.options.control.check("comparing").is_err()
    }

    /// Declared ones, beside those of its rows.
    pub fn has_helpers(&self) -> bool {
        self.compared.len() < self.model.domains.len()
    }

    /// This model, with only the points that the other allows too.
    pub fn restricted_to(&self, other: &Side) -> Model {
        let theirs = other.model.without_objective();
        let mut joint = self.model.clone();
        let first = joint.domains.len();
        for (variable, &domain) in theirs.domains.iter().enumerate() {
            joint.variable(theirs.variable_names.get(variable), domain);
        }
        for (&ours, &copied) in self.compared.iter().zip(&other.compared) {
            joint.require("", joint.var(ours).equals(joint.var(first + copied)));
        }
        let counterparts = (0..theirs.domains.len()).zip(first..);
        for formula in theirs.formulas_over(&theirs.constraints, &joint, counterparts) {
            joint.require("", formula);
        }
        joint
    }

    /// For a point of whole numbers.
    pub fn at(&self, point: &[f64]) -> Result<PointStatus> {
        self.options.control.check("comparing")?;
        let key: Vec<u64> = point.iter().map(|value| value.to_bits()).collect();
        if let Some(&known) = self.tried.borrow().get(&key) {
            return Ok(known);
        }
        let verdict = if self.broken_domains(point).is_empty() {
            self.pinned_at(point, Aim::ExactFirst)?
        } else {
            PointStatus::Forbidden
        };
        self.tried.borrow_mut().insert(key, verdict);
        Ok(verdict)
    }

    pub fn lp_bound(&self) -> Option<f64> {
        solve_lp(self.model, &self.mip, Presolve::On, &self.options).ok()?.objective()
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
        let constraints = if !self.has_helpers() {
            let mut values = vec![0.0; model.domains.len()];
            for (&column, &value) in self.compared.iter().zip(point) {
                values[column] = value;
            }
            Point::new(&values, None).broken_constraints(model)
        } else {
            let pinned = self.pinned(point).without_objective();
            if !broken.is_empty()
                || !matches!(self.solve(&pinned, Aim::Formulation)?.0, Outcome::Infeasible)
            {
                return Ok(broken);
            }
            if self.mip.trace.epsilon.is_some() && self.has_a_solution_without_epsilon(&pinned) {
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

    /// A point may lie in the gap that an epsilon leaves, where the model as written allows it.
    fn has_a_solution_without_epsilon(&self, pinned: &Model) -> bool {
        let mut options = self.options.clone();
        options.settings.epsilon = None;
        matches!(decide_model(pinned, &options), Ok(Outcome::Optimal(_)))
    }

    /// The best objective value over the helpers, unless it is unbounded. The point has been
    /// rounded, so the solver goes first: exact arithmetic would hold the rounding against it.
    pub fn worth_of(&self, point: &[f64]) -> Result<Option<Worth>> {
        match self.pinned_at(point, Aim::Formulation)? {
            PointStatus::Forbidden => Err(unconfirmed()),
            PointStatus::Allowed(worth) => Ok(worth),
        }
    }

    fn pinned_at(&self, point: &[f64], aim: Aim) -> Result<PointStatus> {
        Ok(match self.solve(&self.pinned(point), aim)? {
            (Outcome::Infeasible, _) => PointStatus::Forbidden,
            (outcome, mip) => {
                let worth = |best: &Solution| Worth {
                    value: best.objective,
                    doubt: tie(&mip, &best.values),
                };
                PointStatus::Allowed(outcome.solution().map(worth))
            }
        })
    }

    pub fn broken_domains(&self, point: &[f64]) -> Vec<Broken> {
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

    fn solve(&self, model: &Model, aim: Aim) -> Result<(Outcome, Mip)> {
        let mip = reformulate(model, &self.options)?;
        let outcome = solve_mip(model, &mip, aim, &self.options)?.into_proved()?;
        Ok((outcome, mip))
    }
}
