//! The workbench: `server` carries the page's requests, and `bench` and `games` say what they mean.

mod bench;
mod files;
mod games;
mod own_puzzle;
mod runs;
mod server;

use serde::Serialize;

pub use bench::BenchTask;
pub use server::serve;

use super::wording::CONTROLS;
use crate::base::error::{Error, Result};
use crate::render::failure::Refusal;

/// A request of the right shape gets an answer, even if that is an error.
#[derive(Serialize)]
#[serde(untagged)]
enum PageReply<T> {
    Done(T),
    Refused {
        #[serde(flatten)]
        refusal: Refusal,
        text: String,
    },
}

impl<T> PageReply<T> {
    fn of(result: Result<T, Error>) -> Self {
        match result.map_err(|error| error.worded(CONTROLS)) {
            Ok(done) => PageReply::Done(done),
            Err(error) => {
                PageReply::Refused { refusal: Refusal::of(&error), text: error.diagnostic() }
            }
        }
    }
}
