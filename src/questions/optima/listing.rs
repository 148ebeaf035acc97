//! Given one optimum, lists or counts them all: in the CP engine where it can, else on the rows.
//!
//! The engine visits thousands of solutions a second, but has no LP to prove that an optimum is the
//! last. So unless it is named, it gets a budget that grows with each solution. Past that, the two
//! race.

use std::ops::ControlFlow;

use super::by_mip::optima;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits::Limit;
use crate::base::options::{Options, Solver};
use crate::cp::{Ending, Patience, enumerate, translate};
use crate::mip::{Mip, solve_plainly};
use crate::model::{Model, Solution};
use crate::solve::side_by_side::{both, race};

/// About what the rows would take in the same time.
const ON_TRIAL: Patience = Patience { at_first: 2_000, for_each_solution: 500 };
const ENDLESS: Patience = Patience { at_first: u64::MAX, for_each_solution: 0 };

pub struct Request<'a> {
    pub model: &'a Model,
    pub rows: &'a Result<Mip>,
    /// The integer variables that tell solutions apart, in order.
    pub on: Vec<usize>,
    pub most: usize,
    /// If not, the solutions are only counted.
    pub keeps_solutions: bool,
}

#[derive(Default)]
pub struct Listing {
    pub solutions: Vec<Solution>,
    pub count: usize,
    pub complete: bool,
    /// Why the list is not known to be complete, unless it was cut short.
    pub doubt: Option<Error>,
    /// Why not both engines have counted them, if that was asked for.
    pub unconfirmed: Option<Error>,
}

impl Request<'_> {
    /// `first` is an optimum. It heads the list.
    pub fn list(&self, first: &Solution, options: &Options) -> Result<Listing> {
        let is_named = options.settings.solver == Solver::Cp;
        let rests_on_epsilon = first.epsilon.is_some();
        if options.settings.confirm && !rests_on_epsilon {
            return self.by_both(first, options);
        }
        if !is_named && (rests_on_epsilon || !options.leaves_the_engine_open()) {
            return self.by_rows(first, options);
        }
        match self.by_cp(first, if is_named { ENDLESS } else { ON_TRIAL }, options) {
            Ok(listing) if is_named || !listing.has_given_up() => Ok(listing),
            Ok(_) => self.by_either(first, options),
            Err(refusal) if is_named && !refusal.is_stop() => Err(refusal),
            Err(_) => self.by_rows(first, options),
        }
    }

    fn by_either(&self, first: &Solution, options: &Options) -> Result<Listing> {
        let by_rows = |options: &Options| self.by_rows(first, options);
        let by_cp = |options: &Options| self.by_cp(first, ENDLESS, options).ok();
        let is_done = |listing: &Listing| listing.complete || listing.count == self.most;
        match race(self.model, by_rows, by_cp, is_done, options) {
            (Ok(rows), _) if is_done(&rows) => Ok(rows),
            (Ok(rows), Some(cp)) if !cp.complete && cp.count <= rows.count => Ok(rows),
            (_, Some(cp)) => Ok(cp),
            (rows, None) => rows,
        }
    }

    /// Each engine counts from the optimum, and neither sees what else the other finds.
    fn by_both(&self, first: &Solution, options: &Options) -> Result<Listing> {
        let by_cp = || self.by_cp(first, ENDLESS, options);
        let (by_rows, by_cp) = match both(|| self.by_rows(first, options), by_cp) {
            (Ok(by_rows), Ok(by_cp)) => (by_rows, by_cp),
            (Ok(alone), Err(why)) | (Err(why), Ok(alone)) => {
                return Ok(Listing { unconfirmed: Some(why), ..alone });
            }
            (Err(error), Err(_)) => return Err(error),
        };
        let exceeds = |one: &Listing, other: &Listing| other.complete && one.count > other.count;
        if exceeds(&by_cp, &by_rows) || exceeds(&by_rows, &by_cp) {
            let message = format!(
                "the engines disagree: the CP engine finds {} optimal solutions, and the rows {}",
                by_cp.count, by_rows.count
            );
            return Err(Error::new(ErrorKind::Unverified, message));
        }
        let lack = Error::new(ErrorKind::Unproved, "not both engines finished the count");
        let unconfirmed = (!by_cp.complete || !by_rows.complete).then_some(lack);
        let is_ahead = (by_rows.complete, by_rows.count) > (by_cp.complete, by_cp.count);
        Ok(Listing { unconfirmed, ..if is_ahead { by_rows } else { by_cp } })
    }

    fn by_cp(&self, first: &Solution, patience: Patience, options: &Options) -> Result<Listing> {
        let problem = translate(self.model, &self.on, options)?;
        let mut listing = Listing::of(first);
        let visit = |found: Solution| {
            if self.on.iter().all(|&variable| found.values[variable] == first.values[variable]) {
                return ControlFlow::Continue(());
            }
            self.add(found, &mut listing, options)
        };
        let wanted = (&self.on[..], first.objective);
        match enumerate(self.model, &problem, wanted, patience, options, visit) {
            Ok(ending) => listing.complete = ending == Ending::Complete,
            Err(error) => listing.doubt = (!error.is_stop()).then_some(error),
        }
        Ok(listing)
    }

    fn add(&self, found: Solution, listing: &mut Listing, options: &Options) -> ControlFlow<()> {
        /// A value is kept, and then spelt out with its name, so it weighs as this many entries.
        const WEIGHT: usize = 10;
        if listing.count >= self.most {
            return ControlFlow::Break(());
        }
        if self.keeps_solutions {
            let entries = listing.count * (found.values.len() + WEIGHT) * WEIGHT;
            if let Err(error) = options.settings.limits.check(Limit::Entries, entries) {
                listing.doubt = Some(error);
                return ControlFlow::Break(());
            }
            listing.solutions.push(found);
        }
        listing.count += 1;
        ControlFlow::Continue(())
    }

    fn by_rows(&self, first: &Solution, options: &Options) -> Result<Listing> {
        if options.control.check("listing the optima").is_err() {
            return Ok(Listing::of(first));
        }
        let mip = self.rows.as_ref().map_err(Error::clone)?;
        let mut listing = self.on_these_rows(mip, first, options)?;
        // Where the rows read `<` as `<=`, that is the likely cause of any doubt.
        listing.doubt = listing.doubt.map(|doubt| mip.trace.closed_for.clone().unwrap_or(doubt));
        Ok(listing)
    }

    fn on_these_rows(&self, mip: &Mip, first: &Solution, options: &Options) -> Result<Listing> {
        // The CP engine's solution has no values for the helper columns.
        let start = if first.values.len() == mip.columns.len() {
            first.clone()
        } else {
            let verdict = solve_plainly(self.model, mip, options)?.0.verdict;
            let doubt = verdict.doubt().cloned();
            match verdict.into_outcome().optimal() {
                Some(start) => start,
                None => return Ok(Listing { doubt, ..Listing::of(first) }),
            }
        };
        optima(self.model, mip, start, (&self.on, self.most), options)
    }
}

impl Listing {
    fn of(first: &Solution) -> Self {
        Self { solutions: vec![first.clone()], count: 1, ..Self::default() }
    }

    fn has_given_up(&self) -> bool {
        self.doubt.as_ref().is_some_and(|doubt| doubt.kind() == ErrorKind::Unproved)
    }
}
