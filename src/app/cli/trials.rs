//! Runs each trial of a comparison in a process of its own, and prints its row as it finishes.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::context::Context;
use super::reply::{Exit, Form};
use crate::app::process::child::{self, Task};
use crate::app::process::{is_interrupted, program};
use crate::base::error::Result;
use crate::base::options::Options;
use crate::questions::compare::text::Layout;
use crate::questions::compare::{Ending, Setting, Subject, Trial, TrialRunner};
use crate::solve::Run;

#[derive(Serialize, Deserialize)]
pub struct TrialTask<T> {
    trial: T,
    values: Vec<(String, String)>,
}

impl<T: Trial> Task for TrialTask<T> {
    const NAME: &str = T::NAME;
    const MOST_BYTES: Option<u64> = None;
    type Output = Run<T::Cost>;

    fn perform(self, options: &Options) -> Result<Self::Output> {
        self.trial.run(&self.values, options)
    }
}

pub struct Children<'a> {
    pub context: &'a Context,
    /// Once the pipe is closed, only a question for the exit code or a file is worth going on for.
    has_purpose: bool,
    layout: Layout,
}

impl<'a> Children<'a> {
    pub fn new(context: &'a Context, has_purpose: bool) -> Self {
        Self { context, has_purpose, layout: Layout::default() }
    }

    fn show(&self, line: &str) {
        let Context { form, files, progress, .. } = self.context;
        let is_shown = *form == Form::Text && !files.stdout_is_taken();
        if is_shown && !progress.print(line) && !self.has_purpose {
            Exit::Yes.now();
        }
    }
}

impl<T: Trial> TrialRunner<T> for Children<'_> {
    fn begin(&mut self, subject: &Subject) {
        self.layout = Layout::of(subject);
        self.show(&self.layout.header());
    }

    fn run(
        &mut self,
        trial: &T,
        values: &[(String, String)],
        name: &str,
        options: &Options,
    ) -> Result<Option<Run<T::Cost>>> {
        let task = TrialTask { trial: trial.clone(), values: values.to_vec() };
        child::run(&task, &options.settings, || {
            self.context.progress.show(|| name.to_owned());
            is_interrupted()
        })
    }

    fn run_program(&mut self, words: &[String], limit: Duration) -> Result<Ending> {
        program::run(words, limit)
    }

    fn finished(&mut self, setting: &Setting, run: &Run<T::Cost>) {
        self.show(&self.layout.line(setting, run));
    }
}
