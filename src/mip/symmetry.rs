//! Finds bins that are all alike, and puts items that cannot share a bin into bins of their own.
//!
//! ```text
//! given    each item goes into one of 20 equal bins, and no two of A, B and C fit together
//! after    A is in bin 1, B in bin 2 and C in bin 3. The fourth item is in one of the bins 1 to 4
//! ```
//!
//! Any solution can be brought into this form by numbering its bins in the order in which they are
//! first used. So the optimum stays, though solutions are lost. The bins may as well be colours or
//! machines. They are only guessed from the rows, but it is then checked exactly that each
//! permutation of them leaves the MIP as it is.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Mip;
use super::problem::Row;
use super::range::is_in_range;
use super::simplify::RowSense;
use crate::base::tolerance::SOLVER_GAP;
use crate::model::Part;

/// With fewer bins or fewer items that clash, the solver does as well by itself.
const FEWEST_BINS: usize = 6;
const FEWEST_CLASHING: usize = 3;
const MOST_ITEMS: usize = 1_000;
const MOST_NONZEROS: usize = 500_000;

pub struct Symmetry {
    /// With the first items in their bins.
    pub broken: Mip,
    pub bins: usize,
    /// The constraint that puts the items into bins.
    pub part: Part,
}

pub fn find(mip: &Mip) -> Option<Symmetry> {
    if mip.size().nonzeros > MOST_NONZEROS {
        return None;
    }
    let items = items(mip)?;
    let bins = bins(mip, &items)?;
    let clashes = clashes(mip, &items);
    let mut order: Vec<usize> = (0..items.len()).collect();
    order.sort_by_key(|&item| Reverse(clashes[item].iter().filter(|&&clash| clash).count()));
    let mut clique: Vec<usize> = Vec::new();
    order.retain(|&item| {
        let joins = clique.len() < bins.len() && clique.iter().all(|&other| clashes[item][other]);
        clique.extend(joins.then_some(item));
        !joins
    });
    if clique.len() < FEWEST_CLASHING || !is_in_range(mip) || !are_alike(mip, &bins) {
        return None;
    }

    let mut broken = mip.clone();
    let is_in_one_bin = items.iter().all(|row| row.sense == RowSense::Eq);
    for (place, &item) in clique.iter().chain(&order).enumerate().take(bins.len()) {
        let columns = items[item].columns;
        if place < clique.len() {
            broken.columns[columns[place] as usize].fix(1.0);
        }
        for &later in columns[place + 1..].iter().filter(|_| is_in_one_bin) {
            broken.columns[later as usize].fix(0.0);
        }
    }
    Some(Symmetry { broken, bins: bins.len(), part: items[0].origin.part })
}

/// Rows that put an item into one of several bins, or into at least one. They are equally long, and
/// share no column.
fn items(mip: &Mip) -> Option<Vec<Row<'_>>> {
    let is_binary = |&column: &u32| {
        let domain = mip.columns[column as usize];
        domain.integer && [domain.lower, domain.upper] == [0.0, 1.0]
    };
    let chooses = |row: &Row| {
        let unit = if row.sense == RowSense::Le { -1.0 } else { 1.0 };
        row.columns.len() >= FEWEST_BINS
            && row.coefficients.iter().chain([&row.rhs]).all(|&a| a == unit)
            && row.columns.iter().all(is_binary)
    };
    let mut rows = mip.rows().filter(chooses).peekable();
    let length = rows.peek()?.columns.len();
    let mut is_taken = vec![false; mip.columns.len()];
    let is_new = |row: &Row| {
        row.columns.len() == length
            && row.columns.iter().all(|&x| !std::mem::replace(&mut is_taken[x as usize], true))
    };
    let items: Vec<Row> = rows.filter(is_new).collect();
    (FEWEST_CLASHING..=MOST_ITEMS).contains(&items.len()).then_some(items)
}

/// The columns of each bin: one for each item, and then those that share rows with this bin alone.
fn bins(mip: &Mip, items: &[Row]) -> Option<Vec<Vec<u32>>> {
    const SHARED: usize = usize::MAX;
    let of_items = |bin: usize| items.iter().map(|row| row.columns[bin]).collect();
    let mut bins: Vec<Vec<u32>> = (0..items[0].columns.len()).map(of_items).collect();
    let mut owners = vec![None; mip.columns.len()];
    for (bin, &column) in items.iter().flat_map(|row| row.columns.iter().enumerate()) {
        owners[column as usize] = Some(bin);
    }
    // A bin's load may in turn stand in a row with whether it is used.
    for _ in 0..2 {
        let mut claims = vec![None; mip.columns.len()];
        for row in mip.rows() {
            let mut known = row.columns.iter().filter_map(|&column| owners[column as usize]);
            let Some(bin) = known.next().filter(|&bin| known.all(|other| other == bin)) else {
                continue;
            };
            for &column in row.columns.iter().filter(|&&x| owners[x as usize].is_none()) {
                let claim = &mut claims[column as usize];
                *claim = Some(if claim.is_none_or(|other| other == bin) { bin } else { SHARED });
            }
        }
        for (column, claim) in claims.into_iter().enumerate() {
            if let Some(bin) = claim.filter(|&bin| bin != SHARED) {
                owners[column] = Some(bin);
                bins[bin].push(column as u32);
            }
        }
    }
    bins.iter().all(|bin| bin.len() == bins[0].len()).then_some(bins)
}

/// For each two items, whether a row keeps them from both being in the first bin.
fn clashes(mip: &Mip, items: &[Row]) -> Vec<Vec<bool>> {
    let item_of: FxHashMap<u32, usize> = items.iter().map(|row| row.columns[0]).zip(0..).collect();
    let mut clashes = vec![vec![false; items.len()]; items.len()];
    for (row, &sign) in mip.rows().flat_map(|row| row.sense.signs().iter().map(move |x| (row, x))) {
        let terms = row.terms().map(|(column, a)| (column, sign * a));
        let least = |(column, a): (u32, f64)| {
            let domain = mip.columns[column as usize];
            (a * domain.lower).min(a * domain.upper)
        };
        let room = sign * row.rhs - terms.clone().map(least).sum::<f64>();
        let sizes = terms.filter_map(|(column, a)| Some((*item_of.get(&column)?, a)));
        let sizes: Vec<(usize, f64)> = sizes.filter(|size| size.1 > 0.0).collect();
        for &(item, size) in &sizes {
            for &(other, beside) in sizes.iter().filter(|other| other.0 != item) {
                clashes[item][other] |=
                    size + beside > room + 100.0 * SOLVER_GAP * room.abs().max(1.0);
            }
        }
    }
    clashes
}

/// Swapping the first two bins and rotating them all generate each permutation.
fn are_alike(mip: &Mip, bins: &[Vec<u32>]) -> bool {
    let swapped = |bin: usize| if bin < 2 { 1 - bin } else { bin };
    let rotated = |bin: usize| (bin + 1) % bins.len();
    let same: Vec<u32> = (0..mip.columns.len() as u32).collect();
    let facts = facts_of(mip, &same);
    [&swapped as &dyn Fn(usize) -> usize, &rotated].into_iter().all(|moved| {
        let mut images = same.clone();
        for (bin, columns) in bins.iter().enumerate() {
            for (&column, &image) in columns.iter().zip(&bins[moved(bin)]) {
                images[column as usize] = image;
            }
        }
        let keeps_domain = |(&image, domain)| mip.columns[image as usize] == domain;
        images.iter().zip(mip.columns.iter().copied()).all(keeps_domain)
            && facts_of(mip, &images) == facts
    })
}

/// A row's sense, and the bits of its right side and its terms. The objective has no sense.
type Fact = (Option<&'static str>, u64, Vec<(u32, u64)>);

/// The rows and the objective, with each column replaced by its image.
fn facts_of(mip: &Mip, images: &[u32]) -> FxHashSet<Fact> {
    let spelt = |terms: &mut dyn Iterator<Item = (u32, f64)>| {
        let mut terms: Vec<_> = terms.map(|(x, a)| (images[x as usize], a.to_bits())).collect();
        terms.sort_unstable();
        terms
    };
    let objective = (None, 0, spelt(&mut mip.objective.terms.iter().copied()));
    let fact = |row: Row| (Some(row.sense.symbol()), row.rhs.to_bits(), spelt(&mut row.terms()));
    mip.rows().map(fact).chain([objective]).collect()
}
