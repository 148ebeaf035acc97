//! Line charts for a slide: large type, few ticks, and a marker as well as a colour for each series.

use super::{Anchor, Colour, Drawing, Style, Xy};
use crate::base::text::{number, significant};

const SIZE: Xy = [440.0, 320.0];
const COLOURS: [Colour; 6] =
    [Colour::BLUE, Colour::ORANGE, Colour::GREEN, Colour::PURPLE, Colour::RED, Colour::GREY];

pub struct Series {
    pub name: String,
    pub points: Vec<Xy>,
    /// Chooses colour and marker, so that a series looks the same in several charts. `None` is a reference line.
    pub look: Option<usize>,
    /// The last point is only a lower bound.
    pub open_ended: bool,
}

pub struct Chart {
    pub title: String,
    pub x_label: String,
    pub y_label: String,
    pub logarithmic: bool,
    pub series: Vec<Series>,
}

/// An axis: round ticks, and the map from values to pixels.
pub struct Scale {
    pub ticks: Vec<f64>,
    logarithmic: bool,
    length: f64,
}

impl Scale {
    /// Ticks at 1, 2 or 5 times a power of ten, at least `least_step` apart.
    pub fn linear(low: f64, high: f64, least_step: f64, length: f64) -> Self {
        let rough = ((high - low) / 10.0).max(least_step).max(1e-9 * high.abs());
        let power = 10f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0].into_iter().find(|digit| digit * power >= rough).unwrap_or(10.0) * power;
        let (first, last) = ((low / step).floor() as i64, (high / step).ceil() as i64);
        Self {
            ticks: (first..=last.max(first + 1)).map(|tick| tick as f64 * step).collect(),
            logarithmic: false,
            length,
        }
    }

    fn logarithmic(low: f64, high: f64, length: f64) -> Self {
        let (first, last) = (low.log10().floor() as i32, high.log10().ceil() as i32);
        Self {
            ticks: (first..=last.max(first + 1)).map(|power| 10f64.powi(power)).collect(),
            logarithmic: true,
            length,
        }
    }

    pub fn pixel(&self, value: f64) -> f64 {
        let along = |value: f64| if self.logarithmic { value.log10() } else { value };
        let (first, last) = (along(self.ticks[0]), along(self.ticks[self.ticks.len() - 1]));
        (along(value) - first) / (last - first) * self.length
    }

    /// Draws the grid and labels of a plot whose origin is at the bottom left, and whose y is negated.
    pub fn axes(x: &Scale, y: &Scale, x_label: &str, y_label: &str) -> Drawing {
        let mut drawing = Drawing::default();
        for &tick in &y.ticks {
            drawing.path(
                [[0.0, -y.pixel(tick)], [x.length, -y.pixel(tick)]],
                Style::stroked(Colour::FAINT, 1.0),
            );
            drawing.text(significant(tick, 6), [-8.0, -y.pixel(tick)], 14.0, Anchor::End, Colour::INK);
        }
        for &tick in &x.ticks {
            drawing.path([[x.pixel(tick), 0.0], [x.pixel(tick), 5.0]], Style::stroked(Colour::GREY, 1.0));
            drawing.label(number(tick), [x.pixel(tick), 17.0], 14.0);
        }
        drawing.path([[0.0, -y.length], [0.0, 0.0], [x.length, 0.0]], Style::stroked(Colour::GREY, 1.5));
        drawing.label(x_label, [x.length / 2.0, 42.0], 16.0);
        drawing.label(y_label, [0.0, -y.length - 20.0], 16.0);
        drawing
    }
}

impl Chart {
    pub fn drawing(&self) -> Drawing {
        let range = |axis: usize| {
            let values = self.series.iter().flat_map(|series| &series.points).map(|point| point[axis]);
            (values.clone().reduce(f64::min).unwrap_or(1.0), values.reduce(f64::max).unwrap_or(1.0))
        };
        let ((left, right), (bottom, top)) = (range(0), range(1));
        let x = Scale::linear(left, right, 1.0, SIZE[0]);
        let y = if self.logarithmic {
            Scale::logarithmic(bottom, top, SIZE[1])
        } else {
            Scale::linear(bottom.min(0.0), top, 1.0, SIZE[1])
        };
        let mut drawing = Scale::axes(&x, &y, &self.x_label, &self.y_label);
        drawing.label(&self.title, [SIZE[0] / 2.0, -SIZE[1] - 52.0], 20.0);
        for (position, series) in self.series.iter().enumerate() {
            let points: Vec<Xy> =
                series.points.iter().map(|point| [x.pixel(point[0]), -y.pixel(point[1])]).collect();
            series.draw(&mut drawing, &points, &points);
            if let Some(&[x, y]) = points.last().filter(|_| series.open_ended) {
                drawing.arrow([x, y], [x, y - 24.0], series.colour(), 2.0);
            }
            let [left, level] = [(position % 2) as f64 * 240.0, 72.0 + (position / 2) as f64 * 22.0];
            series.draw(&mut drawing, &[[left, level], [left + 30.0, level]], &[[left + 15.0, level]]);
            drawing.text(&series.name, [left + 38.0, level], 14.0, Anchor::Start, Colour::INK);
        }
        drawing
    }
}

impl Series {
    fn colour(&self) -> Colour {
        self.look.map_or(Colour::INK, |look| COLOURS[look % COLOURS.len()])
    }

    fn draw(&self, drawing: &mut Drawing, line: &[Xy], markers: &[Xy]) {
        let Some(look) = self.look else {
            drawing.path(line, Style::stroked(Colour::INK, 1.5).dashed());
            return markers.iter().for_each(|&at| drawing.circle(at, 8.0, Style::stroked(Colour::INK, 1.2)));
        };
        drawing.path(line, Style::stroked(self.colour(), 2.5));
        let style = Style::outlined(self.colour(), Colour::WHITE, 0.8);
        for &[x, y] in markers {
            match look % 5 {
                0 => drawing.circle([x, y], 5.0, style),
                1 => drawing.rect([x - 4.5, y - 4.5], [9.0, 9.0], 0.0, style),
                2 => drawing.path([[x, y - 6.5], [x + 6.0, y + 4.5], [x - 6.0, y + 4.5]], style),
                3 => drawing.path([[x, y - 6.5], [x + 6.0, y], [x, y + 6.5], [x - 6.0, y]], style),
                _ => drawing.path([[x, y + 6.5], [x + 6.0, y - 4.5], [x - 6.0, y - 4.5]], style),
            }
        }
    }
}
