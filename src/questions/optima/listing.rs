//! Given one optimum, lists or counts them all: in the CP engine where it can, else by the MIP
//! solver.
//!
//! The CP engine visits thousands of solutions a second, but has no LP to prove that an optimum is
//! the last. So unless it is named, it gets a budget that grows with each solution. Past that, the
//! two race.

use std::ops::ControlFlow;

use super::by_mip::optima;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits::Limit;
use crate::base::options::Options;
use crate::cp::{Ending, Patience, enumerate, translate};
use crate::mip::{Aim, Mip, solve_mip};
use crate::model::{Engine, Solution};
use crate::solve::SolveTask;
use crate::solve::plan::Engines;
use crate::solve::side_by_side::{both, race};

/// About what the MIP solver would take in the same time.
const ON_TRIAL: Patience = Patience { at_first: 2_000, for_each_solution: 500 };
const ENDLESS: Patience = Patience { at_first: u64::MAX, for_each_solution: 0 };

pub struct ListRequest<'a> {
    pub task: &'a SolveTask<'a>,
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

impl ListRequest<'_> {
    /// `first` is an optimum. It heads the list.
    pub fn list(&self, first: &Solution, options: &Options) -> Result<Listing> {
        match Engines::allowed(options, first.epsilon.is_some()) {
            Engines::Both if first.epsilon.is_none() => self.by_both(first, options),
            Engines::Both | Engines::Mip => self.by_mip(first, options),
            Engines::Cp => match self.by_cp(first, ENDLESS, options) {
                Err(error) if error.is_stop() => Ok(Listing::of(first)),
                listing => listing,
            },
            Engines::Either => match self.by_cp(first, ON_TRIAL, options) {
                Ok(listing) if listing.has_given_up() => self.by_either(first, options),
                Ok(listing) => Ok(listing),
                Err(_) => self.by_mip(first, options),
            },
        }
    }

    fn by_either(&self, first: &Solution, options: &Options) -> Result<Listing> {
        let by_mip = |options: &Options| self.by_mip(first, options);
        let by_cp = |options: &Options| self.by_cp(first, ENDLESS, options);
        let is_done = |listing: &Listing| listing.complete || listing.count == self.most;
        let (by_mip, others) = race(self.task.model, [&by_mip, &by_cp], &is_done, options);
        let rank = |listing: &Listing| (is_done(listing), listing.count);
        match (by_mip, others.into_iter().max_by_key(rank)) {
            (Ok(by_mip), Some(other)) if rank(&by_mip) >= rank(&other) => Ok(by_mip),
            (by_mip, other) => other.map_or(by_mip, Ok),
        }
    }

    /// Each engine counts from the optimum, and neither sees what else the other finds.
    fn by_both(&self, first: &Solution, options: &Options) -> Result<Listing> {
        let by_mip = |options: &Options| self.by_mip(first, options);
        let by_cp = |options: &Options| self.by_cp(first, ENDLESS, options);
        let (by_mip, by_cp) = match both([&by_mip, &by_cp], options) {
            [Ok(by_mip), Ok(by_cp)] => (by_mip, by_cp),
            [Ok(alone), Err(why)] | [Err(why), Ok(alone)] => {
                return Ok(Listing { unconfirmed: Some(why), ..alone });
            }
            [Err(error), Err(_)] => return Err(error),
        };
        let exceeds = |one: &Listing, other: &Listing| other.complete && one.count > other.count;
        if exceeds(&by_cp, &by_mip) || exceeds(&by_mip, &by_cp) {
            let message = format!(
                "the engines disagree: the CP engine finds {} optimal solutions, and the MIP \
                 solver {}",
                by_cp.count, by_mip.count
            );
            return Err(Error::new(ErrorKind::Unverified, message));
        }
        let lack = Error::new(ErrorKind::Unproved, "not both engines finished the count");
        let unconfirmed = (!by_cp.complete || !by_mip.complete).then_some(lack);
        let is_ahead = (by_mip.complete, by_mip.count) > (by_cp.complete, by_cp.count);
        Ok(Listing { unconfirmed, ..if is_ahead { by_mip } else { by_cp } })
    }

    fn by_cp(&self, first: &Solution, patience: Patience, options: &Options) -> Result<Listing> {
        let problem = translate(self.task.model, &self.on, options)?;
        let mut listing = Listing::of(first);
        let visit = |found: Solution| {
            if self.on.iter().all(|&variable| found.values[variable] == first.values[variable]) {
                return ControlFlow::Continue(());
            }
            self.add(found, &mut listing, options)
        };
        let wanted = (&self.on[..], first.objective);
        match enumerate(self.task.model, &problem, wanted, patience, options, visit) {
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

    fn by_mip(&self, first: &Solution, options: &Options) -> Result<Listing> {
        if options.control.check("listing the optima").is_err() {
            return Ok(Listing::of(first));
        }
        let mip = self.task.mip(options)?;
        let mut listing = self.on_this_mip(mip, first, options)?;
        // Where the MIP reads `<` as `<=`, that is the likely cause of any doubt.
        listing.doubt = listing.doubt.map(|doubt| mip.trace.closed_for.clone().unwrap_or(doubt));
        Ok(listing)
    }

    fn on_this_mip(&self, mip: &Mip, first: &Solution, options: &Options) -> Result<Listing> {
        // The CP engine's solution has no values for the helper columns.
        let start = if first.engine == Some(Engine::Mip) {
            first.clone()
        } else {
            let verdict = solve_mip(self.task.model, mip, Aim::Formulation, options)?;
            let doubt = verdict.doubt().cloned();
            match verdict.into_outcome().optimal() {
                Some(start) => start,
                None => return Ok(Listing { doubt, ..Listing::of(first) }),
            }
        };
        optima(self, mip, start, options)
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
