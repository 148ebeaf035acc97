//! Lays the goal over the start at every offset, and keeps the best overlap.

use super::correlate::{Raster, Technique};
use super::shape::Shape;
use super::{Coins, Content};
use crate::base::control::Control;
use crate::base::error::{Error, ErrorKind, Result};
use crate::puzzles::Found;
use crate::puzzles::step::Step;
use crate::solve::Status;

/// Without a `technique`, the quicker one is used.
pub fn best_overlap<'p>(
    coins: &Coins,
    technique: Option<Technique>,
    control: &Control,
) -> Result<Found<'p, Step>> {
    let area = coins.cells(|_| true);
    let raster = |weight: fn(Content) -> i8| {
        Raster::of(&area, coins.start.iter().map(|&(run, content)| (run, weight(content))))
    };
    let costs = raster(|content| content.cost() as i8);
    // Pinned cells count 1 and blocked cells -1, so a placement is allowed when it scores the number of pins.
    let is_restricted = coins.start.iter().any(|(_, content)| content.cost() == 0);
    let restrictions = is_restricted.then(|| {
        raster(|content| i8::from(content == Content::Pinned) - i8::from(content == Content::Blocked))
    });
    let pins = coins.cells(|content| content == Content::Pinned).len() as i32;

    let ([top, left], mut best, mut ties) = (area.corner(), None::<(i32, &Shape, [i64; 2])>, 0u64);
    for goal in &coins.goals {
        let (stencil, [height, width]) =
            (Raster::of(goal, goal.runs().iter().map(|&run| (run, 1))), goal.size());
        let kept = costs.correlate(&stencil, technique, control)?;
        let allowed =
            restrictions.as_ref().map(|raster| raster.correlate(&stencil, technique, control)).transpose()?;
        for (index, &score) in kept.values.iter().enumerate() {
            let record = best.map_or(-1, |best| best.0);
            if score >= record && allowed.as_ref().is_none_or(|allowed| allowed.values[index] == pins) {
                ties = if score > record { 1 } else { ties + 1 };
                if score > record {
                    best = Some((
                        score,
                        goal,
                        [
                            top + (index / kept.width) as i64 - height + 1,
                            left + (index % kept.width) as i64 - width + 1,
                        ],
                    ));
                }
            }
        }
    }
    // Clear of the start nothing is kept, in endlessly many ways.
    let is_clear = pins == 0 && best.is_none_or(|best| best.0 == 0);
    let clear = is_clear.then(|| (0, &coins.goals[0], [top, left + area.size()[1]]));
    let states = Some(coins.placements() as u64);
    let Some((kept, goal, offset)) = clear.or(best) else {
        return Ok(Found { states, ..Found::nothing(Status::Infeasible) });
    };
    let found = coins
        .ending_in(&goal.shifted(offset))
        .ok()
        .filter(|found| found.cost == Some((coins.total_cost() - kept as u64).into()));
    let found = found
        .ok_or_else(|| Error::new(ErrorKind::Unverified, "the best overlap did not survive its recount"))?;
    Ok(Found { states, ..found }.with_fact("best_placements", (!is_clear).then_some(ties)))
}
