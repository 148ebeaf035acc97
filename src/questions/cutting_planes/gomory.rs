//! Gomory's cuts, from a row `x + Σ a_j t_j = b` of an optimal tableau in which x must be whole and
//! b is not. Write f_j for the fractional part of a_j, and f for that of b.
//!
//! If each t_j is whole, then `Σ f_j t_j ≥ f`. That is the fractional cut. If some are continuous,
//! the mixed-integer cut is `Σ g_j t_j ≥ f`, where g_j is:
//!
//! ```text
//! t_j whole        f_j if f_j ≤ f, else f (1 − f_j) / (1 − f)
//! t_j continuous   a_j if a_j ≥ 0, else f (−a_j) / (1 − f)
//! ```
//!
//! Each t_j is 0 at the vertex, so both cut it off.

use dashu_ratio::RBig;

use super::{Derivation, in_lowest_terms};
use crate::base::text::joined;
use crate::mip::simplify::RowSense;
use crate::questions::lp::spell::Notation;
use crate::questions::lp::{LinearProgram, Row, Terms, sparse};
use crate::questions::simplex::standard::{Kind, StandardForm};
use crate::questions::simplex::tableau::Tableau;

/// A cut in the two parts of a free variable is none in the variable itself. If one part is basic,
/// the other has a whole entry or none in each row, and drops out. Such a pivot keeps the optimum.
pub fn make_free_variables_basic(form: &StandardForm, tableau: &mut Tableau) {
    let is_a_part = |column: usize| matches!(form.columns[column].kind, Kind::Part);
    for (_, parts) in form.variables.iter().filter(|(_, parts)| parts.len() > 1) {
        if parts.iter().any(|part| tableau.basis.contains(&part.0)) {
            continue;
        }
        let pivots =
            parts.iter().filter_map(|&(column, _)| Some((tableau.ratio_test(column)?, column)));
        if let Some((row, column)) = pivots.min_by_key(|&(row, _)| is_a_part(tableau.basis[row])) {
            tableau.pivot(row, column);
        }
    }
}

pub fn cuts(lp: &LinearProgram, form: &StandardForm, tableau: &Tableau) -> Vec<Derivation> {
    let is_a_source = |&row: &usize| {
        let basic = &form.columns[tableau.basis[row]];
        !matches!(basic.kind, Kind::Slack(..))
            && basic.scale.is_some()
            && !tableau.right[row].is_int()
    };
    (0..tableau.rows.len())
        .filter(is_a_source)
        .filter_map(|row| derive(lp, form, tableau, row))
        .collect()
}

fn derive(
    lp: &LinearProgram,
    form: &StandardForm,
    tableau: &Tableau,
    row: usize,
) -> Option<Derivation> {
    let names = form.names();
    let basic = tableau.basis[row];
    let mut others = sparse(tableau.rows[row].iter().cloned());
    others.retain(|term| term.0 != basic);
    let right = &tableau.right[row];
    let whole_row = [vec![(basic, RBig::ONE)], others.clone()].concat();
    let source = Row {
        name: String::new(),
        terms: whole_row.clone(),
        sense: RowSense::Eq,
        right: right.clone(),
    };
    let mut working = vec![["its row of the tableau".into(), Notation::Text.row(&source, &names)]];

    let scale = |column: usize| form.columns[column].scale.clone().map(RBig::from);
    // A slack that is whole only after scaling is shown as the multiple that is whole.
    let unit = |column: usize| scale(column).unwrap_or(RBig::ONE);
    let in_units = |terms: &Terms, sense, right: &RBig| {
        let name = |(x, name): (usize, &&str)| match unit(x) {
            unit if unit == RBig::ONE => name.to_string(),
            unit => format!("({unit} {name})"),
        };
        let units: Vec<String> = names.iter().enumerate().map(name).collect();
        let terms = terms.iter().map(|(x, a)| (*x, a / unit(*x))).collect();
        let row = Row { name: String::new(), terms, sense, right: right.clone() };
        Notation::Text.row(&row, &Vec::from_iter(units.iter().map(String::as_str)))
    };
    if others.iter().any(|term| unit(term.0) != RBig::ONE) {
        working.push(["in whole amounts".into(), in_units(&whole_row, RowSense::Eq, right)]);
    }
    let continuous = joined(
        others.iter().filter(|term| scale(term.0).is_none()).map(|term| names[term.0]),
        ", ",
    );
    let is_mixed = !continuous.is_empty();
    working.extend(is_mixed.then(|| ["these are continuous".into(), continuous]));

    let f = fractional(right);
    let turned = |amount: RBig| &f * amount / (RBig::ONE - &f);
    let weight = |(column, a): &(usize, RBig)| match scale(*column) {
        Some(scale) => match fractional(&(a / &scale)) {
            part if is_mixed && part > f => turned(RBig::ONE - part) * scale,
            part => part * scale,
        },
        None if *a < RBig::ZERO => turned(-a),
        None => a.clone(),
    };
    let weights: Terms =
        others.iter().map(|term| (term.0, weight(term))).filter(|x| !x.1.is_zero()).collect();
    let step = if is_mixed { "the mixed-integer cut" } else { "the fractional parts" };
    working.push([step.into(), in_units(&weights, RowSense::Ge, &f)]);

    let cut = put_in(lp, form, &weights, &f, &mut working)?;
    let owner =
        form.variables.iter().position(|(_, parts)| parts.iter().any(|part| part.0 == basic))?;
    Some(Derivation { from: lp.variables[owner].name.clone(), working, cut })
}

/// In the model's variables: Σ g t ≥ f, with each t = c + Σ a x, is −Σ g a x ≤ Σ g c − f.
fn put_in(
    lp: &LinearProgram,
    form: &StandardForm,
    weights: &Terms,
    f: &RBig,
    working: &mut Vec<[String; 2]>,
) -> Option<Row> {
    let names = form.names();
    let (mut terms, mut right) = (Terms::new(), -f.clone());
    for (column, g) in weights {
        let (Kind::Moved(constant, parts) | Kind::Slack(constant, parts)) =
            &form.columns[*column].kind
        else {
            return None;
        };
        let sum = Notation::Text.sum(constant, parts, &lp.names());
        working.extend(
            (sum != names[*column])
                .then(|| ["put in".into(), format!("{} = {sum}", names[*column])]),
        );
        right += g * constant;
        terms.extend(parts.iter().map(|(x, a)| (*x, -(g * a))));
    }
    Some(in_lowest_terms(&terms, right, lp.variables.len()))
}

fn fractional(value: &RBig) -> RBig {
    value - RBig::from(value.floor())
}
