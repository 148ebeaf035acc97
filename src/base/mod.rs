//! What every stage shares: errors, options, limits, cancellation, tolerances and text.

pub mod control;
pub mod count;
pub mod error;
pub mod file;
pub mod fraction;
mod host;
pub mod limits;
pub mod options;
pub mod remedy;
pub mod source;
pub mod text;
pub mod tolerance;
pub mod whole;

/// Runs one level of a recursion over user input, on a new piece of stack if this one is nearly
/// used up.
#[inline]
pub fn deep<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 4 << 20, level)
}
