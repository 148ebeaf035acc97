//! A list or a count of optimal solutions as text. It starts with an empty line, to follow an
//! answer.

use super::{Optima, Tally};
use crate::base::error::Error;
use crate::base::remedy::Wording;
use crate::base::text::counted;
use crate::model::Solution;
use crate::questions::solve::text::written;
use crate::render::report::{MOST_VALUES, assignment, display_as_text, listing};
use crate::render::table::row;
use crate::render::{Conclusion, Present};

display_as_text!(Optima, Tally);

impl Present for Optima {
    fn text(&self, wording: Wording) -> String {
        if self.solutions.is_empty() {
            return String::new();
        }
        let mut text = format!("\n{}:\n", how_many(self.solutions.len(), self.complete));
        let numbered = (1..).zip(&self.solutions);
        let line = |(count, solution): (usize, &Solution)| {
            row![format!("{count}."), assignment(solution.values().nonzero(), MOST_VALUES)]
        };
        // Those that time left without their own output are listed by their values.
        let outputs = if self.has_output() { &self.outputs[..] } else { &[] };
        for (count, output) in (1..).zip(outputs) {
            text += &format!("\n{count}.\n{}", written(output).unwrap_or_default());
        }
        text += &listing(numbered.skip(outputs.len()).map(line), wording);
        text + &no_more_is_unproved(self.doubt.as_ref())
    }

    fn conclusion(&self) -> Conclusion {
        if self.complete { Conclusion::Yes } else { Conclusion::Undecided }
    }
}

impl Optima {
    pub(crate) fn has_output(&self) -> bool {
        self.outputs.iter().any(|output| !output.text.is_empty())
    }
}

impl Present for Tally {
    fn text(&self, _: Wording) -> String {
        if self.count == 0 && !self.complete {
            return String::new();
        }
        let count = how_many(self.count, self.complete);
        format!("\n{count}.\n{}", no_more_is_unproved(self.doubt.as_ref()))
    }

    fn conclusion(&self) -> Conclusion {
        if self.complete { Conclusion::Yes } else { Conclusion::Undecided }
    }
}

fn how_many(count: usize, complete: bool) -> String {
    let ending = if complete { "and no more" } else { "and there may be more" };
    format!("{}, {ending}", counted(count, "optimal solution"))
}

fn no_more_is_unproved(doubt: Option<&Error>) -> String {
    let line = |doubt: &Error| {
        format!("It is not proved that there are no more: {}.\n", doubt.with_its_hint())
    };
    doubt.map(line).unwrap_or_default()
}
