//! The workbench. `bench` and `games` say what the page's requests mean. They come through
//! `server`, or through `page` if the program is inside the page.

mod bench;
mod files;
mod games;
mod own_puzzle;
#[cfg(feature = "page")]
pub mod page;
#[cfg(feature = "cli")]
mod runs;
#[cfg(feature = "cli")]
mod server;

use serde::Serialize;

pub use bench::BenchTask;
#[cfg(feature = "cli")]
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
