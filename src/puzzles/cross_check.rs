//! Chooses the methods that suit an instance, runs them, and compares their answers.

use std::fmt;
use std::io::{self, Write};
use std::time::Duration;

use serde::{Serialize, Serializer};

use super::instance::Attempt;
use super::playback::Playback;
use super::request::DataRequest;
use super::{Approach, Description, Facts, Film, Instance, Played, Reach, Request};
use crate::base::count::Count;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::options::Options;
use crate::base::remedy::Wording;
use crate::base::text::joined;
use crate::model::Status;
use crate::solve::{Method, Minimum, Rivals, Ruling, Run, judge};

/// Without a time limit, a method that nobody asked for gets this long, in case its size misleads.
const UNASKED_TIME: Duration = Duration::from_secs(6);
/// The sizes of a puzzle file say little. So once it is solved, a further method gets only this
/// long, however much time is left.
const TIME_TO_CONFIRM: Duration = Duration::from_secs(2);
const MOST_MOVES_LISTED: u64 = 100_000;
/// Of pieces times moves.
const MOST_ANIMATED: f64 = 1e7;

/// What [`Instance::solve`] found.
#[must_use]
pub struct CrossCheck<'i> {
    pub(crate) instance: &'i Instance,
    ruling: Ruling,
    runs: Vec<Run>,
    left_out: Vec<LeftOut>,
    solution: Option<Box<dyn Playback + 'i>>,
    moves: Option<Vec<Played>>,
    facts: Facts,
    /// The instance and its solution, drawn in characters.
    pub(crate) description: Description,
    pub(crate) nth_move: Option<(Count, Played)>,
    pub(crate) notes: Vec<String>,
    wording: Wording,
}

/// A method that did not run.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct LeftOut {
    /// The method.
    pub method: Method,
    /// Its limit, or that it would be slow.
    pub reason: String,
}

impl Instance {
    /// Runs the methods, none of which sees another's answer, replays their moves by the rules, and
    /// compares them.
    ///
    /// # Errors
    ///
    /// If a method that is asked for cannot take the instance, if none is quick, or if your own
    /// model has a fault. Methods that disagree are an answer: [`Minimum::Disputed`].
    pub fn solve(&self, request: &Request, options: &Options) -> Result<CrossCheck<'_>, Error> {
        let mut request = request.clone();
        let mut nth_move = None;
        if let Some(number) = &request.nth_move
            && let Some(played) = self.inner.nth_move(number)?
        {
            nth_move = Some((number.clone(), played));
            request.count_only = true;
            if request.methods.is_empty() {
                request.methods.push(Method::Formula);
            }
        }
        let mut checked = self.cross_check(&request, &options.started())?;
        checked.nth_move = nth_move;
        if !request.count_only {
            checked.list_moves();
        }
        checked.notes = checked.notes_for(&request);
        Ok(checked)
    }

    fn cross_check(&self, request: &Request, options: &Options) -> Result<CrossCheck<'_>> {
        let (attempts, left_out) = self.attempts(request, options)?;
        let runs: Vec<Run> = attempts.iter().rev().map(|attempt| attempt.run.clone()).collect();
        let ruling = judge(&runs, Rivals::Methods);
        let mut solution = None;
        let mut facts = Facts::default();
        for attempt in attempts {
            if ruling.minimum.dispute().is_none()
                && attempt.run.optimum.as_ref() == ruling.minimum.cost()
            {
                solution = solution.or(attempt.solution);
                facts.extend(attempt.facts);
            }
        }
        Ok(CrossCheck {
            instance: self,
            ruling,
            runs,
            left_out,
            solution,
            moves: None,
            facts,
            description: Description::default(),
            nth_move: None,
            notes: Vec::new(),
            wording: options.wording,
        })
    }

    fn attempts(
        &self,
        request: &Request,
        options: &Options,
    ) -> Result<(Vec<Attempt<'_>>, Vec<LeftOut>)> {
        let mut attempts = Vec::new();
        let mut left_out = Vec::new();
        // The quickest goes first, so that a stop loses the least.
        for method in [Method::Formula, Method::Search, Method::Cp, Method::Mip] {
            let is_asked = request.asks_for(method);
            // A user's model is always held to another method, or a wrong one could be called
            // optimal.
            let needs_referee = request.model.is_some() && attempts.is_empty();
            let is_welcome =
                self.puzzle.runs_unasked(method) && (request.methods.is_empty() || needs_referee);
            if !is_asked && !is_welcome {
                continue;
            }
            let approach = request.approach(self, method)?;
            let choice = self.puzzle.choice(approach, options.wording);
            match (self.inner.reach(approach), is_asked) {
                (Reach::Beyond(limit), true) => {
                    let message = format!("`{choice}` cannot solve {}: {limit}", self.title());
                    return Err(self.refusal(message, options.wording));
                }
                (Reach::Beyond(reason), false) => left_out.push(LeftOut { method, reason }),
                (Reach::Slow, false) => {
                    let reason = format!("it would take a while; {choice} runs it");
                    left_out.push(LeftOut { method, reason });
                }
                (Reach::Quick, _) | (Reach::Slow, true) => {
                    let is_solved = attempts.iter().any(|it: &Attempt| it.run.status.is_proved());
                    let limit = if is_asked && !request.is_optional {
                        None
                    } else if is_solved && self.puzzle.is_from_a_file() {
                        Some(TIME_TO_CONFIRM)
                    } else {
                        options.control.deadline.is_none().then_some(UNASKED_TIME)
                    };
                    attempts.push(self.attempt(approach, request, limit, options)?);
                }
            }
        }
        if attempts.is_empty() {
            return Err(
                self.refusal(format!("no method is quick for {}", self.title()), options.wording)
            );
        }
        Ok((attempts, left_out))
    }

    fn attempt(
        &self,
        approach: Approach,
        request: &Request,
        limit: Option<Duration>,
        options: &Options,
    ) -> Result<Attempt<'_>> {
        if limit.is_none() {
            return self.inner.attempt(approach, request.model.as_ref(), options);
        }
        let options = options.within(limit);
        let mut attempt = self.inner.attempt(approach, request.model.as_ref(), &options)?;
        if options.control.remaining() == Some(Duration::ZERO) && !attempt.run.status.is_proved() {
            let choice = self.puzzle.choice(approach, options.wording);
            attempt.run.note = Some(format!("it was not quick; {choice} lets it finish"));
        }
        Ok(attempt)
    }

    fn refusal(&self, message: String, wording: Wording) -> Error {
        let is_usable =
            |&approach: &Approach| !matches!(self.inner.reach(approach), Reach::Beyond(_));
        let usable = self.puzzle.approaches().filter(is_usable);
        let choices = joined(usable.map(|approach| self.puzzle.choice(approach, wording)), " or ");
        let error = Error::too_large(message);
        if choices.is_empty() {
            error.advise("it is past the limit of every method")
        } else {
            error.with_hint(format!("use {choices}"))
        }
    }
}

impl CrossCheck<'_> {
    /// What the methods prove together.
    pub fn minimum(&self) -> &Minimum {
        &self.ruling.minimum
    }

    /// The least cost, if it is proved.
    pub fn optimum(&self) -> Option<&Count> {
        match self.minimum() {
            Minimum::Optimal(cost) => Some(cost),
            _ => None,
        }
    }

    /// What is wrong with your own model, if anything.
    pub fn wrong_model(&self) -> Option<&str> {
        self.ruling.wrong_model.as_deref()
    }

    /// Each method that ran.
    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    /// Each method that would have run, had it been quick.
    pub fn left_out(&self) -> &[LeftOut] {
        &self.left_out
    }

    /// The moves of the best solution, if a method gave them and they are at most 100,000.
    pub fn moves(&self) -> Option<&[Played]> {
        self.moves.as_deref()
    }

    pub(crate) fn drop_fact(&mut self, name: &str) {
        self.facts.remove(name);
    }

    /// What else the methods found.
    pub fn facts(&self) -> &Facts {
        &self.facts
    }

    /// Writes the moves, however many, one a line. Each is played by the rules on its way.
    ///
    /// # Errors
    ///
    /// If no method gave moves, if the options stop it, or if `out` fails.
    pub fn write_moves(&self, mut out: impl Write, options: &Options) -> Result<(), Error> {
        let written = self.stream_moves(&mut out, &options.started());
        written.map_err(|error| {
            Error::new(ErrorKind::Io, format!("cannot write the moves: {error}"))
        })?
    }

    /// A picture of the solution.
    ///
    /// # Errors
    ///
    /// If no method gave moves, or there are too many of them or of the pieces.
    pub fn svg(&self) -> Result<String, Error> {
        Ok(self.drawable()?.picture().svg(&self.instance.title()).into_string())
    }

    /// The outer error is that of `out`.
    pub(crate) fn stream_moves(
        &self,
        out: &mut dyn Write,
        options: &Options,
    ) -> io::Result<Result<()>> {
        match self.solution() {
            Ok(solution) => solution.write(out, self.minimum().cost(), &options.control),
            Err(error) => Ok(Err(error)),
        }
    }

    pub(crate) fn film(&self) -> Result<Film> {
        let solution = self.drawable()?;
        if solution.length().to_f64() * self.instance.inner.pieces() > MOST_ANIMATED {
            let message =
                format!("past the limit of {MOST_ANIMATED} pieces times moves in an animation");
            return Err(Error::too_large(message));
        }
        Ok(solution.film())
    }

    /// How many moves the best solution has.
    pub(crate) fn length(&self) -> Result<&Count> {
        self.solution().map(Playback::length)
    }

    /// The name of a bundled model, and the data that it gets for this instance.
    pub(crate) fn data(&self, wanted: DataRequest) -> Option<(&'static str, String)> {
        let horizon = wanted.horizon.or(self.runs.iter().find_map(|run| run.horizon));
        let data = self.instance.inner.data(wanted.approach, horizon.unwrap_or(0))?;
        Some((self.instance.puzzle.file(wanted.approach)?.bundled_as, data))
    }

    fn solution(&self) -> Result<&dyn Playback> {
        if self.minimum().cost().is_none() {
            return Err(Error::invalid("there is no solution"));
        }
        self.solution.as_deref().ok_or_else(|| {
            let advice = format!("add `search` or `mip` to {}", self.wording.control("method"));
            Error::invalid("the methods that ran give no moves").with_hint(advice)
        })
    }

    fn drawable(&self) -> Result<&dyn Playback> {
        self.instance.check_drawable()?;
        let solution = self.solution()?;
        if *solution.length() > MOST_MOVES_LISTED.into() {
            let message = format!("past the limit of {MOST_MOVES_LISTED} moves in a picture");
            return Err(Error::too_large(message));
        }
        Ok(solution)
    }

    fn list_moves(&mut self) {
        let is_short = |solution: &&dyn Playback| *solution.length() <= MOST_MOVES_LISTED.into();
        let short = self.solution.as_deref().filter(is_short);
        let description = short.map_or_else(|| self.instance.inner.describe(), Playback::describe);
        self.moves = short.map(Playback::moves);
        self.facts.extend(description.facts.clone());
        self.description = description;
    }

    fn notes_for(&self, request: &Request) -> Vec<String> {
        let mut notes = Vec::new();
        for LeftOut { method, reason } in &self.left_out {
            notes.push(format!("Left out {method}: {reason}."));
        }
        for run in &self.runs {
            if let Some(note) = &run.note {
                notes.push(format!("About {}: {note}.", run.name()));
            }
        }
        for file in self.instance.puzzle.files() {
            let was_run = self.runs.iter().any(|run| run.formulation.as_deref() == Some(file.name));
            if let (true, Some(remark)) = (was_run, file.remark) {
                notes.push(remark.to_owned());
            }
        }
        let lacks_moves = self.moves.is_none() && self.minimum().cost().is_some();
        if lacks_moves && !request.count_only && !request.writes_moves {
            let writer = self.wording.choice("moves", "FILE");
            notes.push(match self.solution {
                Some(_) => format!(
                    "The moves are left out, since there are over {MOST_MOVES_LISTED}; \
                     {writer} writes them."
                ),
                None => "The formula gives the count alone, without moves.".to_owned(),
            });
        }
        notes
    }
}

#[derive(Serialize)]
struct Json<'a> {
    status: Status,
    optimum: Option<&'a Count>,
    agree: bool,
    reason: Option<&'a str>,
    methods: &'a [Run],
    left_out: &'a [LeftOut],
    notes: &'a [String],
    #[serde(flatten)]
    facts: &'a Facts,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<&'a [Played]>,
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    nth_move: Option<&'a Played>,
}

impl Serialize for CrossCheck<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let reason = self.minimum().dispute().or(self.wrong_model());
        let json = Json {
            status: self.minimum().status(),
            optimum: self.minimum().cost(),
            agree: reason.is_none(),
            reason,
            methods: &self.runs,
            left_out: &self.left_out,
            notes: &self.notes,
            facts: &self.facts,
            moves: self.moves(),
            nth_move: self.nth_move.as_ref().map(|(_, played)| played),
        };
        json.serialize(serializer)
    }
}

impl fmt::Debug for CrossCheck<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CrossCheck")
            .field("minimum", self.minimum())
            .field("runs", &self.runs)
            .finish_non_exhaustive()
    }
}
