//! Size limits, far above real use, so that a slip in a model ends in a message and not in a frozen machine.

use serde::{Deserialize, Serialize};

use super::error::{Error, ErrorKind, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Limit {
    Bytes,
    Nesting,
    Entries,
    Variables,
    Nonzeros,
    Steps,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits([u64; 6]);

impl Default for Limits {
    fn default() -> Self {
        Self([500_000_000, 1_000, 100_000_000, 20_000_000, 100_000_000, 2_000_000_000])
    }
}

impl Limits {
    pub fn get(&self, limit: Limit) -> u64 {
        self.0[limit as usize]
    }

    pub fn set(&mut self, limit: Limit, value: u64) {
        let ceiling = match limit {
            Limit::Bytes | Limit::Steps => u64::MAX,
            Limit::Nesting => 100_000,
            // Columns and nonzeros are numbered in 32 bits, here and in HiGHS.
            _ => i32::MAX as u64,
        };
        self.0[limit as usize] = value.min(ceiling);
    }

    #[inline]
    pub fn check(&self, limit: Limit, amount: impl TryInto<u64>) -> Result<()> {
        if amount.try_into().is_ok_and(|amount| amount <= self.get(limit)) {
            Ok(())
        } else {
            Err(self.refusal(limit))
        }
    }

    #[cold]
    fn refusal(&self, limit: Limit) -> Error {
        let (name, unit) = match limit {
            Limit::Bytes => ("bytes", "bytes of text"),
            Limit::Nesting => ("nesting", "levels of nesting"),
            Limit::Entries => ("entries", "entries in sets and tables"),
            Limit::Variables => ("variables", "variables or constraints"),
            Limit::Nonzeros => ("nonzeros", "nonzeros"),
            Limit::Steps => ("steps", "grounding steps"),
        };
        Error::new(ErrorKind::TooLarge, format!("past the limit of {} {unit}", self.get(limit)))
            .with_hint(format!("if this size is meant, raise the limit with --limit {name}=N"))
    }
}
