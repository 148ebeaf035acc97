//! Puts each label where it covers least: of the other labels, of the lines, and of the markers.

use crate::render::{Anchor, Colour, Drawing, Style, Xy};

pub const FONT: f64 = 16.0;
/// A line is kept clear by a small box at each such step along it, in pixels.
const STEP: f64 = 5.0;

#[derive(Default)]
pub struct Labels {
    /// The centre and the half size of each box that is taken, and how bad it is to cover that.
    taken: Vec<(Xy, Xy, f64)>,
    pub drawing: Drawing,
}

impl Labels {
    pub fn avoid(&mut self, centre: Xy, half: Xy) {
        self.taken.push((centre, half, 10.0));
    }

    pub fn avoid_line(&mut self, [from, to]: [Xy; 2]) {
        let steps = ((to[0] - from[0]).hypot(to[1] - from[1]) / STEP).ceil();
        let dots = (0..=steps as usize).map(|step| between(from, to, step as f64 / steps.max(1.0)));
        self.taken.extend(dots.map(|dot| (dot, [2.0; 2], 1.0)));
    }

    /// Somewhere around the point, and away from `middle` if it can.
    pub fn beside_point(&mut self, text: &str, at: Xy, middle: Xy, colour: Colour) {
        let outwards = (at[1] - middle[1]).atan2(at[0] - middle[0]);
        let turns = [0.0, 1.0, -1.0, 2.0, -2.0, 3.0, -3.0, 4.0, -4.0, 5.0, -5.0, 6.0];
        let angles = turns.map(|turn| outwards + turn * std::f64::consts::FRAC_PI_6);
        let places =
            [10.0, 20.0].into_iter().flat_map(|gap| angles.map(|x| (at, [x.cos(), x.sin()], gap)));
        self.put(text, places, colour);
    }

    /// Somewhere along the line, near one of its ends if it can. `side` is a unit vector.
    pub fn beside_line(&mut self, text: &str, [from, to]: [Xy; 2], side: Xy, colour: Colour) {
        let shares = [0.1, 0.9, 0.18, 0.82, 0.26, 0.74, 0.34, 0.66, 0.42, 0.58, 0.5];
        let sides = [side, side.map(|part| -part)];
        let places =
            sides.into_iter().flat_map(|side| shares.map(|x| (between(from, to, x), side, 5.0)));
        self.put(text, places, colour);
    }

    /// Each place is a point, a direction from it, and the gap to keep. The first of the best wins.
    fn put(&mut self, text: &str, places: impl Iterator<Item = (Xy, Xy, f64)>, colour: Colour) {
        let half = [0.45 * Drawing::text_width(text, FONT) + 2.0, 0.6 * FONT];
        let centres = places.map(|(at, [dx, dy], gap)| {
            let reach = gap
                + (dx.abs() * half[0] + dy.abs() * half[1])
                    .min((half[0] / dx.abs()).min(half[1] / dy.abs()) + half[1]);
            [at[0] + reach * dx, at[1] + reach * dy]
        });
        let covered = |centre: &Xy| {
            let overlaps = |(other, size, _): &&(Xy, Xy, f64)| {
                (0..2).all(|axis| (centre[axis] - other[axis]).abs() < half[axis] + size[axis])
            };
            self.taken.iter().filter(overlaps).map(|taken| taken.2).sum::<f64>()
        };
        let Some(centre) = centres.min_by(|a, b| covered(a).total_cmp(&covered(b))) else { return };
        if covered(&centre) > 0.0 {
            let corner = [centre[0] - half[0], centre[1] - half[1]];
            self.drawing.rect(corner, half.map(|x| 2.0 * x), 3.0, Style::filled(Colour::WHITE));
        }
        self.drawing.text(text, centre, FONT, Anchor::Middle, colour);
        self.taken.push((centre, half, 50.0));
    }
}

pub fn between(from: Xy, to: Xy, share: f64) -> Xy {
    [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis]))
}
