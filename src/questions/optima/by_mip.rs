//! Given one optimum of a model, lists every optimal assignment of some integer variables, once,
//! by asking about its rows.
//!
//! The search keeps disjoint boxes of those variables, each with at most one known solution. When a
//! box yields a second one, it is split between the two. Say x and y are binary, and the optima are
//! the points with x + y = 1:
//!
//! ```text
//! box        known    row that asks for another    answer
//! any x, y   (0, 1)   x + (1 − y) ≥ 1              (1, 0), so split on x
//! x = 0      (0, 1)   1 − y ≥ 1                    none
//! x = 1      (1, 0)   y ≥ 1                        none
//! ```
//!
//! One row can ask for a second solution only by asking it to leave the bounds and rows that the
//! known one lies on. If none does, those become equations, and often that leaves no variable free.
//! Else the box is split at the known solution, which gives it one more bound to lie on. Rows over
//! continuous variables are asked about once, at the start, and are left by [`LEEWAY`].

use super::listing::{ListRequest, Listing};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::options::Options;
use crate::base::tolerance::{ABSOLUTE, LEEWAY, is_whole};
use crate::mip::check::{gain, lp_gap, tie};
use crate::mip::problem::Origin;
use crate::mip::range::is_in_range;
use crate::mip::simplify::{Ranges, RowSense};
use crate::mip::{Linear, Mip};
use crate::model::{Domain, Engine, Model, Solution};
use crate::questions::decide;

/// An implied bound is kept if it is this close to the known solution.
const NEAR: f64 = 1e3;
/// The row that limits the objective has room for this many of the LP's gaps.
const SPARE_GAPS: f64 = 10.0;
/// What a box costs of a budget of work, even if it takes no branching.
const NODES_PER_BOX: u64 = 10;

/// Starts from the optimum `first`.
pub fn optima(
    request: &ListRequest,
    mip: &Mip,
    first: Solution,
    options: &Options,
) -> Result<Listing> {
    let mut search = OptimaSearch::new(request.task.model, mip, first, &request.on, options);
    let (complete, doubt) = match search.run(request.most) {
        Ok(complete) => (complete, None),
        Err(error) if error.is_undecided() => (false, (!error.is_stop()).then_some(error)),
        Err(error) => return Err(error),
    };
    Ok(Listing {
        count: search.solutions.len(),
        solutions: search.solutions,
        complete,
        doubt,
        engine: Some(Engine::Mip),
        confirmation: None,
    })
}

/// A box, with the rows that every optimum in it is known to keep.
struct Region {
    mip: Mip,
    /// The index of the solution that lies in it.
    known: Option<usize>,
}

struct OptimaSearch<'a> {
    model: &'a Model,
    options: &'a Options,
    /// The integer columns that tell optima apart, in order.
    integers: Vec<usize>,
    /// This is at most zero at every optimum, with room to spare.
    excess_loss: Linear,
    /// Objective values that are this close are a tie.
    tolerance: f64,
    solutions: Vec<Solution>,
    boxes: Vec<Region>,
}

impl<'a> OptimaSearch<'a> {
    fn new(
        model: &'a Model,
        mip: &Mip,
        first: Solution,
        on: &[usize],
        options: &'a Options,
    ) -> Self {
        let half_step = mip.step_of_terms(&mip.objective).map_or(0.0, |step| step / 2.0);
        let margin = half_step + SPARE_GAPS * lp_gap(mip, &first.values);
        let loss = mip.objective.clone().shifted(-first.objective).scaled(mip.sense.sign());
        let mut search = Self {
            model,
            options,
            integers: on.to_vec(),
            excess_loss: loss.shifted(-margin),
            tolerance: tie(mip, &first.values),
            solutions: vec![first],
            boxes: Vec::new(),
        };
        // The row lets the solver give up early on a box without an optimum, unless its size would
        // cost the proof.
        let limited = search.limited(mip);
        let whole_box = if is_in_range(&limited) { limited } else { mip.clone() };
        search.boxes.push(Region { mip: whole_box, known: Some(0) });
        search
    }

    /// False if there are more than `most`.
    fn run(&mut self, most: usize) -> Result<bool> {
        self.hold_soft_rows()?;
        while let Some(Region { mut mip, known }) = self.boxes.pop() {
            self.options.control.check("listing the optima")?;
            self.options.control.spend(NODES_PER_BOX);
            let found = match known {
                None => self.optimum_in(&mip)?,
                Some(known) => self.second_optimum(&mut mip, known)?,
            };
            let Some(found) = found else { continue };
            if self.solutions.len() >= most {
                return Ok(false);
            }
            match known {
                None => self.boxes.push(Region { mip, known: Some(self.solutions.len()) }),
                Some(known) => self.split_between(&mip, known, &found.values)?,
            }
            self.solutions.push(found);
        }
        Ok(true)
    }

    /// If every optimum stays near the rows and bounds that the first lies on, says so in the first
    /// box.
    fn hold_soft_rows(&mut self) -> Result<()> {
        let mip = &self.boxes[0].mip;
        let point = &self.solutions[0].values;
        if self.inner_column(mip, point).is_none() {
            return Ok(());
        }
        let slacks: Vec<Linear> = row_slacks(mip)
            .chain(bound_slacks(mip))
            .filter(|slack| self.is_soft(mip, slack) && slack.value(point).abs() <= ABSOLUTE)
            .collect();
        let mut total = Linear::constant(-LEEWAY);
        for slack in &slacks {
            total.add(1.0, slack);
        }
        let mut query = mip.clone();
        query.add_row(&total.merged(), RowSense::Ge, Origin::EXTRA);
        if !slacks.is_empty() && is_in_range(&query) && self.optimum_in(&query)?.is_none() {
            for slack in slacks {
                self.boxes[0].mip.add_row(&slack.shifted(-LEEWAY), RowSense::Le, Origin::EXTRA);
            }
        }
        Ok(())
    }

    /// Whether a slack has a continuous column, and no selector: no helper that is an integer.
    fn is_soft(&self, mip: &Mip, slack: &Linear) -> bool {
        let columns = || slack.terms.iter().map(|term| term.0 as usize);
        let is_integer = |column: usize| mip.columns[column].integer;
        columns().any(|column| !is_integer(column))
            && !columns().any(|column| is_integer(column) && column >= self.model.domains.len())
    }

    /// The MIP with a row that keeps the objective near the optimum.
    fn limited(&self, mip: &Mip) -> Mip {
        let mut limited = mip.clone();
        if !self.excess_loss.terms.is_empty() {
            limited.add_row(&self.excess_loss, RowSense::Le, Origin::EXTRA);
        }
        limited
    }

    fn optimum_in(&self, mip: &Mip) -> Result<Option<Solution>> {
        let is_optimal = |found: &Solution| {
            gain(mip, self.solutions[0].objective, found.objective) <= self.tolerance
        };
        Ok(decide(self.model, mip, self.options)?.optimal().filter(is_optimal))
    }

    /// Another optimum in the box of a known one. If that is not settled at once, the box goes back
    /// in two parts.
    fn second_optimum(&mut self, mip: &mut Mip, known: usize) -> Result<Option<Solution>> {
        let point = self.solutions[known].values.clone();
        if self.inner_column(mip, &point).is_some() {
            self.tighten(mip, &point);
        }
        let has_inner = self.inner_column(mip, &point).is_some();
        let slacks = if has_inner { self.tight_rows(mip, &point) } else { Vec::new() };
        if let Some(found) = self.optimum_away_from(mip, &point, &slacks)? {
            return Ok(Some(found));
        }

        // No optimum leaves those bounds and rows, so they are equations.
        for &column in &self.integers {
            if !is_inside(mip.columns[column], point[column]) {
                mip.columns[column].fix(point[column]);
            }
        }
        for slack in &slacks {
            mip.add_row(slack, RowSense::Eq, Origin::EXTRA);
        }
        if has_inner {
            self.tighten(mip, &point);
        }
        if let Some(column) = self.inner_column(mip, &point) {
            self.split(mip, column, point[column] - 1.0, [None, Some(known)])?;
        } else if self.has_free_column(mip) {
            self.boxes.push(Region { mip: mip.clone(), known: Some(known) });
        }
        Ok(None)
    }

    /// An optimum that leaves a bound which the point lies on, or makes one of `slacks` positive.
    fn optimum_away_from(
        &self,
        mip: &Mip,
        point: &[f64],
        slacks: &[Linear],
    ) -> Result<Option<Solution>> {
        let mut distance = Linear::default();
        for slack in self.tight_bounds(mip, point).iter().chain(slacks) {
            distance.add(1.0, slack);
        }
        let distance = distance.merged();
        if distance.terms.is_empty() {
            return Ok(None);
        }
        let mut query = mip.clone();
        query.add_row(&distance.shifted(-1.0), RowSense::Ge, Origin::EXTRA);
        self.optimum_in(&query)
    }

    fn has_free_column(&self, mip: &Mip) -> bool {
        self.integers.iter().any(|&column| mip.columns[column].lower < mip.columns[column].upper)
    }

    /// An integer column in which the point lies on neither bound.
    fn inner_column(&self, mip: &Mip, point: &[f64]) -> Option<usize> {
        self.integers.iter().copied().find(|&column| is_inside(mip.columns[column], point[column]))
    }

    /// Moves the integers' bounds in to what the rows imply for an optimum.
    fn tighten(&self, mip: &mut Mip, point: &[f64]) {
        let mut limited = self.limited(mip);
        for column in self.model.domains.len()..mip.columns.len() {
            let [lower, upper] = mip.trace.ranges.of(column as u32);
            limited.columns[column].lower = lower;
            limited.columns[column].upper = upper;
        }
        let ranges = Ranges::implied(&limited);
        for &column in &self.integers {
            let [lower, upper] = ranges.of(column as u32);
            // A bound that is worth nothing to the search would only be one more large number.
            let is_near = |bound: f64| (bound - point[column]).abs() <= NEAR;
            let domain = &mut mip.columns[column];
            if is_near(lower) {
                domain.lower = lower.min(point[column]);
            }
            if is_near(upper) {
                domain.upper = upper.max(point[column]);
            }
        }
    }

    /// The distance from each bound that the point lies on.
    fn tight_bounds(&self, mip: &Mip, point: &[f64]) -> Vec<Linear> {
        let mut distances = Vec::new();
        for &column in &self.integers {
            let domain = mip.columns[column];
            let value = point[column];
            if domain.lower < domain.upper && !is_inside(domain, value) {
                let inward = if value == domain.lower { 1.0 } else { -1.0 };
                distances.push(Linear::column(column as u32).shifted(-value).scaled(inward));
            }
        }
        distances
    }

    /// The slack of each inequality in whole numbers that the point lies on, if it has a variable
    /// that is inside.
    fn tight_rows(&self, mip: &Mip, point: &[f64]) -> Vec<Linear> {
        let is_inner = |column: usize| is_inside(mip.columns[column], point[column]);
        row_slacks(mip)
            .filter(|slack| self.has_whole_terms(slack) && slack.value(point) == 0.0)
            .filter(|slack| slack.terms.iter().any(|term| is_inner(term.0 as usize)))
            .collect()
    }

    /// Whether each term is a whole multiple of one of those integers.
    fn has_whole_terms(&self, slack: &Linear) -> bool {
        let is_declared = |column: u32| self.integers.binary_search(&(column as usize)).is_ok();
        slack.terms.iter().all(|&(column, a)| is_whole(a) && is_declared(column))
    }

    /// Cuts a box between its known solution and `found`, which will be the next in the list.
    fn split_between(&mut self, mip: &Mip, known: usize, found: &[f64]) -> Result<()> {
        let old = &self.solutions[known].values;
        let differing = self.integers.iter().copied().find(|&column| old[column] != found[column]);
        let column = differing.ok_or_else(too_large)?;
        let old_value = old[column];
        let next = self.solutions.len();
        if old_value < found[column] {
            self.split(mip, column, old_value, [Some(known), Some(next)])
        } else {
            self.split(mip, column, found[column], [Some(next), Some(known)])
        }
    }

    /// Cuts a box in two after a value of one column. `known` says which solution the part below
    /// holds, and which the part above.
    fn split(
        &mut self,
        mip: &Mip,
        column: usize,
        last_below: f64,
        known: [Option<usize>; 2],
    ) -> Result<()> {
        if !is_whole(2.0 * last_below) {
            return Err(too_large());
        }
        let mut below = Region { mip: mip.clone(), known: known[0] };
        below.mip.columns[column].upper = last_below;
        let mut above = Region { mip: mip.clone(), known: known[1] };
        above.mip.columns[column].lower = last_below + 1.0;
        // The part with the older solution is searched first, so it goes on top.
        if below.known.unwrap_or(usize::MAX) < above.known.unwrap_or(usize::MAX) {
            self.boxes.extend([above, below]);
        } else {
            self.boxes.extend([below, above]);
        }
        Ok(())
    }
}

/// For each inequality, what is zero on it and positive within it.
fn row_slacks(mip: &Mip) -> impl Iterator<Item = Linear> {
    mip.rows()
        .filter(|row| row.sense != RowSense::Eq)
        .map(|row| row.difference().scaled(-row.sense.signs()[0]))
}

/// The distance from each column's lower bound, and from its upper.
fn bound_slacks(mip: &Mip) -> impl Iterator<Item = Linear> {
    (0..).zip(&mip.columns).flat_map(|(column, domain)| {
        [
            Linear::column(column).shifted(-domain.lower),
            Linear::column(column).shifted(-domain.upper).scaled(-1.0),
        ]
    })
}

fn is_inside(domain: Domain, value: f64) -> bool {
    domain.lower < value && value < domain.upper
}

fn too_large() -> Error {
    Error::new(ErrorKind::Unproved, "an integer is too large to be told from its neighbours")
        .advise("choose larger units")
}
