//! What the decompositions may add to a model: helper variables, and formulas that define them.

use rustc_hash::FxHashMap;

use super::{Construct, Definition, Method, Style, Tour};
use crate::base::error::{Error, Result};
use crate::base::limits::Limit;
use crate::base::options::{Options, Shortcut};
use crate::base::tolerance::SOLVER_INFINITY;
use crate::model::expr::Expr;
use crate::model::formula::Formula;
use crate::model::range::{Candidates, Range};
use crate::model::{Domain, Model, Part, Var};

/// A comparison in a formula takes about the memory of this many nonzeros in a row.
const NONZEROS_PER_TERM: usize = 10;
/// An integer gets a binary for each value if it has at most this many for each that is asked for.
const VALUES_PER_CASE: f64 = 4.0;
/// So does one with no more values than this.
const FEW_VALUES: f64 = 32.0;

/// A construct's argument, which has no construct left in it.
pub struct Argument {
    pub expr: Expr,
    /// With its range. The steps in that mean something only if it is whole.
    pub values: Candidates,
    /// Its value times this is whole.
    pub denominator: Option<f64>,
    /// The model's variable that leaves it without a bound, or else makes it continuous.
    pub culprit: Option<usize>,
}

pub struct Helpers<'a> {
    pub style: Style,
    /// With the helpers so far.
    pub model: Model,
    /// Narrower than the model's, where its constraints imply that.
    pub domains: Vec<Domain>,
    /// What is being stated.
    pub part: Part,
    pub construct: Construct,
    pub definitions: Vec<Definition>,
    pub methods: Vec<Method>,
    pub enumerated: Vec<Var>,
    pub tours: Vec<Tour<Formula>>,
    /// The binary digits of an integer's distance from its lower bound.
    pub digits: FxHashMap<Var, Vec<Var>>,
    options: &'a Options,
    terms: usize,
}

impl Argument {
    pub fn range(&self) -> Range {
        self.values.range
    }

    pub fn is_whole(&self) -> bool {
        self.denominator == Some(1.0)
    }
}

impl<'a> Helpers<'a> {
    pub fn new(model: &Model, domains: Vec<Domain>, style: Style, options: &'a Options) -> Self {
        Self {
            style,
            model: model.clone(),
            domains,
            part: Part::Objective,
            construct: Construct::Lookup,
            definitions: Vec::new(),
            methods: Vec::new(),
            enumerated: Vec::new(),
            tours: Vec::new(),
            digits: FxHashMap::default(),
            options,
            terms: 0,
        }
    }

    pub fn binary(&mut self) -> Var {
        self.variable(Range { lower: 0.0, upper: 1.0 }, true, None)
    }

    /// If an engine finds fault with the helper, it names the culprit.
    pub fn variable(&mut self, range: Range, integer: bool, culprit: Option<usize>) -> Var {
        let usable = |end: f64, open: f64| if end.abs() < SOLVER_INFINITY { end } else { open };
        let lower = usable(range.lower, f64::NEG_INFINITY);
        let domain = Domain { lower, upper: usable(range.upper, f64::INFINITY), integer };
        let name = match culprit {
            Some(variable) => self.model.variable_names.get(variable),
            None => "a helper".to_owned(),
        };
        self.domains.push(domain);
        self.model.variable(name, domain)
    }

    pub fn define(&mut self, formula: Formula) {
        if formula.as_constant() != Some(true) {
            self.definitions.push(Definition {
                part: self.part,
                construct: self.construct,
                formula,
            });
        }
    }

    /// Whether the engine has propagators for `Cumulative` and for tables of numbers, so that
    /// these stay whole.
    pub fn has_propagators(&self) -> bool {
        self.style == Style::Clauses && self.options.takes(Shortcut::Propagators)
    }

    /// Says which way was taken.
    pub fn note(&mut self, words: &'static str) {
        let method = Method { part: self.part, construct: self.construct, words };
        let mut of_this_part =
            self.methods.iter().rev().take_while(|known| known.part == self.part);
        if of_this_part.all(|known| *known != method) {
            self.methods.push(method);
        }
    }

    /// A whole argument as a constant, or as a multiple of one integer variable plus a constant.
    pub fn in_one_variable(&mut self, argument: &Argument) -> Expr {
        let expr = &argument.expr;
        if expr.functions.is_empty() && expr.terms.len() <= 1 && expr.is_whole() {
            return expr.clone();
        }
        let helper = self.variable(argument.range(), true, argument.culprit);
        self.define(helper.equals(expr));
        helper.into()
    }

    /// The same, for an argument that is about to be compared with this many of its values.
    pub fn enumerated(&mut self, argument: &Argument, cases: usize) -> Expr {
        let expr = self.in_one_variable(argument);
        if argument.values.count() <= FEW_VALUES.max(VALUES_PER_CASE * cases as f64) {
            self.enumerated.extend(expr.terms.iter().map(|term| term.0));
        }
        expr
    }

    /// Counts terms that are about to be made towards the limit.
    pub fn spend(&mut self, terms: usize) -> Result<()> {
        self.terms = self.terms.saturating_add(terms);
        let nonzeros = self.terms.saturating_mul(NONZEROS_PER_TERM);
        let limits = &self.options.settings.limits;
        let located = |error| self.model.locate(error, self.model.part_span(self.part));
        limits.check(Limit::Nonzeros, nonzeros).map_err(located)?;
        self.options.control.check("reformulating")
    }

    /// The error for an argument whose range has no end.
    pub fn missing_bound(&self, argument: &Argument) -> Error {
        match argument.culprit {
            Some(variable) => {
                let is_upper = self.domains[variable].upper.is_infinite();
                self.model.missing_bound(self.part, variable, is_upper)
            }
            None => self.model.fault_in(self.part, "has numbers that are too large"),
        }
    }
}
