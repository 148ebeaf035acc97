//! A puzzle that a file states by its rules.
//!
//! `play` holds moves to those rules, and `look` shows a position. Two methods solve it, and share
//! nothing but the rules: `search` visits the positions, and `horizon` has a solver work on the
//! time-indexed model of `steps`.

mod clash;
mod horizon;
mod look;
mod packing;
mod play;
mod search;
mod steps;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::descriptor::{Contract, Formulation, Technique};
use super::instance::Described;
use super::{About, Descriptor, Handling, Instance, ModelFile, Puzzle, Reach};
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::source::Source;
use crate::input::lang::{Data, Program};
use crate::model::Model;

pub use search::COUNT;

/// With more moves than this, a step of the model is large.
const MOST_MOVES_IF_QUICK: usize = 200;

pub static OWN: Puzzle = Puzzle(&DESCRIPTOR);

static DESCRIPTOR: Descriptor<Stated> = Descriptor {
    about: About {
        name: "puzzle",
        title: "A puzzle",
        summary: "",
        examples: &[],
        parameters: &[],
        unit: "",
        size_label: "",
        rules: "",
        game_size: 0,
        handling: Handling::Named,
    },
    build: |_, _| Err(Error::invalid("a puzzle file is read by `Instance::load`")),
    formulations: &[Formulation {
        file: ModelFile { has_horizon: true, ..ModelFile::new("steps", "", "", 0) },
        reach: |puzzle| match puzzle.program.rules.possible_moves().count() {
            ..=MOST_MOVES_IF_QUICK => Reach::Quick,
            _ => Reach::Slow,
        },
        contract: Contract::Made(horizon::solve),
    }],
    search: Technique {
        reach: |_| Reach::Quick,
        solve: |puzzle, control| search::cheapest(puzzle, &puzzle.program.rules.start, control),
    },
    formula: None,
    hint: |puzzle, position, control| Ok(search::cheapest(puzzle, position, control)?.first_move()),
    nth_move: None,
    longest_replay: u64::MAX,
};

pub struct Stated {
    program: Program,
    /// By their names, without blanks or quotes.
    moves: FxHashMap<String, Vec<usize>>,
    /// For their limits. Nothing stops work under these.
    options: Options,
}

/// One of the moves that the file declares.
#[derive(Clone)]
pub struct NamedMove {
    number: usize,
    name: Arc<str>,
}

impl Stated {
    fn of(program: Program, options: &Options) -> Result<Self> {
        clash::check(&program, options)?;
        let mut moves = FxHashMap::<String, Vec<usize>>::default();
        for number in 0..program.rules.moves.len() {
            moves
                .entry(play::bare(&program.rules.move_names.get(number)))
                .or_default()
                .push(number);
        }
        Ok(Self {
            program,
            moves,
            options: Options { control: options.control.without_an_end(), ..options.clone() },
        })
    }

    fn named(&self, number: usize) -> NamedMove {
        NamedMove { number, name: self.program.rules.move_names.get(number).into() }
    }
}

/// The model whose solutions are the plans of at most this many moves.
pub fn time_indexed(program: &Program, horizon: u64, options: &Options) -> Result<Model> {
    clash::check(program, options)?;
    Ok(steps::Steps::of(program, horizon, options)?.model)
}

impl Instance {
    /// Reads a text that begins with `puzzle`, and states a position, its moves and its goal.
    ///
    /// ```
    /// use puzzlemip::puzzle::{Instance, Request};
    /// use puzzlemip::{Data, Options, Source};
    ///
    /// let options = Options::new();
    /// let rules = Source::bundled("puzzles/toads")?;
    /// let toads = Instance::load(rules, &Data::new().set("n", 2), &options)?;
    /// let checked = toads.solve(&Request::new(), &options)?;
    /// assert_eq!(checked.optimum(), Some(&8u8.into()));
    /// # Ok::<(), puzzlemip::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the text is no puzzle, if it or the data has a fault, or if a [`Limit`](crate::Limit) is
    /// passed.
    pub fn load(source: Source, data: &Data, options: &Options) -> Result<Self, Error> {
        let (name, options) = (source.name.clone(), options.started());
        let program = Program::load(source, data, &options)?;
        if !program.is_puzzle() {
            return Err(
                Error::invalid("this is a model, and a puzzle begins with `puzzle`").in_file(&name)
            );
        }
        // A slip in the output statements shows now, and not in the middle of a plan.
        let warnings =
            [&program.warnings[..], &program.output(&program.rules.start, &options)?.warnings]
                .concat();
        let inner =
            Box::new(Described { descriptor: &DESCRIPTOR, rules: Stated::of(program, &options)? });
        Ok(Self { puzzle: OWN, inner, warnings })
    }
}
