//! Drawing primitives, SVG and charts. Nothing here knows a puzzle or a model.

mod chart;
mod colour;
mod drawing;
mod svg;

pub use chart::{Chart, Scale, Series, Span};
pub use colour::Colour;
pub use drawing::{Anchor, Drawing, Shape, Style, Xy};
