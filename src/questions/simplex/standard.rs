//! An LP in standard form: equations, over columns that are all at least 0.
//!
//! ```text
//! x + y ≤ 4    becomes    x + y + Row = 4               with a slack that is named after the row
//! x + y ≥ 4               x + y − Row + Row.art = 4     with an artificial column for phase 1
//! 2 ≤ x ≤ 9               x = 2 + x';  x' + x.upper = 7
//! x ≤ 9                   x = 9 − x'
//! x free                  x = x.plus − x.minus
//! ```

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::tableau::Tableau;
use crate::base::fraction::common_denominator;
use crate::mip::simplify::RowSense;
use crate::model::Sense;
use crate::questions::lp::{LinearProgram, Row, Terms, UniqueNames, Variable, dense, dot, sparse};

#[derive(Clone, Debug)]
pub struct StandardForm {
    /// The variables' columns, then the slacks, and then the artificial columns.
    pub columns: Vec<Column>,
    pub first_artificial: usize,
    /// Each of the LP's variables, as a constant and terms in the columns.
    pub variables: Vec<(RBig, Terms)>,
    /// It has no objective yet.
    pub first: Tableau,
    /// The LP's objective.
    pub objective: (Sense, RBig, Terms),
}

#[derive(Clone, Debug)]
pub struct Column {
    pub name: String,
    pub kind: Kind,
    /// At each solution of the MIP, this times the column is whole.
    pub scale: Option<UBig>,
}

#[derive(Clone, Debug)]
pub enum Kind {
    /// A variable that is moved to a bound, as a constant and a term in that variable.
    Moved(RBig, Terms),
    /// One of the two parts of a free variable.
    Part,
    /// As a constant and terms in the variables.
    Slack(RBig, Terms),
    Artificial,
}

impl StandardForm {
    pub fn of(lp: &LinearProgram) -> Self {
        let mut columns = Vec::new();
        let variables: Vec<_> =
            (0..).zip(&lp.variables).map(|(x, each)| split(x, each, &mut columns)).collect();
        let bounds = (0..).zip(&lp.variables).filter_map(|(x, variable)| {
            let right = variable.upper.clone().filter(|_| variable.lower.is_some())?;
            let name = format!("{}.upper", variable.name);
            Some(Row { name, terms: vec![(x, RBig::ONE)], sense: RowSense::Le, right })
        });
        let rows: Vec<Row> = lp.rows.iter().cloned().chain(bounds).collect();
        let mut equations: Vec<_> =
            rows.iter().map(|row| equation(row, lp, &variables, &mut columns)).collect();

        let first_artificial = columns.len();
        let mut basis = Vec::new();
        for (row, (terms, _)) in rows.iter().zip(&mut equations) {
            let has_slack =
                row.sense != RowSense::Eq && terms.last().is_some_and(|x| x.1 == RBig::ONE);
            if !has_slack {
                terms.push((columns.len(), RBig::ONE));
                columns.push(Column {
                    name: format!("{}.art", row.name),
                    kind: Kind::Artificial,
                    scale: None,
                });
            }
            basis.extend(terms.last().map(|term| term.0));
        }
        let mut names = UniqueNames::default();
        for column in &mut columns {
            column.name = names.claim(std::mem::take(&mut column.name));
        }
        let (rows, right) = equations
            .into_iter()
            .map(|(terms, right)| (dense(&terms, columns.len()), right))
            .unzip();
        let (constant, costs) = in_columns(&lp.objective.terms, &variables);
        let sense = lp.objective.sense;
        let first =
            Tableau { phase: 1, basis, rows, right, sense, costs: Vec::new(), value: RBig::ZERO };
        let objective = (sense, constant + &lp.objective.constant, costs);
        Self { columns, first_artificial, variables, first, objective }
    }

    pub fn names(&self) -> Vec<&str> {
        self.columns.iter().map(|column| column.name.as_str()).collect()
    }

    /// The LP's variables, at these values of the columns.
    pub fn point(&self, values: &[RBig]) -> Vec<RBig> {
        self.variables.iter().map(|(constant, terms)| constant + dot(terms, values)).collect()
    }

    /// Terms in the LP's variables as terms in the columns, but for a constant.
    pub fn in_columns(&self, terms: &[(usize, RBig)]) -> Terms {
        in_columns(terms, &self.variables).1
    }

    /// The change of the LP's variables, for this change of the columns.
    pub fn direction(&self, changes: &[RBig]) -> Vec<RBig> {
        self.variables.iter().map(|(_, terms)| dot(terms, changes)).collect()
    }
}

/// Adds the variable's columns, and returns it in terms of those.
fn split(x: usize, variable: &Variable, columns: &mut Vec<Column>) -> (RBig, Terms) {
    let mut add = |suffix: &str, kind: Kind| {
        let scale = variable.integer.then_some(UBig::ONE);
        columns.push(Column { name: format!("{}{suffix}", variable.name), kind, scale });
        columns.len() - 1
    };
    let (bound, sign) = match (&variable.lower, &variable.upper) {
        (Some(lower), _) => (lower, RBig::ONE),
        (None, Some(upper)) => (upper, RBig::NEG_ONE),
        (None, None) => {
            let [plus, minus] = [add(".plus", Kind::Part), add(".minus", Kind::Part)];
            return (RBig::ZERO, vec![(plus, RBig::ONE), (minus, RBig::NEG_ONE)]);
        }
    };
    let suffix = if bound.is_zero() && sign == RBig::ONE { "" } else { "'" };
    let column = add(suffix, Kind::Moved(-bound * &sign, vec![(x, sign.clone())]));
    (bound.clone(), vec![(column, sign)])
}

fn in_columns(terms: &[(usize, RBig)], variables: &[(RBig, Terms)]) -> (RBig, Terms) {
    let constant = terms.iter().fold(RBig::ZERO, |sum, (x, a)| sum + a * &variables[*x].0);
    let spread = |(x, a): &(usize, RBig)| {
        variables[*x].1.iter().map(|(column, sign)| (*column, a * sign)).collect::<Terms>()
    };
    (constant, terms.iter().flat_map(spread).collect())
}

/// The row with its slack last, and with a right side that is not negative.
fn equation(
    row: &Row,
    lp: &LinearProgram,
    variables: &[(RBig, Terms)],
    columns: &mut Vec<Column>,
) -> (Terms, RBig) {
    let (constant, mut terms) = in_columns(&row.terms, variables);
    let right = &row.right - constant;
    if let (RowSense::Le | RowSense::Ge, Some(limit)) = (row.sense, row.upper_limits().next()) {
        let is_whole = row.terms.iter().all(|(x, _)| lp.variables[*x].integer);
        let numbers = row.terms.iter().map(|term| &term.1).chain([&row.right]);
        let used = dense(&limit.terms, lp.variables.len());
        let kind = Kind::Slack(limit.right, sparse(used.into_iter().map(|a| -a)));
        terms.push((
            columns.len(),
            if row.sense == RowSense::Le { RBig::ONE } else { RBig::NEG_ONE },
        ));
        columns.push(Column {
            name: row.name.clone(),
            kind,
            scale: is_whole.then(|| common_denominator(numbers)),
        });
    }
    if right < RBig::ZERO || (right.is_zero() && row.sense == RowSense::Ge) {
        (terms.into_iter().map(|(column, a)| (column, -a)).collect(), -right)
    } else {
        (terms, right)
    }
}
