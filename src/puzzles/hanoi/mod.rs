//! The Magnetic Tower of Hanoi: each move flips a disk, and like colours repel.

mod counts;
mod descriptor;
mod look;
mod mip;
mod positions;
mod recursion;
mod rules;
mod search;
#[cfg(test)]
mod tests;

use serde::Serialize;

pub use descriptor::DESCRIPTOR;
use recursion::Recursion;

use super::{Fact, Found, Plan};
use crate::base::count::Count;
use crate::base::error::{Error, Result};
use crate::solve::Evidence;

const MOST_DISKS: u64 = 10_000_000;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
        let colours: Option<Vec<_>> = posts.chars().map(colour).collect();
        let Some(paint) = colours.and_then(|colours| Colours::try_from(colours).ok()) else {
            let error = Error::invalid(format!("`{posts}` is not a colouring of the posts"));
            return Err(error.advise("write three of R, B and N, as in RBN"));
        };
        if paint[Post::S as usize] == Some(Face::Blue) {
            return Err(Error::invalid(
                "the disks start red side up, so the first post cannot be blue",
            ));
        }
        if disks > MOST_DISKS {
            return Err(Error::too_large(format!("past the limit of {MOST_DISKS} disks")));
        }
        Ok(Self { disks: disks as u32, paint })
    }

    /// The tower must end blue side up, which a red destination forbids.
    fn has_solution(&self) -> bool {
        self.disks == 0 || self.paint[Post::D as usize] != Some(Face::Red)
    }

    fn recursion(&self) -> Option<Recursion> {
        self.has_solution().then(|| Recursion::new(self.paint))
    }
}

/// A solution that is given move by move, with the moves of each disk counted.
fn counted_solution<'p>(hanoi: &Hanoi, plan: Plan<'p, Lift>) -> Found<'p, Lift> {
    let mut per_disk = vec![0u64; hanoi.disks as usize];
    for disk in plan.moves().filter_map(|lift| lift.disk) {
        per_disk[disk as usize - 1] += 1;
    }
    with_moves_per_disk(Found::shortest(plan, Evidence::Replayed), per_disk)
}

fn with_moves_per_disk(
    found: Found<'_, Lift>,
    counts: impl IntoIterator<Item = impl Into<Count>>,
) -> Found<'_, Lift> {
    found.with_fact("per_disk", "Moves of each disk, largest first", Fact::counts(counts))
}
