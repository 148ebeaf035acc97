//! The Models screen: a question about the text in the editor in, the answer as part of a page out.

use std::time::{Duration, Instant};

use maud::Markup;
use serde::{Deserialize, Serialize};

use super::files::{Content, DataFile, data_of};
use super::own_puzzle;
use crate::app::wording::CONTROLS;
use crate::base::error::{Error, Result};
use crate::base::limits::Limit;
use crate::base::options::{Logic, Options, Settings, Solver};
use crate::base::remedy::Remedy;
use crate::base::source::Source;
use crate::base::text::split_names;
use crate::input::lang::is_puzzle;
use crate::puzzles::game::Turn;
use crate::questions::cutting_planes::{CutKind, CutOptions};
use crate::questions::marking::DiffOptions;
use crate::questions::marking::marks::{Mark, Reference};
use crate::questions::simplex::method::PivotRule;
use crate::questions::simplex::{SimplexOptions, StepForm};
use crate::questions::solve::inquiry::Questions;
use crate::questions::tree::TreeOptions;
use crate::questions::{Document, Inputs};
use crate::render::Present;
use crate::render::failure::LeftOpen;

const TIME_FOR_EACH: Duration = Duration::from_secs(30);
const MOST_OUTPUT: u64 = 10_000_000;
const MOST_NODES: usize = 200;

#[derive(Serialize, Deserialize)]
pub struct BenchTask {
    action: Action,
    text: String,
    #[serde(flatten)]
    more: More,
}

/// What a request may leave out.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct More {
    /// The page's own name for the run, by which it follows and stops it.
    id: Option<String>,
    name: Option<String>,
    /// One more file.
    data: String,
    files: Vec<DataFile>,
    logic: Logic,
    epsilon: Option<f64>,
    solver: Solver,
    confirm: bool,
    duals: bool,
    relax: bool,
    fractions: bool,
    rule: PivotRule,
    form: StepForm,
    /// As they are typed, as are the next two.
    pivots: String,
    branch_on: String,
    inequality: String,
    round_bounds: bool,
    kind: CutKind,
    rounds: Option<u8>,
    horizon: Option<u64>,
    /// Of a game.
    turn: Turn,
    reference: Option<Against>,
    ended: Option<Ended>,
}

/// What is left of a solve that was ended by force.
#[derive(Serialize, Deserialize)]
struct Ended {
    point: Vec<f64>,
    seconds: f64,
}

#[derive(Serialize, Deserialize)]
struct Against {
    name: String,
    text: String,
    /// Both are lists with commas, as they are typed.
    on: String,
    pairs: String,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Action {
    Solve,
    Explain,
    Simplex,
    Dual,
    Tree,
    Cut,
    Check,
    Play,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Shown {
    text: String,
    /// As SVG.
    picture: Option<String>,
    warnings: Vec<String>,
    /// All of that and more, as HTML.
    page: Option<String>,
    csv: Option<String>,
}

pub fn time_limit(settings: &Settings) -> Duration {
    settings.time_limit.unwrap_or(TIME_FOR_EACH)
}

impl BenchTask {
    pub(super) fn id(&self) -> Option<&str> {
        self.more.id.as_deref()
    }

    /// The request's own settings, on top of those that the workbench was started with.
    pub(super) fn settings(&self, given: &Settings) -> Settings {
        let More { logic, epsilon, solver, confirm, fractions, horizon, .. } = self.more;
        let time_limit = Some(time_limit(given));
        let mut settings =
            Settings { logic, epsilon, fractions, horizon, time_limit, ..given.clone() };
        if let Action::Solve = self.action {
            settings = Settings { solver, confirm, ..settings };
        }
        settings.limits.set(Limit::Bytes, settings.limits.get(Limit::Bytes).min(MOST_OUTPUT));
        settings
    }

    fn files(&self) -> Vec<DataFile> {
        let content = Content::Text(self.more.data.clone());
        let mut files = self.more.files.clone();
        files.push(DataFile { name: "data".to_owned(), table: String::new(), content });
        files.retain(|file| !file.content.is_blank());
        files
    }

    fn solve(
        &self,
        document: &Document,
        mut inputs: Inputs,
        options: &Options,
        started: Instant,
    ) -> Result<Shown> {
        let More { duals, relax, solver, confirm, .. } = self.more;
        let questions = Questions { why: true, duals, relax, ..Questions::default() };
        let inquiry = match &self.more.ended {
            Some(Ended { point, seconds }) => document.stopped_at(point, *seconds, options)?,
            None => document.inquire(&questions, options, started, || ())?,
        };
        inputs.warnings.extend(document.caveats(&questions, solver));
        inputs.warnings.extend(inquiry.warnings());
        if relax && confirm {
            inputs.warnings.push(Error::invalid("the CP engine cannot confirm an LP relaxation"));
        }
        let page = inquiry.markup(&inputs, options.wording);
        Ok(Shown {
            picture: inquiry.picture(),
            csv: inquiry.sheets().map(|sheets| sheets.csv()),
            ..Shown::of(inquiry.text(options.wording), page, &inputs)
        })
    }

    fn check(&self, source: Source, options: &Options) -> Result<Shown> {
        let against = self.more.reference.as_ref();
        let against =
            against.ok_or_else(|| Error::invalid("choose a Reference to check against"))?;
        let files = self.files();
        let reference = Reference {
            source: Source::new(&format!("the reference, {}", against.name), &against.text),
            data: data_of(&files)?.lenient(),
            for_candidates: Vec::new(),
            instance: None,
            what: against.what()?,
        };
        let theirs = reference.checked(options).map_err(|error| {
            let is_in_the_data = files.iter().any(|file| error.file() == Some(&file.name));
            if is_in_the_data { error.during("as the reference reads it") } else { error }
        })?;
        let ours = Document::load(source.clone(), &reference.data, options)?;
        let (for_ours, others): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|file| theirs.filled_by(&file.name).is_empty());
        let mut inputs = inputs_of(&ours, &for_ours)?;
        for DataFile { name, .. } in &others {
            inputs.add_file(&format!("In the reference, {name}"), name, &theirs);
            inputs.add_file(&format!("In yours, {name}"), name, &ours);
        }
        let result = theirs.diff(&ours, &reference.what, options);
        let result = result.map_err(|error| error.worded(options.wording));
        let mark = Mark::new(source.name, result);
        Ok(Shown::of(
            mark.verdict().to_owned(),
            mark.markup(&inputs, Some(&theirs), Some(options.wording)),
            &inputs,
        ))
    }
}

impl Against {
    fn what(&self) -> Result<DiffOptions> {
        let mut what = DiffOptions::new().on(items(&self.on));
        for pair in items(&self.pairs) {
            let (theirs, ours) = pair.split_once('=').ok_or_else(|| {
                Error::invalid(format!("`{pair}` under Pairs has no `=`"))
                    .advise("write the reference's name and then yours, as in ship=x")
            })?;
            what = what.map(theirs.trim(), ours.trim());
        }
        Ok(what)
    }
}

impl BenchTask {
    pub(super) fn answer(&self, options: &Options) -> Result<Shown> {
        let started = Instant::now();
        let source = Source::new(self.more.name.as_deref().unwrap_or("model"), &self.text);
        if let Action::Check = self.action {
            return self.check(source, options);
        }
        let files = self.files();
        match self.action {
            Action::Play => {
                return own_puzzle::play(source, &data_of(&files)?, &self.more.turn, options);
            }
            Action::Solve if is_puzzle(&source) => {
                return own_puzzle::solve(source, &data_of(&files)?, options);
            }
            _ => {}
        }
        let document = Document::load(source, &data_of(&files)?, options)?;
        let inputs = inputs_of(&document, &files)?;
        self.ask(&document, inputs, options, started)
    }

    fn ask(
        &self,
        document: &Document,
        mut inputs: Inputs,
        options: &Options,
        started: Instant,
    ) -> Result<Shown> {
        if !matches!(self.action, Action::Solve | Action::Explain) {
            inputs.warnings.extend(document.first_objective_only());
        }
        let (more, wording) = (&self.more, options.wording);
        let (text, page, picture) = match self.action {
            Action::Solve | Action::Check | Action::Play => {
                return self.solve(document, inputs, options, started);
            }
            Action::Explain => {
                let explanation = document.explain(None, options)?;
                (explanation.text(wording), explanation.markup(&inputs), None)
            }
            Action::Simplex => {
                let how = SimplexOptions::new().rule(more.rule).form(more.form);
                let simplex = document.simplex(&how.typed_pivots(&more.pivots)?, options)?;
                (simplex.text(wording), simplex.markup(&inputs), simplex.svg())
            }
            Action::Dual => {
                let dual = document.dual(options)?;
                (dual.text(wording), dual.markup(&inputs), None)
            }
            Action::Tree => {
                let search =
                    TreeOptions::new().max_nodes(MOST_NODES).round_bounds(more.round_bounds);
                let tree = document.tree(&search.branch_on(items(&more.branch_on)), options)?;
                (tree.text(wording), tree.markup(&inputs), Some(tree.svg()))
            }
            Action::Cut if more.inequality.trim().is_empty() => {
                let how = CutOptions::new().kind(more.kind).rounds(more.rounds.unwrap_or(1).into());
                let planes = document.cutting_planes(&how, options)?;
                (planes.text(wording), planes.markup(&inputs, wording), planes.svg())
            }
            Action::Cut => {
                let inequality = Source::new("the inequality", &more.inequality);
                let cut = document.cut(&document.read_formula(&inequality, options)?, options)?;
                (cut.text(wording), cut.markup(&inputs), cut.svg())
            }
        };
        Ok(Shown { picture, ..Shown::of(text, page, &inputs) })
    }
}

/// Of a list with commas.
fn items(list: &str) -> impl Iterator<Item = &str> {
    split_names(list).into_iter().filter(|item| !item.is_empty())
}

/// A file whose values go unused is refused, or the answer for other data would pass for its own.
fn inputs_of(document: &Document, files: &[DataFile]) -> Result<Inputs> {
    let mut inputs = Inputs { warnings: document.warnings().to_vec(), ..Inputs::default() };
    let is_a_set = |name: &&str| document.program().is_some_and(|it| it.is_a_set(name));
    for DataFile { name, table, .. } in files {
        let filled = document.filled_by(name);
        let has_unused = inputs.warnings.iter().any(|warning| warning.file() == Some(name));
        let fault = match filled[..] {
            [] => Some("no heading in this data names a set or a parameter".to_owned()),
            [set, ..] if table.is_empty() && has_unused && filled.iter().all(is_a_set) => {
                Some(format!("this data fills the set `{set}`, but no parameter"))
            }
            _ => None,
        };
        if let Some(fault) = fault {
            return Err(Error::invalid(fault).in_file(name).with_remedy(Remedy::NameTheMatrix));
        }
        inputs.add_file(name, name, document);
    }
    Ok(inputs)
}

impl Shown {
    /// A run that was stopped is no error.
    pub(super) fn even_if_stopped(result: Result<Self>) -> Result<Self> {
        match result {
            Err(error) if error.is_stop() => {
                Ok(Self { text: LeftOpen::stopped().text(CONTROLS), ..Self::default() })
            }
            other => other,
        }
    }

    pub(super) fn of(text: String, page: Markup, inputs: &Inputs) -> Self {
        let warnings = inputs.warnings.iter().map(Error::one_line).collect();
        Self { text, warnings, page: Some(page.into_string()), ..Self::default() }
    }
}
