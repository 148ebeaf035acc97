//! A picture as a list of shapes, in pixels, with y pointing down; and that picture as SVG. maud
//! escapes every text, so a user's words stay words.

use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use super::Colour;
use crate::base::text::joined;

pub type Xy = [f64; 2];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Style {
    pub fill: Option<Colour>,
    pub stroke: Option<Colour>,
    pub width: f64,
    pub dashed: bool,
}

impl Style {
    pub fn filled(fill: Colour) -> Self {
        Self { fill: Some(fill), stroke: None, width: 0.0, dashed: false }
    }

    pub fn stroked(stroke: Colour, width: f64) -> Self {
        Self { fill: None, stroke: Some(stroke), width, dashed: false }
    }

    pub fn outlined(fill: Colour, stroke: Colour, width: f64) -> Self {
        Self { fill: Some(fill), ..Self::stroked(stroke, width) }
    }

    pub fn dashed(self) -> Self {
        Self { dashed: true, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Circle {
        centre: Xy,
        radius: f64,
        style: Style,
    },
    Rect {
        corner: Xy,
        size: Xy,
        rounding: f64,
        style: Style,
    },
    /// Closed if it is filled.
    Path {
        points: Vec<Xy>,
        style: Style,
    },
    Text {
        text: String,
        at: Xy,
        size: f64,
        anchor: Anchor,
        colour: Colour,
    },
    Moved {
        by: Xy,
        drawing: Drawing,
    },
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Drawing {
    pub shapes: Vec<Shape>,
}

impl Drawing {
    pub fn circle(&mut self, centre: Xy, radius: f64, style: Style) {
        self.shapes.push(Shape::Circle { centre, radius, style });
    }

    pub fn rect(&mut self, corner: Xy, size: Xy, rounding: f64, style: Style) {
        self.shapes.push(Shape::Rect { corner, size, rounding, style });
    }

    pub fn path(&mut self, points: impl Into<Vec<Xy>>, style: Style) {
        self.shapes.push(Shape::Path { points: points.into(), style });
    }

    pub fn arrow(&mut self, from: Xy, to: Xy, colour: Colour, width: f64) {
        let length = (to[0] - from[0]).hypot(to[1] - from[1]).max(f64::EPSILON);
        let head = (6.0 + 2.5 * width).min(length);
        // The head runs from `base` to the tip, and its wings are at right angles to that.
        let dx = (to[0] - from[0]) / length * head;
        let dy = (to[1] - from[1]) / length * head;
        let base = [to[0] - dx, to[1] - dy];
        self.path([from, base], Style::stroked(colour, width));
        let wing = |side: f64| [base[0] + side * dy, base[1] - side * dx];
        self.path([to, wing(0.4), wing(-0.4)], Style::filled(colour));
    }

    /// `at` is halfway up the text.
    pub fn text(
        &mut self,
        text: impl Into<String>,
        at: Xy,
        size: f64,
        anchor: Anchor,
        colour: Colour,
    ) {
        self.shapes.push(Shape::Text { text: text.into(), at, size, anchor, colour });
    }

    pub fn label(&mut self, text: impl Into<String>, at: Xy, size: f64) {
        self.text(text, at, size, Anchor::Middle, Colour::INK);
    }

    pub fn place(&mut self, drawing: Drawing, by: Xy) {
        self.shapes.push(Shape::Moved { by, drawing });
    }

    /// The top left and bottom right corners of everything drawn.
    pub fn extent(&self) -> [Xy; 2] {
        let mut corners = self.shapes.iter().flat_map(Shape::corners);
        let first = corners.next().unwrap_or_default();
        corners.fold([first; 2], |[low, high], [x, y]| {
            [[low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)]]
        })
    }

    /// An estimate, since the viewer chooses the font.
    pub fn text_width(text: &str, size: f64) -> f64 {
        0.6 * size * text.width() as f64
    }
}

impl Shape {
    /// A point of it, and the shape as it looks from there.
    pub fn anchored(mut self) -> (Xy, Drawing) {
        let at = match &mut self {
            Shape::Circle { centre: at, .. }
            | Shape::Rect { corner: at, .. }
            | Shape::Text { at, .. }
            | Shape::Moved { by: at, .. } => std::mem::take(at),
            Shape::Path { points, .. } => {
                let first = points.first().copied().unwrap_or_default();
                *points = points.iter().map(|[x, y]| [x - first[0], y - first[1]]).collect();
                first
            }
        };
        (at.map(px), Drawing { shapes: vec![self] })
    }

    /// Points whose bounding box is that of the shape.
    fn corners(&self) -> Vec<Xy> {
        let around = |[x, y]: Xy, [dx, dy]: Xy| vec![[x - dx, y - dy], [x + dx, y + dy]];
        match self {
            Shape::Circle { centre, radius, style } => {
                around(*centre, [radius + style.width / 2.0; 2])
            }
            Shape::Rect { corner, size, .. } => {
                vec![*corner, [corner[0] + size[0], corner[1] + size[1]]]
            }
            Shape::Path { points, .. } => points.clone(),
            Shape::Text { text, at, size, anchor, .. } => {
                let half = Drawing::text_width(text, *size) / 2.0;
                let shift = match anchor {
                    Anchor::Start => half,
                    Anchor::Middle => 0.0,
                    Anchor::End => -half,
                };
                around([at[0] + shift, at[1]], [half, 0.6 * size])
            }
            Shape::Moved { by, drawing } => {
                drawing.extent().map(|[x, y]| [x + by[0], y + by[1]]).to_vec()
            }
        }
    }
}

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
