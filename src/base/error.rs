//! The one error type: a kind, a message in the user's names, and where to look.

use serde::{Deserialize, Serialize};

use super::source::Place;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a model could not be solved. Infeasible, unbounded and stopped are [answers](crate::Outcome), not errors.
#[derive(Clone, Debug, thiserror::Error, Serialize, Deserialize)]
#[error("{}", .0.message)]
pub struct Error(Box<Detail>);

/// The class of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input has no meaning as given: a number that is not finite, a product of two variables, and the like.
    Invalid,
    /// A logical constraint needs a bound that is neither declared nor implied.
    MissingBound,
    /// A strict comparison over continuous variables needs [`Options::epsilon`](crate::Options::epsilon).
    NeedsEpsilon,
    /// The model is past a size limit.
    TooLarge,
    /// Time ran out, or the progress callback asked to stop, in work that has no partial answer.
    Stopped,
    /// The solver failed, or none of its answers passed verification.
    Unverified,
    /// The solver cannot be trusted with these numbers, and nothing else settled the question.
    Unproved,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Detail {
    kind: ErrorKind,
    message: String,
    hint: Option<String>,
    file: Option<String>,
    place: Option<Place>,
}

impl Error {
    /// The class of this error.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What to try, if there is an obvious remedy.
    pub fn hint(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Detail { kind, message: message.into(), hint: None, file: None, place: None }))
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    pub(crate) fn stopped() -> Self {
        Self::new(ErrorKind::Stopped, "stopped before there was an answer")
    }

    pub(crate) fn is_stop(&self) -> bool {
        self.kind() == ErrorKind::Stopped
    }

    /// Whether the question is left open, for lack of time or of a proof.
    pub(crate) fn is_undecided(&self) -> bool {
        matches!(self.kind(), ErrorKind::Stopped | ErrorKind::Unproved)
    }

    pub(crate) fn with_hint(mut self, hint: impl Into<Option<String>>) -> Self {
        self.0.hint = hint.into();
        self
    }

    pub(crate) fn advise(self, hint: &str) -> Self {
        self.with_hint(hint.to_owned())
    }

    /// Adds what was going on, in brackets after the message.
    pub(crate) fn during(mut self, context: &str) -> Self {
        self.0.message += &format!(" ({context})");
        self
    }

    /// Names the file, unless the error already has one.
    pub(crate) fn in_file(mut self, file: &str) -> Self {
        self.0.file.get_or_insert_with(|| file.to_owned());
        self
    }

    /// Points into a file, unless the error already has one.
    pub(crate) fn at(mut self, file: &str, place: Place) -> Self {
        if self.0.file.is_none() {
            self.0.place = Some(place);
        }
        self.in_file(file)
    }

    /// Points at a cell of a table, which has no line of text to show.
    pub(crate) fn at_cell(self, file: &str, line: usize, column: usize) -> Self {
        self.at(file, Place { line, column, excerpt: None })
    }

    pub(crate) fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    pub(crate) fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }

    /// The message, and the hint after it.
    pub(crate) fn with_its_hint(&self) -> String {
        self.hint().map_or(self.to_string(), |hint| format!("{self}; {hint}"))
    }

    /// The message behind its file, line and column.
    pub(crate) fn one_line(&self) -> String {
        match (self.file(), self.place()) {
            (Some(file), Some(Place { line, column, excerpt: Some(_) })) => {
                format!("{file}:{line}:{column}: {self}")
            }
            (Some(file), _) => format!("{file}: {self}"),
            _ => self.to_string(),
        }
    }
}
