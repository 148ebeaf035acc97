//! The user's own program as one more method: its command line, and what it printed as a run.

use super::{Cost, Setting};
use crate::base::text::abridged;
use crate::puzzles::{Method, Run};
use crate::solve::Status;

/// A message quotes this many characters of what it printed.
const QUOTED: usize = 100;

#[derive(Clone, Debug)]
pub struct Program {
    /// Each may have `{n}`, or the parameter's name in braces. No shell reads them.
    pub words: Vec<String>,
}

/// How a program ended, with the last line that it printed.
pub enum Ending {
    Answered(String),
    /// With its status, and the last line on stderr.
    Failed(String, String),
    OutOfTime,
}

impl Program {
    pub fn words_at(&self, parameter: &str, setting: &Setting) -> Vec<String> {
        let value = setting.to_string();
        let filled =
            |word: &String| word.replace(&format!("{{{parameter}}}"), "{n}").replace("{n}", &value);
        self.words.iter().map(filled).collect()
    }
}

impl Ending {
    pub(super) fn into_run<C: Cost>(self, seconds: f64) -> Run<C> {
        let mut run = Run { seconds, ..Run::blank(Method::Program) };
        match self {
            Ending::Answered(line) => match (C::read(&line), line.to_lowercase().as_str()) {
                (Some(cost), _) => {
                    run.status = Status::Optimal;
                    run.optimum = Some(cost);
                }
                (_, "infeasible") => run.status = Status::Infeasible,
                (_, "unbounded") => run.status = Status::Unbounded,
                (_, "") => run.fault = Some("it prints nothing".to_owned()),
                _ => {
                    run.fault =
                        Some(format!("its last line, `{}`, is no answer", abridged(&line, QUOTED)));
                }
            },
            Ending::Failed(status, line) if line.is_empty() => {
                run.fault = Some(format!("it ends with {status}"));
            }
            Ending::Failed(status, line) => {
                run.fault =
                    Some(format!("it ends with {status}, after `{}`", abridged(&line, QUOTED)));
            }
            Ending::OutOfTime => run.note = Some("out of time".to_owned()),
        }
        run
    }
}
