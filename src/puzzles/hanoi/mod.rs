//! The Magnetic Tower of Hanoi: each move flips a disk, and like colours repel.

mod counts;
mod look;
mod mip;
mod positions;
mod recursion;
mod rules;
mod search;
#[cfg(test)]
mod tests;

use serde::Serialize;

use super::{Approach, Count, Evidence, Formulation, Found, Modelled, Plan, Puzzle, Reach};
use crate::base::control::Control;
use crate::base::error::{Error, ErrorKind, Result};
use crate::solve::Status;
use recursion::Recursion;
use rules::Towers;

const MOST_DISKS: u64 = 10_000_000;
/// The moves of each disk are listed for up to this many disks.
const MOST_DISKS_LISTED: u32 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Face {
    Red,
    Blue,
}

/// Source, intermediate and destination.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub enum Post {
    S,
    I,
    D,
}

const POSTS: [Post; 3] = [Post::S, Post::I, Post::D];

/// The colour that each post demands, if any.
type Colours = [Option<Face>; 3];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Lift {
    /// 1 is the largest. A moves file does not say which disk is meant.
    pub disk: Option<u32>,
    pub from: Post,
    pub to: Post,
}

#[derive(Clone)]
pub struct Hanoi {
    disks: u32,
    paint: Colours,
}

impl Face {
    fn flipped(self) -> Self {
        if self == Face::Red { Face::Blue } else { Face::Red }
    }
}

impl Hanoi {
    /// `posts` is a letter for each of S, I and D: R, B, or N for neutral.
    pub fn new(disks: u64, posts: &str) -> Result<Self> {
        let colour = |letter: char| match letter.to_ascii_uppercase() {
            'R' => Some(Some(Face::Red)),
            'B' => Some(Some(Face::Blue)),
            'N' => Some(None),
            _ => None,
        };
        let paint: Option<Colours> =
            posts.chars().map(colour).collect::<Option<Vec<_>>>().and_then(|paint| paint.try_into().ok());
        match paint {
            None => Err(Error::invalid(format!("`{posts}` is not a colouring of the posts"))
                .advise("write three of R, B and N, as in RBN")),
            Some([Some(Face::Blue), ..]) => {
                Err(Error::invalid("the disks start red side up, so the first post cannot be blue"))
            }
            _ if disks > MOST_DISKS => {
                Err(Error::new(ErrorKind::TooLarge, format!("past the limit of {MOST_DISKS} disks")))
            }
            Some(paint) => Ok(Self { disks: disks as u32, paint }),
        }
    }

    /// The recursion's move with this number, from 1, found without making those before it.
    pub fn nth_move(&self, number: &Count) -> Result<Lift> {
        let recursion = self
            .recursion()
            .ok_or_else(|| Error::invalid("there is no solution, since the last post is red"))?;
        counts::nth_move(&recursion, self.disks, &number.0)
    }

    /// The tower must end blue side up, which a red destination forbids.
    pub fn has_solution(&self) -> bool {
        self.disks == 0 || self.paint[Post::D as usize] != Some(Face::Red)
    }

    fn recursion(&self) -> Option<Recursion> {
        self.has_solution().then(|| Recursion::new(self.paint))
    }
}

impl Puzzle for Hanoi {
    const FORMULATIONS: &'static [Formulation] = &[Formulation::Steps, Formulation::Flow];
    const LONGEST_REPLAY: u64 = 25_000_000;

    fn reach(&self, approach: Approach) -> Reach {
        let (quick, most) = match approach {
            Approach::Formula => return Reach::Quick,
            Approach::Search => (13.0, 18.0),
            Approach::Mip(Formulation::Steps) => (3.0, 5.0),
            Approach::Mip(_) => (7.0, 11.0),
        };
        Reach::by_size(self.disks.into(), quick, most, "disks")
    }

    fn formula(&self, control: &Control) -> Result<Found<'_, Lift>> {
        let Some(recursion) = self.recursion() else {
            return Ok(Found { evidence: Some(Evidence::Formula), ..Found::nothing(Status::Infeasible) });
        };
        let per_disk = (self.disks <= MOST_DISKS_LISTED)
            .then(|| counts::per_disk(&recursion, self.disks).into_iter().map(Count).collect::<Vec<_>>());
        let plan = Plan::streamed(counts::total(&recursion, self.disks, control)?, move || {
            recursion.clone().moves(self.disks)
        });
        let found = Found::shortest(plan, Evidence::Formula);
        Ok(if let Some(per_disk) = per_disk { found.with_fact("per_disk", per_disk) } else { found })
    }

    fn search(&self, control: &Control) -> Result<Found<'_, Lift>> {
        search::shortest(self, &Towers::new(self.disks), control)
    }

    fn modelled(&self, formulation: Formulation) -> Modelled<'_, Lift> {
        if formulation == Formulation::Steps { mip::steps(self) } else { mip::flow(self) }
    }

    fn hint(&self, state: &Towers, control: &Control) -> Result<Option<Lift>> {
        Ok(search::shortest(self, state, control)?.plan.and_then(|plan| plan.moves().next()))
    }
}

/// A solution that is given move by move, with the moves of each disk counted.
fn counted_solution<'p>(hanoi: &Hanoi, plan: Plan<'p, Lift>) -> Found<'p, Lift> {
    let mut per_disk = vec![0u64; hanoi.disks as usize];
    plan.moves().filter_map(|lift| lift.disk).for_each(|disk| per_disk[disk as usize - 1] += 1);
    Found::shortest(plan, Evidence::Replayed).with_fact("per_disk", per_disk)
}
