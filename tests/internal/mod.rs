//! Tests that need the inside of the library. `lib.rs` includes them as a module.

mod constructs;
mod course;
mod cp_engine;
mod oracle;
mod own_puzzles;
mod questions;
pub mod random_models;
pub mod schedules;
mod stalls;
