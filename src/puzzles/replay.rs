//! Plays moves by the rules: a method's, or a person's.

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
        if !self.rules.is_solved(&self.state) {
            return Err("its moves do not solve the puzzle".to_owned());
        }
        match claimed {
            Some(claimed) if claimed.to_u64() != Some(self.cost) => {
                Err(format!("its moves cost {}, not {claimed}", self.cost))
            }
            _ => Ok(()),
        }
    }
}

pub struct Judgement {
    pub length: u64,
    /// Of the moves up to the first illegal one.
    pub cost: u64,
    pub is_solved: bool,
    /// That move's number, and the rule that it breaks.
    pub illegal: Option<(u64, String)>,
}

/// Judges a moves file: one move a line; empty lines and what follows a `#` are skipped.
pub fn judge_moves<P: Rules>(rules: &P, file: &Source) -> Result<Judgement> {
    let mut replay = Replay::new(rules);
    let mut length = 0;
    let mut illegal = None;
    let lines = file.text.lines().map(|line| line.split('#').next().unwrap_or(line).trim());
    for line in lines.filter(|line| !line.is_empty()) {
        let step =
            P::Move::parse(line).map_err(|message| file.error(file.span_of(line), message))?;
        length += 1;
        if illegal.is_none() {
            illegal = replay.play(&step).err().map(|rule| (length, rule));
        }
    }
    let is_solved = illegal.is_none() && rules.is_solved(&replay.state);
    Ok(Judgement { length, cost: replay.cost, is_solved, illegal })
}
