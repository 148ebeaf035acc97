//! A model in, its rows out, for a question that should not fail for want of an epsilon.

use crate::base::error::{ErrorKind, Result};
use crate::base::options::Options;
use crate::base::tolerance::FALLBACK_EPSILONS;
use crate::model::Model;
use crate::reformulate::{Mip, reformulate};

/// The MIP, and the options with the epsilon that it took: the given one, or else the first that
/// works.
pub fn reformulate_with_any_epsilon(model: &Model, options: &Options) -> Result<(Mip, Options)> {
    let mut options = options.clone();
    let spare: &[f64] = if options.settings.epsilon.is_none() { &FALLBACK_EPSILONS } else { &[] };
    let mut spare = spare.iter();
    loop {
        match reformulate(model, &options) {
            Ok(mip) => return Ok((mip, options)),
            Err(error) if error.kind() == ErrorKind::NeedsEpsilon => {
                options.settings.epsilon = Some(*spare.next().ok_or(error)?);
            }
            Err(error) => return Err(error),
        }
    }
}
