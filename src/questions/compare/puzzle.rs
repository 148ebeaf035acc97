//! A puzzle and a range of sizes in, each method's run at each size out. The runs at one size are
//! judged as in a cross-check.

use std::ops::RangeInclusive;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::race::{Contender, Here, race};
use super::{Family, Findings, Heat, MOST_VALUES, Program, Setting, Subject, Trial, TrialRunner};
use crate::base::count::Count;
use crate::base::error::{Error, Result};
use crate::base::options::{Logic, Options};
use crate::base::source::Source;
use crate::input::lang::Data;
use crate::puzzles::own::OWN;
use crate::puzzles::{Approach, Arguments, Instance, Puzzle};
use crate::solve::{Method, Minimum, Rivals, Run};

/// What [`Puzzle::compare`] found.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
#[must_use]
pub struct Comparison {
    pub(crate) findings: Findings<Count>,
    #[serde(skip)]
    rounds: Vec<Round>,
}

/// The runs at one size, and what they prove together.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Round {
    /// The size.
    pub n: u64,
    /// One for each method that was still in the race.
    pub runs: Vec<Run>,
    /// What the bundled methods prove.
    pub minimum: Minimum,
    /// What is wrong with your own model, if anything.
    pub wrong_model: Option<String>,
    /// What the conjecture says.
    pub conjectured: Option<f64>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct PuzzleTrial {
    origin: Origin,
    approach: Approach,
    model: Option<Source>,
}

/// Where the instances come from.
#[derive(Clone, Serialize, Deserialize)]
enum Origin {
    Bundled(#[serde(serialize_with = "by_name", deserialize_with = "named")] Puzzle, Arguments),
    File(Source, Data),
}

fn by_name<S: Serializer>(puzzle: &Puzzle, serializer: S) -> Result<S::Ok, S::Error> {
    puzzle.name().serialize(serializer)
}

fn named<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Puzzle, D::Error> {
    Puzzle::named(&String::deserialize(deserializer)?).map_err(de::Error::custom)
}

impl Puzzle {
    /// Runs the methods side by side on the standard instance of each size. The time limit is for
    /// each run, and is 10 s unless the options have one.
    ///
    /// ```
    /// use puzzlemip::Options;
    /// use puzzlemip::puzzle::{CompareOptions, Puzzle};
    ///
    /// let guess = CompareOptions::new().conjecture("2*n - 5");
    /// let comparison = Puzzle::named("coins")?.compare(4..=8, &guess, &Options::new())?;
    /// assert_eq!(comparison.first_difference(), Some(8));
    /// # Ok::<(), puzzlemip::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there are no sizes or over 10,000, if the puzzle lacks a formulation that is named, or if
    /// the conjecture or your own model has a fault.
    pub fn compare(
        self,
        sizes: RangeInclusive<u64>,
        what: &CompareOptions,
        options: &Options,
    ) -> Result<Comparison, Error> {
        let findings = self.compare_on(&mut Here, sizes, what, None, options)?;
        Ok(Comparison { rounds: findings.heats.iter().filter_map(Round::of).collect(), findings })
    }

    pub(crate) fn compare_on(
        self,
        host: &mut dyn TrialRunner<PuzzleTrial>,
        sizes: RangeInclusive<u64>,
        what: &CompareOptions,
        program: Option<Program>,
        options: &Options,
    ) -> Result<Findings<Count>> {
        if sizes.is_empty() || sizes.end() - sizes.start() >= MOST_VALUES {
            return Err(Error::invalid(format!(
                "expected a rising range of up to {MOST_VALUES} sizes"
            )));
        }
        self.variant_of_size(*sizes.end(), &what.variant)?;
        let origin = Origin::Bundled(self, what.variant.clone());
        let contenders = what.contenders(self, &origin, options)?;
        self.variant_of_size(*sizes.start(), &what.variant)?;
        let subject = Subject {
            puzzle: Some(self),
            parameters: vec!["n".to_owned()],
            settings: sizes.map(Setting::Size).collect(),
            grows: true,
            names: contenders
                .iter()
                .filter_map(|contender| contender.blank.model.clone())
                .collect(),
            conjecture: what.conjecture.clone(),
            wants_a_guess: what.wants_a_guess,
            constants: Vec::new(),
        };
        race(subject, contenders, program, host, options)
    }
}

impl CompareOptions {
    /// For a puzzle file with its data.
    pub(crate) fn run_on_a_file(
        &self,
        host: &mut dyn TrialRunner<PuzzleTrial>,
        (source, data): (Source, Data),
        family: &Family,
        program: Option<Program>,
        options: &Options,
    ) -> Result<Findings<Count>> {
        let subject = Subject {
            puzzle: Some(OWN),
            conjecture: self.conjecture.clone(),
            wants_a_guess: self.wants_a_guess,
            ..Subject::of(family, &data)?
        };
        subject.check_n_is_clear(&source, options)?;
        race(
            subject,
            self.contenders(OWN, &Origin::File(source, data), options)?,
            program,
            host,
            options,
        )
    }

    fn contenders(
        &self,
        puzzle: Puzzle,
        origin: &Origin,
        options: &Options,
    ) -> Result<Vec<Contender<PuzzleTrial>>> {
        let contender = |(approach, logic, model): Entrant| {
            let options = options.clone().logic(logic);
            let blank = Run::unfinished(puzzle, approach, model.as_ref(), &options);
            let choice = puzzle.choice(approach, options.wording);
            Contender {
                trial: PuzzleTrial { origin: origin.clone(), approach, model },
                options,
                blank,
                choice,
            }
        };
        Ok(self.entrants(puzzle, options.settings.logic)?.into_iter().map(contender).collect())
    }
}

impl Trial for PuzzleTrial {
    const NAME: &str = "trial";
    const RIVALS: Rivals = Rivals::Methods;
    type Cost = Count;

    fn run(&self, values: &[(String, String)], options: &Options) -> Result<Run> {
        let instance = match &self.origin {
            Origin::Bundled(puzzle, variant) => {
                let size = values.first().and_then(|(_, size)| size.parse().ok());
                puzzle.variant_of_size(
                    size.ok_or_else(|| Error::invalid("a size is a whole number"))?,
                    variant,
                )?
            }
            Origin::File(source, data) => {
                let data =
                    values.iter().fold(data.clone(), |data, (name, value)| data.set(name, value));
                Instance::load(source.clone(), &data, options)?
            }
        };
        let mut run = instance.run_within_reach(self.approach, self.model.as_ref(), options)?;
        run.warnings.extend(instance.warnings().iter().map(Error::one_line));
        Ok(run)
    }
}

fn size(setting: &Setting) -> Option<u64> {
    if let Setting::Size(size) = setting { Some(*size) } else { None }
}

impl Round {
    fn of(heat: &Heat<Count>) -> Option<Self> {
        let Heat { setting, runs, minimum, wrong_model, conjectured } = heat.clone();
        Some(Self { n: size(&setting)?, runs, minimum, wrong_model, conjectured })
    }
}

impl Comparison {
    /// By rising size. If the comparison was stopped, the last sizes are missing.
    pub fn rounds(&self) -> &[Round] {
        &self.rounds
    }

    /// Whether no method contradicts another, your own model included.
    pub fn agree(&self) -> bool {
        self.findings.agree()
    }

    /// The least size at which the conjecture or your own model is shown to be wrong. They are
    /// right at every size only if [none is undecided](Comparison::first_undecided) either.
    pub fn first_difference(&self) -> Option<u64> {
        size(self.findings.first_difference()?)
    }

    /// The least size that no method decided.
    pub fn first_undecided(&self) -> Option<u64> {
        size(self.findings.first_undecided()?)
    }

    /// Whether it was stopped before the last size.
    pub fn was_stopped(&self) -> bool {
        self.findings.was_interrupted
    }

    /// On the methods that were left out, in words.
    pub fn notes(&self) -> &[String] {
        &self.findings.notes
    }
}

/// What [`Puzzle::compare`] runs, and what it holds to the optimum.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct CompareOptions {
    methods: Vec<Method>,
    formulations: Vec<String>,
    logics: Vec<Logic>,
    model: Option<Source>,
    pub(super) conjecture: Option<String>,
    pub(super) variant: Arguments,
    wants_a_guess: bool,
}

/// A method with its linearisation, and the user's model that stands in for its own.
type Entrant = (Approach, Logic, Option<Source>);

impl CompareOptions {
    /// Every formulation, and every method but [`Method::Cp`].
    pub fn new() -> Self {
        Self::default()
    }

    /// Only these methods.
    pub fn methods(mut self, methods: impl IntoIterator<Item = Method>) -> Self {
        self.methods.extend(methods);
        self
    }

    /// Only these of the puzzle's [formulations](Puzzle::formulations).
    pub fn formulations(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.formulations.extend(names.into_iter().map(Into::into));
        self
    }

    /// Runs each model with each of these linearisations, and not only with the options' own.
    pub fn logics(mut self, logics: impl IntoIterator<Item = Logic>) -> Self {
        self.logics.extend(logics);
        self
    }

    /// Puts your own model in the place of the first formulation.
    pub fn model(self, model: Source) -> Self {
        Self { model: Some(model), ..self }
    }

    /// Tests a formula in `n` for the optimum, such as `floor(n*(n+1)/6)`.
    pub fn conjecture(self, formula: &str) -> Self {
        Self { conjecture: Some(formula.to_owned()), ..self }
    }

    /// Looks for the [rule](Comparison::guess) in the optima.
    pub fn guess(self, wants_a_guess: bool) -> Self {
        Self { wants_a_guess, ..self }
    }

    /// Gives the instances further arguments beside their size, such as `posts`.
    pub fn arguments(self, variant: Arguments) -> Self {
        Self { variant, ..self }
    }

    pub(super) fn entrants(&self, puzzle: Puzzle, logic: Logic) -> Result<Vec<Entrant>> {
        let runs = |method: Method| self.methods.is_empty() || self.methods.contains(&method);
        let runs_cp = self.methods.contains(&Method::Cp);
        let mips: Vec<Approach> = match &self.formulations[..] {
            [] if self.model.is_some() => puzzle.mips().take(1).collect(),
            [] if runs(Method::Mip) || runs_cp => puzzle.mips().collect(),
            named => named.iter().map(|name| puzzle.formulation(name)).collect::<Result<_>>()?,
        };
        let logics = if self.logics.is_empty() { &[logic] } else { &self.logics[..] };
        let mut entrants = Vec::new();
        for (position, approach) in mips.into_iter().enumerate() {
            let model = if position == 0 { self.model.as_ref() } else { None };
            if runs(Method::Mip) || !runs_cp {
                for &logic in logics {
                    entrants.push((approach, logic, model.cloned()));
                }
            }
            if runs_cp {
                let approach = approach.by_cp();
                entrants.push((approach, logic, model.cloned()));
            }
        }
        // A user's model is always held to another method.
        let needs_referee = self.model.is_some() && !runs(Method::Search) && !runs(Method::Formula);
        for approach in [Approach::Search, Approach::Formula] {
            let is_there = puzzle.runs_unasked(approach.method()) || !self.methods.is_empty();
            if needs_referee || (is_there && runs(approach.method())) {
                entrants.push((approach, logic, None));
            }
        }
        Ok(entrants)
    }
}
