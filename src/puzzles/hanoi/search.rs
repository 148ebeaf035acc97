//! Breadth-first search over all positions. It assumes nothing about the shape of a solution.
//!
//! A position goes in, and a shortest way to finish comes out. Every move can be undone, so a
//! position's neighbours are within one level of it. Its level modulo 3, in two bits, is then
//! enough to find the way back:
//!
//! ```text
//! level  0 1 2 3 4 5
//! mark   1 2 3 1 2 3      from level 4, a neighbour with the mark 1 can only be on level 3
//! ```

use std::sync::Arc;

use super::positions::{PAIRS, Packed, Positions};
use super::rules::Towers;
use super::{DESCRIPTOR, Hanoi, Lift, counted_solution};
use crate::base::control::Control;
use crate::base::error::Result;
use crate::model::Status;
use crate::puzzles::found::{Found, Plan};
use crate::solve::Evidence;

const UNSEEN: u8 = 0;
/// The control is asked once in about 2 to this power of new positions.
const CHECK_BITS: u32 = 18;
/// On the way back, it is asked once in this many moves.
const CHECK_INTERVAL: usize = 1 << 20;

/// Two bits for each rank.
struct Marks(Vec<u8>);

impl Marks {
    fn new(ranks: usize) -> Self {
        Self(vec![UNSEEN; ranks / 4 + 1])
    }

    fn of_level(level: usize) -> u8 {
        1 + (level % 3) as u8
    }

    fn get(&self, rank: usize) -> u8 {
        (self.0[rank / 4] >> (2 * (rank % 4))) & 0b11
    }

    fn set(&mut self, rank: usize, mark: u8) {
        self.0[rank / 4] |= mark << (2 * (rank % 4));
    }
}

struct Explored {
    marks: Marks,
    /// The nearest solved position, if there is one. It is on the last level.
    goal: Option<Packed>,
    last_level: usize,
    states: u64,
}

pub fn shortest<'p>(hanoi: &Hanoi, from: &Towers, control: &Control) -> Result<Found<'p, Lift>> {
    let positions = Positions::new(hanoi);
    let start = positions.pack(from);
    let Explored { marks, goal, last_level, states } = explore(&positions, start, control)?;
    let Some(goal) = goal else {
        return Ok(Found { states: Some(states), ..Found::nothing(Status::Infeasible) });
    };
    let path = way_back(&positions, &marks, goal, last_level, control)?;
    let plan = plan_along(positions, start, path);
    let is_replayed = plan.length <= DESCRIPTOR.longest_replay.into();
    let mut found = counted_solution(hanoi, plan);
    if !is_replayed {
        found.evidence = Some(Evidence::Recounted);
    }
    Ok(Found { states: Some(states), ..found })
}

/// Marks level after level, until one holds a solved position or is empty.
fn explore(positions: &Positions, start: Packed, control: &Control) -> Result<Explored> {
    let mut marks = Marks::new(positions.ranks());
    marks.set(positions.rank(start), Marks::of_level(0));
    let mut frontier = vec![start];
    let mut next = Vec::new();
    let mut level = 0;
    let mut states: u64 = 1;
    loop {
        let goal = frontier.iter().copied().find(|&position| positions.is_goal(position));
        if goal.is_some() || frontier.is_empty() {
            return Ok(Explored { marks, goal, last_level: level, states });
        }
        level += 1;
        for &position in &frontier {
            let neighbours =
                PAIRS.into_iter().filter_map(|(from, to)| positions.after(position, from, to));
            for neighbour in neighbours {
                let rank = positions.rank(neighbour);
                if marks.get(rank) == UNSEEN {
                    marks.set(rank, Marks::of_level(level));
                    next.push(neighbour);
                }
            }
        }
        let states_before = states;
        states += next.len() as u64;
        if states >> CHECK_BITS != states_before >> CHECK_BITS {
            control.check("searching")?;
        }
        std::mem::swap(&mut frontier, &mut next);
        next.clear();
    }
}

/// The moves to `goal`, as indices into [`PAIRS`].
fn way_back(
    positions: &Positions,
    marks: &Marks,
    goal: Packed,
    length: usize,
    control: &Control,
) -> Result<Vec<u8>> {
    let mut path = vec![0; length];
    let mut position = goal;
    for level in (0..length).rev() {
        for (pair, (from, to)) in (0..).zip(PAIRS) {
            if let Some(earlier) = positions.after(position, to, from)
                && marks.get(positions.rank(earlier)) == Marks::of_level(level)
            {
                path[level] = pair;
                position = earlier;
                break;
            }
        }
        if level.is_multiple_of(CHECK_INTERVAL) {
            control.check("searching")?;
        }
    }
    Ok(path)
}

/// The path stays at one byte a move. Its disks are named as it is played from the start.
fn plan_along<'p>(positions: Positions, start: Packed, path: Vec<u8>) -> Plan<'p, Lift> {
    let length = path.len();
    let shared = Arc::new((positions, path));
    Plan::streamed(length, move || {
        let shared = Arc::clone(&shared);
        let mut position = start;
        (0..length).map_while(move |number| {
            let (positions, path) = &*shared;
            let (from, to) = PAIRS[usize::from(path[number])];
            let lift = positions.lift(position, from, to);
            position = positions.after(position, from, to)?;
            Some(lift)
        })
    })
}
