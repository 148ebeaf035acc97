//! A position in words and as a picture: by the file's own statements, or else by its variables.

use super::{NamedMove, Stated};
use crate::base::text::{joined, number};
use crate::model::Values;
use crate::puzzles::{Description, Piece, Rules, Scene};
use crate::render::table::{aligned, row};
use crate::render::{Anchor, Colour, Drawing, Style, Xy};

/// Of a longer plan, only the start and the end are written.
const MOST_WRITTEN: usize = 60;
/// The room for a character of a text, and the most that are drawn.
const CHARACTER: Xy = [13.0, 24.0];
const MOST_CHARACTERS: usize = 2_000;
const BOX_HEIGHT: f64 = 32.0;
const WIDEST_ROW: f64 = 640.0;

impl Stated {
    /// A fault that only this position brings out takes the place of the text.
    fn output(&self, position: &[f64]) -> (String, Drawing) {
        match self.program.output(position, &self.options) {
            Ok(output) => (output.text.trim_end_matches('\n').to_owned(), output.drawing),
            Err(error) => (error.one_line(), Drawing::default()),
        }
    }

    /// A position that takes one line is shown after each move.
    pub(super) fn written(&self, moves: &[NamedMove]) -> Description {
        let mut position = self.start();
        let start = self.output(&position).0;
        if start.is_empty() || moves.is_empty() {
            return Description {
                text: if start.is_empty() { start } else { start + "\n" },
                ..Description::default()
            };
        }
        let lists_the_moves = !start.contains('\n') && moves.len() <= MOST_WRITTEN;
        let mut rows = vec![row!["", "start", start]];
        for (count, step) in (1..).zip(moves) {
            _ = self.play(&mut position, step);
            rows.extend(
                lists_the_moves
                    .then(|| row![format!("{count:>3}."), step.name, self.output(&position).0]),
            );
        }
        let text = if lists_the_moves {
            aligned(&rows)
        } else {
            format!("At the start:\n{start}\n\nAt the end:\n{}\n", self.output(&position).0)
        };
        Description { text, lists_the_moves, ..Description::default() }
    }

    /// Each shape is a piece, so that a film can tell which of them have moved.
    pub(super) fn drawn(&self, position: &[f64]) -> Scene {
        let drawing = match self.output(position) {
            (_, drawing) if !drawing.shapes.is_empty() => drawing,
            (text, _) if !text.trim().is_empty() && text.len() <= MOST_CHARACTERS => typed(&text),
            _ => boxes(Values::new(&self.program.model.variable_names, position)),
        };
        let pieces = drawing
            .shapes
            .into_iter()
            .map(|shape| shape.anchored())
            .map(|(at, look)| Piece { at, look });
        Scene { pieces: pieces.collect(), ..Scene::default() }
    }
}

/// Each character has its own place, so that columns stay aligned in any font.
fn typed(text: &str) -> Drawing {
    let mut drawing = Drawing::default();
    for (row, line) in text.lines().enumerate() {
        for (column, character) in line.chars().enumerate().filter(|it| !it.1.is_whitespace()) {
            drawing.label(
                character,
                [column as f64 * CHARACTER[0], row as f64 * CHARACTER[1]],
                18.0,
            );
        }
    }
    drawing
}

/// A row of boxes for each variable, with the subscripts above them.
fn boxes(values: Values) -> Drawing {
    let values: Vec<_> = values.iter().collect();
    let mut drawing = Drawing::default();
    let mut top = 0.0;
    for family in values.chunk_by(|a, b| a.0.name() == b.0.name()) {
        let labels: Vec<String> =
            family.iter().map(|(entry, _)| joined(entry.index(), ",")).collect();
        let width =
            labels.iter().map(|label| Drawing::text_width(label, 13.0) + 8.0).fold(56.0, f64::max);
        drawing.text(
            family[0].0.name(),
            [-10.0, top + BOX_HEIGHT / 2.0],
            16.0,
            Anchor::End,
            Colour::INK,
        );
        let mut left = 0.0;
        for (place, ((_, value), label)) in family.iter().zip(labels).enumerate() {
            let leading = |of: usize| family[of].0.index().split_last().map(|parts| parts.1);
            if place > 0 && (left + width > WIDEST_ROW || leading(place - 1) != leading(place)) {
                (left, top) = (0.0, top + 2.0 * BOX_HEIGHT);
            }
            let fill = if *value == 0.0 { Colour::WHITE } else { Colour::BLUE.pale() };
            drawing.rect(
                [left, top],
                [width, BOX_HEIGHT],
                0.0,
                Style::outlined(fill, Colour::GREY, 1.0),
            );
            drawing.label(number(*value), [left + width / 2.0, top + BOX_HEIGHT / 2.0], 16.0);
            drawing.text(
                label,
                [left + width / 2.0, top - 11.0],
                13.0,
                Anchor::Middle,
                Colour::GREY,
            );
            left += width;
        }
        top += 2.0 * BOX_HEIGHT;
    }
    drawing
}
