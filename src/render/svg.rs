//! A [`Drawing`] as SVG. maud escapes every text, so a user's words stay words.

use maud::{Markup, html};

use super::{Anchor, Colour, Drawing, Shape, Style, Xy};
use crate::base::text::joined;

const MARGIN: f64 = 14.0;
/// SVG places a text by its baseline, which is this much of the font's size below its middle.
const BASELINE_DROP: f64 = 0.35;

impl Drawing {
    /// A whole picture, fitted to its contents.
    pub fn svg(&self, title: &str) -> Markup {
        Self::frame(self.extent(), title, &self.markup())
    }

    pub fn frame([low, high]: [Xy; 2], title: &str, content: &Markup) -> Markup {
        let x = px(low[0] - MARGIN);
        let y = px(low[1] - MARGIN);
        let width = px(high[0] - low[0] + 2.0 * MARGIN);
        let height = px(high[1] - low[1] + 2.0 * MARGIN);
        html! {
            svg xmlns="http://www.w3.org/2000/svg" viewBox={ (x) " " (y) " " (width) " " (height) }
                width=(width) height=(height) font-family="Helvetica, Arial, sans-serif"
                stroke-linejoin="round" aria-label=(printable(title)) {
                rect x=(x) y=(y) width=(width) height=(height) fill="#fff" {}
                (content)
            }
        }
    }

    /// The shapes alone, to stand inside an `svg` element.
    pub fn markup(&self) -> Markup {
        html! { @for shape in &self.shapes { (element(shape)) "\n" } }
    }
}

fn element(shape: &Shape) -> Markup {
    match shape {
        Shape::Circle { centre, radius, style } => html! {
            circle cx=(px(centre[0])) cy=(px(centre[1])) r=(px(*radius))
                fill=(paint(style.fill)) stroke=(paint(style.stroke))
                stroke-width=(px(style.width)) stroke-dasharray=[dashes(style)] {}
        },
        Shape::Rect { corner, size, rounding, style } => html! {
            rect x=(px(corner[0])) y=(px(corner[1])) width=(px(size[0])) height=(px(size[1]))
                rx=(px(*rounding))
                fill=(paint(style.fill)) stroke=(paint(style.stroke))
                stroke-width=(px(style.width)) stroke-dasharray=[dashes(style)] {}
        },
        Shape::Path { points, style } => {
            let points = joined(points.iter().map(|&[x, y]| format!("{} {}", px(x), px(y))), "L");
            html! {
                path d={ "M" (points) @if style.fill.is_some() { "Z" } }
                    fill=(paint(style.fill)) stroke=(paint(style.stroke))
                    stroke-width=(px(style.width)) stroke-dasharray=[dashes(style)] {}
            }
        }
        Shape::Text { text, at, size, anchor, colour } => {
            let anchor = match anchor {
                Anchor::Start => "start",
                Anchor::Middle => "middle",
                Anchor::End => "end",
            };
            html! {
                text x=(px(at[0])) y=(px(at[1] + BASELINE_DROP * size)) font-size=(px(*size))
                    text-anchor=(anchor) fill=(colour) { (printable(text)) }
            }
        }
        Shape::Moved { by, drawing } => html! {
            g transform={ "translate(" (px(by[0])) " " (px(by[1])) ")" } { (drawing.markup()) }
        },
    }
}

/// Rounds to two decimals. Adding 0 turns -0 into 0.
fn px(length: f64) -> f64 {
    (length * 100.0).round() / 100.0 + 0.0
}

fn paint(colour: Option<Colour>) -> String {
    colour.map_or("none".to_owned(), |colour| colour.to_string())
}

fn dashes(style: &Style) -> Option<&'static str> {
    style.dashed.then_some("6 4")
}

/// XML cannot hold control characters, not even escaped.
fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}
