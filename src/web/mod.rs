//! The workbench: `server` carries the page's requests, and `bench` and `games` say what they mean.

mod bench;
mod games;
mod server;

use serde::Serialize;

pub use bench::BenchTask;
pub use server::serve;

use crate::base::error::{Error, Result};
use crate::base::remedy::Wording;
use crate::present::failure::Refusal;

/// A request of the right shape gets an answer, even if that is an error.
#[derive(Serialize)]
#[serde(untagged)]
enum Reply<T> {
    Done(T),
    Refused {
        #[serde(flatten)]
        refusal: Refusal,
        text: String,
    },
}

impl<T> Reply<T> {
    fn of(result: Result<T, Error>, wording: Wording) -> Self {
        match result.map_err(|error| error.worded(wording)) {
            Ok(done) => Reply::Done(done),
            Err(error) => Reply::Refused { refusal: Refusal::of(&error), text: error.diagnostic() },
        }
    }
}
