//! Saves the best solution of a solve that is ended by force, as one in a web page is.

use std::sync::{Arc, Mutex, PoisonError};

use super::Document;
use super::inquiry::{Inquiry, Main};
use crate::base::error::Result;
use crate::base::options::Options;
use crate::model::{Domain, Solution, Verdict};

impl Document {
    /// The same options, whose keeper gets only verified solutions, each no worse than the last.
    pub(super) fn keeping_the_best(&self, options: &Options) -> Options {
        let mut options = options.clone();
        let Some(keeper) = options.control.keeper.take() else { return options };
        let (document, least_loss) = (self.clone(), Mutex::new(f64::INFINITY));
        options.control.keeper = Some(Arc::new(move |point| {
            let Some(solution) = document.solution_at(point) else { return };
            let loss = document.model().sign() * solution.objective;
            let mut least_loss = least_loss.lock().unwrap_or_else(PoisonError::into_inner);
            if loss <= *least_loss {
                *least_loss = loss;
                keeper(&solution.values);
            }
        }));
        options
    }

    /// The answer of a solve that had come to this point. The point is verified again.
    pub(crate) fn stopped_at(
        &self,
        point: &[f64],
        seconds: f64,
        options: &Options,
    ) -> Result<Inquiry> {
        let mut answer = self.answer(Verdict::open(self.solution_at(point), None));
        answer.workings.seconds = seconds;
        answer.run_output(options)?;
        Ok(Inquiry::of(Main::Solved(answer)))
    }

    fn solution_at(&self, point: &[f64]) -> Option<Solution> {
        let model = self.model();
        let rounded =
            |(domain, &value): (&Domain, &f64)| if domain.integer { value.round() } else { value };
        let values = model.domains.iter().zip(point.get(..model.domains.len())?).map(rounded);
        Solution::verify(model, values.collect(), None, None)
    }
}
