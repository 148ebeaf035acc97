//! A puzzle and a range of sizes in, each method's run at each size out.
//!
//! A method that runs out of time is dropped from the larger sizes. The runs at one size are judged
//! as in a cross-check.

mod plan;
mod report;

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

pub use plan::{CompareOptions, Trial};
pub use report::{Comparison, Round};

use super::judge::{Ruling, judge};
use super::{Puzzle, Run};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::options::Options;
use plan::Contender;

pub const MOST_SIZES: u64 = 10_000;
const TIME_FOR_EACH: Duration = Duration::from_secs(10);
/// A run without a proof that took this share of its time has run out of it.
const NEARLY_ALL_THE_TIME: f64 = 0.95;

/// Where the trials are run, and who is told of them.
pub trait Host {
    /// The plan is sound, and the first trial is next.
    fn begin(&mut self) {}
    /// Runs a trial under the options' time limit, which has not started. None if it crashed.
    fn run(&mut self, trial: &Trial, name: &str, options: &Options) -> Result<Option<Run>>;
    fn finished(&mut self, _size: u64, _run: &Run) {}
}

struct InThisProcess(Puzzle);

impl Host for InThisProcess {
    fn run(&mut self, trial: &Trial, _: &str, options: &Options) -> Result<Option<Run>> {
        trial.run(self.0, &options.started()).map(Some)
    }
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
        self.compare_on(&mut InThisProcess(self), sizes, what, options)
    }

    pub(crate) fn compare_on(
        self,
        host: &mut dyn Host,
        sizes: RangeInclusive<u64>,
        what: &CompareOptions,
        options: &Options,
    ) -> Result<Comparison> {
        if sizes.is_empty() || sizes.end() - sizes.start() >= MOST_SIZES {
            return Err(Error::invalid(format!(
                "expected a rising range of up to {MOST_SIZES} sizes"
            )));
        }
        self.variant_of_size(*sizes.end(), &what.variant)?;
        let contenders = what.contenders(self, options.settings.logic)?;
        self.variant_of_size(*sizes.start(), &what.variant)?;
        let guesses = sizes.clone().map(|size| what.conjectured(size, options));
        let guesses = guesses.collect::<Result<Vec<_>>>()?;

        host.begin();
        let comparison = Comparison::new(self, sizes.clone(), what.conjecture.clone());
        let mut race = Race { puzzle: self, host, what, options, contenders, comparison };
        for (size, conjectured) in sizes.zip(guesses) {
            if race.is_interrupted() {
                break;
            }
            race.round(size, conjectured)?;
        }
        race.is_interrupted();
        Ok(race.comparison)
    }
}

struct Race<'a> {
    puzzle: Puzzle,
    host: &'a mut dyn Host,
    what: &'a CompareOptions,
    options: &'a Options,
    /// Those that are still in it.
    contenders: Vec<Contender>,
    comparison: Comparison,
}

impl Race<'_> {
    fn is_interrupted(&mut self) -> bool {
        self.comparison.was_interrupted |= self.options.control.check("comparing").is_err();
        self.comparison.was_interrupted
    }

    fn round(&mut self, size: u64, conjectured: Option<f64>) -> Result<()> {
        let mut runs = Vec::new();
        for contender in std::mem::take(&mut self.contenders) {
            if self.is_interrupted() {
                break;
            }
            match self.run(size, &contender) {
                Ok(run) if !run.status.is_proved() && self.is_interrupted() => {}
                Ok(run) => {
                    self.host.finished(size, &run);
                    if run.note.is_none() {
                        self.contenders.push(contender);
                    }
                    runs.push(run);
                }
                Err(limit) if limit.kind() == ErrorKind::TooLarge => {
                    let choice = self.puzzle.choice(contender.approach, self.options.wording);
                    let note = format!("From n = {size} on, `{choice}` is left out: {limit}.");
                    self.comparison.notes.push(note);
                }
                Err(error) => return Err(error),
            }
        }
        let Ruling { minimum, wrong_model } = judge(&runs);
        self.comparison.rounds.push(Round { n: size, runs, minimum, wrong_model, conjectured });
        Ok(())
    }

    /// A run that did not finish has a note.
    fn run(&mut self, size: u64, contender: &Contender) -> Result<Run> {
        let limit = self.options.settings.time_limit.unwrap_or(TIME_FOR_EACH);
        let options = self.options.clone().logic(contender.logic).time_limit(limit);
        let unfinished =
            Run::unfinished(self.puzzle, contender.approach, contender.model.as_ref(), &options);
        let trial =
            Trial { size, variant: self.what.variant.clone(), contender: contender.clone() };
        let started = Instant::now();
        let note = match self.host.run(&trial, &unfinished.name(), &options) {
            Ok(Some(mut run)) => {
                let took_it_all = run.seconds >= NEARLY_ALL_THE_TIME * limit.as_secs_f64();
                if took_it_all && !run.status.is_proved() && run.fault.is_none() {
                    run.note = Some("out of time".to_owned());
                }
                return Ok(run);
            }
            Ok(None) => "ended abnormally",
            Err(error) if error.is_stop() => "out of time",
            Err(error) => return Err(error),
        };
        Ok(Run {
            seconds: started.elapsed().as_secs_f64(),
            note: Some(note.to_owned()),
            ..unfinished
        })
    }
}
