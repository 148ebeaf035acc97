//! Checks a pivot that a student has chosen, and says what is wrong with it.

use dashu_ratio::RBig;

use super::standard::StandardForm;
use super::tableau::Tableau;
use crate::base::error::{Error, Result};
use crate::base::fraction::size;
use crate::base::text::{did_you_mean, some_of};

/// An entering and a leaving column, and the rule that they break.
#[derive(Clone, Debug)]
pub struct Mistake {
    pub columns: [usize; 2],
    pub fault: Fault,
}

#[derive(Clone, Debug)]
pub enum Fault {
    AlreadyBasic,
    /// The entering column is artificial, and phase 1 is over.
    Dropped,
    NotImproving,
    NotBasic,
    /// The entry in this row is not positive.
    NoLimit(usize),
    /// The second row has a smaller ratio than the first.
    Overshoots([usize; 2]),
}

/// The column of that name. A variable that was moved to its bound may be called without its `'`.
pub fn column_called(name: &str, form: &StandardForm) -> Result<usize> {
    let names = form.names();
    let plain = |name: &str| name.replace(['\'', ' '], "");
    let exact = names.iter().position(|known| *known == name);
    exact.or_else(|| names.iter().position(|known| plain(known) == plain(name))).ok_or_else(|| {
        let hint = did_you_mean(name, &names);
        let hint = hint.unwrap_or_else(|| format!("its columns are {}", some_of(&names, 20)));
        Error::invalid(format!("the tableau has no column `{name}`")).advise(&hint)
    })
}

/// The pivot's row. Any improving column may enter, and any row that ties in the ratio test may
/// leave. At an optimum, a column that changes nothing leads to another one.
pub fn check(tableau: &Tableau, columns @ [enters, leaves]: [usize; 2]) -> Result<usize, Mistake> {
    let mistake = |fault| Err(Mistake { columns, fault });
    if enters >= tableau.costs.len() {
        return mistake(Fault::Dropped);
    }
    if tableau.basis.contains(&enters) {
        return mistake(Fault::AlreadyBasic);
    }
    let gain = tableau.gain(enters);
    let is_optimal = tableau.phase == 2 && tableau.improving_columns().next().is_none();
    if gain < RBig::ZERO || (gain.is_zero() && !is_optimal) {
        return mistake(Fault::NotImproving);
    }
    let Some(row) = tableau.basis.iter().position(|&basic| basic == leaves) else {
        return mistake(Fault::NotBasic);
    };
    match (tableau.ratio(row, enters), tableau.ratio_test(enters)) {
        (Some(own), Some(least))
            if tableau.ratio(least, enters).is_some_and(|least| least < own) =>
        {
            mistake(Fault::Overshoots([row, least]))
        }
        (Some(_), _) => Ok(row),
        (None, _) => mistake(Fault::NoLimit(row)),
    }
}

impl Mistake {
    /// `objective` is the name of the tableau's objective.
    pub fn explanation(&self, tableau: &Tableau, names: &[&str], objective: &str) -> String {
        let column = self.columns[0];
        let [enters, leaves] = self.columns.map(|column| names[column]);
        let basic = |row: usize| names[tableau.basis[row]];
        let ratio = |row: usize| tableau.ratio(row, column).unwrap_or_default();
        match self.fault {
            Fault::AlreadyBasic => {
                format!("{enters} cannot enter, because it is in the basis already.")
            }
            Fault::Dropped => format!("{enters} cannot enter, because phase 1 is over."),
            Fault::NotImproving => {
                let effect = match size(&tableau.costs[column]) {
                    change if change.is_zero() => format!("leaves {objective} as it is"),
                    change => format!("makes {objective} worse by {change}"),
                };
                let others = match some_of(tableau.improving_columns().map(|x| names[x]), 10) {
                    others if others.is_empty() && tableau.phase == 1 => {
                        "No column lowers it, so the LP is infeasible".to_owned()
                    }
                    others if others.is_empty() => "This tableau is optimal already".to_owned(),
                    others => format!("These columns would improve it: {others}"),
                };
                format!("{enters} must not enter, because each unit of it {effect}. {others}.")
            }
            Fault::NotBasic => {
                let basis = some_of((0..tableau.basis.len()).map(basic), 20);
                format!(
                    "{leaves} cannot leave, because it is not in the basis. The basis is {basis}."
                )
            }
            Fault::NoLimit(row) => {
                let instead = match tableau.ratio_test(column) {
                    Some(row) => format!("{} has the least ratio, {}", basic(row), ratio(row)),
                    None => "No row does, so the LP is unbounded".to_owned(),
                };
                format!(
                    "{leaves} cannot leave, because its entry under {enters} is {}. Only a row \
                     with \
                     a positive entry limits {enters}. {instead}.",
                    tableau.rows[row][column]
                )
            }
            Fault::Overshoots([row, least]) => {
                let after = &tableau.right[least] - ratio(row) * &tableau.rows[least][column];
                format!(
                    "{leaves} fails the ratio test. Its ratio is {}, but that of {} is only {}. If \
                     {enters} rose to {0}, {1} would be {after}, which is not feasible.",
                    ratio(row),
                    basic(least),
                    ratio(least)
                )
            }
        }
    }
}
