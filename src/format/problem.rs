//! What both readers collect, and its conversion to a [`Model`].

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::base::error::{Error, Result};
use crate::base::limits::Limit;
use crate::base::options::Options;
use crate::base::source::{Source, Span};
use crate::model::{Domain, Expr, Formula, Model, Objective, Relation, Sense};
use crate::reformulate::Linear;

/// In these formats a number of this size stands for infinity.
const INFINITE: f64 = 1e20;

#[derive(Default)]
pub struct Problem<'a> {
    pub columns: IndexMap<&'a str, Column, FxBuildHasher>,
    pub rows: Vec<Row>,
    pub sets: Vec<OrderedSet>,
    pub objective_name: Option<&'a str>,
    pub objective: Linear,
    pub sense: Sense,
    pub warnings: Vec<Error>,
}

pub struct Column {
    pub domain: Domain,
    /// It may also be 0, outside its bounds.
    pub semicontinuous: bool,
    /// It is 0 or 1, and within its bounds as well.
    pub binary: bool,
    pub span: Span,
}

pub struct Row {
    pub name: String,
    pub span: Span,
    pub left: Linear,
    /// One comparison, or two for a range.
    pub sides: Vec<(Relation, f64)>,
    /// The row holds only where this binary column has this value.
    pub indicator: Option<(u32, bool)>,
}

/// A special ordered set: at most one of its members is not zero, or at most two that are neighbours.
pub struct OrderedSet {
    pub name: String,
    pub span: Span,
    pub allows_neighbours: bool,
    /// Columns, and the weights that order them.
    pub members: Vec<(u32, f64)>,
}

impl OrderedSet {
    /// `kind` is `S1` or `S2`.
    pub fn new(kind: &str, name: String, span: Span) -> Option<Self> {
        let allows_neighbours = match kind {
            "S1" | "s1" => false,
            "S2" | "s2" => true,
            _ => return None,
        };
        Some(Self { name, span, allows_neighbours, members: Vec::new() })
    }

    fn formula(mut self, model: &Model, options: &Options) -> Result<Formula> {
        self.members.sort_by(|a, b| a.1.total_cmp(&b.1));
        let zeros: Vec<Formula> =
            self.members.iter().map(|member| model.var(member.0 as usize).equals(0)).collect();
        if !self.allows_neighbours {
            return Ok(Formula::at_most(1, zeros.into_iter().map(|zero| !zero)));
        }
        options.limits.check(Limit::Nonzeros, zeros.len().saturating_pow(2))?;
        let only_pair =
            |first: usize| Formula::all(zeros[..first].iter().chain(zeros.iter().skip(first + 2)));
        Ok(Formula::any((0..zeros.len().max(2) - 1).map(only_pair)))
    }
}

pub fn number(source: &Source, text: &str) -> Result<f64> {
    let parsed = text
        .parse()
        .or_else(|_| text.replace(['d', 'D'], "e").parse::<f64>())
        .ok()
        .filter(|value| !value.is_nan());
    let value =
        parsed.ok_or_else(|| source.error(source.span_of(text), format!("`{text}` is not a number")))?;
    Ok(if value.abs() >= INFINITE { value * f64::INFINITY } else { value })
}

impl<'a> Problem<'a> {
    /// The column of this name, which is added if it is new.
    pub fn column(&mut self, source: &Source, name: &'a str) -> u32 {
        let entry = self.columns.entry(name);
        let index = entry.index();
        entry.or_insert(Column {
            domain: Domain::continuous(0.0, f64::INFINITY),
            semicontinuous: false,
            binary: false,
            span: source.span_of(name),
        });
        index as u32
    }

    pub fn into_model(mut self, options: &Options) -> Result<Model> {
        options.limits.check(Limit::Variables, self.columns.len().max(self.rows.len()))?;
        for column in self.columns.values_mut().filter(|column| column.binary) {
            column.domain = Domain::integer(column.domain.lower.max(0.0), column.domain.upper.min(1.0));
        }
        let mut model = Model::new();
        for (index, (name, column)) in self.columns.iter().enumerate() {
            let Domain { lower, upper, .. } = column.domain;
            model.variable_names.begin((*name).to_owned(), index, None, Some(column.span));
            model.domains.push(if column.semicontinuous {
                Domain { lower: lower.min(0.0), upper: upper.max(0.0), ..column.domain }
            } else {
                column.domain
            });
        }
        let expr = |model: &Model, linear: &Linear| linear.to_expr(|column| model.var(column as usize));
        for row in self.rows {
            let side = |&(relation, right): &(Relation, f64)| match right.is_finite() {
                true => Formula::compare(expr(&model, &row.left), relation, right.into()),
                false => Formula::constant(relation.holds(-right)),
            };
            let unless =
                row.indicator.map(|(column, value)| Formula::from(model.var(column as usize)).signed(!value));
            let formula = Formula::any(unless.into_iter().chain([Formula::all(row.sides.iter().map(side))]));
            model.constraint_names.begin(row.name, model.constraints.len(), None, Some(row.span));
            model.constraints.push(formula);
        }
        for set in self.sets {
            model.constraint_names.begin(set.name.clone(), model.constraints.len(), None, Some(set.span));
            model.constraints.push(set.formula(&model, options)?);
        }
        for (index, (name, column)) in
            self.columns.iter().enumerate().filter(|(_, (_, column))| column.semicontinuous)
        {
            let (var, Domain { lower, upper, .. }) = (model.var(index), column.domain);
            let within = if lower > 0.0 {
                var.ge(lower)
            } else if upper < 0.0 {
                var.le(upper)
            } else {
                Formula::constant(true)
            };
            model.require(format!("{name}_semicontinuous"), var.equals(0) | within);
        }
        let (name, expr): (_, Expr) =
            (self.objective_name.unwrap_or("obj").to_owned(), expr(&model, &self.objective).merged());
        model.objective = Some(Objective { name, sense: self.sense, expr, span: None });
        Ok(model)
    }
}
