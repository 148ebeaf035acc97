//! What every command runs in: the global flags, the clock, Ctrl-C, the progress line and the
//! files.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use clap::ValueEnum;

use super::files::Files;
use super::output::discard_draft_on_termination;
use super::progress::ProgressLine;
use super::reply::{Form, Reply, note};
use crate::app::process::{Backstop, catch_interrupts, is_interrupted};
use crate::app::wording::for_the_caller;
use crate::base::error::{Error, Result};
use crate::base::limits::Limit;
use crate::base::options::{Exact, Options, Settings, Shortcut};

/// A longer time limit is as good as none, and could overflow the clock.
const MOST_SECONDS: f64 = 1e9;

#[derive(clap::Args)]
#[command(next_help_heading = "Everywhere")]
pub struct GlobalArgs {
    /// Print one JSON object and nothing else
    #[arg(long, global = true)]
    json: bool,
    /// Stop with the best verified answer so far (for compare, diff and serve: each run)
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// Change a size limit: bytes, nesting, entries, variables, nonzeros, steps or memory
    #[arg(long, global = true, value_name = "NAME=N", value_parser = limit)]
    limit: Vec<(Limit, u64)>,
    /// When to prove answers in exact fractions
    #[arg(long, global = true, value_enum, value_name = "WHEN", default_value_t)]
    exact: Exact,
    /// Switch shortcuts off
    #[arg(long, global = true, value_enum, value_name = "A,B", value_delimiter = ',')]
    without: Vec<Shortcut>,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = not_negative(text).ok_or("expected a number of seconds, such as 2.5")?;
    Ok(Duration::from_secs_f64(seconds.min(MOST_SECONDS)))
}

fn limit(text: &str) -> Result<(Limit, u64), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=N, such as steps=1e10")?;
    let limit = Limit::from_str(name, true).map_err(
        |_| "the limits are bytes, nesting, entries, variables, nonzeros, steps and memory",
    )?;
    let value = not_negative(value).ok_or("expected a number after `=`")?;
    Ok((limit, value as u64))
}

fn not_negative(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number| *number >= 0.0)
}

impl GlobalArgs {
    pub fn form(&self) -> Form {
        if self.json { Form::Json } else { Form::Text }
    }

    fn settings(&self) -> Settings {
        let mut settings = Settings {
            time_limit: self.time_limit,
            exact: self.exact,
            without: self.without.clone(),
            ..Settings::default()
        };
        for &(limit, value) in &self.limit {
            settings.limits.set(limit, value);
        }
        settings
    }
}

pub struct Context {
    pub options: Options,
    pub files: Files,
    pub form: Form,
    pub started: Instant,
    pub progress: ProgressLine,
    pub backstop: Backstop,
}

impl Context {
    pub fn new(global: &GlobalArgs) -> Self {
        catch_interrupts();
        discard_draft_on_termination();
        let progress = ProgressLine::new();
        let line = progress.clone();
        let options =
            Options { settings: global.settings(), wording: for_the_caller(), ..Options::new() };
        let options = options.on_progress(move |progress| {
            line.describe(progress);
            if is_interrupted() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        Self {
            files: Files::new(options.settings.limits, global.form()),
            options,
            form: global.form(),
            started: Instant::now(),
            progress,
            backstop: Backstop::default(),
        }
    }

    /// Makes the time limit one for the whole command, and a hard one.
    pub fn start_clock(&mut self) {
        self.options = self.options.started();
        let form = self.form;
        let progress = self.progress.clone();
        self.backstop.arm(self.options.control.deadline, move || {
            progress.clear();
            form.finish(Err(Error::stopped()))
        });
    }

    pub fn conclude(self, mut result: Result<Reply>) -> ! {
        self.backstop.disarm();
        self.progress.clear();
        // Where a file has taken stdout, only the answer's first line is shown, beside the
        // warnings.
        if let Ok(reply) = &mut result
            && self.files.stdout_is_taken()
        {
            let text = std::mem::take(&mut reply.body);
            if !self.files.is_unread.get() {
                note(text.lines().next().unwrap_or_default());
            }
        }
        self.form.finish(result)
    }
}
