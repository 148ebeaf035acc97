//! The `Draw` statements.

use super::builtins::FIRST_RGB;
use crate::render::{Anchor, Colour, Drawing, Style, Xy};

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
            DrawCall::Circle => (2, &[0.5, -1.0, 0.0, 1.0]),
            DrawCall::Rect => (2, &[1.0, 1.0, -1.0, 0.0, 1.0]),
            DrawCall::Line | DrawCall::Arrow => (4, &[0.0, 1.0]),
            DrawCall::Text => (2, &[14.0]),
        }
    }
}

pub struct Canvas {
    pub drawing: Drawing,
    scale: Xy,
}

impl Default for Canvas {
    fn default() -> Self {
        Self { drawing: Drawing::default(), scale: [1.0, 1.0] }
    }
}

impl Canvas {
    /// `numbers` has the full length of the call's signature.
    pub fn draw(&mut self, call: DrawCall, text: Option<&str>, numbers: &[f64]) {
        let [sx, sy] = self.scale;
        let at = |x: f64, y: f64| [x * sx, y * sy];
        let style = |fill, stroke, width: f64| Style {
            fill: colour(fill),
            stroke: colour(stroke),
            width: width.abs(),
            dashed: false,
        };
        let (centre, size, background) = match (call, numbers) {
            (DrawCall::Scale, &[x, y]) => return self.scale = [x, if y.is_nan() { x } else { y }],
            (DrawCall::Circle, &[x, y, radius, fill, stroke, width]) => {
                let radius = radius.abs() * sx.abs().max(sy.abs());
                self.drawing.circle(at(x, y), radius, style(fill, stroke, width));
                (at(x, y), (0.8 * radius).clamp(9.0, 20.0), colour(fill))
            }
            (DrawCall::Rect, &[x, y, w, h, fill, stroke, width]) => {
                let (corner, opposite) = (at(x, y), at(x + w, y + h));
                let size = at(w, h).map(f64::abs);
                self.drawing.rect(
                    [0, 1].map(|axis| corner[axis].min(opposite[axis])),
                    size,
                    0.0,
                    style(fill, stroke, width),
                );
                (at(x + w / 2.0, y + h / 2.0), (0.5 * size[1]).clamp(9.0, 16.0), colour(fill))
            }
            (DrawCall::Line | DrawCall::Arrow, &[x1, y1, x2, y2, stroke, width]) => {
                match colour(stroke) {
                    Some(colour) if call == DrawCall::Arrow => {
                        self.drawing.arrow(at(x1, y1), at(x2, y2), colour, width.abs())
                    }
                    _ => self.drawing.path([at(x1, y1), at(x2, y2)], style(-1.0, stroke, width)),
                }
                let [x, y] = at((x1 + x2) / 2.0, (y1 + y2) / 2.0);
                ([x, y - 9.0], 13.0, None)
            }
            (DrawCall::Text, &[x, y, size]) => (at(x, y), size.abs(), None),
            _ => return,
        };
        if let Some(text) = text.filter(|text| !text.is_empty()) {
            self.drawing.text(
                text,
                centre,
                size,
                Anchor::Middle,
                background.map_or(Colour::INK, Colour::contrast),
            );
        }
    }
}

fn colour(code: f64) -> Option<Colour> {
    match code as i64 {
        ..0 => None,
        0 => Some(Colour::BLACK),
        1 => Some(Colour::WHITE),
        packed if code >= FIRST_RGB => Some(Colour((packed >> 16) as u8, (packed >> 8) as u8, packed as u8)),
        number => Some(Colour::from_palette(number as usize - 2)),
    }
}
