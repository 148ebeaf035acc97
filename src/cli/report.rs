//! What a command answers, and how that and errors are printed.

use std::io::Write;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::output::discard_draft;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::source::Place;
use crate::base::text::{number, some_of};
use crate::solve::Status;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    Yes = 0,
    No = 1,
    BadInput = 2,
    Undecided = 3,
    CheckFailed = 4,
}

#[derive(Serialize, Deserialize)]
pub struct Report {
    pub exit: Exit,
    pub json: Value,
    /// The answer comes first, on a line of its own.
    pub text: String,
    pub warnings: Vec<String>,
    /// As SVG.
    pub picture: Option<String>,
}

impl From<Status> for Exit {
    fn from(status: Status) -> Self {
        match status {
            Status::Optimal => Exit::Yes,
            Status::Infeasible | Status::Unbounded => Exit::No,
            Status::Feasible | Status::Unknown => Exit::Undecided,
        }
    }
}

impl Report {
    pub fn new(exit: Exit, json: Value, text: String) -> Self {
        Self { exit, json, text, warnings: Vec::new(), picture: None }
    }

    pub fn stopped() -> Self {
        let json = json!({"status": Status::Unknown, "objective": null, "bound": null, "optimum": null});
        Self::new(Exit::Undecided, json, "Unknown: stopped before there was an answer.\n".into())
    }

    /// The report for an error that leaves the question open. Any other stays an error.
    pub fn undecided(error: Error) -> Result<Self> {
        let mut report = Self::stopped();
        if error.kind() == ErrorKind::Unproved {
            report.text = "Unknown\n".into();
            report.explain_doubt(Some(&error));
        }
        if error.is_undecided() { Ok(report) } else { Err(error) }
    }

    /// Says, under the answer's first line, why it is not proved and what would help.
    pub fn explain_doubt(&mut self, doubt: Option<&Error>) {
        let Some(doubt) = doubt else { return };
        let advice = doubt.hint().map_or(String::new(), |hint| format!("What would help: {hint}.\n"));
        let second_line = self.text.find('\n').map_or(self.text.len(), |end| end + 1);
        self.text.insert_str(second_line, &format!("Not proved: {doubt}.\n{advice}"));
        self.extend(json!({"reason": doubt.to_string(), "hint": doubt.hint()}));
    }

    pub fn warn(&mut self, warnings: &[Error]) {
        self.warnings.extend(warnings.iter().map(Error::one_line));
    }

    /// Adds members to the JSON object.
    pub fn extend(&mut self, more: impl Serialize) {
        if let (Value::Object(members), Value::Object(more)) = (&mut self.json, json!(more)) {
            members.extend(more);
        }
    }
}

/// "x = 1, y = 2.5"
pub fn assignment(values: impl IntoIterator<Item = (String, f64)>, most: usize) -> String {
    let text = some_of(values.into_iter().map(|(name, value)| format!("{name} = {}", number(value))), most);
    if text.is_empty() { "all zero".to_owned() } else { text }
}

pub fn object<V: Serialize>(members: impl IntoIterator<Item = (String, V)>) -> Value {
    Value::Object(members.into_iter().map(|(name, value)| (name, json!(value))).collect())
}

pub fn error_json(error: &Error) -> Value {
    let (line, column) = error.place().map(|place| (place.line, place.column)).unzip();
    json!({"error": {"message": error.to_string(), "file": error.file(), "line": line, "column": column, "hint": error.hint()}})
}

/// The error with its source line, as a compiler shows it.
pub fn diagnostic(error: &Error, renderer: &Renderer) -> String {
    let mut group = Group::with_title(Level::ERROR.primary_title(error.to_string()));
    group = match (error.file(), error.place()) {
        (Some(file), Some(Place { line, excerpt: Some((text, highlight)), .. })) => group.element(
            Snippet::source(text)
                .path(file)
                .line_start(*line)
                .annotation(AnnotationKind::Primary.span(highlight.clone())),
        ),
        (Some(file), _) => group.element(Origin::path(file)),
        _ => group,
    };
    renderer.render(&[group.elements(error.hint().map(|hint| Level::HELP.message(hint)))]) + "\n"
}

/// Prints the result and exits. Leaving this way also ends a solver thread that did not listen.
pub fn finish(result: Result<Report>, as_json: bool) -> ! {
    let exit = match result.or_else(Report::undecided) {
        Ok(mut report) => {
            report.warnings.iter().for_each(|warning| note(&format!("warning: {warning}")));
            if as_json {
                report.json["warnings"] = json!(report.warnings);
                print(&format!("{}\n", plain_numbers(report.json)));
            } else {
                print(&report.text);
            }
            report.exit
        }
        Err(error) => {
            _ = anstream::stderr().write_all(diagnostic(&error, &Renderer::styled()).as_bytes());
            if as_json {
                print(&format!("{}\n", error_json(&error)));
            }
            if error.kind() == ErrorKind::Unverified { Exit::CheckFailed } else { Exit::BadInput }
        }
    };
    discard_draft();
    std::process::exit(exit as i32)
}

/// Writes to stdout. False if the pipe is closed, which is no error and does not change the exit code.
pub fn print(text: &str) -> bool {
    let mut stdout = std::io::stdout().lock();
    stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()).inspect_err(stdout_failed).is_ok()
}

/// Ends the program, unless the pipe was only closed.
pub fn stdout_failed(error: &std::io::Error) {
    if error.kind() == std::io::ErrorKind::BrokenPipe {
        return;
    }
    note(&format!("error: cannot write the output: {error}"));
    std::process::exit(Exit::BadInput as i32);
}

/// Writes a line to stderr.
pub fn note(line: &str) {
    _ = writeln!(anstream::stderr(), "{line}");
}

/// Whole numbers lose their `.0` and their sign at zero, and from 2^53 on become strings.
fn plain_numbers(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(plain_numbers).collect(),
        Value::Object(members) => {
            Value::Object(members.into_iter().map(|(name, value)| (name, plain_numbers(value))).collect())
        }
        Value::Number(number) => match number.as_f64().filter(|real| real.fract() == 0.0) {
            Some(whole) if whole.abs() < 2f64.powi(53) => json!(whole as i64),
            Some(whole) if number.is_f64() => json!(format!("{whole:.0}")),
            Some(_) => json!(number.to_string()),
            None => Value::Number(number),
        },
        other => other,
    }
}
