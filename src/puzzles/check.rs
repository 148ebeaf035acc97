//! A person's moves in, a judgement of them out.

use serde::Serialize;

use super::rules::Judgement;
use super::{Approach, Instance, Reach, Request};
use crate::base::count::Count;
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::source::Source;

const MOST_PIECES_CHECKED: f64 = 1e11;

/// What [`Instance::check`] found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MovesCheck {
    /// Every move keeps the rules.
    pub legal: bool,
    /// They are legal, and reach the goal.
    pub solved: bool,
    /// How many there are.
    pub length: u64,
    /// Of the moves up to the first illegal one.
    pub cost: u64,
    /// The number of that move, from 1.
    pub first_illegal: Option<u64>,
    /// The rule that it breaks.
    pub reason: Option<String>,
    /// The least cost of a solution, if a method proved it.
    pub optimum: Option<Count>,
}

impl Instance {
    /// Judges moves, one a line. Empty lines, and what follows a `#`, are skipped.
    ///
    /// The optimum comes from the request's methods, or else from the formula and the search if
    /// they are quick.
    ///
    /// ```
    /// use puzzlemip::puzzle::{Puzzle, Request};
    /// use puzzlemip::{Options, Source};
    ///
    /// let tower = Puzzle::named("hanoi")?.of_size(2)?;
    /// let moves = Source::new("mine", "S I\nS I");
    /// let check = tower.check(&moves, &Request::new(), &Options::new())?;
    /// assert_eq!((check.legal, check.first_illegal), (false, Some(2)));
    /// # Ok::<(), puzzlemip::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a line is no move, or for the reasons of [`Instance::solve`].
    pub fn check(
        &self,
        moves: &Source,
        request: &Request,
        options: &Options,
    ) -> Result<MovesCheck, Error> {
        if self.inner.pieces() > MOST_PIECES_CHECKED {
            let title = self.title();
            let message =
                format!("{title} is past the limit of {MOST_PIECES_CHECKED:e} pieces for a check");
            return Err(Error::too_large(message));
        }
        let Judgement { length, cost, is_solved, illegal } = self.inner.judge(moves)?;
        let (first_illegal, reason) = illegal.unzip();
        Ok(MovesCheck {
            legal: reason.is_none(),
            solved: is_solved,
            length,
            cost,
            first_illegal,
            reason,
            optimum: self.optimum_for_a_remark(request, options)?,
        })
    }

    fn optimum_for_a_remark(&self, request: &Request, options: &Options) -> Result<Option<Count>> {
        let mut request = request.clone().count_only();
        if request.methods.is_empty() {
            let is_quick = |&approach: &Approach| self.inner.reach(approach) == Reach::Quick;
            let quick = [Approach::Formula, Approach::Search].into_iter().filter(is_quick);
            request.methods = quick.map(Approach::method).collect();
            request.is_optional = true;
        }
        if request.methods.is_empty() {
            return Ok(None);
        }
        Ok(self.solve(&request, options)?.optimum().cloned())
    }
}
