//! A document in; the dual of its LP relaxation out, with the complementary slackness of the two.

mod text;
mod transpose;
mod write;

use dashu_ratio::RBig;
use serde::{Serialize, Serializer};

use transpose::transpose;

use super::Document;
use super::lp::{LinearProgram, MOST_READABLE, Row};
use super::simplex::last_tableau;
use super::simplex::standard::StandardForm;
use crate::base::control::Control;
use crate::base::error::{Error, Result};
use crate::base::fraction::Fraction;
use crate::base::options::Options;
use crate::mip::reformulate;
use crate::model::Status;

/// What [`Document::dual`] found.
#[derive(Clone, Debug)]
#[must_use]
pub struct Dual {
    /// Each bound that is not 0 has become a row.
    primal: LinearProgram,
    /// It has a variable for each of those rows, and a row for each variable.
    dual: LinearProgram,
    /// Of both, if they are small and their numbers are exact.
    solved: Option<[Solved; 2]>,
}

#[derive(Clone, Debug)]
struct Solved {
    status: Status,
    point: Vec<RBig>,
}

/// A constraint of one of the two LPs, and the variable of the other that belongs to it. At the two
/// optima, the slack or the value is 0.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Complement {
    /// The name that the two share.
    pub name: String,
    /// Of the constraint.
    pub slack: Fraction,
    /// Of the variable.
    pub value: Fraction,
}

impl Document {
    /// Writes the dual of the LP relaxation. Its variables are named after the constraints, and its
    /// constraints after the variables. If it is small, both LPs are solved in exact fractions.
    ///
    /// ```
    /// use puzzlemip::{Data, Document, Model, Options};
    ///
    /// let mut model = Model::new();
    /// let chairs = model.continuous("chairs", 0.0..);
    /// model.require("wood", (2 * chairs).le(10));
    /// model.maximize(7 * chairs);
    ///
    /// let options = Options::new();
    /// let dual = Document::from(model).dual(&options)?;
    /// assert!(dual.source().text().contains("chairs: 2*wood >= 7;"));
    /// let prices = Document::load(dual.source(), &Data::new(), &options)?.solve(&options)?;
    /// assert_eq!(prices.bound(), Some(35.0));
    /// # Ok::<(), puzzlemip::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the model cannot be made linear, or that is stopped.
    pub fn dual(&self, options: &Options) -> Result<Dual, Error> {
        let options = options.started();
        let lp = LinearProgram::of(self.model(), &reformulate(self.model(), &options)?);
        let is_readable =
            lp.rows.len().max(lp.variables.len()) <= MOST_READABLE && lp.inexact.is_none();
        let [primal, dual] = transpose(lp);
        let solve = |lp| Solved::of(lp, &options.control);
        let solved = match is_readable.then(|| Ok([solve(&primal)?, solve(&dual)?])).transpose() {
            Err(error) if !Error::is_stop(&error) => None,
            solved => solved?,
        };
        Ok(Dual { primal, dual, solved })
    }
}

impl Solved {
    fn of(lp: &LinearProgram, control: &Control) -> Result<Self> {
        let form = StandardForm::of(lp);
        let (status, tableau) = last_tableau(&form, control)?;
        Ok(Self { status, point: form.point(&tableau.vertex()) })
    }
}

impl Dual {
    /// Of the primal LP and of the dual, if they were solved.
    pub fn statuses(&self) -> Option<[Status; 2]> {
        self.solved.as_ref().map(|both| both.each_ref().map(|solved| solved.status))
    }

    /// The optimal value that the two share.
    pub fn optimum(&self) -> Option<Fraction> {
        self.optima().map(|[_, prices]| self.dual.value_at(prices).into())
    }

    /// Each constraint's slack, with its dual variable. It is empty without an optimum.
    pub fn constraints(&self) -> Vec<Complement> {
        self.optima()
            .map(|[point, prices]| complements(&self.primal.rows, point, prices))
            .unwrap_or_default()
    }

    /// Each variable's value, with the slack of its dual constraint.
    pub fn variables(&self) -> Vec<Complement> {
        let of_dual = |[point, prices]: [&[RBig]; 2]| {
            let pairs =
                complements(&self.dual.rows, prices, point).into_iter().zip(&self.primal.variables);
            pairs
                .map(|(pair, variable)| Complement { name: variable.name.clone(), ..pair })
                .collect()
        };
        self.optima().map(of_dual).unwrap_or_default()
    }

    fn optima(&self) -> Option<[&[RBig]; 2]> {
        let both = self.solved.as_ref().filter(|both| both[0].status == Status::Optimal)?;
        Some(both.each_ref().map(|solved| &solved.point[..]))
    }
}

fn complements(rows: &[Row], point: &[RBig], multipliers: &[RBig]) -> Vec<Complement> {
    let pair = |(row, value): (&Row, &RBig)| Complement {
        name: row.name.clone(),
        slack: row.slack_at(point).into(),
        value: value.clone().into(),
    };
    rows.iter().zip(multipliers).map(pair).collect()
}

impl Serialize for Dual {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Json {
            model: String,
            primal_status: Option<Status>,
            dual_status: Option<Status>,
            optimum: Option<Fraction>,
            constraints: Vec<Complement>,
            variables: Vec<Complement>,
            relaxed: bool,
        }
        let json = Json {
            model: self.model_text(),
            primal_status: self.statuses().map(|both| both[0]),
            dual_status: self.statuses().map(|both| both[1]),
            optimum: self.optimum(),
            constraints: self.constraints(),
            variables: self.variables(),
            relaxed: self.primal.caveat().is_some(),
        };
        json.serialize(serializer)
    }
}
