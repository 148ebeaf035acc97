//! Coins from text pictures.

use super::lattice::{Frame, Lattice};
use super::shape::{Run, Shape};
use super::{Coins, Content};
use crate::base::control::Control;
use crate::base::error::{Error, Result};
use crate::base::source::Source;
use crate::base::text::counted;
use crate::puzzles::picture::{Mark, marks, without_spacers};
use crate::puzzles::{Approach, Puzzle, Reach};

const SYMBOLS: &str = ".oO*x$●123456789@#";
const LEGEND: &str = "o O * x $ or ● is a coin, 1 to 9 a coin with that cost, @ one that must stay, # a blocked cell, and . empty";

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
    pub fn read(&self, control: &Control) -> Result<(Coins, Option<Error>)> {
        let start = marks(&self.start, SYMBOLS, LEGEND)?;
        let goal = self.goal.as_ref().map(|goal| marks(goal, SYMBOLS, LEGEND)).transpose()?;
        let staggered =
            [Some(&start), goal.as_ref()].into_iter().flatten().all(|marks| off_parity(marks).is_none());
        let lattice = self.lattice.unwrap_or(if staggered { Lattice::Triangular } else { Lattice::Square });
        let coins = self.on(lattice, &start, goal.as_deref())?;
        // The plain half turn is the same on both lattices.
        let may_differ = self.lattice.is_none() && staggered && (goal.is_some() || self.mirror);
        let other = may_differ.then(|| self.on(Lattice::Square, &start, goal.as_deref())).transpose()?;
        let cost = |coins: &Coins| {
            Some(coins)
                .filter(|coins| coins.reach(Approach::Search) == Reach::Quick)?
                .search(control)
                .ok()
                .map(|found| found.cost)
        };
        let warning = other
            .and_then(|other| Some((cost(&coins)?, cost(&other)?)))
            .filter(|(ours, theirs)| ours != theirs)
            .map(|(_, theirs)| {
                let answer =
                    theirs.map_or("there is no solution".to_owned(), |cost| format!("the answer is {cost}"));
                Error::invalid(format!("read on the triangular lattice; with --lattice square {answer}"))
                    .in_file(&self.start.name)
            });
        Ok((coins, warning))
    }

    fn on(&self, lattice: Lattice, start: &[Mark], goal: Option<&[Mark]>) -> Result<Coins> {
        let (frame, start) = lay_out(&self.start, start, lattice)?;
        let mut coins = Coins { frame, start, goals: Vec::new(), triangle: None };
        let shape = coins.coins();
        let goal = match self.goal.as_ref().zip(goal) {
            None => Shape::from_points(shape.points().map(|point| point.map(|coordinate| -coordinate))),
            Some((source, marks)) => {
                Coins { start: lay_out(source, marks, lattice)?.1, ..coins.clone() }.coins()
            }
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
        let is_plain = lattice == Lattice::Triangular
            && coins.start.iter().all(|(_, content)| *content == Content::Coin(1));
        if is_plain && coins.goals == plain.goals && shape.at_origin() == plain.coins().at_origin() {
            coins.triangle = plain.triangle;
        }
        Ok(coins)
    }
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

fn lay_out(source: &Source, marks: &[Mark], lattice: Lattice) -> Result<(Frame, Vec<(Run, Content)>)> {
    let first = coins(marks)
        .next()
        .ok_or_else(|| Error::invalid("the picture has no coins").advise(LEGEND).in_file(&source.name))?;
    let frame = Frame { lattice, parity: parity(first) };
    if let Some(mark) = off_parity(marks).filter(|_| lattice == Lattice::Triangular) {
        return Err(source
            .error(mark.span, "this coin is off the triangular lattice")
            .advise("there, neighbours in a row are two columns apart"));
    }
    let marks = if lattice == Lattice::Square { without_spacers(marks.to_vec()) } else { marks.to_vec() };
    let mut runs: Vec<(Run, Content)> = Vec::new();
    // A blocked cell between the lattice's points blocks nothing.
    for (point, content) in
        marks.iter().filter_map(|mark| frame.point(&[mark.row, mark.column]).zip(content(mark)))
    {
        match runs.last_mut() {
            Some((run, same)) if *same == content && [run.row, run.last + 1] == point => run.last += 1,
            _ => runs.push((Run::at(point), content)),
        }
    }
    Ok((frame, runs))
}
