//! Lays the goal over the start at every offset, and keeps the best overlap.

use std::cmp::Ordering;

use rayon::prelude::*;

use super::convolve::{Convolution, Raster, Technique};
use super::shape::{Point, Shape};
use super::{Coins, Content};
use crate::base::control::Control;
use crate::base::error::{Error, ErrorKind, Result};
use crate::puzzles::Found;
use crate::puzzles::step::Step;
use crate::solve::Status;

/// The first of the best placements, and how many there are.
#[derive(Clone, Copy)]
struct Best<'a> {
    kept: i32,
    goal: &'a Shape,
    offset: Point,
    ties: u64,
}

fn better<'a>(first: Option<Best<'a>>, second: Option<Best<'a>>) -> Option<Best<'a>> {
    first.into_iter().chain(second).reduce(|first, second| match first.kept.cmp(&second.kept) {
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
    let area = coins.cells(|_| true);
    let raster = |weight: fn(Content) -> i32| {
        Raster::of(&area, coins.start.iter().map(|&(run, content)| (run, weight(content))))
    };
    let costs = raster(|content| content.cost() as i32);
    // Pinned cells count 1 and blocked cells -1, so a placement is allowed when it scores the number of pins.
    let is_restricted = coins.start.iter().any(|(_, content)| content.cost() == 0);
    let restrictions = is_restricted.then(|| {
        raster(|content| i32::from(content == Content::Pinned) - i32::from(content == Content::Blocked))
    });
    let pins = coins.cells(|content| content == Content::Pinned).len() as i32;

    let ([top, left], mut best) = (area.corner(), None);
    for goal in &coins.goals {
        let (stencil, [height, width]) =
            (Raster::of(goal, goal.runs().iter().map(|&run| (run, 1))).turned(), goal.size());
        let convolved = |raster| Convolution::new(raster, &stencil, technique, control);
        let (overlaps, allowed) = (convolved(&costs)?, restrictions.as_ref().map(convolved).transpose()?);
        // Entry (row, column) is for the goal's bottom right corner on that cell of the area.
        let best_in_row = |row: usize| {
            control.check("searching")?;
            let mut scores = overlaps.row(row)?;
            if let Some(allowed) = &allowed {
                let forbidden = scores.iter_mut().zip(allowed.row(row)?).filter(|(_, score)| *score != pins);
                forbidden.for_each(|(score, _)| *score = -1);
            }
            let kept = scores.iter().copied().fold(0, i32::max);
            Ok(scores.iter().position(|&score| score == kept).map(|column| Best {
                kept,
                goal,
                offset: [top + row as i64 - height + 1, left + column as i64 - width + 1],
                ties: scores.iter().filter(|&&score| score == kept).count() as u64,
            }))
        };
        let rows = (0..costs.rows.len() + stencil.rows.len() - 1).into_par_iter().map(best_in_row);
        best = better(best, rows.try_reduce(|| None, |first, second| Ok::<_, Error>(better(first, second)))?);
    }
    // Clear of the start nothing is kept, in endlessly many ways.
    let is_clear = pins == 0 && best.is_none_or(|best| best.kept == 0);
    let clear = Best { kept: 0, goal: &coins.goals[0], offset: [top, left + area.size()[1]], ties: 0 };
    let states = Some(coins.placements() as u64);
    let Some(Best { kept, goal, offset, ties }) = is_clear.then_some(clear).or(best) else {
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
