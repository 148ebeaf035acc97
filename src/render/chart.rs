//! Line charts for a slide: series of points go in, and a [`Drawing`] comes out, with large type,
//! few ticks, and a marker as well as a colour for each series.

use super::{Anchor, Colour, Drawing, Style, Xy};
use crate::base::text::{abridged, number};

/// The size of the plot, without its labels.
const WIDTH: f64 = 440.0;
const HEIGHT: f64 = 320.0;
const SMALL_FONT: f64 = 14.0;
const AXIS_FONT: f64 = 16.0;
const TITLE_FONT: f64 = 20.0;
/// The legend is a grid under the plot.
const LEGEND_TOP: f64 = 72.0;
const LEGEND_COLUMNS: usize = 2;
const LEGEND_CELL: Xy = [240.0, 22.0];
/// A longer name would run into the next cell.
const NAME_IN_A_CELL: usize = 28;
/// Of a tick's label, in pixels.
const CHARACTER_WIDTH: f64 = 8.5;
/// A linear axis has about this many steps at most.
const MOST_STEPS: f64 = 10.0;
/// As a share of the largest value. Finer ticks would have equal labels.
const FINEST_STEP: f64 = 1e-9;
const MARKER_SHAPES: usize = 5;
const COLOURS: [Colour; 6] =
    [Colour::BLUE, Colour::ORANGE, Colour::GREEN, Colour::PURPLE, Colour::RED, Colour::GREY];

pub struct Series {
    pub name: String,
    /// Where y is NaN, the line has a gap.
    pub points: Vec<Xy>,
    /// Chooses colour and marker, so that a series looks the same in several charts. `None`
    /// is a reference line.
    pub look: Option<usize>,
    /// The last point is only a lower bound.
    pub open_ended: bool,
}

/// What the y axis covers.
#[derive(Clone, Copy)]
pub enum Span {
    FromZero,
    Fitted,
    Logarithmic,
}

pub struct Chart {
    pub title: String,
    pub x_label: String,
    pub y_label: String,
    pub span: Span,
    /// If there are any, they stand along the x axis at 0, 1 and so on.
    pub categories: Vec<String>,
    pub series: Vec<Series>,
}

/// An axis: round ticks, and the map from values to pixels.
pub struct Scale {
    pub ticks: Vec<f64>,
    /// For each tick, if it is not its value.
    labels: Vec<String>,
    logarithmic: bool,
    length: f64,
}

impl Scale {
    /// Ticks at 1, 2 or 5 times a power of ten, at least `least_step` apart.
    pub fn linear(low: f64, high: f64, least_step: f64, length: f64) -> Self {
        let rough = ((high - low) / MOST_STEPS).max(least_step).max(FINEST_STEP * high.abs());
        let power = 10f64.powf(rough.log10().floor());
        let round_steps = [power, 2.0 * power, 5.0 * power];
        let step = round_steps.into_iter().find(|&step| step >= rough).unwrap_or(10.0 * power);
        let first = (low / step).floor() as i64;
        let last = ((high / step).ceil() as i64).max(first + 1);
        let ticks = (first..=last).map(|tick| tick as f64 * step).collect();
        Self { ticks, labels: Vec::new(), logarithmic: false, length }
    }

    fn logarithmic(low: f64, high: f64, length: f64) -> Self {
        let first = low.log10().floor() as i32;
        let last = (high.log10().ceil() as i32).max(first + 1);
        let ticks = (first..=last).map(|power| 10f64.powi(power)).collect();
        Self { ticks, labels: Vec::new(), logarithmic: true, length }
    }

    fn of_categories(names: &[String], length: f64) -> Self {
        let ticks = (0..names.len().max(2)).map(|position| position as f64).collect();
        let labels = names
            .iter()
            .map(|name| abridged(name, NAME_IN_A_CELL))
            .chain([String::new()])
            .collect();
        Self { ticks, labels, logarithmic: false, length }.with_room_for_labels()
    }

    fn label(&self, position: usize) -> String {
        self.labels.get(position).cloned().unwrap_or_else(|| number(self.ticks[position]))
    }

    /// Leaves out labels that would run into each other.
    fn with_room_for_labels(mut self) -> Self {
        let labels: Vec<String> =
            (0..self.ticks.len()).map(|position| self.label(position)).collect();
        let widest = labels.iter().map(|label| label.chars().count()).max().unwrap_or(0) + 1;
        let room = self.length / (self.ticks.len() - 1) as f64;
        let stride = (widest as f64 * CHARACTER_WIDTH / room).ceil().max(1.0) as usize;
        let shown = |(position, label): (usize, String)| {
            if position % stride == 0 { label } else { String::new() }
        };
        self.labels = labels.into_iter().enumerate().map(shown).collect();
        self
    }

    pub fn ends(&self) -> Xy {
        [self.ticks[0], self.ticks[self.ticks.len() - 1]]
    }

    pub fn pixel(&self, value: f64) -> f64 {
        let along = |value: f64| if self.logarithmic { value.log10() } else { value };
        let [first, last] = self.ends().map(along);
        (along(value) - first) / (last - first) * self.length
    }

    /// Draws the grid and labels of a plot whose origin is at the bottom left, and whose y is
    /// negated.
    pub fn axes(x: &Scale, y: &Scale, x_label: &str, y_label: &str) -> Drawing {
        let mut drawing = Drawing::default();
        for &tick in &y.ticks {
            let level = -y.pixel(tick);
            drawing.path([[0.0, level], [x.length, level]], Style::stroked(Colour::FAINT, 1.0));
            drawing.text(number(tick), [-8.0, level], SMALL_FONT, Anchor::End, Colour::INK);
        }
        for (position, &tick) in x.ticks.iter().enumerate() {
            let across = x.pixel(tick);
            drawing.path([[across, 0.0], [across, 5.0]], Style::stroked(Colour::GREY, 1.0));
            drawing.label(x.label(position), [across, 17.0], SMALL_FONT);
        }
        let both_axes = [[0.0, -y.length], [0.0, 0.0], [x.length, 0.0]];
        drawing.path(both_axes, Style::stroked(Colour::GREY, 1.5));
        drawing.label(x_label, [x.length / 2.0, 42.0], AXIS_FONT);
        drawing.label(y_label, [0.0, -y.length - 20.0], AXIS_FONT);
        drawing
    }
}

impl Chart {
    pub fn drawing(&self) -> Drawing {
        let (bottom, top) = self.range(1);
        let y = match self.span {
            Span::FromZero => Scale::linear(bottom.min(0.0), top, 1.0, HEIGHT),
            Span::Fitted => Scale::linear(bottom, top, self.least_step(1), HEIGHT),
            Span::Logarithmic => Scale::logarithmic(bottom, top, HEIGHT),
        };
        let (left, right) = self.range(0);
        let x = if self.categories.is_empty() {
            Scale::linear(left, right, self.least_step(0), WIDTH).with_room_for_labels()
        } else {
            Scale::of_categories(&self.categories, WIDTH)
        };
        let mut drawing = Scale::axes(&x, &y, &self.x_label, &self.y_label);
        drawing.label(&self.title, [WIDTH / 2.0, -HEIGHT - 52.0], TITLE_FONT);
        let has_long_names =
            self.series.iter().any(|series| series.name.chars().count() > NAME_IN_A_CELL);
        let columns = if has_long_names { 1 } else { LEGEND_COLUMNS };
        for (position, series) in self.series.iter().enumerate() {
            series.plot(&mut drawing, &x, &y);
            series.draw_legend(&mut drawing, [position % columns, position / columns]);
        }
        drawing
    }

    fn values(&self, axis: usize) -> impl Iterator<Item = f64> + Clone {
        let points = self.series.iter().flat_map(|series| &series.points);
        points.map(move |point| point[axis]).filter(|value| !value.is_nan())
    }

    /// Whole values get whole ticks.
    fn least_step(&self, axis: usize) -> f64 {
        let (least, greatest) = self.range(axis);
        if least == greatest || self.values(axis).all(|value| value.fract() == 0.0) {
            1.0
        } else {
            0.0
        }
    }

    /// The least and the greatest coordinate along an axis, which is 0 for x and 1 for y.
    fn range(&self, axis: usize) -> (f64, f64) {
        let values = self.values(axis);
        let least = values.clone().reduce(f64::min).unwrap_or(1.0);
        let greatest = values.reduce(f64::max).unwrap_or(1.0);
        (least, greatest)
    }
}

impl Series {
    pub fn is_empty(&self) -> bool {
        self.points.iter().all(|point| point[1].is_nan())
    }

    fn colour(&self) -> Colour {
        self.look.map_or(Colour::INK, |look| COLOURS[look % COLOURS.len()])
    }

    fn plot(&self, drawing: &mut Drawing, x: &Scale, y: &Scale) {
        let points: Vec<Xy> =
            self.points.iter().map(|point| [x.pixel(point[0]), -y.pixel(point[1])]).collect();
        for piece in points.split(|point| point[1].is_nan()).filter(|piece| !piece.is_empty()) {
            self.draw(drawing, piece, piece);
        }
        if self.open_ended
            && let Some(&last) = points.last()
        {
            drawing.arrow(last, [last[0], last[1] - 24.0], self.colour(), 2.0);
        }
    }

    /// A sample of the line and its name, in this cell of the legend.
    fn draw_legend(&self, drawing: &mut Drawing, [column, row]: [usize; 2]) {
        let left = column as f64 * LEGEND_CELL[0];
        let level = LEGEND_TOP + row as f64 * LEGEND_CELL[1];
        self.draw(drawing, &[[left, level], [left + 30.0, level]], &[[left + 15.0, level]]);
        drawing.text(&self.name, [left + 38.0, level], SMALL_FONT, Anchor::Start, Colour::INK);
    }

    fn draw(&self, drawing: &mut Drawing, line: &[Xy], markers: &[Xy]) {
        let Some(look) = self.look else {
            drawing.path(line, Style::stroked(Colour::INK, 1.5).dashed());
            for &at in markers {
                drawing.circle(at, 8.0, Style::stroked(Colour::INK, 1.2));
            }
            return;
        };
        drawing.path(line, Style::stroked(self.colour(), 2.5));
        let style = Style::outlined(self.colour(), Colour::WHITE, 0.8);
        for &[x, y] in markers {
            // A circle, a square, a triangle, a diamond, and a triangle on its tip.
            match look % MARKER_SHAPES {
                0 => drawing.circle([x, y], 5.0, style),
                1 => drawing.rect([x - 4.5, y - 4.5], [9.0, 9.0], 0.0, style),
                2 => drawing.path([[x, y - 6.5], [x + 6.0, y + 4.5], [x - 6.0, y + 4.5]], style),
                3 => drawing.path([[x, y - 6.5], [x + 6.0, y], [x, y + 6.5], [x - 6.0, y]], style),
                _ => drawing.path([[x, y + 6.5], [x + 6.0, y - 4.5], [x - 6.0, y - 4.5]], style),
            }
        }
    }
}
