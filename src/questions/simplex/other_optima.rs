//! Whether an optimum is the only one.
//!
//! A reduced cost of 0 outside the basis only hints at another optimum: that column may be unable
//! to move, or may be the second part of a free variable. So each variable is pushed both ways,
//! with only such columns allowed to enter.

use dashu_ratio::RBig;

use super::method::{Ending, Method};
use super::standard::StandardForm;
use super::tableau::Tableau;
use super::unseen;
use crate::base::control::Control;
use crate::base::error::Result;
use crate::model::Sense;
use crate::questions::lp::dense;

pub fn find(
    form: &StandardForm,
    optimal: &Tableau,
    control: &Control,
) -> Result<Option<Vec<RBig>>> {
    let is_held: Vec<bool> = optimal.costs.iter().map(|cost| !cost.is_zero()).collect();
    let mut face = optimal.clone();
    for row in &mut face.rows {
        for (entry, _) in row.iter_mut().zip(&is_held).filter(|(_, is_held)| **is_held) {
            *entry = RBig::ZERO;
        }
    }
    let known = form.point(&optimal.vertex());
    for (_, terms) in &form.variables {
        let free: Vec<_> = terms.iter().filter(|term| !is_held[term.0]).cloned().collect();
        for sense in [Sense::Maximize, Sense::Minimize] {
            let mut method = Method { tableau: face.clone(), ..unseen(form, control) };
            method.tableau.aim_at(sense, dense(&free, is_held.len()), RBig::ZERO);
            let ending = method.optimise()?;
            let mut values = method.tableau.vertex();
            if let Ending::Unbounded(column) = ending {
                values =
                    values.iter().zip(method.tableau.edge(column)).map(|(x, dx)| x + dx).collect();
            }
            if form.point(&values) != known {
                return Ok(Some(form.point(&values)));
            }
        }
    }
    Ok(None)
}
