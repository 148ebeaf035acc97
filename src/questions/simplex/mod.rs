//! A document in, each tableau of the simplex method out, in exact fractions.
//!
//! `standard` brings the LP into standard form, and `method` pivots on a `tableau`. `story` puts
//! the steps into words, which `text`, `latex` and `page` lay out.

mod latex;
pub mod method;
mod other_optima;
mod own_pivots;
mod page;
pub mod standard;
mod story;
pub mod tableau;
mod text;

use std::collections::VecDeque;

use dashu_ratio::RBig;
use serde::{Deserialize, Serialize, Serializer};

use method::{Ending, Method, PivotRule};
use standard::StandardForm;
use tableau::Tableau;

use super::Document;
use super::lp::{LinearProgram, dense};
use crate::base::control::Control;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::fraction::{Fraction, in_whole_numbers};
use crate::base::options::Options;
use crate::base::text::split_names;
use crate::mip::reformulate;
use crate::model::{Sense, Status};
use crate::render::json::Object;

/// For a reader, and for a question that shows only the last tableau.
const MOST_SHOWN: usize = 300;
const MOST_UNSEEN: usize = 5_000;

/// How a step of the simplex method is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum StepForm {
    /// A table of coefficients
    #[default]
    Tableau,
    /// An equation for each basic variable
    Dictionary,
}

/// How [`Document::simplex`] pivots, and how it writes the steps.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct SimplexOptions {
    rule: PivotRule,
    form: StepForm,
    pivots: Vec<[String; 2]>,
}

impl SimplexOptions {
    /// Dantzig's rule, with tableaux.
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses the entering column.
    pub fn rule(self, rule: PivotRule) -> Self {
        Self { rule, ..self }
    }

    /// Chooses between tableaux and dictionaries.
    pub fn form(self, form: StepForm) -> Self {
        Self { form, ..self }
    }

    /// Adds a pivot to those that are taken first. A slack has the name of its constraint.
    pub fn pivot(mut self, enters: impl Into<String>, leaves: impl Into<String>) -> Self {
        self.pivots.push([enters.into(), leaves.into()]);
        self
    }

    /// Adds pivots as a user types them: `x:Wood,y:Hours`.
    pub(crate) fn typed_pivots(self, list: &str) -> Result<Self> {
        split_names(list).into_iter().filter(|pair| !pair.is_empty()).try_fold(
            self,
            |so_far, pair| {
                // A label may have a colon of its own, as 08:00 does.
                let is_outside = |&at: &usize| {
                    pair[..at].matches('[').count() == pair[..at].matches(']').count()
                };
                let colon =
                    pair.match_indices(':').map(|found| found.0).find(is_outside).ok_or_else(
                        || {
                            Error::invalid(format!("the pivot `{pair}` has no colon")).advise(
                                "write the entering column and then the leaving one, as in x:Wood",
                            )
                        },
                    )?;
                Ok(so_far.pivot(pair[..colon].trim(), pair[colon + 1..].trim()))
            },
        )
    }
}

/// What [`Document::simplex`] found.
#[derive(Clone, Debug)]
#[must_use]
pub struct Simplex {
    document: Document,
    lp: LinearProgram,
    standard: StandardForm,
    form: StepForm,
    /// Each tableau, and the pivot on it.
    steps: Vec<(Tableau, Option<method::Pivot>)>,
    ending: Ending,
    cycle: Option<[usize; 2]>,
    other_optimum: Option<Vec<RBig>>,
}

/// One exchange of the simplex method.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Pivot {
    /// The column that becomes basic.
    pub enters: String,
    /// The column that it replaces.
    pub leaves: String,
}

/// One tableau. Its rows say `Σ entry × column = right`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SimplexTableau {
    /// 1 or 2.
    pub phase: u8,
    /// The variables, then the slacks, and in phase 1 the artificial columns.
    pub columns: Vec<String>,
    /// The basic column of each row.
    pub basis: Vec<String>,
    /// Each has an entry for each column.
    pub rows: Vec<Vec<Fraction>>,
    /// The value of each basic column.
    pub right: Vec<Fraction>,
    /// What one unit of each column adds to this phase's objective.
    pub reduced_costs: Vec<Fraction>,
    /// Of this phase's objective.
    pub value: Fraction,
}

impl Document {
    /// Runs the simplex method on the LP relaxation, as a textbook does.
    ///
    /// ```
    /// use puzzlemip::{Document, Model, Options, SimplexOptions};
    ///
    /// let mut model = Model::new();
    /// let stools = model.continuous("stools", 0.0..);
    /// model.require("Wood", (7 * stools).le(59));
    /// model.maximize(stools);
    ///
    /// let simplex = Document::from(model).simplex(&SimplexOptions::new(), &Options::new())?;
    /// assert_eq!(simplex.optimum().map(|best| best.to_string()).as_deref(), Some("59/7"));
    /// assert_eq!(simplex.pivots()[0].leaves, "Wood");
    /// # Ok::<(), puzzlemip::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the model cannot be made linear, is too large for a tableau, or has a number that is no
    /// fraction; and if a pivot names no column. A pivot that breaks a rule is a
    /// [mistake](Simplex::mistake), and no error.
    pub fn simplex(&self, how: &SimplexOptions, options: &Options) -> Result<Simplex, Error> {
        let options = options.started();
        let lp = LinearProgram::readable(self.model(), &reformulate(self.model(), &options)?)?;
        let standard = StandardForm::of(&lp);
        let column = |name: &String| own_pivots::column_called(name, &standard);
        let given =
            how.pivots.iter().map(|[enters, leaves]| Ok([column(enters)?, column(leaves)?]));
        let mut method = Method {
            rule: how.rule,
            given: given.collect::<Result<_>>()?,
            pivots_left: MOST_SHOWN,
            history: Some(Vec::new()),
            ..unseen(&standard, &options.control)
        };
        let ending = method.run()?;
        let other_optimum = match ending {
            Ending::Optimal => other_optima::find(&standard, &method.tableau, &options.control)?,
            _ => None,
        };
        let Method { tableau, history, cycle, .. } = method;
        let steps = history.into_iter().flatten().chain([(tableau, None)]).collect();
        let (document, form) = (self.clone(), how.form);
        Ok(Simplex { document, lp, standard, form, steps, ending, cycle, other_optimum })
    }
}

fn unseen<'a>(form: &'a StandardForm, control: &'a Control) -> Method<'a> {
    Method {
        form,
        tableau: form.first.clone(),
        rule: PivotRule::Dantzig,
        given: VecDeque::new(),
        pivots_left: MOST_UNSEEN,
        history: None,
        cycle: None,
        control,
    }
}

/// The tableau that the `simplex` command ends with, and whether it is optimal, infeasible or
/// unbounded.
pub fn last_tableau(form: &StandardForm, control: &Control) -> Result<(Status, Tableau)> {
    let mut method = unseen(form, control);
    match method.run()?.status() {
        Status::Unknown => {
            let message = format!("the simplex method had not ended after {MOST_UNSEEN} pivots");
            Err(Error::new(ErrorKind::Unproved, message))
        }
        status => Ok((status, method.tableau)),
    }
}

/// From a feasible tableau of a bounded LP, moves on to the point with the largest sum of these
/// terms.
pub fn farthest(
    form: &StandardForm,
    tableau: &mut Tableau,
    terms: &[(usize, RBig)],
    control: &Control,
) -> Result<Vec<RBig>> {
    let mut method = Method { tableau: tableau.clone(), ..unseen(form, control) };
    let costs = dense(&form.in_columns(terms), tableau.costs.len());
    method.tableau.aim_at(Sense::Maximize, costs, RBig::ZERO);
    if !matches!(method.optimise()?, Ending::Optimal) {
        return Err(Error::stopped());
    }
    *tableau = method.tableau;
    Ok(form.point(&tableau.vertex()))
}

impl Ending {
    fn status(&self) -> Status {
        match self {
            Ending::Optimal => Status::Optimal,
            Ending::Infeasible => Status::Infeasible,
            Ending::Unbounded(_) => Status::Unbounded,
            Ending::Mistake(_) | Ending::TooManyPivots => Status::Unknown,
        }
    }
}

impl Simplex {
    /// Of the LP. It is unknown after a mistake, or after too many pivots to show.
    pub fn status(&self) -> Status {
        self.ending.status()
    }

    /// The LP's optimal value.
    pub fn optimum(&self) -> Option<Fraction> {
        (self.status() == Status::Optimal).then(|| self.last().value.clone().into())
    }

    /// Each variable's value at the optimum, or where the ray of an unbounded LP starts.
    pub fn point(&self) -> Option<Vec<(String, Fraction)>> {
        let has_one = matches!(self.ending, Ending::Optimal | Ending::Unbounded(_));
        has_one.then(|| self.named(self.point_of(self.last())))
    }

    /// Another optimal point, if the optimum is not unique.
    pub fn other_optimum(&self) -> Option<Vec<(String, Fraction)>> {
        self.other_optimum.clone().map(|point| self.named(point))
    }

    /// The direction in which an unbounded LP improves without end.
    pub fn ray(&self) -> Option<Vec<(String, Fraction)>> {
        self.direction().map(|ray| self.named(ray))
    }

    /// In the order in which they were taken.
    pub fn pivots(&self) -> Vec<Pivot> {
        let name = |column: usize| self.standard.columns[column].name.clone();
        let named = |(tableau, pivot): &(Tableau, Option<method::Pivot>)| {
            pivot.map(|it| Pivot { enters: name(it.column), leaves: name(tableau.basis[it.row]) })
        };
        self.steps.iter().filter_map(named).collect()
    }

    /// The first of each phase, and one after each pivot.
    pub fn tableaux(&self) -> Vec<SimplexTableau> {
        let name = |column: usize| self.standard.columns[column].name.clone();
        let fractions = |numbers: &Vec<RBig>| numbers.iter().cloned().map(Fraction::from).collect();
        let named = |(tableau, _): &(Tableau, _)| SimplexTableau {
            phase: tableau.phase,
            columns: (0..tableau.costs.len()).map(name).collect(),
            basis: tableau.basis.iter().copied().map(name).collect(),
            rows: tableau.rows.iter().map(fractions).collect(),
            right: fractions(&tableau.right),
            reduced_costs: fractions(&tableau.costs),
            value: tableau.value.clone().into(),
        };
        self.steps.iter().map(named).collect()
    }

    /// Whether the method came back to an earlier basis, and then changed to Bland's rule.
    pub fn has_cycled(&self) -> bool {
        self.cycle.is_some()
    }

    /// Why one of the given pivots breaks the rules. The method stops there.
    pub fn mistake(&self) -> Option<String> {
        let Ending::Mistake(mistake) = &self.ending else { return None };
        Some(mistake.explanation(
            self.last(),
            &self.standard.names(),
            self.objective_of(self.last()),
        ))
    }

    fn last(&self) -> &Tableau {
        &self.steps[self.steps.len() - 1].0
    }

    fn objective_of(&self, tableau: &Tableau) -> &str {
        if tableau.phase == 1 { "Infeasibility" } else { &self.lp.objective.name }
    }

    fn point_of(&self, tableau: &Tableau) -> Vec<RBig> {
        self.standard.point(&tableau.vertex())
    }

    fn direction(&self) -> Option<Vec<RBig>> {
        let Ending::Unbounded(column) = self.ending else { return None };
        Some(in_whole_numbers(&self.standard.direction(&self.last().edge(column))))
    }

    fn named(&self, values: Vec<RBig>) -> Vec<(String, Fraction)> {
        let names = self.lp.variables.iter().map(|variable| variable.name.clone());
        names.zip(values.into_iter().map(Fraction::from)).collect()
    }
}

impl Serialize for SimplexTableau {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Json<'a> {
            phase: u8,
            basis: &'a [String],
            rows: Vec<Object<&'a String, &'a Fraction>>,
            right: &'a [Fraction],
            reduced_costs: Object<&'a String, &'a Fraction>,
            value: &'a Fraction,
        }
        let Self { phase, columns, basis, rows, right, reduced_costs, value } = self;
        let rows = rows.iter().map(|row| columns.iter().zip(row).collect()).collect();
        let reduced_costs = columns.iter().zip(reduced_costs).collect();
        Json { phase: *phase, basis, rows, right, reduced_costs, value }.serialize(serializer)
    }
}

impl Serialize for Simplex {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Json {
            status: Status,
            optimum: Option<Fraction>,
            point: Option<Object<String, Fraction>>,
            other_optimum: Option<Object<String, Fraction>>,
            ray: Option<Object<String, Fraction>>,
            pivots: Vec<Pivot>,
            tableaux: Vec<SimplexTableau>,
            cycled: bool,
            mistake: Option<String>,
            relaxed: bool,
        }
        let json = Json {
            status: self.status(),
            optimum: self.optimum(),
            point: self.point().map(Object),
            other_optimum: self.other_optimum().map(Object),
            ray: self.ray().map(Object),
            pivots: self.pivots(),
            tableaux: self.tableaux(),
            cycled: self.has_cycled(),
            mistake: self.mistake(),
            relaxed: self.lp.caveat().is_some(),
        };
        json.serialize(serializer)
    }
}
