//! A reference and a candidate in; a proof that they say the same, or a counterexample, out.

pub mod diff;
mod feedback;
mod json;
pub mod marks;
mod remarks;
mod text;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use diff::{
    Broken, Check, Equivalence, Finding, Guess, Named, Optimum, Terms, compared_entries, diff,
};

use super::Document;
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::mip::{Aim, reformulate_with_any_epsilon};
use crate::model::{Entry, Status};
use crate::solve::solve_derived;

/// What [`Document::diff`] compares.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[must_use]
pub struct DiffOptions {
    on: Vec<String>,
    maps: Vec<(String, String)>,
    linear_only: bool,
}

impl DiffOptions {
    /// All of the reference's variables.
    pub fn new() -> Self {
        Self::default()
    }

    /// Only these of the reference's variables: families such as `open`, or entries such as
    /// `x[1,2]`.
    pub fn on(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.on.extend(names.into_iter().map(Into::into));
        self
    }

    /// Says what a candidate calls one of the reference's variables, as in `("ship", "x")` or
    /// `("ship[i,j]", "x[j,i]")`. It is passed over if the candidate has no such name, so that one
    /// list serves a whole class.
    pub fn map(mut self, name: &str, theirs: &str) -> Self {
        self.maps.push((name.to_owned(), theirs.to_owned()));
        self
    }

    /// Fails a candidate that has logic or functions over its variables.
    pub fn linear_only(self, linear_only: bool) -> Self {
        Self { linear_only, ..self }
    }
}

/// What [`Document::diff`] found.
#[derive(Clone, Debug)]
#[must_use]
pub struct Difference(pub(crate) Finding);

impl Document {
    /// Holds a candidate against this model, as the reference. If a model's strict comparisons need
    /// an epsilon and the options have none, a small one is chosen.
    ///
    /// ```
    /// use puzzlemip::{Data, DiffOptions, Document, Options, Source};
    ///
    /// let options = Options::new();
    /// let load = |rule: &str| {
    ///     let text = format!("model m; binary variable a; b; constraint C: {rule}; solve; end");
    ///     Document::load(Source::new("m", &text), &Data::new(), &options)
    /// };
    /// let difference = load("a -> b")?.diff(&load("a + b >= 1")?, &DiffOptions::new(), &options)?;
    ///
    /// let allowed = difference.verdict().wrongly_allowed().expect("the two differ");
    /// assert_eq!(allowed.point.get("a", ()), Some(1.0));
    /// assert_eq!(allowed.point.get("b", ()), Some(0.0));
    /// # Ok::<(), puzzlemip::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If either model cannot be made linear; if the candidate lacks a compared variable, or can be
    /// read in several ways; and if neither has a solution, which would make any junk equivalent.
    pub fn diff(
        &self,
        candidate: &Document,
        what: &DiffOptions,
        options: &Options,
    ) -> Result<Difference, Error> {
        let compared = &self.compared(what)?;
        let terms = Terms { compared, maps: &what.maps, linear_only: what.linear_only };
        let finding = diff(&self.named(), &candidate.named(), &terms, &options.started())?;
        match (&finding.verdict, finding.review.optima) {
            (Equivalence::Equivalent, [Optimum::Infeasible, _]) => Err(self.without_solutions()),
            _ => Ok(Difference(finding)),
        }
    }

    /// A fault in the reference is the teacher's, and must not be marked against every candidate.
    pub(crate) fn check_as_reference(&self, what: &DiffOptions, options: &Options) -> Result<()> {
        let (_, options) = reformulate_with_any_epsilon(self.model(), options)?;
        self.compared(what)?;
        match solve_derived(&self.model().without_objective(), Aim::Formulation, &options) {
            Ok(verdict) if verdict.status() == Status::Infeasible => Err(self.without_solutions()),
            _ => Ok(()),
        }
    }

    fn compared(&self, what: &DiffOptions) -> Result<Vec<usize>> {
        for (name, theirs) in &what.maps {
            self.check_map(&Entry::parse(name), &Entry::parse(theirs))?;
        }
        compared_entries(self.model(), &what.on)
    }

    fn check_map(&self, ours: &Entry, theirs: &Entry) -> Result<()> {
        let model = self.model();
        let variables = model.variables_called(&[ours.name().to_owned()], "the reference")?;
        let arity = variables.first().map_or(0, |&x| model.variable_names.entry(x).index().len());
        let [left, right] = [ours, theirs].map(|it| it.index().iter().collect::<FxHashSet<_>>());
        let counts = [left.len(), ours.index().len(), theirs.index().len()];
        if left.is_empty() || (left == right && counts == [arity; 3]) {
            return Ok(());
        }
        let message = format!("`{ours}={theirs}` does not pair the indices of `{}`", ours.name());
        Err(Error::invalid(message)
            .advise("name each index once on each side, as in ship[i,j]=x[j,i]"))
    }

    fn without_solutions(&self) -> Error {
        Error::invalid("the reference has no solution, so it would pass any model that has none")
            .advise("mend the reference or its data")
            .in_file(self.name())
    }

    fn named(&self) -> Named<'_> {
        let owned = |(table, indices): (&str, Vec<&str>)| {
            (table.to_owned(), indices.into_iter().map(str::to_owned).collect())
        };
        Named {
            model: self.model(),
            indices: self
                .program()
                .iter()
                .flat_map(|program| program.all_index_names())
                .map(owned)
                .collect(),
            logical: self.program().and_then(|program| program.first_with_logic()),
            expressions: self.program().map(|program| program.expressions()).unwrap_or_default(),
        }
    }
}

impl Difference {
    /// The verdict, with its evidence.
    pub fn verdict(&self) -> &Equivalence {
        &self.0.verdict
    }

    /// Whether the two are proved to allow the same points, with the same objective.
    pub fn is_equivalent(&self) -> bool {
        self.0.is_equivalent()
    }

    /// A smaller difference is not looked for. Over integers there is none: the comparison is
    /// exact.
    pub fn tolerance(&self) -> Option<f64> {
        self.0.tolerance
    }

    /// The optimum of the reference's LP relaxation, if it has one.
    pub fn reference_bound(&self) -> Option<f64> {
        self.0.relaxations[0]
    }

    /// The optimum of the candidate's LP relaxation, if it has one.
    pub fn candidate_bound(&self) -> Option<f64> {
        self.0.relaxations[1]
    }

    /// The reference's optimum, if one was proved.
    pub fn reference_optimum(&self) -> Option<f64> {
        self.0.review.optima[0].value()
    }

    /// The candidate's optimum, if one was proved.
    pub fn candidate_optimum(&self) -> Option<f64> {
        self.0.review.optima[1].value()
    }

    /// What was assumed in finding the candidate's variables. The verdict rests on it.
    pub fn guesses(&self) -> &[Guess] {
        &self.0.guesses
    }

    /// Each of the reference's constraints, and whether the candidate enforces it.
    pub fn checks(&self) -> &[Check] {
        &self.0.review.constraints
    }

    /// The names of those that some point of the candidate breaks.
    pub fn unenforced(&self) -> impl Iterator<Item = &str> {
        let broken =
            self.checks().iter().filter(|check| check.enforcement.counterexample().is_some());
        broken.map(|check| check.name.as_str())
    }

    /// What the counterexamples break.
    pub(crate) fn broken(&self) -> impl Iterator<Item = &Broken> {
        let found = [self.verdict().wrongly_allowed(), self.verdict().wrongly_forbidden()];
        found.into_iter().flatten().flat_map(|counterexample| &counterexample.broken)
    }

    /// What the verdict has to say beyond its points.
    pub(crate) fn reason(&self) -> Option<String> {
        match self.verdict() {
            Equivalence::TooLoose { doubt, .. } | Equivalence::TooTight { doubt, .. } => {
                doubt.as_ref().map(Error::with_its_hint)
            }
            Equivalence::Undecided(doubt) => Some(doubt.with_its_hint()),
            Equivalence::SenseDiffers => {
                Some("one model minimises and the other maximises".to_owned())
            }
            Equivalence::NotLinear(part) => {
                Some(format!("`{part}` has logic or a function over variables, and is not linear"))
            }
            _ => None,
        }
    }
}
