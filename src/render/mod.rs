//! Text, tables, JSON, shapes, charts and pages, for any report. Nothing here decides anything.

mod chart;
mod colour;
pub mod csv;
mod drawing;
pub mod failure;
pub mod json;
pub mod latex;
mod numerals;
pub mod page;
pub mod report;
pub mod table;
pub mod value_tables;

pub use chart::{Chart, Scale, Series, Span};
pub use colour::Colour;
pub use drawing::{Anchor, Drawing, Style, Xy};
pub use numerals::Numerals;
pub use report::{Conclusion, Present};
