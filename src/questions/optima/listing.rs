//! Given one optimum, lists or counts them all: in the CP engine where it can, else by the MIP
//! solver.
//!
//! The CP engine visits thousands of solutions a second, but has no LP to prove that an optimum is
//! the last. So unless it is named, it gets a budget that grows with each solution. Past that, the
//! two race. The other engine then gets a short turn to check a complete count.

use std::ops::ControlFlow;

use super::by_mip::optima;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits::Limit;
use crate::base::options::Options;
use crate::base::text::counted;
use crate::cp::{Ending, Patience, enumerate, translate};
use crate::mip::{Aim, Mip, solve_mip};
use crate::model::{Engine, Solution};
use crate::solve::SolveTask;
use crate::solve::cross_check::{begun, turn_of};
use crate::solve::plan::Engines;
use crate::solve::side_by_side::{both, race};

/// About what the MIP solver would take in the same time.
const ON_TRIAL: Patience = Patience { at_first: 4_000, for_each_solution: 1_000 };
const ENDLESS: Patience = Patience { at_first: u64::MAX, for_each_solution: 0 };

/// The CP engine's turn grows by this much work for each solution. The MIP solver took far longer.
const CP_TURN_PER_SOLUTION: u64 = 10;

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
    /// Who counted.
    pub engine: Option<Engine>,
    /// As a [`Verdict`](crate::model::Verdict)'s.
    pub confirmation: Option<Result<()>>,
}

impl ListRequest<'_> {
    /// `first` is an optimum. It heads the list.
    pub fn list(&self, first: &Solution, options: &Options) -> Result<Listing> {
        let listing = self.as_planned(first, options)?;
        let checker = listing.engine.filter(|_| listing.complete && !options.settings.confirm);
        match checker.map(Engine::other) {
            Some(checker) => self.checked_by(checker, listing, first, options),
            None => Ok(listing),
        }
    }

    /// The checker finds its solutions by itself. It is only stopped once it has one too many.
    fn checked_by(
        &self,
        checker: Engine,
        listing: Listing,
        first: &Solution,
        options: &Options,
    ) -> Result<Listing> {
        let Some(mut turn) = turn_of(checker, self.task, options) else { return Ok(listing) };
        if checker == Engine::Cp {
            let more = CP_TURN_PER_SOLUTION * listing.count as u64;
            turn = turn.with_budget(turn.control.work_left().map(|work| work + more));
        }
        let most = listing.count + 1;
        let counting = ListRequest { on: self.on.clone(), most, keeps_solutions: false, ..*self };
        match counting.by_engine(checker, first, &begun(checker, &turn)) {
            Ok(check) if check.count > listing.count => {
                Ok(refuting(self.by_engine(checker, first, options)?, &listing, check.count))
            }
            Ok(check) if check.complete && check.count == listing.count => {
                Ok(Listing { confirmation: Some(Ok(())), ..listing })
            }
            _ => Ok(listing),
        }
    }

    fn by_engine(&self, engine: Engine, first: &Solution, options: &Options) -> Result<Listing> {
        match engine {
            Engine::Mip => self.by_mip(first, options),
            Engine::Cp => match self.by_cp(first, ENDLESS, options) {
                Err(error) if error.is_stop() => Ok(Listing::of(first)),
                listing => listing,
            },
        }
    }

    fn as_planned(&self, first: &Solution, options: &Options) -> Result<Listing> {
        match Engines::allowed(options, first.epsilon.is_some()) {
            Engines::Both if first.epsilon.is_none() => self.by_both(first, options),
            Engines::Both | Engines::Mip => self.by_mip(first, options),
            Engines::Cp => self.by_engine(Engine::Cp, first, options),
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
                return Ok(Listing { confirmation: Some(Err(why)), ..alone });
            }
            [Err(error), Err(_)] => return Err(error),
        };
        let is_ahead = (by_mip.count, by_mip.complete) > (by_cp.count, by_cp.complete);
        let (ahead, behind) = if is_ahead { (by_mip, by_cp) } else { (by_cp, by_mip) };
        if behind.complete && ahead.count > behind.count {
            let count = ahead.count;
            return Ok(refuting(ahead, &behind, count));
        }
        let lack = Error::new(ErrorKind::Unproved, "not both engines finished the count");
        let confirmation = if behind.complete { Ok(()) } else { Err(lack) };
        Ok(Listing { confirmation: Some(confirmation), ..ahead })
    }

    fn by_cp(&self, first: &Solution, patience: Patience, options: &Options) -> Result<Listing> {
        let problem = translate(self.task.model, &self.on, options)?;
        let mut listing = Listing { engine: Some(Engine::Cp), ..Listing::of(first) };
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

/// Each solution is verified, so the longer list is the right one.
fn refuting(right: Listing, wrong: &Listing, found: usize) -> Listing {
    let name = if wrong.engine == Some(Engine::Cp) { "the CP engine" } else { "the MIP solver" };
    let message = format!(
        "the engines disagree: {name} counts {}, but the other engine has found {}",
        counted(wrong.count, "optimal solution"),
        found.max(right.count)
    );
    Listing { confirmation: Some(Err(Error::new(ErrorKind::Unverified, message))), ..right }
}

impl Listing {
    fn of(first: &Solution) -> Self {
        Self { solutions: vec![first.clone()], count: 1, ..Self::default() }
    }

    fn has_given_up(&self) -> bool {
        self.doubt.as_ref().is_some_and(|doubt| doubt.kind() == ErrorKind::Unproved)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::options::{Shortcut, Solver};
    use crate::solve::solve;
    use crate::solve::tests::{apart, with_a_wrong_row};

    #[test]
    fn a_count_that_misses_solutions_is_overturned() {
        let model = apart().without_objective();
        let task = with_a_wrong_row(&model, 93.0);
        let count = |options: &Options| {
            let request = ListRequest { task: &task, on: vec![0], most: 99, keeps_solutions: true };
            let first = solve(&task, options).unwrap();
            let listing = request.list(first.solution().unwrap(), options).unwrap();
            assert!(listing.complete && listing.solutions.len() == listing.count);
            listing.count
        };
        let by_highs = Options::new().solver(Solver::Highs);
        assert_eq!(count(&by_highs.clone().without(Shortcut::CrossCheck)), 15);
        assert_eq!([count(&by_highs), count(&by_highs.confirm(true))], [22, 22]);
    }
}
