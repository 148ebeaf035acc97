//! A document in, each of its optima out.

use serde::{Serialize, Serializer};

use super::json::if_in_doubt;
use super::{Decided, Document};
use crate::analysis::optima::optima;
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::reformulate::{Mip, reformulate};
use crate::solve::Solution;

/// Which optima [`Document::all`] lists.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct AllOptions {
    pub(crate) max_solutions: Option<usize>,
}

impl AllOptions {
    /// Every one.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops after this many, and at least one.
    pub fn max_solutions(mut self, most: usize) -> Self {
        self.max_solutions = Some(most.max(1));
        self
    }
}

/// Optimal solutions that differ in the model's integer variables.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Optima {
    /// In the order in which they were found.
    #[serde(serialize_with = "values")]
    pub solutions: Vec<Solution>,
    /// It is proved that there are no more.
    pub complete: bool,
    /// Why that could not be proved, unless the list was cut short by its limit or by time.
    #[serde(flatten, serialize_with = "if_in_doubt")]
    pub doubt: Option<Error>,
}

fn values<S: Serializer>(solutions: &[Solution], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(solutions.iter().map(Solution::values))
}

impl Document {
    /// Lists each optimal assignment of the declared integer variables, once.
    ///
    /// ```
    /// use puzzlemip::{AllOptions, Document, Formula, Model, Options};
    ///
    /// let mut model = Model::new();
    /// let seats = ["a", "b", "c"].map(|name| model.binary(name));
    /// model.require("two", Formula::exactly(2, seats));
    ///
    /// let all = Document::from(model).all(&AllOptions::new(), &Options::new())?;
    /// assert!(all.optimal().is_some_and(|all| all.complete && all.solutions.len() == 3));
    /// # Ok::<(), puzzlemip::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Document::solve`], and if the first solve is stopped or left unproved.
    pub fn all(&self, which: &AllOptions, options: &Options) -> Result<Decided<Optima>, Error> {
        let options = options.started();
        let mip = reformulate(self.model(), &options)?;
        let solved = Decided::of_verdict(self.solve_rows(&mip, &options)?.verdict)?;
        solved.try_map(|first| self.optima_from(first, &mip, which, &options))
    }

    pub(super) fn optima_from(
        &self,
        first: Solution,
        mip: &Mip,
        which: &AllOptions,
        options: &Options,
    ) -> Result<Optima> {
        let found = optima(self.model(), mip, first, which.max_solutions, options)?;
        let doubt = found.doubt.map(|doubt| doubt.worded(options.wording));
        Ok(Optima { solutions: found.solutions, complete: found.complete, doubt })
    }
}
