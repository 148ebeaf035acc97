//! Many candidates held against one reference. One that cannot be compared does not end the
//! marking.

use serde::{Deserialize, Serialize, Serializer};

use super::Document;
use super::diff::{DiffJson, DiffOptions, Difference};
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::source::Source;
use crate::lang::Data;

/// All that it takes to mark a candidate, as plain data.
#[derive(Clone, Serialize, Deserialize)]
pub struct Reference {
    pub source: Source,
    pub data: Data,
    pub what: DiffOptions,
}

#[derive(Serialize)]
pub struct Marks {
    pub results: Vec<Mark>,
}

pub struct Mark {
    pub file: String,
    pub result: Result<Difference>,
}

impl Reference {
    /// The reference, if it is fit to be one.
    pub fn checked(&self, options: &Options) -> Result<Document> {
        let document = Document::load(self.source.clone(), &self.data, options)?;
        document.check_as_reference(&self.what, options)?;
        Ok(document)
    }

    pub fn mark(self, candidate: Source, options: &Options) -> Result<Difference> {
        let reference = Document::load(self.source, &self.data, options)?;
        let candidate = Document::load(candidate, &self.data.lenient(), options)?;
        reference.diff(&candidate, &self.what, options)
    }
}

impl Mark {
    pub fn verdict(&self) -> &'static str {
        match &self.result {
            Ok(difference) => difference.verdict().name(),
            Err(error) if error.is_stop() => "undecided",
            Err(_) => "error",
        }
    }

    /// Why a candidate was not compared.
    pub fn excuse(error: &Error) -> String {
        if error.is_stop() {
            return "it was stopped before a proof".to_owned();
        }
        match error.hint() {
            Some(hint) => format!("{}; {hint}", error.one_line()),
            None => error.one_line(),
        }
    }
}

#[derive(Serialize)]
struct Json<'a> {
    file: &'a str,
    #[serde(flatten)]
    result: DiffJson<'a>,
}

impl Serialize for Mark {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let result = match &self.result {
            Ok(difference) => difference.json(),
            Err(error) => DiffJson::without_finding(self.verdict(), Self::excuse(error)),
        };
        Json { file: &self.file, result }.serialize(serializer)
    }
}
