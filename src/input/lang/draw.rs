//! The `Draw` statements. A call's numbers, in the model's units and colour codes, become shapes of
//! a [`Drawing`], in pixels.

use super::builtins::FIRST_RGB;
use crate::render::{Anchor, Colour, Drawing, Style, Xy};

const NO_COLOUR: f64 = -1.0;
const BLACK: f64 = 0.0;
/// The colour codes 0 and 1 are black and white, and the palette follows.
const FIRST_OF_PALETTE: usize = 2;
/// How far a line's label stands above its middle, in pixels.
const LINE_LABEL_RISE: f64 = 9.0;
const LINE_LABEL_SIZE: f64 = 13.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DrawCall {
    Scale,
    Circle,
    Rect,
    Line,
    Arrow,
    Text,
}

impl DrawCall {
    pub fn named(name: &str) -> Option<Self> {
        [Self::Scale, Self::Circle, Self::Rect, Self::Line, Self::Arrow, Self::Text]
            .into_iter()
            .find(|call| format!("{call:?}") == name)
    }

    /// How many numbers must be given, and the values of those that may be left out.
    pub fn signature(self) -> (usize, &'static [f64]) {
        match self {
            DrawCall::Scale => (1, &[f64::NAN]),
            DrawCall::Circle => (2, &[0.5, NO_COLOUR, BLACK, 1.0]),
            DrawCall::Rect => (2, &[1.0, 1.0, NO_COLOUR, BLACK, 1.0]),
            DrawCall::Line | DrawCall::Arrow => (4, &[BLACK, 1.0]),
            DrawCall::Text => (2, &[14.0]),
        }
    }
}

pub struct Canvas {
    pub drawing: Drawing,
    /// Pixels for each unit of the model, along x and y.
    scale: Xy,
}

/// Where a shape's label goes, and what is behind it.
struct LabelPlace {
    centre: Xy,
    size: f64,
    background: Option<Colour>,
}

impl Default for Canvas {
    fn default() -> Self {
        Self { drawing: Drawing::default(), scale: [1.0, 1.0] }
    }
}

impl Canvas {
    /// `numbers` has the full length of the call's signature.
    pub fn draw(&mut self, call: DrawCall, text: Option<&str>, numbers: &[f64]) {
        let place = match (call, numbers) {
            (DrawCall::Scale, &[x, y]) => {
                self.scale = [x, if y.is_nan() { x } else { y }];
                return;
            }
            (DrawCall::Circle, &[x, y, radius, fill, stroke, width]) => {
                self.circle([x, y], radius, style(fill, stroke, width))
            }
            (DrawCall::Rect, &[x, y, w, h, fill, stroke, width]) => {
                self.rect([x, y], [w, h], style(fill, stroke, width))
            }
            (DrawCall::Line | DrawCall::Arrow, &[x1, y1, x2, y2, stroke, width]) => {
                self.line(call, [x1, y1], [x2, y2], style(NO_COLOUR, stroke, width))
            }
            (DrawCall::Text, &[x, y, size]) => {
                LabelPlace { centre: self.pixels([x, y]), size: size.abs(), background: None }
            }
            _ => return,
        };
        if let Some(text) = text
            && !text.is_empty()
        {
            let ink = place.background.map_or(Colour::INK, Colour::contrast);
            self.drawing.text(text, place.centre, place.size, Anchor::Middle, ink);
        }
    }

    fn pixels(&self, [x, y]: Xy) -> Xy {
        [x * self.scale[0], y * self.scale[1]]
    }

    fn circle(&mut self, centre: Xy, radius: f64, style: Style) -> LabelPlace {
        let centre = self.pixels(centre);
        let radius = radius.abs() * self.scale[0].abs().max(self.scale[1].abs());
        self.drawing.circle(centre, radius, style);
        LabelPlace { centre, size: (0.8 * radius).clamp(9.0, 20.0), background: style.fill }
    }

    fn rect(&mut self, [x, y]: Xy, [w, h]: Xy, style: Style) -> LabelPlace {
        // A negative size or scale swaps the corners.
        let [x1, y1] = self.pixels([x, y]);
        let [x2, y2] = self.pixels([x + w, y + h]);
        let size = self.pixels([w, h]).map(f64::abs);
        self.drawing.rect([x1.min(x2), y1.min(y2)], size, 0.0, style);
        let centre = self.pixels([x + w / 2.0, y + h / 2.0]);
        LabelPlace { centre, size: (0.5 * size[1]).clamp(9.0, 16.0), background: style.fill }
    }

    fn line(&mut self, call: DrawCall, from: Xy, to: Xy, style: Style) -> LabelPlace {
        let start = self.pixels(from);
        let end = self.pixels(to);
        if call == DrawCall::Arrow
            && let Some(stroke) = style.stroke
        {
            self.drawing.arrow(start, end, stroke, style.width);
        } else {
            self.drawing.path([start, end], style);
        }
        let [x, y] = self.pixels([(from[0] + to[0]) / 2.0, (from[1] + to[1]) / 2.0]);
        LabelPlace { centre: [x, y - LINE_LABEL_RISE], size: LINE_LABEL_SIZE, background: None }
    }
}

fn style(fill: f64, stroke: f64, width: f64) -> Style {
    Style { fill: colour(fill), stroke: colour(stroke), width: width.abs(), dashed: false }
}

fn colour(code: f64) -> Option<Colour> {
    match code as i64 {
        ..0 => None,
        0 => Some(Colour::BLACK),
        1 => Some(Colour::WHITE),
        packed if code >= FIRST_RGB => {
            Some(Colour((packed >> 16) as u8, (packed >> 8) as u8, packed as u8))
        }
        number => Some(Colour::from_palette(number as usize - FIRST_OF_PALETTE)),
    }
}
