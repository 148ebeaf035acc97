//! A document in; the rows that each constraint becomes, and where each M comes from, out.

mod big_m;
mod text;

use indexmap::IndexMap;
use serde::{Serialize, Serializer};

use big_m::arithmetic;

use super::solve::relax::LpPoint;
use super::{Decided, Document};
use crate::base::error::{Error, Result};
use crate::base::options::{Logic, Options};
use crate::base::text::did_you_mean;
use crate::mip::{Mip, Presolve, Rule, Size, reformulate_or_close, solve_lp};
use crate::model::{Entry, Model, Part};
use crate::render::json::Object;

/// The numbers of the rows of each entry of a family.
pub(crate) type Family = IndexMap<Part, Vec<usize>>;

/// What [`Document::explain`] found.
#[derive(Clone, Debug)]
#[must_use]
pub struct Explanation {
    pub(crate) document: Document,
    pub(crate) mip: Mip,
    pub(crate) families: IndexMap<String, Family>,
    pub(crate) is_of_one_constraint: bool,
    pub(crate) was_stopped: bool,
    oversized: Vec<Oversized>,
    linearisations: Vec<Linearisation>,
}

/// One row of the MIP.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ExplainedRow {
    /// Such as `x - y + 13 _y1 <= 10`. The names of helpers begin with `_`.
    pub text: String,
    /// The constraint, or the objective, that it comes from.
    pub source: Entry,
    /// The rewrite that made it.
    pub rule: Rule,
    /// Its M, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub big_m: Option<f64>,
    /// The arithmetic of that M, and the bounds that went into it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why: Option<String>,
}

/// An M that was written by hand, and is at least ten times the least that would do.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Oversized {
    /// The constraint that has it.
    pub source: Entry,
    /// The binary that it multiplies.
    pub variable: Entry,
    /// The M as it stands.
    pub written: f64,
    /// The least that would do.
    pub needed: f64,
    /// The row with that M, which has the same solutions.
    pub row: String,
    /// The M can simply be replaced where it is written. Otherwise the right side changes with it.
    #[serde(skip)]
    pub(crate) is_factor: bool,
}

/// What one way to linearise the model comes to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Linearisation {
    /// The way.
    pub logic: Logic,
    /// The size of its rows and the optimum of their LP, unless it does not work for this model.
    pub result: Result<(Size, Decided<LpPoint>), Error>,
}

impl Document {
    /// Explains every constraint, or one: a family such as `Apart`, or an entry such as
    /// `Apart[1,2]`.
    ///
    /// ```
    /// use puzzlemip::{Document, Model, Options};
    ///
    /// let mut model = Model::new();
    /// let amount = model.continuous("amount", 0.0..=40.0);
    /// let open = model.binary("open");
    /// model.require("only if open", open | amount.le(0));
    ///
    /// let explanation = Document::from(model).explain(None, &Options::new())?;
    /// let row = explanation.rows().next().expect("there is one");
    /// assert_eq!((row.text.as_str(), row.big_m), ("amount - 40 open <= 0", Some(40.0)));
    /// # Ok::<(), puzzlemip::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the model cannot be made linear, or has no such constraint.
    pub fn explain(
        &self,
        constraint: Option<&str>,
        options: &Options,
    ) -> Result<Explanation, Error> {
        let options = options.started();
        let model = self.model();
        let mip = reformulate_or_close(model, &options)?;
        let families = families(model, &mip, constraint)?;
        let is_shown = |part: Part| {
            families.get(family_name(model, part)).is_some_and(|family| family.contains_key(&part))
        };
        let oversized =
            big_m::oversized(model, &mip).into_iter().filter(|found| is_shown(found.part));
        let oversized = oversized.map(|found| Oversized::named(found, model)).collect();
        let linearisations = [Logic::BigM, Logic::Hull, Logic::Auto].map(|logic| Linearisation {
            logic,
            result: measured(model, &options.clone().logic(logic)),
        });
        Ok(Explanation {
            document: self.clone(),
            mip,
            families,
            is_of_one_constraint: constraint.is_some(),
            was_stopped: options.control.check("explaining").is_err(),
            oversized,
            linearisations: linearisations.into(),
        })
    }
}

fn measured(model: &Model, options: &Options) -> Result<(Size, Decided<LpPoint>)> {
    let mip = reformulate_or_close(model, options)?;
    let lp = solve_lp(model, &mip, Presolve::On, options)?;
    Ok((mip.size(), Decided::of_lp(lp, model)))
}

fn family_name(model: &Model, part: Part) -> &str {
    match part {
        Part::Constraint(index) => model.constraint_names.family(index as usize),
        Part::Objective => model.objective.as_ref().map_or("", |goal| &goal.name),
    }
}

fn families(model: &Model, mip: &Mip, wanted: Option<&str>) -> Result<IndexMap<String, Family>> {
    let mut parts: Vec<Part> = (0..model.constraints.len() as u32).map(Part::Constraint).collect();
    let has_a_construct = mip.trace.methods.iter().any(|method| method.part == Part::Objective);
    if wanted.is_some()
        || has_a_construct
        || mip.rows().any(|row| row.origin.part == Part::Objective)
    {
        parts.push(Part::Objective);
    }
    let bare = |name: &str| name.replace([' ', '\''], "");
    let mut families = IndexMap::<&str, Family>::new();
    for &part in &parts {
        let name = family_name(model, part);
        if wanted
            .is_none_or(|wanted| name == wanted || bare(&model.part_name(part)) == bare(wanted))
        {
            families.entry(name).or_default().insert(part, Vec::new());
        }
    }
    if let Some(wanted) = wanted
        && families.is_empty()
    {
        let hint = did_you_mean(wanted, parts.iter().map(|&part| family_name(model, part)));
        return Err(
            Error::invalid(format!("the model has no constraint `{wanted}`")).with_hint(hint)
        );
    }
    for (index, row) in mip.rows().enumerate() {
        if let Some(family) = families.get_mut(family_name(model, row.origin.part))
            && let Some(rows) = family.get_mut(&row.origin.part)
        {
            rows.push(index);
        }
    }
    Ok(families.into_iter().map(|(name, family)| (name.to_owned(), family)).collect())
}

impl Oversized {
    fn named(found: big_m::Oversized, model: &Model) -> Self {
        Self {
            source: model.part_entry(found.part),
            variable: model.variable_names.entry(found.binary),
            written: found.written,
            needed: found.needed,
            row: found.row,
            is_factor: found.is_factor,
        }
    }
}

impl Explanation {
    /// Whether time ran out, so that some of the linearisations have no bound.
    pub fn was_stopped(&self) -> bool {
        self.was_stopped
    }

    /// The rows, constraint by constraint. Each is spelt out when it is asked for.
    pub fn rows(&self) -> impl Iterator<Item = ExplainedRow> {
        let numbers = self.families.values().flat_map(IndexMap::values).flatten();
        numbers.map(|&number| self.row(number))
    }

    /// Written Ms that are far too large.
    pub fn oversized(&self) -> &[Oversized] {
        &self.oversized
    }

    /// The whole model under each [`Logic`].
    pub fn linearisations(&self) -> &[Linearisation] {
        &self.linearisations
    }

    /// The M of a row, and two lines on where it comes from.
    pub(crate) fn big_m(&self, row: usize) -> Option<(f64, [String; 2])> {
        let all = &self.mip.trace.big_ms;
        let m = &all[all.binary_search_by_key(&row, |m| m.row).ok()?];
        Some((m.value, arithmetic(self.document.model(), &self.mip, m)))
    }

    fn row(&self, number: usize) -> ExplainedRow {
        let model = self.document.model();
        let row = self.mip.row(number);
        let (big_m, why) = self.big_m(number).map(|(m, lines)| (m, lines.join(", "))).unzip();
        ExplainedRow {
            text: self.mip.spell_row(model, row, usize::MAX),
            source: model.part_entry(row.origin.part),
            rule: row.origin.rule,
            big_m,
            why,
        }
    }
}

impl Linearisation {
    /// The size of the rows, if there are any.
    pub fn size(&self) -> Option<Size> {
        self.result.as_ref().ok().map(|(size, _)| *size)
    }

    /// The LP bound, if there is one.
    pub fn bound(&self) -> Option<f64> {
        let (_, lp) = self.result.as_ref().ok()?;
        lp.as_optimal().map(LpPoint::objective)
    }
}

#[derive(Serialize)]
struct Json<'a> {
    rows: Vec<ExplainedRow>,
    relaxation: Object<Logic, Option<f64>>,
    sizes: Object<Logic, Option<Size>>,
    oversized: &'a [Oversized],
}

impl Serialize for Explanation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let ways = || self.linearisations.iter();
        let json = Json {
            rows: self.rows().collect(),
            relaxation: ways().map(|way| (way.logic, way.bound())).collect(),
            sizes: ways().map(|way| (way.logic, way.size())).collect(),
            oversized: &self.oversized,
        };
        json.serialize(serializer)
    }
}
