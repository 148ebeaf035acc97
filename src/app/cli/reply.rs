//! A report or an error in; stdout, stderr and the exit code out.

use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};

use annotate_snippets::Renderer;
use serde::Serialize;

use super::output::discard_draft;
use crate::app::wording::{for_the_caller, is_called_by_python};
use crate::base::error::{Error, ErrorKind, Result};
use crate::questions::notebook::{Cell, InNotebook};
use crate::render::failure::{LeftOpen, Refusal};
use crate::render::{Conclusion, Numerals, Present, json};

/// The fields of the running command's JSON, which it has even if it is stopped early.
static FIELDS: Mutex<Vec<&str>> = Mutex::new(Vec::new());

pub fn set_fields(fields: Vec<&'static str>) {
    *FIELDS.lock().unwrap_or_else(PoisonError::into_inner) = fields;
}

#[derive(Clone, Copy)]
pub enum Exit {
    Yes = 0,
    No = 1,
    BadInput = 2,
    Undecided = 3,
    CheckFailed = 4,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Text,
    Json,
}

/// What a command prints in the end.
pub struct Reply {
    exit: Exit,
    pub body: String,
    warnings: Vec<String>,
    /// What went wrong after the answer was found.
    failures: Vec<Error>,
}

#[derive(Serialize)]
struct WithWarnings<'a, R> {
    #[serde(flatten)]
    report: &'a R,
    warnings: &'a [String],
}

#[derive(Serialize)]
struct WithCell<'a, R> {
    #[serde(flatten)]
    report: &'a R,
    cell: Cell,
}

impl From<Conclusion> for Exit {
    fn from(conclusion: Conclusion) -> Self {
        match conclusion {
            Conclusion::Yes => Exit::Yes,
            Conclusion::No => Exit::No,
            Conclusion::Undecided => Exit::Undecided,
            Conclusion::CheckFailed => Exit::CheckFailed,
        }
    }
}

impl Exit {
    pub fn now(self) -> ! {
        std::process::exit(self as i32)
    }
}

impl Form {
    pub fn reply(self, report: &impl Present, warnings: &[Error]) -> Reply {
        let done =
            self.done_in(report.numerals(), report, || report.text(for_the_caller()), warnings);
        Reply { exit: report.conclusion().into(), ..done }
    }

    /// For a report that the Python package may have asked for.
    pub fn reply_or_cell(self, report: &impl InNotebook, warnings: &[Error]) -> Reply {
        if self == Form::Text || !is_called_by_python() {
            return self.reply(report, warnings);
        }
        let with_cell = WithCell { report, cell: report.cell(for_the_caller()) };
        let done = self.done_in(report.numerals(), &with_cell, String::new, warnings);
        Reply { exit: report.conclusion().into(), ..done }
    }

    /// For a command that asks no question.
    pub fn done(
        self,
        report: &impl Serialize,
        text: impl FnOnce() -> String,
        warnings: &[Error],
    ) -> Reply {
        self.done_in(&Numerals::Decimals, report, text, warnings)
    }

    fn done_in(
        self,
        numerals: &Numerals,
        report: &impl Serialize,
        text: impl FnOnce() -> String,
        warnings: &[Error],
    ) -> Reply {
        let warnings: Vec<String> = warnings.iter().map(Error::one_line).collect();
        let body = match self {
            Form::Text => text(),
            Form::Json => json::line_in(numerals, &WithWarnings { report, warnings: &warnings }),
        };
        Reply { exit: Exit::Yes, body, warnings, failures: Vec::new() }
    }

    /// Prints the result and exits. Leaving this way also ends a solver thread that did not listen.
    pub fn finish(self, result: Result<Reply>) -> ! {
        let exit = match result.map_err(|error| error.worded(for_the_caller())) {
            Ok(reply) => reply.print(),
            Err(error) if error.is_undecided() => {
                let fields = FIELDS.lock().unwrap_or_else(PoisonError::into_inner).clone();
                self.reply(&LeftOpen::because(error).with_fields(&fields), &[]).print()
            }
            Err(error) => self.refuse(&error),
        };
        discard_draft();
        exit.now()
    }

    fn refuse(self, error: &Error) -> Exit {
        complain(error);
        if self == Form::Json {
            print(&json::line(&Refusal::of(error)));
        }
        if error.kind() == ErrorKind::Unverified { Exit::CheckFailed } else { Exit::BadInput }
    }
}

impl Reply {
    /// The answer is printed all the same. Its JSON gains the first failure as `error`.
    pub fn with_failures(mut self, failures: Vec<Error>, form: Form) -> Self {
        self.failures = failures.into_iter().map(|error| error.worded(for_the_caller())).collect();
        if let (Some(first), Form::Json) = (self.failures.first(), form) {
            let fields = self.body.trim_end().strip_suffix('}').unwrap_or_default();
            self.body = format!("{fields},{}", &json::line(&Refusal::of(first))[1..]);
        }
        self
    }

    /// Prints this in the place of the report. An answer that is no plain yes goes to stderr.
    pub fn hush(&mut self, body: String) {
        let report = std::mem::replace(&mut self.body, body);
        if !matches!(self.exit, Exit::Yes) {
            self.warnings.extend(report.lines().next().map(str::to_owned));
        }
    }

    fn print(self) -> Exit {
        for warning in &self.warnings {
            note(&format!("warning: {warning}"));
        }
        print(&self.body);
        for failure in &self.failures {
            complain(failure);
        }
        if self.failures.is_empty() { self.exit } else { Exit::BadInput }
    }
}

fn complain(error: &Error) {
    _ = anstream::stderr().write_all(error.rendered(&Renderer::styled()).as_bytes());
}

/// Writes to stdout. False if the pipe is closed, which is no error and does not change the exit
/// code.
pub fn print(text: &str) -> bool {
    let mut stdout = io::stdout().lock();
    let written = stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush());
    written.inspect_err(stdout_failed).is_ok()
}

/// Ends the program, unless the pipe was only closed.
pub fn stdout_failed(error: &io::Error) {
    if error.kind() != io::ErrorKind::BrokenPipe {
        note(&format!("error: cannot write the output: {error}"));
        Exit::BadInput.now();
    }
}

/// Writes a line to stderr.
pub fn note(line: &str) {
    _ = writeln!(anstream::stderr(), "{line}");
}
