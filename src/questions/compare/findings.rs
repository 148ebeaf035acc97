//! The runs of a comparison, and what they show together.

use std::collections::BTreeSet;

use serde::{Serialize, Serializer};

use super::guess::Recurrence;
use super::{Family, Setting};
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::source::Source;
use crate::base::text::{joined, number};
use crate::input::lang::{Data, data_names};
use crate::model::Status;
use crate::puzzles::Puzzle;
use crate::solve::{Cost, Method, Minimum, Run};

/// What is compared.
#[derive(Clone, Debug)]
pub struct Subject {
    /// None for model files.
    pub puzzle: Option<Puzzle>,
    pub parameters: Vec<String>,
    pub settings: Vec<Setting>,
    /// Each setting is taken to be harder than the one before.
    pub grows: bool,
    /// Of the model files or formulations.
    pub names: Vec<String>,
    pub conjecture: Option<String>,
    pub wants_a_guess: bool,
    /// The values that stay the same throughout, by name.
    pub constants: Vec<(String, String)>,
}

#[derive(Clone, Debug)]
pub struct Findings<C> {
    pub subject: Subject,
    /// If the comparison was stopped, the last are missing.
    pub heats: Vec<Heat<C>>,
    /// On the contenders that were left out.
    pub notes: Vec<String>,
    pub was_interrupted: bool,
    /// What else was given, as its user wrote it, for a page to show.
    pub given: Vec<String>,
}

/// The runs at one setting.
#[derive(Clone, Debug)]
pub struct Heat<C> {
    pub setting: Setting,
    pub runs: Vec<Run<C>>,
    /// A program of the user's has no say in it.
    pub minimum: Minimum<C>,
    pub wrong_model: Option<String>,
    pub conjectured: Option<f64>,
}

/// Where something first goes wrong, and how.
pub type Fault<'a> = Option<(&'a Setting, String)>;

impl Subject {
    /// Of models or a puzzle file. Nothing is asked yet beyond the runs.
    pub fn of(family: &Family, data: &Data) -> Result<Self> {
        let constants: Vec<_> =
            data.assignments.iter().map(|it| (it.name.clone(), it.value.clone())).collect();
        let parameters: Vec<String> = family.0.iter().map(|(name, _)| name.clone()).collect();
        if let Some((name, _)) = constants.iter().find(|(name, _)| parameters.contains(name)) {
            return Err(Error::invalid(format!(
                "`{name}` is given one value, and a list of them too"
            )));
        }
        let (settings, grows, names) = (family.settings()?, family.grows(), Vec::new());
        Ok(Self {
            puzzle: None,
            parameters,
            settings,
            grows,
            names,
            conjecture: None,
            wants_a_guess: false,
            constants,
        })
    }

    /// Each parameter with its value, as that is written.
    pub fn values_at(&self, setting: &Setting) -> Vec<(String, String)> {
        self.parameters
            .iter()
            .cloned()
            .zip(setting.parts().iter().map(ToString::to_string))
            .collect()
    }

    /// All that a conjecture or a program may name. A single parameter is also called `n`.
    pub fn names_at(&self, setting: &Setting) -> Vec<(String, String)> {
        let alias = (self.parameters.len() == 1).then(|| ("n".to_owned(), setting.to_string()));
        self.values_at(setting)
            .into_iter()
            .chain(self.constants.iter().cloned())
            .chain(alias)
            .collect()
    }

    /// If the file has an `n` of its own, a conjecture's `n` could mean either.
    pub fn check_n_is_clear(&self, file: &Source, options: &Options) -> Result<()> {
        let (Some(formula), [parameter]) = (&self.conjecture, &self.parameters[..]) else {
            return Ok(());
        };
        let is_given = parameter == "n" || self.constants.iter().any(|(name, _)| name == "n");
        let is_used =
            formula.split(|it: char| !it.is_alphanumeric() && it != '_').any(|it| it == "n");
        // A file with a fault is reported by its first run.
        let declared = || data_names(file, options).unwrap_or_default();
        if is_given || !is_used || declared().iter().all(|each| each.name != "n") {
            return Ok(());
        }
        let message =
            format!("`n` in the conjecture could be `{parameter}`, or the `n` of {}", file.name);
        Err(Error::invalid(message).with_hint(format!("write `{parameter}`, or the value of `n`")))
    }

    /// Such as `n = 4`.
    pub fn at(&self, setting: &Setting) -> String {
        match joined(
            self.values_at(setting).iter().map(|(name, value)| format!("{name} = {value}")),
            ", ",
        ) {
            none if none.is_empty() => "the given data".to_owned(),
            values => values,
        }
    }

    pub fn parameter_names(&self) -> String {
        self.parameters.join(", ")
    }
}

impl<C: Cost> Heat<C> {
    pub fn is_decided(&self) -> bool {
        self.proved_in_words().is_some()
    }

    /// What the engines prove, if anything.
    fn proved_in_words(&self) -> Option<String> {
        match &self.minimum {
            Minimum::Optimal(optimum) => Some(format!("the optimum is {}", optimum.brief())),
            Minimum::Infeasible => Some("there is no solution".to_owned()),
            Minimum::Unbounded => Some("the model is unbounded".to_owned()),
            _ => None,
        }
    }

    pub fn program(&self) -> Option<&Run<C>> {
        self.runs.last().filter(|run| run.method == Method::Program)
    }

    /// How the conjecture fails here, if it does.
    fn refutation(&self) -> Option<String> {
        let guess = self.conjectured?;
        let holds = self.minimum.optimum().is_some_and(|optimum| optimum.is_near(guess));
        Some(format!(
            "it says {}, but {}",
            number(guess),
            self.proved_in_words().filter(|_| !holds)?
        ))
    }

    fn wrong_program(&self) -> Option<String> {
        let run = self.program()?;
        let is_right = match (&self.minimum, run.status, &run.optimum) {
            (_, Status::Unknown, _) => return run.fault.clone(),
            (Minimum::Optimal(optimum), _, Some(answer)) => optimum.is_met_by(answer),
            (Minimum::Infeasible, Status::Infeasible, _)
            | (Minimum::Unbounded, Status::Unbounded, _) => true,
            _ => false,
        };
        Some(format!(
            "it says {}, but {}",
            run.answer(),
            self.proved_in_words().filter(|_| !is_right)?
        ))
    }
}

impl<C: Cost> Findings<C> {
    pub(crate) fn new(subject: Subject) -> Self {
        Self {
            subject,
            heats: Vec::new(),
            notes: Vec::new(),
            was_interrupted: false,
            given: Vec::new(),
        }
    }

    pub fn agree(&self) -> bool {
        [self.first_dispute(), self.first_wrong_model(), self.first_wrong_program()]
            .iter()
            .all(Option::is_none)
    }

    pub fn first_difference(&self) -> Option<&Setting> {
        let fault = |heat: &Heat<C>| {
            heat.wrong_model.clone().or(heat.wrong_program()).or(heat.refutation())
        };
        self.first(fault).map(|(setting, _)| setting)
    }

    pub fn first_undecided(&self) -> Option<&Setting> {
        self.subject.settings.get(self.heats.iter().take_while(|heat| heat.is_decided()).count())
    }

    /// The first setting whose optimum has more digits than the conjecture can be worked out to.
    pub fn first_beyond_doubles(&self) -> Option<&Setting> {
        let is_beyond = |heat: &&Heat<C>| {
            heat.conjectured.is_some()
                && heat.minimum.optimum().is_some_and(Cost::is_beyond_doubles)
        };
        self.heats.iter().find(is_beyond).map(|heat| &heat.setting)
    }

    pub fn first_dispute(&self) -> Fault<'_> {
        self.first(|heat| heat.minimum.dispute().map(str::to_owned))
    }

    pub fn first_wrong_model(&self) -> Fault<'_> {
        self.first(|heat| heat.wrong_model.clone())
    }

    pub fn first_wrong_program(&self) -> Fault<'_> {
        self.first(Heat::wrong_program)
    }

    pub fn first_refutation(&self) -> Fault<'_> {
        self.first(Heat::refutation)
    }

    /// Where the user's program first ran out of time.
    pub fn first_unanswered(&self) -> Fault<'_> {
        self.first(|heat| heat.program()?.note.clone())
    }

    /// A model file or a program of the user's that was decided nowhere, and so held to nothing.
    pub fn untested(&self) -> Option<&str> {
        let is_tested = |is_it: &dyn Fn(&Run<C>) -> bool| {
            self.runs().any(|(_, run)| is_it(run) && run.status.is_proved())
        };
        let names = self.subject.names.iter().filter(|_| self.subject.puzzle.is_none());
        let mut models =
            names.filter(|&name| !is_tested(&|run| run.formulation.as_ref() == Some(name)));
        let is_silent =
            self.first_unanswered().is_some() && !is_tested(&|run| run.method == Method::Program);
        models.next().map(String::as_str).or(is_silent.then_some("your program"))
    }

    /// Those of the first run that has any, for each file. The others are much the same.
    pub fn warnings(&self) -> Vec<Error> {
        let mut runs: Vec<_> =
            self.runs().map(|(_, run)| run).filter(|run| !run.warnings.is_empty()).collect();
        let is_one_puzzle = self.subject.puzzle.is_some_and(Puzzle::is_from_a_file);
        let mut files = BTreeSet::new();
        runs.retain(|run| files.insert(run.formulation.as_ref().filter(|_| !is_one_puzzle)));
        runs.into_iter().flat_map(|run| &run.warnings).map(Error::invalid).collect()
    }

    /// Each run with its setting.
    pub fn runs(&self) -> impl Iterator<Item = (&Setting, &Run<C>)> {
        self.heats.iter().flat_map(|heat| heat.runs.iter().map(|run| (&heat.setting, run)))
    }

    fn first(&self, fault: impl Fn(&Heat<C>) -> Option<String>) -> Fault<'_> {
        self.heats.iter().find_map(|heat| Some((&heat.setting, fault(heat)?)))
    }
}

#[derive(Serialize)]
struct Json<'a, C> {
    runs: Vec<RunJson<'a, C>>,
    agree: bool,
    first_difference: Option<&'a Setting>,
    first_undecided: Option<&'a Setting>,
    notes: &'a [String],
    parameter: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[expect(
        clippy::option_option,
        reason = "it is absent unless asked for, and null if none is found"
    )]
    guess: Option<Option<Recurrence>>,
}

#[derive(Serialize)]
struct RunJson<'a, C> {
    #[serde(flatten)]
    run: &'a Run<C>,
    n: &'a Setting,
    gap: Option<f64>,
}

impl<C: Cost> Serialize for Findings<C> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let json = Json {
            runs: self.runs().map(|(n, run)| RunJson { run, n, gap: run.lp_gap() }).collect(),
            agree: self.agree(),
            first_difference: self.first_difference(),
            first_undecided: self.first_undecided(),
            notes: &self.notes,
            parameter: self.subject.parameter_names(),
            guess: self.subject.wants_a_guess.then(|| self.guess()),
        };
        json.serialize(serializer)
    }
}
