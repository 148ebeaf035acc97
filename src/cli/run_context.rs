//! What every command runs in: the global flags, Ctrl-C, the progress line and the files.

use std::io::IsTerminal;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use clap::ValueEnum;
use indicatif::{ProgressBar, ProgressStyle};

use super::files::Files;
use super::output::discard_draft_on_termination;
use super::report::{self, Report};
use super::worker::Backstop;
use crate::base::control::Progress;
use crate::base::error::Result;
use crate::base::limits::Limit;
use crate::base::options::{Exact, Options, Shortcut};
use crate::base::text::significant;

const QUIET_START: Duration = Duration::from_secs(1);

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

#[derive(clap::Args)]
#[command(next_help_heading = "Everywhere")]
pub struct GlobalArgs {
    /// Print one JSON object and nothing else
    #[arg(long, global = true)]
    pub json: bool,
    /// Stop with the best verified answer so far (for compare, diff and serve: each run)
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// Change a size limit: bytes, nesting, entries, variables, nonzeros or steps
    #[arg(long, global = true, value_name = "NAME=N", value_parser = limit)]
    limit: Vec<(Limit, u64)>,
    /// When to prove answers in exact fractions
    #[arg(long, global = true, value_enum, value_name = "WHEN", default_value_t)]
    exact: Exact,
    /// Switch shortcuts off
    #[arg(long, global = true, value_enum, value_name = "A,B", value_delimiter = ',')]
    without: Vec<Shortcut>,
}

fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text
        .parse::<f64>()
        .ok()
        .filter(|seconds| *seconds >= 0.0)
        .ok_or("expected a number of seconds, such as 2.5")?;
    Ok(Duration::from_secs_f64(seconds.min(1e9)))
}

fn limit(text: &str) -> Result<(Limit, u64), String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=N, such as steps=1e10")?;
    let limit = Limit::from_str(name, true)
        .map_err(|_| "the limits are bytes, nesting, entries, variables, nonzeros and steps")?;
    Ok((
        limit,
        value.parse::<f64>().ok().filter(|value| *value >= 0.0).ok_or("expected a number after `=`")? as u64,
    ))
}

impl GlobalArgs {
    pub fn options(&self) -> Options {
        let mut options = Options {
            time_limit: self.time_limit,
            exact: self.exact,
            without: self.without.clone(),
            ..Options::new()
        };
        self.limit.iter().for_each(|&(limit, value)| options.limits.set(limit, value));
        options
    }
}

pub fn is_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

pub struct Context {
    pub options: Options,
    pub files: Files,
    pub json: bool,
    pub started: Instant,
    pub progress: ProgressLine,
    pub backstop: Backstop,
}

/// Shown on a terminal, once the work has taken a second.
#[derive(Clone)]
pub struct ProgressLine {
    bar: ProgressBar,
    since: Instant,
}

impl ProgressLine {
    pub fn show(&self, message: impl FnOnce() -> String) {
        if !self.bar.is_hidden() && self.since.elapsed() > QUIET_START {
            self.bar.set_message(message());
        }
    }

    /// Prints results without tearing the line. False if nobody reads them any more.
    pub fn print(&self, text: &str) -> bool {
        self.bar.suspend(|| report::print(text))
    }

    pub fn clear(&self) {
        self.bar.finish_and_clear();
    }
}

impl Context {
    pub fn new(global: &GlobalArgs) -> Self {
        _ = ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed));
        discard_draft_on_termination();
        let bar =
            if std::io::stderr().is_terminal() { ProgressBar::new_spinner() } else { ProgressBar::hidden() };
        bar.set_style(
            ProgressStyle::with_template("{elapsed} {wide_msg}")
                .unwrap_or_else(|_| ProgressStyle::default_spinner()),
        );
        let progress = ProgressLine { bar, since: Instant::now() };
        let line = progress.clone();
        let options = global.options().on_progress(move |progress| {
            line.show(|| describe(progress));
            if is_interrupted() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let files = Files::new(options.limits, global.json);
        Self {
            options,
            files,
            json: global.json,
            started: Instant::now(),
            progress,
            backstop: Backstop::default(),
        }
    }

    /// Makes the time limit one for the whole command, and a hard one.
    pub fn start_clock(&mut self) {
        self.options = self.options.started();
        let (json, progress) = (self.json, self.progress.clone());
        self.backstop.arm(self.options.control.deadline, move || {
            progress.clear();
            report::finish(Ok(Report::stopped()), json)
        });
    }

    pub fn conclude(self, mut result: Result<Report>) -> ! {
        self.backstop.disarm();
        self.progress.clear();
        if let Some(report) = result.as_mut().ok().filter(|_| self.files.stdout_is_taken()) {
            let text = std::mem::take(&mut report.text);
            if !self.files.is_unread.get() {
                report::note(text.lines().next().unwrap_or_default());
            }
        }
        report::finish(result, self.json)
    }
}

fn describe(progress: &Progress) -> String {
    let figure = |name: &str, value: Option<f64>| {
        value.map_or(String::new(), |value| format!(", {name} {}", significant(value, 7)))
    };
    let nodes = Some(progress.nodes as f64).filter(|nodes| *nodes > 0.0);
    format!(
        "{}{}{}{}",
        progress.stage,
        figure("best", progress.incumbent),
        figure("bound", progress.bound),
        figure("nodes", nodes)
    )
}
