//! Every optimal assignment of the declared integer variables, once.
//!
//! The search keeps disjoint boxes of those variables, each with at most one known solution. When a box yields
//! a second one, it is split between the two.
//!
//! One row can ask for a second solution only by asking it to leave the bounds and rows that the known one lies
//! on. If none does, those become equations, and often that leaves no variable free. Else the box is split at the
//! known solution, which gives it one more bound to lie on. Rows over continuous variables are asked about once,
//! at the start, and are left by [`LEEWAY`].

use super::decide;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::options::Options;
use crate::base::tolerance::{ABSOLUTE, is_whole};
use crate::model::{Domain, Model};
use crate::reformulate::{Linear, Mip, Origin, Ranges, RowSense};
use crate::solve::{Solution, gain, is_in_range, lp_gap, tie};

/// An implied bound is kept if it is this close to the known solution.
const NEAR: f64 = 1e3;
/// Far above the solver's tolerance, and far below the step of an integer.
const LEEWAY: f64 = 0.01;

pub struct Optima {
    pub solutions: Vec<Solution>,
    pub complete: bool,
    /// Why the list is not known to be complete, unless it was cut short.
    pub doubt: Option<Error>,
}

pub fn optima(
    model: &Model,
    mip: &Mip,
    first: Solution,
    most: Option<usize>,
    options: &Options,
) -> Result<Optima> {
    let margin =
        mip.step_of_terms(&mip.objective).map_or(0.0, |step| step / 2.0) + 10.0 * lp_gap(mip, &first.values);
    let loss = mip.objective.clone().shifted(-first.objective).scaled(mip.sense.sign());
    let mut search = Search {
        model,
        options,
        integers: (0..model.domains.len()).filter(|&column| mip.columns[column].integer).collect(),
        excess_loss: loss.shifted(-margin),
        tolerance: tie(mip, &first.values),
        solutions: vec![first],
        boxes: Vec::new(),
    };
    // The row lets the solver give up early on a box without an optimum, unless its size would cost the proof.
    let limited = search.limited(mip);
    search
        .boxes
        .push(Region { mip: if is_in_range(&limited) { limited } else { mip.clone() }, known: Some(0) });

    let (complete, doubt) =
        match search.hold_soft_rows().and_then(|()| search.run(most.unwrap_or(usize::MAX))) {
            Ok(complete) => (complete, None),
            Err(error) if error.is_undecided() => (false, (!error.is_stop()).then_some(error)),
            Err(error) => return Err(error),
        };
    Ok(Optima { solutions: search.solutions, complete, doubt })
}

/// A box, with the rows that every optimum in it is known to keep.
struct Region {
    mip: Mip,
    known: Option<usize>,
}

struct Search<'a> {
    model: &'a Model,
    options: &'a Options,
    integers: Vec<usize>,
    /// This is at most zero at every optimum, with room to spare.
    excess_loss: Linear,
    tolerance: f64,
    solutions: Vec<Solution>,
    boxes: Vec<Region>,
}

impl Search<'_> {
    /// False if there are more than `most`.
    fn run(&mut self, most: usize) -> Result<bool> {
        while let Some(Region { mut mip, known }) = self.boxes.pop() {
            self.options.control.check("listing the optima")?;
            let found = match known {
                None => self.optimum_in(&mip)?,
                Some(known) => self.second_optimum(&mut mip, known)?,
            };
            let Some(found) = found else { continue };
            if self.solutions.len() >= most {
                return Ok(false);
            }
            let new = Some(self.solutions.len());
            let old = known.map(|known| &self.solutions[known].values);
            let differs = |old: &Vec<f64>| {
                let column = *self.integers.iter().find(|&&column| old[column] != found.values[column])?;
                Some((column, old[column]))
            };
            match old.map(differs) {
                None => self.boxes.push(Region { mip, known: new }),
                Some(Some((column, old))) if old < found.values[column] => {
                    self.split(&mip, column, old, [known, new])?
                }
                Some(Some((column, _))) => self.split(&mip, column, found.values[column], [new, known])?,
                Some(None) => return Err(too_large()),
            }
            self.solutions.push(found);
        }
        Ok(true)
    }

    /// If every optimum stays near the rows and bounds that the first lies on, says so in the first box.
    fn hold_soft_rows(&mut self) -> Result<()> {
        let mip = &self.boxes[0].mip;
        let point = &self.solutions[0].values;
        let is_continuous = |column: u32| !mip.columns[column as usize].integer;
        let is_selector = |column: u32| !is_continuous(column) && column as usize >= self.model.domains.len();
        if self.inner_column(mip, point).is_none() {
            return Ok(());
        }
        let rows = mip
            .rows()
            .filter(|row| row.sense != RowSense::Eq)
            .map(|row| row.difference().scaled(-row.sense.signs()[0]));
        let bounds = (0..).zip(&mip.columns).flat_map(|(column, domain)| {
            [
                Linear::column(column).shifted(-domain.lower),
                Linear::column(column).shifted(-domain.upper).scaled(-1.0),
            ]
        });
        let is_tight = |slack: &Linear| {
            let columns = || slack.terms.iter().map(|term| term.0);
            columns().any(is_continuous)
                && !columns().any(is_selector)
                && slack.value(point).abs() <= ABSOLUTE
        };
        let slacks: Vec<Linear> = rows.chain(bounds).filter(is_tight).collect();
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

    fn limited(&self, mip: &Mip) -> Mip {
        let mut limited = mip.clone();
        if !self.excess_loss.terms.is_empty() {
            limited.add_row(&self.excess_loss, RowSense::Le, Origin::EXTRA);
        }
        limited
    }

    fn optimum_in(&self, mip: &Mip) -> Result<Option<Solution>> {
        let is_optimal =
            |found: &Solution| gain(mip, self.solutions[0].objective, found.objective) <= self.tolerance;
        Ok(decide(self.model, mip, self.options)?.optimal().filter(is_optimal))
    }

    /// Another optimum in the box of a known one. If that is not settled at once, the box goes back in two parts.
    fn second_optimum(&mut self, mip: &mut Mip, known: usize) -> Result<Option<Solution>> {
        let point = self.solutions[known].values.clone();
        if self.inner_column(mip, &point).is_some() {
            self.tighten(mip, &point);
        }
        let has_inner = self.inner_column(mip, &point).is_some();
        let slacks = if has_inner { self.tight_rows(mip, &point) } else { Vec::new() };
        let mut distance = Linear::default();
        for slack in self.tight_bounds(mip, &point).iter().chain(&slacks) {
            distance.add(1.0, slack);
        }
        let distance = distance.merged();
        if !distance.terms.is_empty() {
            let mut query = mip.clone();
            query.add_row(&distance.shifted(-1.0), RowSense::Ge, Origin::EXTRA);
            if let Some(found) = self.optimum_in(&query)? {
                return Ok(Some(found));
            }
        }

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
        } else if self.integers.iter().any(|&column| mip.columns[column].lower < mip.columns[column].upper) {
            self.boxes.push(Region { mip: mip.clone(), known: Some(known) });
        }
        Ok(None)
    }

    fn inner_column(&self, mip: &Mip, point: &[f64]) -> Option<usize> {
        self.integers.iter().copied().find(|&column| is_inside(mip.columns[column], point[column]))
    }

    /// Moves the integers' bounds in to what the rows imply for an optimum.
    fn tighten(&self, mip: &mut Mip, point: &[f64]) {
        let mut limited = self.limited(mip);
        for column in self.model.domains.len()..mip.columns.len() {
            [limited.columns[column].lower, limited.columns[column].upper] =
                mip.trace.ranges.of(column as u32);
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
        let distance = |&column: &usize| {
            let domain = mip.columns[column];
            let inward = if point[column] == domain.lower { 1.0 } else { -1.0 };
            let is_tight = domain.lower < domain.upper && !is_inside(domain, point[column]);
            is_tight.then(|| Linear::column(column as u32).shifted(-point[column]).scaled(inward))
        };
        self.integers.iter().filter_map(distance).collect()
    }

    /// The slack of each inequality in whole numbers that the point lies on, if it has a variable that is inside.
    fn tight_rows(&self, mip: &Mip, point: &[f64]) -> Vec<Linear> {
        let is_declared = |column: u32| self.integers.binary_search(&(column as usize)).is_ok();
        let slacks = mip
            .rows()
            .filter(|row| row.sense != RowSense::Eq)
            .map(|row| row.difference().scaled(-row.sense.signs()[0]));
        let is_tight = |slack: &Linear| {
            slack.terms.iter().all(|&(column, a)| is_whole(a) && is_declared(column))
                && slack.value(point) == 0.0
                && slack
                    .terms
                    .iter()
                    .any(|term| is_inside(mip.columns[term.0 as usize], point[term.0 as usize]))
        };
        slacks.filter(is_tight).collect()
    }

    /// Cuts a box in two after a value of one column. `known` says which solution each part holds.
    fn split(&mut self, mip: &Mip, column: usize, last_below: f64, known: [Option<usize>; 2]) -> Result<()> {
        if !is_whole(2.0 * last_below) {
            return Err(too_large());
        }
        let [mut below, mut above] = known.map(|known| Region { mip: mip.clone(), known });
        below.mip.columns[column].upper = last_below;
        above.mip.columns[column].lower = last_below + 1.0;
        // The part with the older solution is searched first.
        let is_older = |a: Option<usize>, b: Option<usize>| a.unwrap_or(usize::MAX) < b.unwrap_or(usize::MAX);
        self.boxes.extend(if is_older(known[0], known[1]) { [above, below] } else { [below, above] });
        Ok(())
    }
}

fn is_inside(domain: Domain, value: f64) -> bool {
    domain.lower < value && value < domain.upper
}

fn too_large() -> Error {
    Error::new(ErrorKind::Unproved, "an integer is too large to be told from its neighbours")
        .advise("choose larger units")
}
