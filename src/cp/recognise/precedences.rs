//! Reads inequalities as precedences: some variable comes at least a gap after another.
//!
//! ```text
//! x + 3 ≤ y                    y is at least 3 after x
//! x + 5 on + 7 off ≤ y         at least 5 after it, if `on` holds
//! end ≤ y, with x + 3 = end    at least 3 after it
//! ```

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::base::control::Control;
use crate::base::error::Result;
use crate::cp::aries::{Aries, Mark};
use crate::cp::problem::{CpProblem, Inequality, Literal};

/// A chain of precedences is followed through this many of them.
const LONGEST_CHAIN: usize = 500;

/// An inequality in which only one variable that is no binary is pushed up, and by a factor of 1.
#[derive(Clone, Copy)]
pub struct Precedence<'a> {
    pub inequality: &'a Inequality,
    pub later: usize,
}

pub struct Precedences<'a> {
    problem: &'a CpProblem,
    control: &'a Control,
    pub by_guard: FxHashMap<Literal, SmallVec<[Precedence<'a>; 1]>>,
    /// For each variable, those that have it on their earlier side.
    leaving: Vec<Vec<Precedence<'a>>>,
    /// Tells what follows from a presence, and is loaded when that is first asked.
    engine: Option<Aries<'a>>,
    /// The presence that the engine has assumed, and whether that is possible.
    assumed: Option<(Literal, bool)>,
}

impl<'a> Precedences<'a> {
    pub fn of(problem: &'a CpProblem, control: &'a Control) -> Self {
        let mut by_guard: FxHashMap<_, SmallVec<_>> = FxHashMap::default();
        let mut leaving = vec![Vec::new(); problem.ranges.len()];
        let is_time = |variable: usize| problem.ranges[variable].width() > Some(1);
        for inequality in &problem.inequalities {
            let times = || inequality.terms.iter().filter(|term| is_time(term.0));
            let mut pushed = times().filter(|term| term.1 < 0);
            let (Some(&(later, -1)), None) = (pushed.next(), pushed.next()) else { continue };
            let precedence = Precedence { inequality, later };
            if inequality.guard != Literal::TRUE {
                by_guard.entry(inequality.guard).or_default().push(precedence);
            }
            for &(earlier, _) in times().filter(|term| term.1 == 1) {
                leaving[earlier].push(precedence);
            }
        }
        Self { problem, control, by_guard, leaving, engine: None, assumed: None }
    }

    /// Whether the precedence can put its later variable after `start`.
    pub fn follows(&self, precedence: Precedence, start: usize) -> bool {
        if precedence.has(start) {
            return precedence.inequality.as_edge().is_none_or(|edge| edge.gap >= 0);
        }
        precedence.later != start && self.ends_of(start).any(|end| precedence.has(end.later))
    }

    /// How far the precedence puts its later variable after `start`, if the presence holds.
    pub fn gap(
        &mut self,
        precedence: Precedence,
        start: usize,
        presence: Literal,
    ) -> Result<Option<i128>> {
        if precedence.has(start) {
            return self.direct_gap(precedence, start, presence);
        }
        let firsts: Vec<_> = self.ends_of(start).filter(|end| precedence.has(end.later)).collect();
        let mut largest = None;
        for first in firsts {
            if self.holds_with(first.inequality.guard, presence)? {
                let gaps = [
                    self.direct_gap(first, start, presence)?,
                    self.direct_gap(precedence, first.later, presence)?,
                ];
                largest = largest.max(gaps.into_iter().sum());
            }
        }
        Ok(largest)
    }

    /// The variables that come after `start` in any case if the presence holds, each with a gap.
    pub fn chain_from(
        &mut self,
        start: usize,
        presence: Literal,
    ) -> Result<FxHashMap<usize, i128>> {
        let mut gaps = FxHashMap::default();
        let mut pending = vec![(start, 0)];
        for _ in 0..LONGEST_CHAIN {
            let Some((earlier, so_far)) = pending.pop() else { break };
            for precedence in self.ends_of(earlier).collect::<Vec<_>>() {
                if self.holds_with(precedence.inequality.guard, presence)?
                    && let Some(gap @ 0..) = self.direct_gap(precedence, earlier, presence)?
                    && gaps.get(&precedence.later).is_none_or(|&known| known < so_far + gap)
                {
                    gaps.insert(precedence.later, so_far + gap);
                    pending.push((precedence.later, so_far + gap));
                }
            }
        }
        Ok(gaps)
    }

    /// The variable's least and largest value, if the presence holds. None if it cannot hold.
    pub fn range(&mut self, variable: usize, presence: Literal) -> Result<Option<(i64, i64)>> {
        Ok(self.assuming(presence)?.map(|engine| engine.range(variable)))
    }

    /// The precedences from `start` that might say where its task ends: those that always hold,
    /// and those of an equation.
    fn ends_of(&self, start: usize) -> impl Iterator<Item = Precedence<'a>> {
        let is_wanted = move |precedence: &Precedence| {
            let guard = precedence.inequality.guard;
            let is_way_back = |back: &Precedence| back.later == start && back.has(precedence.later);
            guard == Literal::TRUE || self.by_guard[&guard].iter().any(is_way_back)
        };
        self.leaving[start].iter().copied().filter(is_wanted)
    }

    fn direct_gap(
        &mut self,
        Precedence { inequality, later }: Precedence,
        earlier: usize,
        presence: Literal,
    ) -> Result<Option<i128>> {
        let mut gap = -inequality.limit;
        for &(x, a) in inequality.terms.iter().filter(|term| ![earlier, later].contains(&term.0)) {
            let Some((lower, upper)) = self.range(x, presence)? else { return Ok(None) };
            gap += a * i128::from(if a > 0 { lower } else { upper });
        }
        Ok(Some(gap))
    }

    fn holds_with(&mut self, guard: Literal, presence: Literal) -> Result<bool> {
        if guard == Literal::TRUE || guard == presence {
            return Ok(true);
        }
        Ok(self.assuming(presence)?.is_some_and(|engine| engine.holds(guard)))
    }

    fn assuming(&mut self, presence: Literal) -> Result<Option<&Aries<'a>>> {
        let engine = match &mut self.engine {
            Some(engine) => engine,
            none => none.insert(Aries::load(self.problem, self.control)?),
        };
        if self.assumed.is_none_or(|(assumed, _)| assumed != presence) {
            engine.report()?;
            let is_possible = engine.go_back(Mark::START)? && engine.assume(presence)?;
            self.assumed = Some((presence, is_possible));
        }
        Ok((self.assumed == Some((presence, true))).then_some(engine))
    }
}

impl Precedence<'_> {
    /// Whether the variable stands on its earlier side.
    fn has(&self, variable: usize) -> bool {
        self.inequality.terms.contains(&(variable, 1))
    }
}
