//! Coins from text pictures.
//!
//! A picture of the start goes in, perhaps with one of the goal, and a [`Coins`] comes out. Unless
//! the lattice is given, it is triangular if every picture is staggered, and else square.

use super::descriptor::{reach_of_search, search};
use super::lattice::{Frame, Lattice};
use super::shape::{Run, Shape};
use super::{Coins, Content};
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::source::Source;
use crate::base::text::counted;
use crate::puzzles::found::Found;
use crate::puzzles::method::Reach;
use crate::puzzles::picture::{Mark, marks, without_spacers};
use crate::puzzles::step::Step;

const SYMBOLS: &str = ".oO*x$●123456789@#";
const LEGEND: &str = "o O * x $ or ● is a coin, 1 to 9 a coin with that cost, \
                      @ one that must stay, # a blocked cell, and . empty";

pub struct Pictures {
    pub start: Source,
    /// Without one, the goal is the start turned by 180°.
    pub goal: Option<Source>,
    pub lattice: Option<Lattice>,
    pub rotate: bool,
    pub mirror: bool,
}

impl Pictures {
    /// The instance, and a warning if the lattice was guessed and the other one changes the answer.
    pub fn read(&self, options: &Options) -> Result<(Coins, Option<Error>)> {
        let start = marks(&self.start, SYMBOLS, LEGEND)?;
        let goal = self.goal.as_ref().map(|goal| marks(goal, SYMBOLS, LEGEND)).transpose()?;
        let goal = goal.as_deref();
        let is_staggered = off_parity(&start).is_none() && goal.and_then(off_parity).is_none();
        let guess = if is_staggered { Lattice::Triangular } else { Lattice::Square };
        let coins = self.on(self.lattice.unwrap_or(guess), &start, goal)?;
        // The plain half turn is the same on both lattices.
        let may_differ = self.lattice.is_none() && is_staggered && (goal.is_some() || self.mirror);
        if !may_differ {
            return Ok((coins, None));
        }
        let square = self.on(Lattice::Square, &start, goal)?;
        let warning = self.lattice_warning(&coins, &square, options);
        Ok((coins, warning))
    }

    /// A warning if both readings are quick to solve, and their answers differ.
    fn lattice_warning(
        &self,
        triangular: &Coins,
        square: &Coins,
        options: &Options,
    ) -> Option<Error> {
        let triangular_cost = quick_search(triangular, options)?.cost;
        let square_cost = quick_search(square, options)?.cost;
        if triangular_cost == square_cost {
            return None;
        }
        let answer = match square_cost {
            Some(cost) => format!("the answer is {cost}"),
            None => "there is no solution".to_owned(),
        };
        let choice = options.wording.choice("lattice", Lattice::Square.name());
        let message = format!("read on the triangular lattice; with {choice} {answer}");
        Some(Error::invalid(message).in_file(&self.start.name))
    }

    /// The instance that the marks make on this lattice.
    fn on(&self, lattice: Lattice, start: &[Mark], goal: Option<&[Mark]>) -> Result<Coins> {
        let mut coins = lay_out(&self.start, start, lattice)?;
        let shape = coins.coins();
        let goal = match (&self.goal, goal) {
            (Some(source), Some(marks)) => lay_out(source, marks, lattice)?.coins(),
            _ => Shape::from_points(shape.points().map(|[row, position]| [-row, -position])),
        };
        if goal.len() != shape.len() {
            return Err(Error::invalid(format!(
                "the start has {}, but the goal has {}",
                counted(shape.len(), "coin"),
                goal.len()
            )));
        }
        coins.goals = lattice.orientations(&goal, self.rotate, self.mirror);
        let plain = Coins::triangle(shape.size()[0] as u64)?;
        let is_plain_triangle = lattice == Lattice::Triangular
            && coins.start.iter().all(|(_, content)| *content == Content::Coin(1))
            && coins.goals == plain.goals
            && shape.at_origin() == plain.coins().at_origin();
        if is_plain_triangle {
            coins.triangle = plain.triangle;
        }
        Ok(coins)
    }
}

fn quick_search<'p>(coins: &'p Coins, options: &Options) -> Option<Found<'p, Step>> {
    if reach_of_search(coins) != Reach::Quick {
        return None;
    }
    search(coins, &options.control).ok()
}

fn content(mark: &Mark) -> Option<Content> {
    match mark.symbol {
        '.' => None,
        '#' => Some(Content::Blocked),
        '@' => Some(Content::Pinned),
        coin => Some(Content::Coin(coin.to_digit(10).unwrap_or(1) as u8)),
    }
}

fn coins(marks: &[Mark]) -> impl Iterator<Item = &Mark> {
    marks.iter().filter(|mark| !matches!(mark.symbol, '.' | '#'))
}

fn parity(mark: &Mark) -> i64 {
    (mark.row + mark.column) % 2
}

/// The first coin that is not on one triangular lattice with those before it.
fn off_parity(marks: &[Mark]) -> Option<&Mark> {
    let first = coins(marks).next()?;
    coins(marks).find(|mark| parity(mark) != parity(first))
}

/// One picture on a lattice, as an instance that has no goals yet.
fn lay_out(source: &Source, marks: &[Mark], lattice: Lattice) -> Result<Coins> {
    let Some(first) = coins(marks).next() else {
        let error = Error::invalid("the picture has no coins");
        return Err(error.advise(LEGEND).in_file(&source.name));
    };
    if lattice == Lattice::Triangular
        && let Some(mark) = off_parity(marks)
    {
        return Err(source
            .error(mark.span, "this coin is off the triangular lattice")
            .advise("there, neighbours in a row are two columns apart"));
    }
    let frame = Frame { lattice, parity: parity(first) };
    let start = match lattice {
        Lattice::Square => runs_of(&without_spacers(marks.to_vec()), frame),
        Lattice::Triangular => runs_of(marks, frame),
    };
    Ok(Coins { frame, start, goals: Vec::new(), triangle: None })
}

/// Joins neighbours in a row that have the same content.
fn runs_of(marks: &[Mark], frame: Frame) -> Vec<(Run, Content)> {
    let mut runs: Vec<(Run, Content)> = Vec::new();
    for mark in marks {
        // A blocked cell between the lattice's points blocks nothing.
        let Some(point) = frame.point(&[mark.row, mark.column]) else { continue };
        let Some(content) = content(mark) else { continue };
        match runs.last_mut() {
            Some((run, same)) if *same == content && [run.row, run.last + 1] == point => {
                run.last += 1;
            }
            _ => runs.push((Run::at(point), content)),
        }
    }
    runs
}
