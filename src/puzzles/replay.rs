//! Plays moves by the rules: a method's, or a person's.

use serde::Serialize;

use super::{Count, Move, Rules};
use crate::base::error::Result;
use crate::base::source::Source;

pub struct Replay<'p, P: Rules + ?Sized> {
    rules: &'p P,
    pub state: P::State,
    pub length: u64,
    pub cost: u64,
}

impl<'p, P: Rules + ?Sized> Replay<'p, P> {
    pub fn new(rules: &'p P) -> Self {
        Self { rules, state: rules.start(), length: 0, cost: 0 }
    }

    #[inline]
    pub fn play(&mut self, step: &P::Move) -> Result<(), String> {
        self.cost += self.rules.play(&mut self.state, step)?;
        self.length += 1;
        Ok(())
    }

    /// The moves so far solve the puzzle, at the cost that was claimed.
    pub fn confirm(&self, claimed: Option<&Count>) -> Result<(), String> {
        match claimed {
            _ if !self.rules.is_solved(&self.state) => Err("its moves do not solve the puzzle".to_owned()),
            Some(claimed) if claimed.small() != Some(self.cost) => {
                Err(format!("its moves cost {}, not {claimed}", self.cost))
            }
            _ => Ok(()),
        }
    }
}

#[derive(Debug, Serialize)]
pub struct Judgement {
    pub legal: bool,
    pub solved: bool,
    pub length: u64,
    /// Of the moves up to the first illegal one.
    pub cost: u64,
    pub first_illegal: Option<u64>,
    pub reason: Option<String>,
}

/// Judges a moves file: one move a line; empty lines and what follows a `#` are skipped.
pub fn judge_moves<P: Rules>(rules: &P, file: &Source) -> Result<Judgement> {
    let (mut replay, mut length, mut reason) = (Replay::new(rules), 0, None);
    for line in file
        .text
        .lines()
        .map(|line| line.split('#').next().unwrap_or(line).trim())
        .filter(|line| !line.is_empty())
    {
        let step = P::Move::parse(line).map_err(|message| file.error(file.span_of(line), message))?;
        length += 1;
        reason = reason.or_else(|| replay.play(&step).err());
    }
    let legal = reason.is_none();
    let (solved, first_illegal) =
        (legal && rules.is_solved(&replay.state), (!legal).then_some(replay.length + 1));
    Ok(Judgement { legal, solved, length, cost: replay.cost, first_illegal, reason })
}
