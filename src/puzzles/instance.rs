//! One instance of any puzzle. Past this file, nothing knows a puzzle's types for positions and
//! moves.

use std::fmt;

use super::descriptor::Contract;
use super::game::{self, Turn, View};
use super::playback::{Playback, Solution};
use super::rules::{Judgement, judge_moves};
use super::run::run;
use super::{Approach, Description, Descriptor, Facts, Move, Played, Puzzle, Reach, Rules};
use crate::base::count::Count;
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::source::Source;
use crate::solve::Run;

const MOST_PIECES_DRAWN: f64 = 10_000.0;

/// One instance of a [`Puzzle`], such as the triangle of seven rows.
pub struct Instance {
    pub(crate) puzzle: Puzzle,
    pub(crate) inner: Box<dyn AnyInstance>,
    pub(super) warnings: Vec<Error>,
}

/// One method's run, and what it found.
pub(crate) struct Attempt<'p> {
    pub run: Run,
    pub facts: Facts,
    pub solution: Option<Box<dyn Playback + 'p>>,
}

pub(crate) trait AnyInstance: Send + Sync {
    fn title(&self) -> String;
    fn goal(&self) -> String;
    fn pieces(&self) -> f64;
    /// What there is to say without a solution.
    fn describe(&self) -> Description;
    fn reach(&self, approach: Approach) -> Reach;
    /// `model` stands in for the bundled file of a MIP.
    fn attempt(
        &self,
        approach: Approach,
        model: Option<&Source>,
        options: &Options,
    ) -> Result<Attempt<'_>>;
    /// What this approach's model gets, as JSON.
    fn data(&self, approach: Approach, horizon: u64) -> Option<String>;
    fn judge(&self, moves: &Source) -> Result<Judgement>;
    fn nth_move(&self, number: &Count) -> Result<Option<Played>>;
    fn view(&self, turn: &Turn, options: &Options) -> Result<View>;
}

pub(super) struct Described<P: Rules> {
    pub descriptor: &'static Descriptor<P>,
    pub rules: P,
}

impl<P: Rules> AnyInstance for Described<P> {
    fn title(&self) -> String {
        self.rules.title()
    }

    fn goal(&self) -> String {
        self.rules.goal()
    }

    fn pieces(&self) -> f64 {
        self.rules.pieces()
    }

    fn describe(&self) -> Description {
        self.rules.describe(None)
    }

    fn reach(&self, approach: Approach) -> Reach {
        let Descriptor { formulations, search, formula, .. } = self.descriptor;
        let reach = match approach {
            Approach::Mip(position) | Approach::Cp(position) => {
                formulations.get(position).map(|formulation| formulation.reach)
            }
            Approach::Search => Some(search.reach),
            Approach::Formula => formula.as_ref().map(|formula| formula.reach),
        };
        match reach {
            Some(reach) => reach(&self.rules),
            None => Reach::Beyond("this puzzle has none".to_owned()),
        }
    }

    fn attempt(
        &self,
        approach: Approach,
        model: Option<&Source>,
        options: &Options,
    ) -> Result<Attempt<'_>> {
        let (run, found) = run(self.descriptor, &self.rules, approach, model, options)?;
        let solution = found.plan.map(|plan| Box::new(Solution { rules: &self.rules, plan }) as _);
        Ok(Attempt { run, facts: found.facts, solution })
    }

    fn data(&self, approach: Approach, horizon: u64) -> Option<String> {
        let Approach::Mip(position) = approach else { return None };
        let Contract::File(modelled) = self.descriptor.formulations.get(position)?.contract else {
            return None;
        };
        Some((modelled(&self.rules).data)(horizon))
    }

    fn judge(&self, moves: &Source) -> Result<Judgement> {
        judge_moves(&self.rules, moves)
    }

    fn nth_move(&self, number: &Count) -> Result<Option<Played>> {
        let Some(nth_move) = self.descriptor.nth_move else {
            return Err(Error::invalid("this puzzle has no formula for a single move"));
        };
        Ok(nth_move(&self.rules, number)?.map(|step| step.played()))
    }

    fn view(&self, turn: &Turn, options: &Options) -> Result<View> {
        game::view(self.descriptor, &self.rules, turn, options)
    }
}

impl Instance {
    /// One method's run. An instance that is beyond it is an error of the kind `TooLarge`.
    pub(crate) fn run_within_reach(
        &self,
        approach: Approach,
        model: Option<&Source>,
        options: &Options,
    ) -> Result<Run> {
        if let Reach::Beyond(limit) = self.inner.reach(approach) {
            return Err(Error::too_large(limit));
        }
        Ok(self.inner.attempt(approach, model, options)?.run)
    }

    /// Such as "a triangle of 7 rows".
    pub fn title(&self) -> String {
        self.inner.title()
    }

    pub(crate) fn rules_in_words(&self) -> String {
        format!("{} {}", self.inner.goal(), self.puzzle.about().rules).trim().to_owned()
    }

    /// What was guessed in reading it, where that changes the answer.
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }

    pub(crate) fn check_drawable(&self) -> Result<()> {
        if self.inner.pieces() <= MOST_PIECES_DRAWN {
            return Ok(());
        }
        let title = self.title();
        let message =
            format!("{title} is past the limit of {MOST_PIECES_DRAWN} pieces in a picture");
        Err(Error::too_large(message))
    }
}

impl fmt::Debug for Instance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Instance").field(&self.title()).finish()
    }
}
