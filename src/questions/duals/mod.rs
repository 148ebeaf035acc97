//! A document in, what each right side and each cost is worth at its optimum out.

mod exactly;
pub mod prices;
pub mod ray;
mod text;

use std::ops::RangeInclusive;

use indexmap::IndexSet;
use serde::{Serialize, Serializer};

use prices::Prices;

use super::solve::relax::LpPoint;
use super::{Decided, Document};
use crate::base::error::{Error, Result};
use crate::base::fraction::Fraction;
use crate::base::options::Options;
use crate::mip::{Aim, Mip, reformulate_or_close};
use crate::model::{Engine, Entry, Index, Model, Names, Solution};
use crate::render::Numerals;
use crate::render::json::Object;
use crate::solve::SolveTask;

/// Duals, reduced costs and their ranges, at one vertex of an LP.
#[derive(Clone, Debug)]
#[must_use]
pub struct Duals {
    constraints: PriceList,
    variables: PriceList,
    without_dual: Vec<String>,
    point: LpPoint,
    integers_fixed: bool,
    is_checked: bool,
    numerals: Numerals,
}

/// What one number of the model is worth.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Price {
    /// The constraint or the variable.
    pub entry: Entry,
    /// A constraint's dual: the objective's change for each unit that is added to its right side.
    /// Or a variable's reduced cost.
    pub value: f64,
    /// The constraint's right side as it is written, or the variable's cost in the objective.
    pub written: f64,
    /// The vertex stays optimal, and a dual stays the same, while that number is in this range.
    pub range: RangeInclusive<f64>,
    /// How far a constraint is from binding. A variable has none.
    pub slack: Option<f64>,
}

#[derive(Clone, Debug)]
struct PriceList {
    names: Names,
    /// In the model, and rising.
    positions: Vec<usize>,
    prices: Vec<Price>,
}

impl Document {
    /// Solves the model, and prices its optimum. In a MIP, the integer variables are first fixed at
    /// their values.
    ///
    /// ```
    /// use puzzlemip::{Document, Model, Options};
    ///
    /// let mut model = Model::new();
    /// let chairs = model.continuous("chairs", 0.0..);
    /// model.require("wood", (2 * chairs).le(10));
    /// model.maximize(7 * chairs);
    ///
    /// let workshop = Document::from(model);
    /// let duals = workshop.duals(&Options::new())?.optimal().expect("wood is scarce");
    /// assert_eq!(duals.point().value(chairs), 5.0);
    /// assert_eq!(duals.constraint("wood", ()).map(|price| price.value), Some(3.5));
    /// # Ok::<(), puzzlemip::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Document::solve`]; if the solve is stopped or left unproved; and if there are
    /// several objectives.
    pub fn duals(&self, options: &Options) -> Result<Decided<Duals>, Error> {
        self.check_for_duals()?;
        let options = options.started().on_mip();
        let task = SolveTask::new(self.model(), Aim::Optimum);
        let optimum = Decided::of_verdict(self.answer_to(&task, &options)?.verdict)?;
        optimum.try_map(|mut solution| self.duals_at(&mut solution, task.mip(&options)?, &options))
    }

    /// Solves the LP relaxation, and prices its optimum.
    ///
    /// # Errors
    ///
    /// As for [`Document::relax`].
    pub fn relaxed_duals(&self, options: &Options) -> Result<Decided<Duals>, Error> {
        let options = options.started();
        let mip = reformulate_or_close(self.model(), &options)?;
        let relaxed = self.relax_mip(&mip, &options)?.outcome;
        relaxed.try_map(|mut point| self.relaxed_duals_at(&mut point, &mip, &options))
    }

    pub(super) fn check_for_duals(&self) -> Result<()> {
        let model = self.model();
        let Some(second) = model.later_objectives.first() else { return Ok(()) };
        let error = Error::invalid("duals belong to one objective, and this model has several")
            .advise("keep one, and state what the others must reach as constraints");
        Err(model.locate(error, second.span))
    }

    /// Ranges belong to one vertex. Where several are optimal, the solution is moved to that one.
    pub(super) fn duals_at(
        &self,
        solution: &mut Solution,
        mip: &Mip,
        options: &Options,
    ) -> Result<Duals> {
        // The CP engine's solution is shown only if the MIP solver was stopped while it confirmed.
        if solution.engine != Some(Engine::Mip) {
            return Err(Error::stopped());
        }
        let prices = prices::of_solution(self.model(), mip, solution, options)?;
        let point = LpPoint::new(self.model(), solution.values.clone(), solution.objective);
        Ok(self.priced(prices, point, mip.has_integers(), options))
    }

    pub(super) fn relaxed_duals_at(
        &self,
        point: &mut LpPoint,
        mip: &Mip,
        options: &Options,
    ) -> Result<Duals> {
        let objective = point.objective();
        let prices =
            prices::of_relaxation(self.model(), mip, &mut point.columns, objective, options)?;
        Ok(self.priced(prices, point.clone(), false, options))
    }

    fn priced(
        &self,
        prices: Prices,
        point: LpPoint,
        integers_fixed: bool,
        options: &Options,
    ) -> Duals {
        let mut numerals = Numerals::as_asked(options);
        numerals.note_prices(self.model(), &prices, &point);
        let constraints = PriceList::new(&self.model().constraint_names, &prices.constraints);
        Duals {
            without_dual: constraints.left_out_of(self.model()),
            constraints,
            variables: PriceList::new(&self.model().variable_names, &prices.variables),
            point,
            integers_fixed,
            is_checked: prices.is_checked,
            numerals,
        }
    }
}

impl Duals {
    /// One constraint's dual. A logical constraint has no right side, and so none.
    pub fn constraint(&self, name: &str, index: impl Into<Index>) -> Option<&Price> {
        self.constraints.get(name, index.into())
    }

    /// One variable's reduced cost.
    pub fn variable(&self, name: &str, index: impl Into<Index>) -> Option<&Price> {
        self.variables.get(name, index.into())
    }

    /// All duals, in the order of the model.
    pub fn constraints(&self) -> &[Price] {
        &self.constraints.prices
    }

    /// The names of the constraints that have no dual, because they are not one linear comparison.
    pub fn without_dual(&self) -> &[String] {
        &self.without_dual
    }

    /// All reduced costs, in the order of the model.
    pub fn variables(&self) -> &[Price] {
        &self.variables.prices
    }

    /// The vertex that is priced.
    pub fn point(&self) -> &LpPoint {
        &self.point
    }

    /// Whether the LP is what was left of a MIP with its integer variables fixed.
    pub fn integers_fixed(&self) -> bool {
        self.integers_fixed
    }

    /// Whether the duals were found to prove the vertex optimal. If not, the model's numbers are
    /// far apart, and the prices may be inexact.
    pub fn is_checked(&self) -> bool {
        self.is_checked
    }

    /// The fraction that one of these numbers stands for. It needs [`Options::fractions`].
    pub fn fraction(&self, value: f64) -> Option<&Fraction> {
        self.numerals.exact(value)
    }
}

impl PriceList {
    /// The names of the constraints with an entry that may bind, but has no price.
    fn left_out_of(&self, model: &Model) -> Vec<String> {
        let lacks_a_price = |&position: &usize| {
            model.constraints[position].as_constant().is_none()
                && self.positions.binary_search(&position).is_err()
        };
        let positions = (0..model.constraints.len()).filter(lacks_a_price);
        let names: IndexSet<&str> =
            positions.map(|position| model.constraint_names.family(position)).collect();
        names.into_iter().map(String::from).collect()
    }

    fn new(names: &Names, found: &[prices::Price]) -> Self {
        let named = |price: &prices::Price| Price {
            entry: names.entry(price.position),
            value: price.value,
            written: price.written,
            range: price.range[0]..=price.range[1],
            slack: price.slack,
        };
        Self {
            names: names.clone(),
            positions: found.iter().map(|price| price.position).collect(),
            prices: found.iter().map(named).collect(),
        }
    }

    fn get(&self, name: &str, index: Index) -> Option<&Price> {
        let position = self.names.find(name, index)?;
        Some(&self.prices[self.positions.binary_search(&position).ok()?])
    }

    fn values(&self) -> Object<&Entry, f64> {
        self.prices.iter().map(|price| (&price.entry, price.value)).collect()
    }

    fn ranges(&self) -> Object<&Entry, [f64; 2]> {
        let ends = |price: &Price| [*price.range.start(), *price.range.end()];
        self.prices.iter().map(|price| (&price.entry, ends(price))).collect()
    }
}

#[derive(Serialize)]
struct Json<'a> {
    duals: Object<&'a Entry, f64>,
    slacks: Object<&'a Entry, Option<f64>>,
    reduced_costs: Object<&'a Entry, f64>,
    ranges: Ranges<'a>,
    without_dual: &'a [String],
    integers_fixed: bool,
    duals_checked: bool,
}

#[derive(Serialize)]
struct Ranges<'a> {
    right_sides: Object<&'a Entry, [f64; 2]>,
    costs: Object<&'a Entry, [f64; 2]>,
}

impl Serialize for Duals {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let json = Json {
            duals: self.constraints.values(),
            slacks: self.constraints().iter().map(|price| (&price.entry, price.slack)).collect(),
            reduced_costs: self.variables.values(),
            ranges: Ranges {
                right_sides: self.constraints.ranges(),
                costs: self.variables.ranges(),
            },
            without_dual: &self.without_dual,
            integers_fixed: self.integers_fixed,
            duals_checked: self.is_checked,
        };
        json.serialize(serializer)
    }
}
