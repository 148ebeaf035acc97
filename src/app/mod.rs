//! The program around the library: the command line, the workbench, and the child processes that
//! give both a hard time limit. Only this folder prints or exits.

pub mod cli;
mod process;
mod web;
mod wording;
