//! The corner-to-corner box in closed form, with its moves.
//!
//! Let S be the sum of (side − 1) and L the largest (side − 1). The gap takes S − 1 moves to reach red, and
//! red's first step takes 1. Each further step takes 3 moves if red turns and 5 if it goes straight on, which
//! it must do max(0, 2L − S − 1) times. That makes 4S − 3 + 2 max(0, 2L − S − 1).

use smallvec::{SmallVec, smallvec};

use super::Slide;
use crate::puzzles::step::{Cell, Step};
use crate::puzzles::{Evidence, Found, Plan};
use crate::solve::Status;

pub fn solve(slide: &Slide) -> Found<'_, Step> {
    let lengths = || slide.sides.iter().map(|side| (side - 1) as u64);
    let (sum, longest, dimensions) = (
        lengths().sum::<u64>(),
        lengths().max().unwrap_or(0),
        lengths().filter(|&length| length > 0).count(),
    );
    let length = match sum {
        0 => 0,
        2.. if dimensions == 1 => {
            return Found { evidence: Some(Evidence::Formula), ..Found::nothing(Status::Infeasible) };
        }
        _ => 4 * sum - 3 + 2 * (2 * longest).saturating_sub(sum + 1),
    };
    let plan = Plan::streamed(length, move || {
        Walk { slide, red: slide.start.red.clone(), gap: slide.home.clone(), last_axis: None }.flatten()
    });
    match dimensions {
        ..=2 => Found::shortest(plan, Evidence::Formula),
        _ => Found { status: Status::Feasible, ..Found::shortest(plan, Evidence::Conjectured) },
    }
}

struct Walk<'a> {
    slide: &'a Slide,
    red: Cell,
    gap: Cell,
    last_axis: Option<usize>,
}

impl Walk<'_> {
    fn shift_gap(&mut self, (axis, by): (usize, i64)) -> Step {
        let to = self.gap.clone();
        self.gap[axis] += by;
        Step { from: self.gap.clone(), to }
    }
}

impl Iterator for Walk<'_> {
    type Item = SmallVec<[Step; 5]>;

    fn next(&mut self) -> Option<Self::Item> {
        let (Slide { home, sides, first, .. }, red) = (self.slide, self.red.clone());
        let (axes, to_go) = (0..red.len(), |axis: usize| home[axis] - red[axis]);
        // Turn whenever possible, towards the longest way left.
        let axis = axes
            .clone()
            .filter(|&axis| to_go(axis) != 0)
            .max_by_key(|&axis| (Some(axis) != self.last_axis, to_go(axis).abs()))?;
        let forward = (axis, to_go(axis).signum());
        let route: SmallVec<[(usize, i64); 5]> = match self.last_axis {
            None => {
                let offset =
                    |other: usize| red[other] + if other == axis { forward.1 } else { 0 } - self.gap[other];
                match axes.map(|other| (other, offset(other).signum())).find(|shift| shift.1 != 0) {
                    Some(shift) => return Some(smallvec![self.shift_gap(shift)]),
                    None => smallvec![],
                }
            }
            Some(last) if last != axis => smallvec![forward, (last, red[last] - self.gap[last])],
            Some(_) => {
                let aside = axes.clone().find(|&other| other != axis && sides[other] > 1)?;
                let out = if red[aside] > first[aside] { -1 } else { 1 };
                smallvec![(aside, out), forward, forward, (aside, -out)]
            }
        };
        self.last_axis = Some(axis);
        self.red[axis] += forward.1;
        Some(route.into_iter().chain([(axis, -forward.1)]).map(|shift| self.shift_gap(shift)).collect())
    }
}
