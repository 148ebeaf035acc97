//! An error as a compiler shows it and as JSON, and the report for a question that was left open.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use serde::Serialize;

use super::json::{Object, if_in_doubt};
use super::report::doubt_lines;
use super::{Conclusion, Present};
use crate::base::error::Error;
use crate::base::remedy::Wording;
use crate::base::source::Place;
use crate::model::Status;

impl Error {
    /// The message with its line of text underlined and its hint, as a compiler shows it.
    ///
    /// ```text
    /// error: nothing fills the parameter `budget`
    ///  --> plan.lpl:2:13
    ///   |
    /// 2 |   parameter budget;
    ///   |             ^^^^^^
    /// ```
    pub fn diagnostic(&self) -> String {
        self.rendered(&Renderer::plain())
    }

    pub(crate) fn rendered(&self, renderer: &Renderer) -> String {
        let title = Group::with_title(Level::ERROR.primary_title(self.to_string()));
        let placed = match (self.file(), self.place()) {
            (Some(file), Some(Place { line, excerpt: Some((text, highlight)), .. })) => {
                let underlined = AnnotationKind::Primary.span(highlight.clone());
                title.element(
                    Snippet::source(text).path(file).line_start(*line).annotation(underlined),
                )
            }
            (Some(file), _) => title.element(Origin::path(file)),
            (None, _) => title,
        };
        let help = self.hint().map(|hint| Level::HELP.message(hint));
        renderer.render(&[placed.elements(help)]) + "\n"
    }
}

/// An error's JSON.
#[derive(Serialize)]
pub struct Refusal {
    error: Fields,
}

#[derive(Serialize)]
struct Fields {
    message: String,
    file: Option<String>,
    line: Option<usize>,
    column: Option<usize>,
    hint: Option<String>,
}

impl Refusal {
    pub fn of(error: &Error) -> Self {
        let error = Fields {
            message: error.to_string(),
            file: error.file().map(str::to_owned),
            line: error.line(),
            column: error.column(),
            hint: error.hint().map(str::to_owned),
        };
        Self { error }
    }
}

/// It stands in for any command's report, so it has the fields that they lead with.
#[derive(Default, Serialize)]
pub struct LeftOpen {
    status: Status,
    objective: (),
    bound: (),
    optimum: (),
    #[serde(flatten, serialize_with = "if_in_doubt")]
    doubt: Option<Error>,
    #[serde(flatten)]
    unknown: Object<&'static str, ()>,
}

impl LeftOpen {
    pub fn stopped() -> Self {
        Self::default()
    }

    /// For an error that is undecided.
    pub fn because(error: Error) -> Self {
        Self { doubt: (!error.is_stop()).then_some(error), ..Self::default() }
    }

    /// Adds the further fields of a command's JSON, each as `null`.
    pub fn with_fields(self, fields: &[&'static str]) -> Self {
        let is_new = |name: &&str| self.doubt.is_none() || !matches!(*name, "reason" | "hint");
        let unknown = fields.iter().copied().filter(is_new).map(|name| (name, ())).collect();
        Self { unknown, ..self }
    }
}

impl Present for LeftOpen {
    fn text(&self, _: Wording) -> String {
        match &self.doubt {
            Some(doubt) => format!("Unknown\n{}", doubt_lines(Some(doubt))),
            None => "Unknown: stopped before there was an answer.\n".to_owned(),
        }
    }

    fn conclusion(&self) -> Conclusion {
        Conclusion::Undecided
    }
}
