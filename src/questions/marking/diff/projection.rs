//! Eliminates helpers from inequalities, around a witness that satisfies them.
//!
//! The result holds at the witness, and wherever it holds the helpers have feasible values. A
//! continuous helper goes by Fourier-Motzkin elimination, which loses nothing, while that stays
//! small. Otherwise the helper is set to the bound that is tightest at the witness (Loos and
//! Weispfenning), or simply to its value there. Each resulting row is a non-negative combination of
//! rows in which the continuous helpers cancel: a Farkas cut.
//!
//! To eliminate h from `x ≤ h`, `y ≤ h` and `h ≤ 5`, around the witness x = 3, y = 1, h = 4:
//!
//! ```text
//! each lower bound under each upper one    x ≤ 5, y ≤ 5
//! h = x, its tightest lower bound          y ≤ x, x ≤ 5
//! h = 4, its value                         x ≤ 4, y ≤ 4
//! ```

use indexmap::IndexMap;

use crate::base::tolerance::{EQUALLY_TIGHT, NEGLIGIBLE_BLUR};
use crate::mip::Linear;
use crate::model::Domain;

/// Fourier-Motzkin elimination may add rows until there are this many.
const MOST_ROWS: usize = 64;

/// The rows, and those that come out, are inequalities `... <= 0`.
pub fn project(
    mut rows: Vec<Linear>,
    helpers: &[u32],
    columns: &[Domain],
    witness: &[f64],
) -> Vec<Linear> {
    let (switches, mut others): (Vec<u32>, Vec<u32>) =
        helpers.iter().partition(|&&helper| columns[helper as usize].is_zero_one());
    for helper in switches {
        rows = substitute(rows, helper, &Linear::constant(witness[helper as usize]));
    }
    // An integer helper can only be set to something whole, so the continuous ones go first.
    others.sort_by_key(|&helper| columns[helper as usize].integer);
    for helper in others {
        rows = simplified(eliminate(rows, helper, columns, witness));
    }
    simplified(rows)
}

/// The rows without a continuous helper, if that loses nothing and makes no more of them.
pub fn without(rows: &[Linear], helper: u32) -> Option<Vec<Linear>> {
    let [lower, upper] = bounds_on(helper, rows);
    if let Some(value) = lower.iter().find(|bound| upper.contains(bound)) {
        let mut rows = substitute(rows.to_vec(), helper, value);
        rows.retain(|row| !row.terms.is_empty() || row.constant > NEGLIGIBLE_BLUR);
        return Some(rows);
    }
    (lower.len() * upper.len() <= lower.len() + upper.len())
        .then(|| paired(rows.to_vec(), helper, &lower, &upper))
}

/// The lower ones, and the upper.
fn bounds_on(helper: u32, rows: &[Linear]) -> [Vec<Linear>; 2] {
    [-1.0, 1.0].map(|sign| rows.iter().filter_map(|row| bound_in(row, helper, sign)).collect())
}

/// Each lower bound under each upper one, in the place of the rows that gave them.
fn paired(mut rows: Vec<Linear>, helper: u32, lower: &[Linear], upper: &[Linear]) -> Vec<Linear> {
    rows.retain(|row| coefficient(row, helper) == 0.0);
    for low in lower {
        rows.extend(upper.iter().map(|high| low.clone().plus_cancelling(-1.0, high)));
    }
    rows
}

fn eliminate(rows: Vec<Linear>, helper: u32, columns: &[Domain], witness: &[f64]) -> Vec<Linear> {
    let [lower, upper] = bounds_on(helper, &rows);
    let is_usable =
        |bound: &Linear| !columns[helper as usize].integer || is_always_whole(bound, columns);
    let pairs = lower.len() * upper.len();
    let stays_small = pairs <= lower.len() + upper.len() || rows.len() + pairs <= MOST_ROWS;
    if pairs == 0 || (stays_small && (lower.iter().all(is_usable) || upper.iter().all(is_usable))) {
        return paired(rows, helper, &lower, &upper);
    }
    match tightest_lower(&lower, &upper, witness) {
        Some(bound) if is_usable(bound) => substitute(rows, helper, bound),
        _ => substitute(rows, helper, &Linear::constant(witness[helper as usize])),
    }
}

fn is_always_whole(bound: &Linear, columns: &[Domain]) -> bool {
    let is_whole_term =
        |&(column, a): &(u32, f64)| columns[column as usize].integer && a.fract() == 0.0;
    bound.constant.fract() == 0.0 && bound.terms.iter().all(is_whole_term)
}

fn tightest_lower<'a>(
    lower: &'a [Linear],
    upper: &[Linear],
    witness: &[f64],
) -> Option<&'a Linear> {
    // Of equally tight bounds, one that is part of an equation loses nothing.
    let tightness = |bound: &Linear| {
        bound.value(witness) + if upper.contains(bound) { EQUALLY_TIGHT } else { 0.0 }
    };
    lower.iter().max_by(|a, b| tightness(a).total_cmp(&tightness(b)))
}

fn coefficient(row: &Linear, helper: u32) -> f64 {
    row.terms.iter().find(|term| term.0 == helper).map_or(0.0, |term| term.1)
}

/// From a·h + rest ≤ 0 with a of this sign: the bound −rest / a on h.
fn bound_in(row: &Linear, helper: u32, sign: f64) -> Option<Linear> {
    let a = coefficient(row, helper);
    (a * sign > 0.0).then(|| row.clone().plus(-a, &Linear::column(helper)).scaled(-1.0 / a))
}

fn substitute(rows: Vec<Linear>, helper: u32, value: &Linear) -> Vec<Linear> {
    let change = value.clone().plus(-1.0, &Linear::column(helper));
    let replace = |row: Linear| match coefficient(&row, helper) {
        0.0 => row,
        a => row.plus_cancelling(a, &change),
    };
    rows.into_iter().map(replace).collect()
}

/// Without constant rows, which the witness shows to hold, and with only the tightest of parallel
/// ones.
fn simplified(rows: Vec<Linear>) -> Vec<Linear> {
    let mut tightest = IndexMap::<Vec<(u32, u64)>, Linear>::new();
    for row in rows.into_iter().filter(|row| !row.terms.is_empty()) {
        let direction = row.terms.iter().map(|&(column, a)| (column, a.to_bits())).collect();
        let kept = tightest.entry(direction).or_insert_with(|| row.clone());
        kept.constant = kept.constant.max(row.constant);
    }
    tightest.into_values().collect()
}
