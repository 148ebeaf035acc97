//! Breadth-first search over all positions. It assumes nothing about the shape of a solution.
//!
//! Every move can be undone, so a position's neighbours are within one level of it. Its level modulo 3, in two
//! bits, is then enough to find the way back.

use std::rc::Rc;

use super::positions::{PAIRS, Packed, Positions};
use super::rules::Towers;
use super::{Hanoi, Lift, counted_solution};
use crate::base::control::Control;
use crate::base::error::Result;
use crate::puzzles::{Evidence, Found, Plan, Puzzle};
use crate::solve::Status;

const UNSEEN: u8 = 0;

struct Marks(Vec<u8>);

impl Marks {
    fn of_level(level: usize) -> u8 {
        1 + (level % 3) as u8
    }

    fn get(&self, rank: usize) -> u8 {
        self.0[rank / 4] >> (2 * (rank % 4)) & 3
    }

    fn set(&mut self, rank: usize, mark: u8) {
        self.0[rank / 4] |= mark << (2 * (rank % 4));
    }
}

pub fn shortest<'p>(hanoi: &Hanoi, from: &Towers, control: &Control) -> Result<Found<'p, Lift>> {
    let positions = Positions::new(hanoi);
    let (start, mut marks) = (positions.pack(from), Marks(vec![UNSEEN; positions.ranks() / 4 + 1]));
    marks.set(positions.rank(start), Marks::of_level(0));
    let (mut frontier, mut next, mut level, mut states) = (vec![start], Vec::new(), 0, 1u64);
    let goal = loop {
        if let Some(&goal) = frontier.iter().find(|&&position| positions.is_goal(position)) {
            break goal;
        }
        if frontier.is_empty() {
            return Ok(Found { states: Some(states), ..Found::nothing(Status::Infeasible) });
        }
        level += 1;
        for &position in &frontier {
            for neighbour in PAIRS.into_iter().filter_map(|(from, to)| positions.after(position, from, to)) {
                if marks.get(positions.rank(neighbour)) == UNSEEN {
                    marks.set(positions.rank(neighbour), Marks::of_level(level));
                    next.push(neighbour);
                }
            }
        }
        if states >> 18 != (states + next.len() as u64) >> 18 {
            control.check("searching")?;
        }
        states += next.len() as u64;
        std::mem::swap(&mut frontier, &mut next);
        next.clear();
    };
    let path = way_back(&positions, &marks, goal, level, control)?;
    let (length, shared) = (path.len(), Rc::new((positions, path)));
    let plan = Plan::streamed(length, move || {
        let (shared, mut position) = (Rc::clone(&shared), start);
        (0..length).map_while(move |number| {
            let (positions, path) = &*shared;
            let (from, to) = PAIRS[usize::from(path[number])];
            let lift = positions.lift(position, from, to);
            position = positions.after(position, from, to)?;
            Some(lift)
        })
    });
    let mut found = counted_solution(hanoi, plan);
    if !found.plan.as_ref().is_some_and(|plan| plan.is_within(Hanoi::LONGEST_REPLAY)) {
        found.evidence = Some(Evidence::Recounted);
    }
    Ok(Found { states: Some(states), ..found })
}

/// The moves to `goal`, as indices into [`PAIRS`].
fn way_back(
    positions: &Positions,
    marks: &Marks,
    goal: Packed,
    length: usize,
    control: &Control,
) -> Result<Vec<u8>> {
    let (mut path, mut position) = (vec![0; length], goal);
    for level in (0..length).rev() {
        let undone = (0..)
            .zip(PAIRS)
            .filter_map(|(pair, (from, to))| Some((pair, positions.after(position, to, from)?)));
        let earlier = undone
            .into_iter()
            .find(|(_, earlier)| marks.get(positions.rank(*earlier)) == Marks::of_level(level));
        (path[level], position) = earlier.unwrap_or((0, position));
        if level.is_multiple_of(1 << 20) {
            control.check("searching")?;
        }
    }
    Ok(path)
}
