//! The one error type: a kind, a message in the user's names, where to look, and what to try.

use serde::{Deserialize, Serialize};

use super::remedy::{Remedy, Wording};
use super::source::Place;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a question got no answer. Infeasible and unbounded are [answers](crate::Outcome), not
/// errors.
///
/// A warning has the same parts, and the same type.
///
/// ```
/// use puzzlemip::{Data, Document, Options, Remedy, Source};
///
/// let source = Source::new("plan.lpl", "model plan;\n  parameter budget;\nend");
/// let error = Document::load(source, &Data::new(), &Options::new()).unwrap_err();
///
/// assert_eq!(error.to_string(), "nothing fills the parameter `budget`");
/// assert_eq!((error.file(), error.line(), error.column()), (Some("plan.lpl"), Some(2), Some(13)));
/// assert_eq!(error.remedy(), Some(&Remedy::GiveData("budget".into())));
/// ```
#[derive(Clone, Debug, thiserror::Error, Serialize, Deserialize)]
#[error("{}", .0.message)]
pub struct Error(Box<Detail>);

/// The class of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input has no meaning as given: a slip in the text, a product of two variables, and the
    /// like.
    Invalid,
    /// A logical constraint needs a bound that is neither declared nor implied.
    MissingBound,
    /// A strict comparison over continuous variables needs
    /// [`Options::epsilon`](crate::Options::epsilon).
    NeedsEpsilon,
    /// The model is past a size limit.
    TooLarge,
    /// Time ran out, or the progress callback asked to stop, in work that has no partial answer.
    Stopped,
    /// The solver failed, or none of its answers passed verification.
    Unverified,
    /// The solver cannot be trusted with these numbers, and nothing else settled the question.
    Unproved,
    /// A file could not be read or written.
    Io,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Detail {
    kind: ErrorKind,
    message: String,
    advice: Option<String>,
    remedy: Option<Remedy>,
    /// The advice and then the remedy, in one front end's words.
    hint: Option<String>,
    file: Option<String>,
    place: Option<Place>,
}

impl Error {
    /// The class of this error.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What to try, if that is obvious: the [advice](Error::advice) and the
    /// [remedy](Error::remedy), in words.
    pub fn hint(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }

    /// What to change in the model or the file itself, such as "did you mean `cost`?".
    pub fn advice(&self) -> Option<&str> {
        self.0.advice.as_deref()
    }

    /// What to change in the settings or the data.
    pub fn remedy(&self) -> Option<&Remedy> {
        self.0.remedy.as_ref()
    }

    /// The name of the model or the data that is at fault.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// The line in that file, or the row in that table, from 1.
    pub fn line(&self) -> Option<usize> {
        self.place().map(|place| place.line)
    }

    /// The character in that line, or the cell in that row, from 1.
    pub fn column(&self) -> Option<usize> {
        self.place().map(|place| place.column)
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Detail {
            kind,
            message: message.into(),
            advice: None,
            remedy: None,
            hint: None,
            file: None,
            place: None,
        }))
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    pub(crate) fn too_large(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::TooLarge, message)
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

    /// Sets the advice, in the place of any earlier advice and remedy.
    pub(crate) fn with_hint(mut self, advice: impl Into<Option<String>>) -> Self {
        self.0.advice = advice.into();
        self.0.remedy = None;
        self.worded(Wording::LIBRARY)
    }

    pub(crate) fn advise(self, advice: &str) -> Self {
        self.with_hint(advice.to_owned())
    }

    pub(crate) fn with_remedy(mut self, remedy: impl Into<Option<Remedy>>) -> Self {
        self.0.remedy = remedy.into();
        self.worded(Wording::LIBRARY)
    }

    /// The same error, with its hint in a front end's words.
    pub(crate) fn worded(mut self, wording: Wording) -> Self {
        let remedy = self.remedy().map(|remedy| wording.remedy(remedy));
        self.0.hint = match (self.advice(), remedy) {
            (Some(advice), Some(remedy)) => Some(format!("{advice}; {remedy}")),
            (Some(advice), None) => Some(advice.to_owned()),
            (None, remedy) => remedy,
        };
        self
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
    pub(crate) fn at_cell(mut self, line: usize, column: usize) -> Self {
        self.0.message = format!("row {line}, column {column}: {}", self.0.message);
        self.0.place = Some(Place { line, column, excerpt: None });
        self
    }

    pub(crate) fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }

    /// The message, and the hint after it.
    pub(crate) fn with_its_hint(&self) -> String {
        match self.hint() {
            Some(hint) => format!("{self}; {hint}"),
            None => self.to_string(),
        }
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
