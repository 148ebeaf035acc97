//! The one record that says all that the rest of the program knows of a puzzle.
//!
//! The command and its flags, `compare`, the bundled models and the game are all made from it.
//! `toy.rs` is a small whole example.

use serde::Serialize;

use super::{Arguments, Found, Modelled, Reach, Rules};
use crate::base::control::Control;
use crate::base::count::Count;
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::solve::Run;

pub struct Descriptor<P: Rules> {
    pub about: About,
    /// The instance, and perhaps a warning. The arguments fit the parameters, and have their
    /// defaults.
    pub build: Build<P>,
    /// The most instructive first.
    pub formulations: &'static [Formulation<P>],
    pub search: Technique<P>,
    pub formula: Option<Technique<P>>,
    /// The first move of a cheapest way to finish from a position, if there is one.
    pub hint: Hint<P>,
    /// The formula's move with this number, found without those before it. None if there is no
    /// solution.
    pub nth_move: Option<NthMove<P>>,
    /// A longer solution is replayed only while it is written to a file.
    pub longest_replay: u64,
}

type Build<P> = fn(&Arguments, &Options) -> Result<(P, Option<Error>)>;
type Hint<P> = fn(&P, &<P as Rules>::State, &Control) -> Result<Option<<P as Rules>::Move>>;
type NthMove<P> = fn(&P, &Count) -> Result<Option<<P as Rules>::Move>>;
type Solve<P> = for<'p> fn(&'p P, &Control) -> Result<Found<'p, <P as Rules>::Move>>;
type SolveInRun<P> = for<'p> fn(&'p P, &Options, &mut Run) -> Result<Found<'p, <P as Rules>::Move>>;

pub struct About {
    pub name: &'static str,
    /// As a heading has it.
    pub title: &'static str,
    /// One line, for a list of commands.
    pub summary: &'static str,
    /// Arguments that show the command off.
    pub examples: &'static [&'static str],
    /// The first is the size of the standard instance.
    pub parameters: &'static [Parameter],
    /// What that size counts, on the axis of a chart.
    pub unit: &'static str,
    /// The same in one word, beside a control.
    pub size_label: &'static str,
    /// How the pieces move. The goal is the instance's to tell.
    pub rules: &'static str,
    /// The size that a game starts with.
    pub game_size: u64,
    pub handling: Handling,
}

/// How a player makes a move.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Handling {
    /// A piece makes its one legal move as soon as it is picked.
    Slid,
    /// A piece is picked, and then a free place.
    Placed,
    /// The same, but it may land on another.
    Stacked,
    /// A move is picked by its name.
    Named,
}

pub struct Parameter {
    pub name: &'static str,
    pub help: &'static str,
    pub kind: ParameterKind,
    /// It has a meaning only beside this other parameter.
    pub needs: Option<&'static str>,
    /// It cannot be given with this other parameter.
    pub excludes: Option<&'static str>,
}

pub enum ParameterKind {
    Size {
        default: &'static str,
    },
    /// It varies the standard instance, so `compare` takes it, and a game offers these values. The
    /// first is the default.
    Variant {
        offered: &'static [&'static str],
    },
    /// A value of this form, such as `ROW,COL`.
    Text {
        form: &'static str,
    },
    OneOf(&'static [&'static str]),
    Picture,
    Switch,
}

/// A way to solve an instance without a model.
pub struct Technique<P: Rules> {
    pub reach: fn(&P) -> Reach,
    pub solve: Solve<P>,
}

/// A model, and its contract with an instance.
pub struct Formulation<P: Rules> {
    pub file: ModelFile,
    pub reach: fn(&P) -> Reach,
    pub contract: Contract<P>,
}

pub enum Contract<P: Rules> {
    /// The file gets the instance as data.
    File(for<'p> fn(&'p P) -> Modelled<'p, P::Move>),
    /// The model is made from the rules, and solved. What is learnt of it goes into the run.
    Made(SolveInRun<P>),
}

pub struct ModelFile {
    /// Among the puzzle's formulations.
    pub name: &'static str,
    /// Among the bundled models.
    pub bundled_as: &'static str,
    pub text: &'static str,
    /// The size of a small instance, to try the model on.
    pub sample_size: u64,
    /// It has a step for each move, and is given more of them until a plan fits.
    pub has_horizon: bool,
    /// Where no formulation can take an instance, this one's limit is the one to name.
    pub reaches_furthest: bool,
    /// What a reader should know of a run with it.
    pub remark: Option<&'static str>,
}

impl Parameter {
    pub const fn new(name: &'static str, kind: ParameterKind, help: &'static str) -> Self {
        Self { name, help, kind, needs: None, excludes: None }
    }

    pub const fn needing(mut self, other: &'static str) -> Self {
        self.needs = Some(other);
        self
    }

    pub const fn excluding(mut self, other: &'static str) -> Self {
        self.excludes = Some(other);
        self
    }

    pub fn default(&self) -> Option<&'static str> {
        match self.kind {
            ParameterKind::Size { default } => Some(default),
            ParameterKind::Variant { offered } => offered.first().copied(),
            _ => None,
        }
    }
}

impl About {
    pub fn variants(&self) -> impl Iterator<Item = &'static Parameter> + use<> {
        let parameters = self.parameters.iter();
        parameters.filter(|parameter| matches!(parameter.kind, ParameterKind::Variant { .. }))
    }
}

impl ModelFile {
    pub const fn new(
        name: &'static str,
        bundled_as: &'static str,
        text: &'static str,
        sample_size: u64,
    ) -> Self {
        Self {
            name,
            bundled_as,
            text,
            sample_size,
            has_horizon: false,
            reaches_furthest: false,
            remark: None,
        }
    }
}
