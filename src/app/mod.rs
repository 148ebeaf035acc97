//! The program around the library: the command line, the workbench, and the child processes that
//! give both a hard time limit. Only this folder prints or exits.

#[cfg(feature = "cli")]
pub mod cli;
#[cfg(feature = "cli")]
mod process;
mod standing;
pub mod web;
mod wording;
