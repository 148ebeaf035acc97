//! A document in, the optimum of its rows without integrality out.

use std::time::Instant;

use serde::{Serialize, Serializer};

use super::output::{Output, Workings};
use super::{Claim, ConfirmationJson, SolveJson};
use crate::base::error::{Error, Result};
use crate::base::fraction::Fraction;
use crate::base::options::Options;
use crate::mip::{Lp, Mip, Presolve, reformulate_or_close, solve_lp};
use crate::model::{Expr, Model, Names, Point, Values};
use crate::questions::decided::Decided;
use crate::questions::document::Document;
use crate::render::Numerals;
use crate::render::json::Doubt;

/// What [`Document::relax`] found.
#[derive(Clone, Debug)]
#[must_use]
pub struct Relaxation {
    pub(crate) document: Document,
    pub(crate) outcome: Decided<LpPoint>,
    pub(crate) workings: Workings,
    pub(crate) numerals: Numerals,
    /// The MIP of a model with two variables, for its picture.
    pub(super) planar: Option<Mip>,
}

/// An optimum of an LP. It is no [`Solution`](crate::Solution): integers may be fractional, and the
/// model's logic need not hold.
#[derive(Clone, Debug)]
pub struct LpPoint {
    /// The model's variables, then the helper columns.
    pub(crate) columns: Vec<f64>,
    objective: f64,
    names: Names,
    variables: usize,
}

impl Document {
    /// Solves the LP relaxation of the rows that the model becomes, which depend on the
    /// [`Logic`](crate::Logic). The model's output statements do not run, since they would describe
    /// a fractional point as if it were a plan.
    ///
    /// # Errors
    ///
    /// As for [`Document::solve`], and if the LP is stopped or left unproved.
    pub fn relax(&self, options: &Options) -> Result<Relaxation, Error> {
        let started = Instant::now();
        let options = options.started();
        let mut relaxation =
            self.relax_mip(&reformulate_or_close(self.model(), &options)?, &options)?;
        relaxation.workings.seconds = started.elapsed().as_secs_f64();
        Ok(relaxation)
    }

    pub(crate) fn relax_mip(&self, mip: &Mip, options: &Options) -> Result<Relaxation> {
        let lp = solve_lp(self.model(), mip, Presolve::On, options)?;
        let mut relaxation = Relaxation {
            document: self.clone(),
            outcome: Decided::of_lp(lp, self.model()),
            workings: Workings::of(Some(mip), options.mip_solver(), options),
            numerals: Numerals::Decimals,
            planar: (self.model().domains.len() == 2).then(|| mip.clone()),
        };
        relaxation.find_fractions(mip, options);
        Ok(relaxation)
    }
}

impl Relaxation {
    /// The optimum, or why there is none.
    pub fn outcome(&self) -> &Decided<LpPoint> {
        &self.outcome
    }

    /// The optimum, if there is one.
    pub fn point(&self) -> Option<&LpPoint> {
        self.outcome.as_optimal()
    }

    /// Its objective value, which no solution of the model beats.
    pub fn objective(&self) -> Option<f64> {
        self.point().map(LpPoint::objective)
    }

    /// The size of the rows, and the time that they took.
    pub fn workings(&self) -> &Workings {
        &self.workings
    }

    /// The fraction that a value of the optimum or its objective stands for. It needs
    /// [`Options::fractions`].
    pub fn fraction(&self, value: f64) -> Option<&Fraction> {
        self.numerals.exact(value)
    }

    pub(super) fn find_fractions(&mut self, mip: &Mip, options: &Options) {
        let Some(point) = self.outcome.as_optimal() else { return };
        self.numerals = Numerals::as_asked(options);
        self.numerals.note_point(self.document.model(), mip, &point.columns, point.objective);
    }

    pub(super) fn json(&self) -> SolveJson<'_> {
        let goal = self.document.model().objective.as_ref();
        let claim = Claim {
            status: self.outcome.status(),
            objective: self.objective(),
            objectives: goal
                .map(|goal| goal.name.as_str())
                .zip(self.objective())
                .into_iter()
                .collect(),
            bound: self.objective(),
            variables: self.point().map(LpPoint::values),
            proof: None,
        };
        SolveJson {
            claim,
            workings: &self.workings,
            output: Output::none(),
            doubt: Doubt::of(None),
            confirmation: ConfirmationJson::default(),
        }
    }
}

impl Serialize for Relaxation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.json().serialize(serializer)
    }
}

impl LpPoint {
    pub(crate) fn new(model: &Model, columns: Vec<f64>, objective: f64) -> Self {
        Self {
            columns,
            objective,
            names: model.variable_names.clone(),
            variables: model.domains.len(),
        }
    }

    /// The objective's value in the LP.
    pub fn objective(&self) -> f64 {
        self.objective
    }

    /// The variables' values, by name and index.
    pub fn values(&self) -> Values<'_> {
        Values::new(&self.names, &self.columns[..self.variables])
    }

    /// The value of a variable or an expression of the model.
    pub fn value(&self, expr: impl Into<Expr>) -> f64 {
        Point::relaxed(&self.columns).value(&expr.into())
    }
}

impl Decided<LpPoint> {
    pub(crate) fn of_lp(lp: Lp, model: &Model) -> Self {
        match lp {
            Lp::Optimal { values, objective } => {
                Decided::Optimal(LpPoint::new(model, values, objective))
            }
            Lp::Infeasible => Decided::Infeasible,
            Lp::Unbounded => Decided::Unbounded,
        }
    }
}
