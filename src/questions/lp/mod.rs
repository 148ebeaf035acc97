//! A model's LP relaxation in exact fractions, with the names that a student sees. The questions
//! that work as a textbook does start from this.

pub mod exact_values;
pub mod fractions;
pub mod spell;

use dashu_ratio::RBig;
use rustc_hash::FxHashSet;

use crate::base::error::{Error, Result};
use crate::base::fraction::read;
use crate::base::text::{counted, number};
use crate::mip::Mip;
use crate::mip::simplify::RowSense;
use crate::model::{Compound, Model, Part, Relation, Sense, Visited};

/// With more constraints or more variables, nobody would read a tableau.
pub const MOST_READABLE: usize = 50;

pub type Terms = Vec<(usize, RBig)>;

#[derive(Clone, Debug)]
pub struct LinearProgram {
    pub variables: Vec<Variable>,
    pub rows: Vec<Row>,
    pub objective: Objective,
    /// The model has logic, which these rows state with helpers.
    pub has_logic: bool,
    /// Where these rows and bounds differ from what was written.
    pub readings: Vec<String>,
    /// The first number that is no short decimal or fraction, such as a square root.
    pub inexact: Option<(f64, Part)>,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub lower: Option<RBig>,
    pub upper: Option<RBig>,
    pub integer: bool,
}

#[derive(Clone, Debug)]
pub struct Row {
    pub name: String,
    pub terms: Terms,
    pub sense: RowSense,
    pub right: RBig,
}

#[derive(Clone, Debug)]
pub struct Objective {
    pub name: String,
    pub sense: Sense,
    pub terms: Terms,
    pub constant: RBig,
}

impl LinearProgram {
    pub fn of(model: &Model, mip: &Mip) -> Self {
        let mut inexact = None;
        let mut exactly = |value: f64, part: Part| {
            let reading = read(value);
            inexact = inexact.or((!reading.doubt.is_zero()).then_some((value, part)));
            reading.value
        };
        let mut names = UniqueNames::default();
        let mut variables = Vec::new();
        for (column, domain) in mip.columns.iter().enumerate() {
            let mut end = |end: f64| end.is_finite().then(|| exactly(end, Part::Objective));
            let [lower, upper] = [end(domain.lower), end(domain.upper)];
            let name = names.claim(mip.column_name(model, column));
            variables.push(Variable { name, lower, upper, integer: domain.integer });
        }
        let mut rows = Vec::new();
        for row in mip.rows() {
            let part = row.origin.part;
            let terms = row.terms().map(|(x, a)| (x as usize, exactly(a, part))).collect();
            let name = names.claim(model.part_name(part));
            rows.push(Row { name, terms, sense: row.sense, right: exactly(row.rhs, part) });
        }
        let costs = mip.objective.terms.iter();
        let objective = Objective {
            name: model.part_name(Part::Objective),
            sense: mip.sense,
            terms: costs.map(|&(x, a)| (x as usize, exactly(a, Part::Objective))).collect(),
            constant: exactly(mip.objective.constant, Part::Objective),
        };
        let has_logic = model.first_not_linear().is_some();
        Self { variables, rows, objective, has_logic, readings: readings(model, mip), inexact }
    }

    /// The same, for a question that works on tableaux.
    pub fn readable(model: &Model, mip: &Mip) -> Result<Self> {
        let size = mip.size();
        if size.rows.max(size.columns) > MOST_READABLE {
            let [rows, columns] =
                [counted(size.rows, "constraint"), counted(size.columns, "variable")];
            let message = format!(
                "this LP has {rows} and {columns}, and a tableau may have at most \
                 {MOST_READABLE} of each"
            );
            return Err(Error::invalid(message).advise("use smaller data"));
        }
        let lp = Self::of(model, mip);
        match lp.inexact {
            Some((value, _)) => {
                let message = format!(
                    "the model has the number {}, which is no short decimal or fraction",
                    number(value)
                );
                Err(Error::invalid(message)
                    .advise("round the data, so that each step can be exact"))
            }
            None => Ok(lp),
        }
    }

    pub fn has_integers(&self) -> bool {
        self.variables.iter().any(|variable| variable.integer)
    }

    /// What a reader must know if this LP is not all that the model says.
    pub fn caveat(&self) -> Option<&'static str> {
        if self.has_logic {
            Some("This is the LP relaxation of the model. Its logic has become linear constraints.")
        } else {
            self.has_integers().then_some("This is the LP relaxation: integers may take fractions.")
        }
    }

    pub fn names(&self) -> Vec<&str> {
        self.variables.iter().map(|variable| variable.name.as_str()).collect()
    }

    pub fn value_at(&self, point: &[RBig]) -> RBig {
        dot(&self.objective.terms, point) + &self.objective.constant
    }

    pub fn holds_at(&self, point: &[RBig]) -> bool {
        let is_within = |(variable, value): (&Variable, &RBig)| {
            variable.lower.as_ref().is_none_or(|lower| lower <= value)
                && variable.upper.as_ref().is_none_or(|upper| value <= upper)
        };
        self.variables.iter().zip(point).all(is_within)
            && self.rows.iter().all(|row| row.holds_at(point))
    }
}

fn readings(model: &Model, mip: &Mip) -> Vec<String> {
    let mut lines = Vec::new();
    if model.domains.iter().any(|domain| domain.rounded() != *domain) {
        lines.push("The bounds of the integer variables were rounded to whole numbers.".to_owned());
    }
    let mut is_strict = false;
    for operand in model.operands() {
        operand.visit_constructs(&mut |node| {
            is_strict |= matches!(node, Visited::Compound(Compound::Compare(comparison))
                if matches!(comparison.relation, Relation::Lt | Relation::Gt));
        });
    }
    if let Some(epsilon) = mip.trace.epsilon.map(number) {
        lines.push(format!("The strict comparisons were read with epsilon = {epsilon}."));
    } else if is_strict {
        lines
            .push("A strict comparison of integers was tightened, as 2 x < 7 is to x <= 3.".into());
    }
    lines
}

impl Row {
    /// How far the point is from breaking the row. For an equation, the right side less the left.
    pub fn slack_at(&self, point: &[RBig]) -> RBig {
        let spare = &self.right - dot(&self.terms, point);
        if self.sense == RowSense::Ge { -spare } else { spare }
    }

    pub fn holds_at(&self, point: &[RBig]) -> bool {
        let slack = self.slack_at(point);
        slack.is_zero() || (self.sense != RowSense::Eq && slack > RBig::ZERO)
    }

    /// The row as one `<=`, or as two if it is an equation.
    pub fn upper_limits(&self) -> impl Iterator<Item = Row> {
        self.sense.signs().iter().map(|&sign| {
            let sign = RBig::from(sign as i8);
            let terms = self.terms.iter().map(|(x, a)| (*x, a * &sign)).collect();
            Row { name: self.name.clone(), terms, sense: RowSense::Le, right: &self.right * sign }
        })
    }
}

pub fn dot(terms: &[(usize, RBig)], point: &[RBig]) -> RBig {
    terms.iter().fold(RBig::ZERO, |sum, (x, a)| sum + a * &point[*x])
}

/// The entries that are not 0.
pub fn sparse(dense: impl IntoIterator<Item = RBig>) -> Terms {
    dense.into_iter().enumerate().filter(|(_, a)| !a.is_zero()).collect()
}

pub fn dense(terms: &[(usize, RBig)], length: usize) -> Vec<RBig> {
    let mut dense = vec![RBig::ZERO; length];
    for (x, a) in terms {
        dense[*x] += a;
    }
    dense
}

/// A constraint that becomes several rows names them `Turns`, `Turns_2` and so on.
#[derive(Default)]
pub struct UniqueNames {
    taken: FxHashSet<String>,
    /// The last name that needed a number, and that number.
    last: (String, usize),
}

impl UniqueNames {
    pub fn claim(&mut self, wanted: String) -> String {
        let mut name = wanted.clone();
        while !self.taken.insert(name.clone()) {
            let next = if self.last.0 == wanted { self.last.1 + 1 } else { 2 };
            self.last = (wanted.clone(), next);
            name = format!("{wanted}_{next}");
        }
        name
    }
}
