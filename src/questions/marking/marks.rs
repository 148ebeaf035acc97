//! Many candidates held against one reference. One that cannot be compared does not end the
//! marking.

use indexmap::IndexSet;
use serde::{Deserialize, Serialize, Serializer};

use super::diff::{Equivalence, Review, families};
use super::json::DiffJson;
use super::{DiffOptions, Difference};
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::source::Source;
use crate::input::lang::Data;
use crate::questions::document::Document;

/// All that it takes to mark a candidate, as plain data.
#[derive(Clone, Serialize, Deserialize)]
pub struct Reference {
    pub source: Source,
    pub data: Data,
    /// The origins of the data that only a candidate has names for.
    pub for_candidates: Vec<String>,
    /// The name of this data set, if there are several.
    pub instance: Option<String>,
    pub what: DiffOptions,
}

#[derive(Serialize)]
pub struct Marks {
    pub results: Vec<Mark>,
    /// The declared names of the reference's constraints.
    #[serde(skip)]
    pub constraints: IndexSet<String>,
}

pub struct Mark {
    pub file: String,
    pub result: Result<Difference>,
    /// The data set that it fails on.
    pub instance: Option<String>,
    /// What looked like a slip in its text, or data that it does not use.
    pub warnings: Vec<String>,
    /// For the other data sets that it does not pass.
    pub others: Vec<Mark>,
}

impl Marks {
    pub fn new(results: Vec<Mark>, references: &[Document]) -> Self {
        let names = |reference: &Document| -> Vec<String> {
            families(&reference.model().without_objective())
                .into_keys()
                .map(str::to_owned)
                .collect()
        };
        Self { results, constraints: references.iter().flat_map(names).collect() }
    }
}

impl Reference {
    fn load(&self, options: &Options) -> Result<Document> {
        let data = self.data.clone().without(&self.for_candidates);
        Document::load(self.source.clone(), &data, options)
    }

    /// Data that the reference refuses is no slip if it has no use for it, and a candidate does.
    pub fn leave_data_to(&mut self, candidates: impl Iterator<Item = Source>, options: &Options) {
        let data = self.data.clone().lenient();
        let load = |source| Document::load(source, &data, &options.started()).ok();
        let Some(own) = self.load(options).err().and_then(|_| load(self.source.clone())) else {
            return;
        };
        let mut spare: Vec<&str> =
            data.origins().filter(|it| own.filled_by(it).is_empty()).collect();
        for source in candidates {
            if spare.is_empty() {
                break;
            }
            let Some(candidate) = load(source) else { continue };
            let used = spare.extract_if(.., |origin| !candidate.filled_by(origin).is_empty());
            self.for_candidates.extend(used.map(str::to_owned));
        }
    }

    /// The reference, if it is fit to be one.
    pub fn checked(&self, options: &Options) -> Result<Document> {
        let load = || {
            let document = self.load(options)?;
            document.check_as_reference(&self.what, &options.started())?;
            Ok(document)
        };
        load().map_err(|error: Error| match &self.instance {
            Some(instance) => error.during(&format!("with {instance}")),
            None => error,
        })
    }

    /// With the candidate's warnings.
    pub fn mark(self, candidate: Source, options: &Options) -> Result<(Difference, Vec<String>)> {
        let reference = self.load(options)?;
        let candidate = Document::load(candidate, &self.data.lenient(), options)?;
        let warnings = candidate.warnings().iter().map(Error::one_line).collect();
        Ok((reference.diff(&candidate, &self.what, options)?, warnings))
    }
}

impl Mark {
    /// The first data set that it fails on; or else the first that leaves a doubt; or else the
    /// first.
    pub fn of(
        file: String,
        references: &[Reference],
        mut mark: impl FnMut(&Reference) -> Result<(Difference, Vec<String>)>,
    ) -> Self {
        let mut marks = Vec::new();
        for reference in references {
            let (result, warnings) = match mark(reference) {
                Ok((difference, warnings)) => (Ok(difference), warnings),
                Err(error) => (Err(error), Vec::new()),
            };
            let mut this = Mark { warnings, ..Mark::new(file.clone(), result) };
            this.instance = reference.instance.clone().filter(|_| !this.passes());
            marks.push(this);
        }
        marks.sort_by_key(|mark| (mark.passes(), mark.is_undecided()));
        let mut marks = marks.into_iter();
        let first = marks.next().unwrap_or_else(|| Mark::new(file, Err(Error::stopped())));
        Mark { others: marks.filter(|other| !other.passes()).collect(), ..first }
    }

    pub fn new(file: String, result: Result<Difference>) -> Self {
        Self { file, result, instance: None, warnings: Vec::new(), others: Vec::new() }
    }

    fn passes(&self) -> bool {
        self.result.as_ref().is_ok_and(Difference::is_equivalent)
    }

    /// What was found on each data set that it does not pass. None where it was not compared.
    pub fn reviews(&self) -> impl Iterator<Item = Option<&Review>> {
        let all = [self].into_iter().chain(&self.others);
        all.map(|mark| mark.result.as_ref().ok().map(|difference| &difference.0.review))
    }

    pub fn is_undecided(&self) -> bool {
        match &self.result {
            Ok(difference) => matches!(difference.verdict(), Equivalence::Undecided(_)),
            Err(error) => error.is_undecided(),
        }
    }

    pub fn verdict(&self) -> &'static str {
        match &self.result {
            Ok(difference) => difference.verdict().name(),
            Err(error) if error.is_undecided() => "undecided",
            Err(_) => "error",
        }
    }

    /// Why a candidate was not compared.
    pub fn excuse(error: &Error) -> String {
        if error.is_stop() {
            return "it was stopped before a proof; smaller data or more time would help"
                .to_owned();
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
    instance: Option<&'a str>,
    warnings: &'a [String],
    other_instances: &'a [Mark],
}

impl Serialize for Mark {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let result = match &self.result {
            Ok(difference) => difference.json(),
            Err(error) => DiffJson::without_finding(self.verdict(), Self::excuse(error)),
        };
        Json {
            file: &self.file,
            result,
            instance: self.instance.as_deref(),
            warnings: &self.warnings,
            other_instances: &self.others,
        }
        .serialize(serializer)
    }
}
