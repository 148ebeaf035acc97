//! The corner-to-corner box in closed form, with its moves.
//!
//! Let S be the sum of (side − 1) and L the largest (side − 1). The gap takes S − 1 moves to reach
//! red, and red's first step takes 1. Each further step takes 3 moves if red turns and 5 if it goes
//! straight on, which it must do max(0, 2L − S − 1) times. That makes
//! 4S − 3 + 2 max(0, 2L − S − 1).
//!
//! On the 5x3 board S = 6 and L = 4, so red goes straight on once, and there are 23 moves.

use smallvec::{SmallVec, smallvec};

use super::Slide;
use crate::model::Status;
use crate::puzzles::found::{Found, Plan};
use crate::puzzles::step::{Cell, Step};
use crate::solve::Evidence;

pub fn solve(slide: &Slide) -> Found<'_, Step> {
    let lengths: Vec<u64> = slide.sides.iter().map(|side| (side - 1) as u64).collect();
    let sum: u64 = lengths.iter().sum();
    let longest = lengths.iter().copied().max().unwrap_or(0);
    let dimensions = lengths.iter().filter(|&&length| length > 0).count();
    // In a single line, red cannot pass a blue counter.
    if dimensions == 1 && sum >= 2 {
        return Found { evidence: Some(Evidence::Formula), ..Found::nothing(Status::Infeasible) };
    }
    let straight_steps = (2 * longest).saturating_sub(sum + 1);
    let length = if sum == 0 { 0 } else { 4 * sum - 3 + 2 * straight_steps };
    let plan = Plan::streamed(length, move || Walk::new(slide).flatten());
    if dimensions <= 2 {
        Found::shortest(plan, Evidence::Formula)
    } else {
        Found { status: Status::Feasible, ..Found::shortest(plan, Evidence::Conjectured) }
    }
}

/// One cell along an axis: `by` is 1 or -1.
#[derive(Clone, Copy)]
struct Shift {
    axis: usize,
    by: i64,
}

impl Shift {
    fn reversed(self) -> Self {
        Self { by: -self.by, ..self }
    }
}

/// The moves in batches: one at a time until the gap reaches red, then those of each step of red.
struct Walk<'a> {
    slide: &'a Slide,
    red: Cell,
    gap: Cell,
    /// The axis of red's last step.
    last_axis: Option<usize>,
}

impl<'a> Walk<'a> {
    fn new(slide: &'a Slide) -> Self {
        Self { slide, red: slide.start.red.clone(), gap: slide.home.clone(), last_axis: None }
    }

    /// Red turns whenever possible, towards the longest way left. `None` once it is home.
    fn next_step_of_red(&self) -> Option<Shift> {
        let to_go = |axis: usize| self.slide.home[axis] - self.red[axis];
        let axis = (0..self.red.len())
            .filter(|&axis| to_go(axis) != 0)
            .max_by_key(|&axis| (Some(axis) != self.last_axis, to_go(axis).abs()))?;
        Some(Shift { axis, by: to_go(axis).signum() })
    }

    /// A shift of the gap towards the cell ahead of red. `None` once it is there.
    fn approach(&self, forward: Shift) -> Option<Shift> {
        let mut ahead = self.red.clone();
        ahead[forward.axis] += forward.by;
        let axis = (0..ahead.len()).find(|&axis| ahead[axis] != self.gap[axis])?;
        Some(Shift { axis, by: (ahead[axis] - self.gap[axis]).signum() })
    }

    /// A shift out of red's line of travel that stays on the board.
    fn sidestep(&self, forward: Shift) -> Option<Shift> {
        let Slide { first, sides, .. } = self.slide;
        let axis = (0..self.red.len()).find(|&axis| axis != forward.axis && sides[axis] > 1)?;
        let by = if self.red[axis] > first[axis] { -1 } else { 1 };
        Some(Shift { axis, by })
    }

    /// The move that shifts the gap: a counter slides the other way.
    fn shift_gap(&mut self, shift: Shift) -> Step {
        let to = self.gap.clone();
        self.gap[shift.axis] += shift.by;
        Step { from: self.gap.clone(), to }
    }
}

impl Iterator for Walk<'_> {
    type Item = SmallVec<[Step; 5]>;

    fn next(&mut self) -> Option<Self::Item> {
        let forward = self.next_step_of_red()?;
        if self.last_axis.is_none()
            && let Some(shift) = self.approach(forward)
        {
            return Some(smallvec![self.shift_gap(shift)]);
        }
        // The gap goes from behind red to the cell ahead of it.
        let mut route: SmallVec<[Shift; 5]> = match self.last_axis {
            None => SmallVec::new(),
            Some(last) if last != forward.axis => {
                smallvec![forward, Shift { axis: last, by: self.red[last] - self.gap[last] }]
            }
            Some(_) => {
                let out = self.sidestep(forward)?;
                smallvec![out, forward, forward, out.reversed()]
            }
        };
        // Then it changes places with red.
        route.push(forward.reversed());
        self.red[forward.axis] += forward.by;
        self.last_axis = Some(forward.axis);
        Some(route.into_iter().map(|shift| self.shift_gap(shift)).collect())
    }
}
