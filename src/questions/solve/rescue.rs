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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Data, Solver, Source};

    const TOUR: &str = "model m; set i, j := 1..40; integer variable next{i} [1..#i];
        parameter e{i} := (i*i*37) % 1009; n{i} := (i*i*i*13) % 997;
        d{i,j} := Abs(e[i] - e[j]) + Abs(n[i] - n[j]);
        constraint T: Circuit({i} next); minimize L: sum{i} d[i,next]; end";
    const SPLIT: &str = "model m; set i := 1..60; r := 1..6; parameter unit := UNIT;
        w{r,i} := ((i*i*37 + r*r*91 + i*r*57) % 97 + 1)*unit;
        binary variable x{i}; variable p{r}; q{r};
        constraint A{r}: sum{i} w*x + p - q = Floor((sum{i} w)/2);
        minimize O: sum{r} (p + q); end";

    #[test]
    fn the_keeper_has_had_the_answer_of_each_kind_of_solve() {
        for (text, solver) in [
            (TOUR.to_owned(), Solver::Highs),
            (SPLIT.replace("UNIT", "1"), Solver::Highs),
            (SPLIT.replace("UNIT", "1"), Solver::Microlp),
            (SPLIT.replace("UNIT", "1000000"), Solver::Highs),
        ] {
            let mut options = Options::new().solver(solver).single_thread(true);
            let document = Document::load(Source::new("m", &text), &Data::new(), &options).unwrap();
            let kept = Arc::new(Mutex::new(Vec::new()));
            let shelf = Arc::clone(&kept);
            options.control.keeper = Some(Arc::new(move |it| *shelf.lock().unwrap() = it.to_vec()));
            let answer = document.solve(&options.with_budget(2000)).unwrap();
            let best = answer.solution().expect("there is time for one").objective;
            let rescued = document.solution_at(&kept.lock().unwrap()).map(|it| it.objective);
            assert!(rescued.is_some_and(|it| (it - best).abs() <= 1e-6 * best), "{text}");
        }
    }
}
