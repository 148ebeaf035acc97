//! Tests that need the inside of the library. `lib.rs` includes them as a module.

mod oracle;
#[cfg(test)]
mod questions;
pub mod random_models;
