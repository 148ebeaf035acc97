//! The data that a caller hands over with a model, before any of it is read.

use std::borrow::Cow;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Result};
use crate::base::file;
use crate::base::limits::Limits;

/// Values for a model's sets and parameters, which override what its text gives them.
///
/// Building never fails. Files are read, and faults reported, by
/// [`Document::load`](crate::Document::load).
///
/// ```
/// use puzzlemip::Data;
///
/// let data = Data::new().file("cities.csv").table("km", "distances.xlsx").set("range", 200);
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[must_use]
pub struct Data {
    pub(crate) assignments: Vec<Assignment>,
    pub(crate) files: Vec<DataFile>,
    pub(crate) lenient: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Assignment {
    pub name: String,
    /// In the notation of the language.
    pub value: String,
    /// What an error in the value names as its file.
    pub origin: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DataFile {
    /// The one set or table that the whole file fills.
    pub target: Option<String>,
    pub name: String,
    content: Content,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Content {
    OnDisk(PathBuf),
    InMemory(Vec<u8>),
    Faulty(Error),
}

impl Data {
    /// No data.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives one set or parameter its value, written as in a model: `6`, `"1..9"`, `"[2 3 5]"`.
    pub fn set(self, name: &str, value: impl Display) -> Self {
        self.set_from(&format!("the value of {name}"), name, value)
    }

    pub(crate) fn set_from(mut self, origin: &str, name: &str, value: impl Display) -> Self {
        self.assignments.push(Assignment {
            name: name.to_owned(),
            value: value.to_string(),
            origin: origin.to_owned(),
        });
        self
    }

    /// Adds a JSON, CSV, TSV, xlsx, xls or ods file, whose members or columns are named after
    /// the model's sets and parameters.
    pub fn file(self, path: impl AsRef<Path>) -> Self {
        self.with_file(None, path.as_ref())
    }

    /// Adds such a file as the whole of one set or table: a matrix, or a list of tuples.
    pub fn table(self, table: &str, path: impl AsRef<Path>) -> Self {
        self.with_file(Some(table), path.as_ref())
    }

    /// Like [`Data::file`], for a file that is in memory. Errors call it `name`.
    pub fn bytes(self, name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.with(None, name, Content::InMemory(bytes.into()))
    }

    /// Like [`Data::table`], for a file that is in memory. Errors call it `name`.
    pub fn table_bytes(self, table: &str, name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.with(Some(table), name, Content::InMemory(bytes.into()))
    }

    /// Gives one set or table a Rust value, in any shape that JSON data may have: a number, a
    /// list, a list of lists, or a map by element.
    ///
    /// ```
    /// use puzzlemip::{Data, Document, Options, Source};
    ///
    /// let text = "model m; set i; parameter cost{i};
    ///     binary variable x{i}; constraint Two: sum{i} x = 2; minimize Cost: sum{i} cost*x; end";
    /// let data = Data::new().value("i", &["a", "b", "c"]).value("cost", &[4, 9, 1]);
    ///
    /// let options = Options::new();
    /// let answer = Document::load(Source::new("m", text), &data, &options)?.solve(&options)?;
    /// assert_eq!(answer.optimal().map(|best| best.objective()), Some(5.0));
    /// # Ok::<(), puzzlemip::Error>(())
    /// ```
    pub fn value(self, table: &str, value: &(impl Serialize + ?Sized)) -> Self {
        let content = match serde_json::to_vec(value) {
            Ok(json) => Content::InMemory(json),
            Err(error) => Content::Faulty(Error::invalid(format!("it is not data: {error}"))),
        };
        self.with(Some(table), &format!("{table}.json"), content)
    }

    /// Passes over data for a name that the model lacks, as when one instance feeds many students'
    /// models.
    pub fn lenient(self) -> Self {
        Self { lenient: true, ..self }
    }

    /// What errors call each value and each file.
    pub(crate) fn origins(&self) -> impl Iterator<Item = &str> {
        let of_values = self.assignments.iter().map(|assignment| assignment.origin.as_str());
        of_values.chain(self.files.iter().map(|file| file.name.as_str()))
    }

    pub(crate) fn without(mut self, origins: &[String]) -> Self {
        self.assignments.retain(|assignment| !origins.contains(&assignment.origin));
        self.files.retain(|file| !origins.contains(&file.name));
        self
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.assignments.is_empty() && self.files.is_empty()
    }

    fn with_file(self, target: Option<&str>, path: &Path) -> Self {
        self.with(target, &path.to_string_lossy(), Content::OnDisk(path.to_owned()))
    }

    fn with(mut self, target: Option<&str>, name: &str, content: Content) -> Self {
        let target = target.map(str::to_owned);
        self.files.push(DataFile { target, name: name.to_owned(), content });
        self
    }
}

impl DataFile {
    pub fn bytes(&self, limits: &Limits) -> Result<Cow<'_, [u8]>> {
        match &self.content {
            Content::OnDisk(path) => file::read(path, limits).map(Cow::Owned),
            Content::InMemory(bytes) => Ok(Cow::Borrowed(bytes)),
            Content::Faulty(error) => Err(error.clone()),
        }
    }
}
