//! Size limits, far above real use, so that a slip in a model ends in a message and not in a frozen
//! machine.

use serde::{Deserialize, Serialize};

use super::error::{Error, Result};
use super::remedy::Remedy;

/// A size past which work is refused. [`Options::limit`](crate::Options::limit) moves one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Limit {
    /// Of a file, once unpacked, and of a model's output. By default 500 million.
    Bytes,
    /// Levels of brackets and operators. By default 1,000.
    Nesting,
    /// In all sets and tables. By default 100 million.
    Entries,
    /// Variables, and likewise constraints. By default 20 million.
    Variables,
    /// In the rows. By default 100 million.
    Nonzeros,
    /// Of evaluating a model's text. By default 2 billion.
    Steps,
    /// The bytes in which the search of a puzzle file keeps its positions. By default 1.5 billion.
    Memory,
}

impl Limit {
    fn unit(self) -> &'static str {
        match self {
            Limit::Bytes => "bytes of text",
            Limit::Nesting => "levels of nesting",
            Limit::Entries => "entries in sets and tables",
            Limit::Variables => "variables or constraints",
            Limit::Nonzeros => "nonzeros",
            Limit::Steps => "grounding steps",
            Limit::Memory => "bytes of positions",
        }
    }

    /// The most that the limit can be raised to.
    fn ceiling(self) -> u64 {
        match self {
            Limit::Bytes | Limit::Steps => u64::MAX,
            // Positions are numbered in 32 bits.
            Limit::Memory => 1 << 37,
            Limit::Nesting => 100_000,
            // Columns and nonzeros are numbered in 32 bits, here and in HiGHS.
            Limit::Entries | Limit::Variables | Limit::Nonzeros => i32::MAX as u64,
        }
    }
}

/// A value for each [`Limit`], in its order.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits([u64; 7]);

impl Default for Limits {
    fn default() -> Self {
        Self([
            500_000_000,
            1_000,
            100_000_000,
            20_000_000,
            100_000_000,
            2_000_000_000,
            1_500_000_000,
        ])
    }
}

impl Limits {
    pub fn get(&self, limit: Limit) -> u64 {
        self.0[limit as usize]
    }

    pub fn set(&mut self, limit: Limit, value: u64) {
        self.0[limit as usize] = value.min(limit.ceiling());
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
        Error::too_large(format!("past the limit of {} {}", self.get(limit), limit.unit()))
            .with_remedy(Remedy::RaiseLimit(limit))
    }
}
