//! A solution's moves, played again for a list, a file, a picture or a film.

use std::io::{self, Write};

use super::film::{Film, film};
use super::{Description, Move, Plan, Played, Replay, Rules};
use crate::base::control::Control;
use crate::base::count::Count;
use crate::base::error::{Error, ErrorKind, Result};
use crate::render::Drawing;

/// Lines are handed on, and the clock is looked at, once there are this many bytes of them.
const BYTES_AT_ONCE: usize = 1 << 16;

/// All but `write` hold the moves in memory.
pub(crate) trait Playback: Send + Sync {
    fn length(&self) -> &Count;
    fn moves(&self) -> Vec<Played>;
    fn describe(&self) -> Description;
    fn picture(&self) -> Drawing;
    fn film(&self) -> Film;
    /// Streams the moves through the rules and into a file. They must cost what is claimed.
    fn write(
        &self,
        out: &mut dyn Write,
        cost: Option<&Count>,
        control: &Control,
    ) -> io::Result<Result<()>>;
}

pub struct Solution<'p, P: Rules> {
    pub rules: &'p P,
    pub plan: Plan<'p, P::Move>,
}

impl<P: Rules> Solution<'_, P> {
    fn listed(&self) -> Vec<P::Move> {
        self.plan.moves().collect()
    }
}

impl<P: Rules> Playback for Solution<'_, P> {
    fn length(&self) -> &Count {
        &self.plan.length
    }

    fn moves(&self) -> Vec<Played> {
        self.plan.moves().map(|step| step.played()).collect()
    }

    fn describe(&self) -> Description {
        self.rules.describe(Some(&self.listed()))
    }

    fn picture(&self) -> Drawing {
        self.rules.picture(&self.listed())
    }

    fn film(&self) -> Film {
        film(self.rules, &self.listed())
    }

    fn write(
        &self,
        out: &mut dyn Write,
        cost: Option<&Count>,
        control: &Control,
    ) -> io::Result<Result<()>> {
        let mut replay = Replay::new(self.rules);
        let mut lines = Vec::new();
        for step in self.plan.moves() {
            if let Err(rule) = replay.play(&step) {
                return Ok(Err(failed_replay(&rule)));
            }
            step.write(&mut lines);
            lines.push(b'\n');
            if lines.len() >= BYTES_AT_ONCE {
                out.write_all(&lines)?;
                lines.clear();
                if let Err(stop) = control.check("writing the moves") {
                    return Ok(Err(stop));
                }
            }
        }
        out.write_all(&lines)?;
        Ok(replay.confirm(cost).map_err(|fault| failed_replay(&fault)))
    }
}

fn failed_replay(fault: &str) -> Error {
    Error::new(ErrorKind::Unverified, format!("the solution failed its replay: {fault}"))
}
