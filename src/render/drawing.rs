//! A picture as a list of shapes, in pixels, with y pointing down.

use unicode_width::UnicodeWidthStr;

use super::Colour;

pub type Xy = [f64; 2];

#[derive(Clone, Copy, Debug, PartialEq)]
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
