//! `serve`: what the workbench's requests mean. `web::server` carries them.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use annotate_snippets::Renderer;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::input::Loaded;
use super::instances::{Kind, Standard, WithPuzzle};
use super::report::{self, Exit, Report, diagnostic, error_json};
use super::run_context::{Context, is_interrupted};
use super::solve::Questions;
use super::worker::{Failure, Job, Task};
use super::{explain, tree};
use crate::base::error::{Error, Result};
use crate::base::limits::Limit;
use crate::base::options::{Logic, Options};
use crate::base::source::Source;
use crate::bundled::{self, MODELS};
use crate::lang::{Data, DataFile};
use crate::puzzles::{Formulation, Puzzle, data_text};
use crate::web::game::{self, Turn};
use crate::web::server::{self, Backend};

const TIME_FOR_EACH: Duration = Duration::from_secs(30);
const MEMORY_FOR_EACH: u64 = 2 << 30;
const MOST_OUTPUT: u64 = 10_000_000;
const MOST_NODES: usize = 200;
const LARGEST_GAME: u64 = 8;
/// Enough steps for the sample instances.
const SAMPLE_HORIZON: u64 = 14;

#[derive(clap::Args)]
pub struct Args {
    /// The port on this computer; 0 takes any that is free
    #[arg(long, value_name = "N", default_value_t = 7171)]
    port: u16,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Action {
    Solve,
    Explain,
    Tree,
}

#[derive(Serialize, Deserialize)]
pub struct WorkbenchTask {
    action: Action,
    text: String,
    #[serde(default)]
    data: String,
    #[serde(default)]
    logic: Logic,
    #[serde(default)]
    epsilon: Option<f64>,
}

#[derive(Deserialize)]
struct Play {
    #[serde(flatten)]
    instance: Standard,
    #[serde(flatten)]
    turn: Turn,
}

struct Workbench {
    options: Options,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Result<Report> {
        let mut options = Options {
            time_limit: context.options.time_limit.or(Some(TIME_FOR_EACH)),
            control: Default::default(),
            ..context.options.clone()
        };
        options.limits.set(Limit::Bytes, options.limits.get(Limit::Bytes).min(MOST_OUTPUT));
        let announce = |address: &str| {
            let line = format!("The workbench is at {address} (Ctrl-C ends it)");
            if context.json { report::note(&line) } else { _ = report::print(&(line + "\n")) }
        };
        server::serve(self.port, Workbench { options }, announce, is_interrupted).map_err(|error| {
            Error::invalid(format!("cannot serve on port {}: {error}", self.port))
                .advise("choose another with --port")
        })?;
        Ok(Report::new(Exit::Yes, json!({}), String::new()))
    }
}

impl WorkbenchTask {
    pub fn perform(self, options: &Options) -> Result<Report> {
        let (started, options) =
            (Instant::now(), Options { logic: self.logic, epsilon: self.epsilon, ..options.clone() });
        let file = (!self.data.trim().is_empty()).then(|| DataFile {
            target: None,
            name: "data".into(),
            bytes: self.data.into_bytes(),
        });
        let loaded = Loaded::new(
            Source::new("model", &self.text),
            &Data { files: file.into_iter().collect(), ..Data::default() },
            &options,
        )?;
        let report = match self.action {
            Action::Solve => {
                Questions { why: true, ..Questions::default() }.answer(&loaded, &options, started, || ())?
            }
            Action::Explain => explain::explain(&loaded, None, false, &options)?,
            Action::Tree => tree::tree(&loaded, Default::default(), MOST_NODES, true, &options)?,
        };
        Ok(Report { json: Value::Null, ..report })
    }
}

fn refusal(error: &Error) -> Value {
    let mut json = error_json(error);
    json["text"] = json!(diagnostic(error, &Renderer::plain()));
    json
}

impl Backend for Workbench {
    fn models(&self) -> Value {
        let entry = |(name, text): &(&str, &str)| json!({"name": name, "summary": bundled::summary(text), "text": text, "data": sample_data(name).unwrap_or_default()});
        MODELS.iter().map(entry).collect()
    }

    fn run(&self, request: Value, cancelled: &AtomicBool) -> serde_json::Result<Value> {
        let job = Job {
            task: Task::Workbench(serde_json::from_value(request)?),
            options: self.options.clone(),
            most_bytes: Some(MEMORY_FOR_EACH),
        };
        Ok(match job.run::<Report>(|| cancelled.load(Ordering::Relaxed) || is_interrupted()) {
            Ok(report) => {
                json!({"text": report.text, "picture": report.picture, "warnings": report.warnings})
            }
            Err(Failure::Stopped) => json!({"text": Report::stopped().text}),
            Err(Failure::Crashed) => refusal(&Error::invalid(format!(
                "the run ended abnormally, as it does past {} GB of memory",
                MEMORY_FOR_EACH >> 30
            ))),
            Err(Failure::Refused(error)) => refusal(&error),
        })
    }

    fn play(&self, request: Value) -> serde_json::Result<Value> {
        let Play { instance, turn } = serde_json::from_value(request)?;
        let too_large = || Err(Error::invalid(format!("a game's size is at most {LARGEST_GAME}")));
        let view = if instance.n > LARGEST_GAME {
            too_large()
        } else {
            instance.with(Turn { one_click: instance.kind == Kind::Slide, ..turn })
        };
        Ok(view.unwrap_or_else(|error| refusal(&error)))
    }
}

impl WithPuzzle for Turn {
    type Output = Value;

    fn apply<P: Puzzle>(self, puzzle: &P) -> Result<Value> {
        game::view(puzzle, &self)
    }
}

/// A small instance for a puzzle's model.
fn sample_data(model: &str) -> Option<String> {
    let (kind, n, formulation) = match model {
        "coins/grid" => (Kind::Coins, 4, Formulation::Grid),
        "coins/placement" => (Kind::Coins, 4, Formulation::Placement),
        "coins/hexagon" => (Kind::Coins, 10, Formulation::Hexagon),
        "slide/steps" => (Kind::Slide, 3, Formulation::Steps),
        "hanoi/steps" => (Kind::Hanoi, 3, Formulation::Steps),
        "flow" => (Kind::Hanoi, 2, Formulation::Flow),
        _ => return None,
    };
    Standard { kind, n, posts: "RBN".into() }.with(formulation).ok()
}

impl WithPuzzle for Formulation {
    type Output = String;

    fn apply<P: Puzzle>(self, puzzle: &P) -> Result<String> {
        Ok(data_text(&(puzzle.modelled(self).data)(SAMPLE_HORIZON)))
    }
}
