//! Lays the goal over the start at every offset, and keeps the best overlap.
//!
//! The coins that the goal covers stay and the others move, so the answer is the cost of all the
//! coins less the most that can be kept. One convolution scores every offset at once:
//!
//! ```text
//! start  o o . o      offset  -2 -1  0  1  2  3
//! goal   o o o        kept     1  2  2  2  1  1      so 3 - 2 = 1 coin moves, in 3 ways
//! ```

use std::cmp::Ordering;

use super::convolve::{Convolution, Raster, Technique};
use super::shape::{Point, Shape};
use super::{Coins, Content};
use crate::base::control::Control;
use crate::base::error::{Error, ErrorKind, Result};
use crate::model::Status;
use crate::puzzles::facts::Fact;
use crate::puzzles::found::Found;
use crate::puzzles::step::Step;

/// The score of a placement that leaves out a pinned coin or covers a blocked cell.
const FORBIDDEN: i32 = -1;

/// The first of the best placements, and how many there are.
#[derive(Clone, Copy)]
struct Best {
    /// The cost of the coins that stay.
    kept: i32,
    /// An index into the goals.
    orientation: usize,
    offset: Point,
    ties: u64,
}

fn better(first: Option<Best>, second: Option<Best>) -> Option<Best> {
    let (Some(first), Some(second)) = (first, second) else { return first.or(second) };
    Some(match first.kept.cmp(&second.kept) {
        Ordering::Less => second,
        Ordering::Equal => Best { ties: first.ties + second.ties, ..first },
        Ordering::Greater => first,
    })
}

/// Without a `technique`, the quicker one is used.
pub fn best_overlap<'p>(
    coins: &Coins,
    technique: Option<Technique>,
    control: &Control,
) -> Result<Found<'p, Step>> {
    let start = Start::of(coins);
    let mut best = None;
    for (orientation, goal) in coins.goals.iter().enumerate() {
        best = better(best, start.best_placement(goal, orientation, technique, control)?);
    }
    // Clear of the start nothing is kept, in endlessly many ways.
    let is_clear = start.pins == 0 && best.is_none_or(|best| best.kept == 0);
    if is_clear {
        let [top, left] = start.area.corner();
        let offset = [top, left + start.area.size()[1]];
        best = Some(Best { kept: 0, orientation: 0, offset, ties: 0 });
    }
    let states = Some(coins.placements() as u64);
    let Some(best) = best else {
        return Ok(Found { states, ..Found::nothing(Status::Infeasible) });
    };
    let found = recounted(coins, best)?;
    let ties = if is_clear { Fact::Endless } else { Fact::Count(best.ties.into()) };
    Ok(Found { states, ..found }.with_fact("best_placements", "Best placements of the goal", ties))
}

/// Checks a placement and its cost by the rules, without trusting the convolution.
fn recounted<'p>(coins: &Coins, best: Best) -> Result<Found<'p, Step>> {
    let end = coins.goals[best.orientation].shifted(best.offset);
    if let Ok(found) = coins.ending_in(&end)
        && found.cost == Some((coins.total_cost() - best.kept as u64).into())
    {
        return Ok(found);
    }
    Err(Error::new(ErrorKind::Unverified, "the best overlap did not survive its recount"))
}

/// The start, as rasters to lay a goal on.
struct Start {
    area: Shape,
    costs: Raster,
    /// Pinned cells count 1 and blocked cells -1, so a placement is allowed when it scores the
    /// number of pins. `None` if there are no such cells.
    restrictions: Option<Raster>,
    pins: i32,
}

fn restriction(content: Content) -> i32 {
    match content {
        Content::Pinned => 1,
        Content::Blocked => -1,
        Content::Coin(_) => 0,
    }
}

impl Start {
    fn of(coins: &Coins) -> Self {
        let area = coins.cells(|_| true);
        let raster = |weight: fn(Content) -> i32| {
            Raster::of(&area, coins.start.iter().map(|&(run, content)| (run, weight(content))))
        };
        let costs = raster(|content| content.cost() as i32);
        let is_restricted = coins.start.iter().any(|(_, content)| content.cost() == 0);
        let restrictions = is_restricted.then(|| raster(restriction));
        let pins = coins.cells(|content| content == Content::Pinned).len() as i32;
        Self { area, costs, restrictions, pins }
    }

    /// The best of the allowed placements in which this goal's box touches the start's.
    fn best_placement(
        &self,
        goal: &Shape,
        orientation: usize,
        technique: Option<Technique>,
        control: &Control,
    ) -> Result<Option<Best>> {
        let stencil = Raster::of(goal, goal.runs().iter().map(|&run| (run, 1))).turned();
        let kept = Convolution::new(&self.costs, &stencil, technique, control)?;
        let restrictions = match &self.restrictions {
            Some(raster) => Some(Convolution::new(raster, &stencil, technique, control)?),
            None => None,
        };
        let [top, left] = self.area.corner();
        let [height, width] = goal.size();
        let first_offset = [top - height + 1, left - width + 1];
        let scores = Scores { kept, restrictions, pins: self.pins, orientation, first_offset };
        let rows = self.costs.rows.len() + stencil.rows.len() - 1;
        let bests = control.host.map((0..rows).collect(), |row| scores.best_in_row(row, control));
        bests.into_iter().try_fold(None, |first, second| Ok(better(first, second?)))
    }
}

/// The scores of one goal at every offset. Entry (row, column) is for the goal's bottom right
/// corner on that cell of the start's area.
struct Scores<'a> {
    kept: Convolution<'a>,
    restrictions: Option<Convolution<'a>>,
    pins: i32,
    orientation: usize,
    /// The offset of entry (0, 0).
    first_offset: Point,
}

impl Scores<'_> {
    fn best_in_row(&self, row: usize, control: &Control) -> Result<Option<Best>> {
        control.check("searching")?;
        let mut scores = self.kept.row(row)?;
        if let Some(restrictions) = &self.restrictions {
            for (score, restriction_score) in scores.iter_mut().zip(restrictions.row(row)?) {
                if restriction_score != self.pins {
                    *score = FORBIDDEN;
                }
            }
        }
        let kept = scores.iter().copied().fold(0, i32::max);
        let Some(column) = scores.iter().position(|&score| score == kept) else { return Ok(None) };
        let [top, left] = self.first_offset;
        Ok(Some(Best {
            kept,
            orientation: self.orientation,
            offset: [top + row as i64, left + column as i64],
            ties: scores.iter().filter(|&&score| score == kept).count() as u64,
        }))
    }
}
