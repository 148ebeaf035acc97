//! Finds machines and rectangles that a model states pair by pair, and adds them as resources.
//!
//! ```text
//! before   a + 3 ≤ b or b + 2 ≤ a;  a + 3 ≤ c or c + 4 ≤ a;  b + 2 ≤ c or c + 4 ≤ b
//! after    the same, and a machine with the tasks (a, 3), (b, 2) and (c, 4)
//! ```
//!
//! It reads clauses and inequalities, so it does not matter how the logic was spelt. `switches`
//! first reads a hand-written big-M as logic. `choices` finds the sets of precedences of which one
//! must hold, `pairs` the tasks that these keep apart, and `cliques` the groups of such tasks.

mod choices;
mod cliques;
mod pairs;
mod precedences;
mod switches;

use precedences::Precedences;

use super::globals::Resource;
use super::problem::CpProblem;
use crate::base::control::Control;
use crate::base::error::Result;

/// The problem keeps its solutions, since what is added follows from what is there.
pub fn recognise(problem: &mut CpProblem, control: &Control) -> Result<()> {
    switches::restate(problem);
    let found = resources(problem, control)?;
    problem.resources.extend(found);
    Ok(())
}

fn resources(problem: &CpProblem, control: &Control) -> Result<Vec<Resource>> {
    let mut precedences = Precedences::of(problem, control);
    let choices = choices::find(problem, &precedences);
    control.check("translating")?;
    let graph = pairs::find(&choices, problem, &precedences);
    cliques::resources(&graph, problem, &mut precedences)
}
