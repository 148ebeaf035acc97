//! Reads models: `lang` is the modelling language with its tables of data, and `format` has LP and
//! MPS files.

pub mod format;
pub mod lang;
