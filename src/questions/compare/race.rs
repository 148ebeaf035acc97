//! Runs each contender at each value, under a time limit of its own.
//!
//! Where the values are growing sizes, one that gets no proof is dropped from the larger ones.

use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::setting::finite;
use super::{Ending, Findings, Heat, Program, Setting, Subject};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::options::Options;
use crate::base::source::Source;
use crate::input::lang::Program as Language;
use crate::puzzles::Puzzle;
use crate::solve::{Cost, Rivals, Ruling, Run, judge};

const TIME_FOR_EACH: Duration = Duration::from_secs(10);
/// A run without a proof that took this share of its time has run out of it.
const NEARLY_ALL_THE_TIME: f64 = 0.95;

/// One contender's work, as plain data that another process can do.
pub trait Trial: Clone + Serialize + DeserializeOwned {
    const NAME: &str;
    const RIVALS: Rivals;
    type Cost: Cost;

    /// With each parameter at its value. If that is beyond the contender, the error is of the kind
    /// `TooLarge`.
    fn run(&self, values: &[(String, String)], options: &Options) -> Result<Run<Self::Cost>>;
}

pub struct Contender<T: Trial> {
    pub trial: T,
    /// With its linearisation and its engine.
    pub options: Options,
    /// What is known of its run before that starts.
    pub blank: Run<T::Cost>,
    /// How a user asks for it.
    pub choice: String,
}

/// Where the trials are run, and who is told of them. By default that is here, and nobody.
pub trait TrialRunner<T: Trial> {
    /// The plan is sound, and the first trial is next.
    fn begin(&mut self, _: &Subject) {}

    /// Runs a trial under the options' time limit, which has not started. None if it crashed.
    fn run(
        &mut self,
        trial: &T,
        values: &[(String, String)],
        _name: &str,
        options: &Options,
    ) -> Result<Option<Run<T::Cost>>> {
        trial.run(values, &options.started()).map(Some)
    }

    fn run_program(&mut self, _words: &[String], _limit: Duration) -> Result<Ending> {
        Err(Error::invalid("only the command line starts other programs"))
    }

    fn finished(&mut self, _: &Setting, _: &Run<T::Cost>) {}
}

pub struct Here;

impl<T: Trial> TrialRunner<T> for Here {}

struct Race<'a, T: Trial> {
    host: &'a mut dyn TrialRunner<T>,
    options: &'a Options,
    /// Those that are still in it.
    contenders: Vec<Contender<T>>,
    program: Option<Program>,
    findings: Findings<T::Cost>,
}

pub fn race<T: Trial>(
    subject: Subject,
    contenders: Vec<Contender<T>>,
    program: Option<Program>,
    host: &mut dyn TrialRunner<T>,
    options: &Options,
) -> Result<Findings<T::Cost>> {
    if subject.wants_a_guess && subject.parameters.len() != 1 {
        return Err(Error::invalid("a rule is guessed from the values of exactly one parameter"));
    }
    let guesses = subject.settings.iter().map(|setting| conjectured(&subject, setting, options));
    let guesses = guesses.collect::<Result<Vec<_>>>()?;
    host.begin(&subject);
    let settings = subject.settings.clone();
    let mut race = Race { host, options, contenders, program, findings: Findings::new(subject) };
    for (setting, conjectured) in settings.into_iter().zip(guesses) {
        if race.is_interrupted() {
            break;
        }
        let mut runs = race.runs_at(&setting)?;
        let Ruling { minimum, wrong_model } = judge(&runs, T::RIVALS);
        runs.extend(race.program_at(&setting)?);
        race.findings.heats.push(Heat { setting, runs, minimum, wrong_model, conjectured });
    }
    race.is_interrupted();
    Ok(race.findings)
}

fn conjectured(subject: &Subject, setting: &Setting, options: &Options) -> Result<Option<f64>> {
    let Some(formula) = &subject.conjecture else { return Ok(None) };
    let text = Source::new("the conjecture", formula);
    let names = subject.names_at(setting);
    let numbers = names.iter().filter_map(|(name, value)| Some((name.as_str(), finite(value)?)));
    Language::function_of(&text, &numbers.collect::<Vec<_>>(), options)
        .map(Some)
        .map_err(|error| error.during(&format!("at {}", subject.at(setting))))
}

impl<T: Trial> Race<'_, T> {
    fn is_interrupted(&mut self) -> bool {
        self.findings.was_interrupted |= self.options.control.check("comparing").is_err();
        self.findings.was_interrupted
    }

    fn limit(&self) -> Duration {
        self.options.settings.time_limit.unwrap_or(TIME_FOR_EACH)
    }

    fn runs_at(&mut self, setting: &Setting) -> Result<Vec<Run<T::Cost>>> {
        let grows = self.findings.subject.grows;
        let at = self.findings.subject.at(setting);
        let mut runs = Vec::new();
        for contender in std::mem::take(&mut self.contenders) {
            if self.is_interrupted() {
                break;
            }
            let goes_on = match self.run(setting, &contender) {
                Ok(run) if !run.status.is_proved() && self.is_interrupted() => false,
                Ok(run) => {
                    self.host.finished(setting, &run);
                    self.note_dominance(&at, &run);
                    let has_finished = run.note.is_none();
                    runs.push(run);
                    has_finished
                }
                Err(limit) if limit.kind() == ErrorKind::TooLarge => {
                    let when = if grows { format!("From {at} on") } else { format!("At {at}") };
                    self.findings
                        .notes
                        .push(format!("{when}, `{}` is left out: {limit}.", contender.choice));
                    false
                }
                Err(error) if self.has_run_its_model(&contender, &runs) => {
                    // A fault at the very first value is likely to come at each.
                    let is_for_good = self.findings.heats.is_empty();
                    let when =
                        if is_for_good { format!("From {at} on") } else { format!("At {at}") };
                    self.findings.notes.push(format!(
                        "{when}, `{}` is left out: {}.",
                        contender.choice,
                        error.with_its_hint()
                    ));
                    if is_for_good {
                        continue;
                    }
                    true
                }
                Err(error) => return Err(error.during(&format!("at {at}"))),
            };
            if goes_on || !grows {
                self.contenders.push(contender);
            }
        }
        Ok(runs)
    }

    /// Dominance changes a run's time and nodes, so the first run of each model that has it says
    /// so.
    fn note_dominance(&mut self, at: &str, run: &Run<T::Cost>) {
        let is_like_it =
            |other: &Run<T::Cost>| other.dominance.is_some() && other.name() == run.name();
        let is_first = !self.findings.runs().any(|(_, other)| is_like_it(other));
        if let Some(dominance) = run.dominance.as_ref().filter(|_| is_first) {
            let notice = dominance.notice(self.options.wording);
            self.findings.notes.push(format!("In `{}`, first at {at}: {notice}", run.name()));
        }
    }

    /// If so, an error is one of this value or this engine, and must not cost the other runs.
    fn has_run_its_model(&self, contender: &Contender<T>, now: &[Run<T::Cost>]) -> bool {
        let mut runs = self.findings.runs().map(|(_, run)| run).chain(now);
        self.findings.subject.puzzle.is_none_or(Puzzle::is_from_a_file)
            && runs.any(|run| run.formulation == contender.blank.formulation)
    }

    /// A run that did not finish has a note.
    fn run(&mut self, setting: &Setting, contender: &Contender<T>) -> Result<Run<T::Cost>> {
        let limit = self.limit();
        let options = contender.options.clone().time_limit(limit);
        let name = format!("{}, {}", self.findings.subject.at(setting), contender.blank.name());
        let started = Instant::now();
        let values = self.findings.subject.values_at(setting);
        let note = match self.host.run(&contender.trial, &values, &name, &options) {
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
        let seconds = started.elapsed().as_secs_f64();
        Ok(Run { seconds, note: Some(note.to_owned()), ..contender.blank.clone() })
    }

    fn program_at(&mut self, setting: &Setting) -> Result<Option<Run<T::Cost>>> {
        let is_interrupted = self.is_interrupted();
        let Some(program) = self.program.as_ref().filter(|_| !is_interrupted) else {
            return Ok(None);
        };
        let words = program.words_with(&self.findings.subject.names_at(setting));
        let started = Instant::now();
        let limit = self.limit();
        let run = self.host.run_program(&words, limit)?.into_run(started.elapsed().as_secs_f64());
        if self.is_interrupted() && !run.status.is_proved() {
            return Ok(None);
        }
        self.host.finished(setting, &run);
        if run.note.is_some() && self.findings.subject.grows {
            self.program = None;
        }
        Ok(Some(run))
    }
}
