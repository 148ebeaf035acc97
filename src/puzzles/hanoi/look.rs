//! The towers in the terminal and in pictures.
//!
//! An instance becomes a text picture of its start and goal, and a position becomes a scene.

use super::rules::Towers;
use super::{Face, Hanoi, POSTS, Post};
use crate::base::text::counted;
use crate::puzzles::rules::Description;
use crate::puzzles::scene::{Piece, Scene, Spot};
use crate::render::{Anchor, Colour, Drawing, Style};

const MOST_IN_TERMINAL: u32 = 10;
const THICKNESS: f64 = 18.0;
const SMALLEST_WIDTH: f64 = 34.0;
/// Each disk is this much wider than the next smaller one.
const WIDTH_STEP: f64 = 12.0;

/// The start and the goal side by side. A disk is drawn in the letter of the colour that it shows.
pub fn describe(hanoi: &Hanoi) -> Description {
    if hanoi.disks > MOST_IN_TERMINAL {
        return Description::default();
    }
    let disks = hanoi.disks as usize;
    let width = (2 * disks + 2).max(6);
    let mut text = String::new();
    for level in 0..=disks {
        let start = in_columns([disk_text("r", level).as_str(), "|", "|"], width);
        let goal = in_columns(["|", "|", disk_text("b", level).as_str()], width);
        let between = if level == disks.div_ceil(2) { "=>" } else { "" };
        push_line(&mut text, &start, between, &goal);
    }
    let labels = POSTS.map(|post| post_label(hanoi, post));
    let bases = in_columns(labels.each_ref().map(String::as_str), width);
    push_line(&mut text, &bases, "", &bases);
    Description { text, ..Description::default() }
}

/// Level 0 is the tip of the post.
fn disk_text(letter: &str, level: usize) -> String {
    if level == 0 { "|".to_owned() } else { letter.repeat(2 * level + 1) }
}

fn post_label(hanoi: &Hanoi, post: Post) -> String {
    format!("{post:?}:{}", hanoi.paint[post as usize].map_or('N', Face::letter))
}

fn in_columns(cells: [&str; 3], width: usize) -> String {
    cells.map(|cell| format!("{cell:^width$}")).concat()
}

fn push_line(text: &mut String, start: &str, between: &str, goal: &str) {
    text.push_str(format!("  {start}{between:^6}{goal}").trim_end());
    text.push('\n');
}

fn colour(face: Face) -> Colour {
    if face == Face::Red { Colour::RED } else { Colour::SKY }
}

pub fn scene(hanoi: &Hanoi, towers: &Towers) -> Scene {
    let mut scene = Scene::default();
    let disks = f64::from(hanoi.disks);
    let pitch = 44.0 + WIDTH_STEP * disks;
    let height = THICKNESS * (disks + 1.0);
    for (index, post) in POSTS.into_iter().enumerate() {
        let x = index as f64 * pitch;
        draw_post(&mut scene.board, post, hanoi.paint[index], x, pitch, height);
        let stack = &towers.stacks[index];
        let face = towers.faces[index];
        for (level, &disk) in stack.iter().enumerate() {
            let width = SMALLEST_WIDTH + WIDTH_STEP * (disks - f64::from(disk));
            let at = [x, -THICKNESS * (level as f64 + 0.5)];
            scene.pieces.push(Piece { at, look: disk_look(disk, width, face) });
        }
        let content = if stack.is_empty() {
            "empty".into()
        } else {
            format!("{}, {} up", counted(stack.len(), "disk"), face.name())
        };
        scene.spots.push(Spot {
            name: format!("{post:?}"),
            centre: [x, 10.0 - height / 2.0],
            size: [pitch - 2.0, height + 28.0],
            content,
            has_piece: !stack.is_empty(),
        });
    }
    scene
}

/// A rod, on a base that carries the post's name.
fn draw_post(
    board: &mut Drawing,
    post: Post,
    paint: Option<Face>,
    x: f64,
    pitch: f64,
    height: f64,
) {
    let fill = paint.map_or(Colour::FAINT, colour);
    let style = Style::outlined(fill, Colour::GREY, 0.8);
    board.rect([x - 3.0, -height], [6.0, height], 2.0, style);
    board.rect([x - pitch / 2.0 + 3.0, 2.0], [pitch - 6.0, 18.0], 2.0, style);
    let name = match paint {
        Some(face) => format!("{post:?} {}", face.name()),
        None => format!("{post:?}"),
    };
    board.text(name, [x, 11.0], 12.0, Anchor::Middle, fill.contrast());
}

/// The upper face is the thick one, and carries the disk's number and its own letter.
fn disk_look(disk: u32, width: f64, face: Face) -> Drawing {
    let corner = [-width / 2.0, 1.0 - THICKNESS / 2.0];
    let lower = Style::outlined(colour(face.flipped()), Colour::INK, 0.8);
    let upper = Style::outlined(colour(face), Colour::INK, 0.8);
    let mut look = Drawing::default();
    look.rect(corner, [width, THICKNESS - 2.0], 3.0, lower);
    look.rect(corner, [width, THICKNESS - 6.5], 3.0, upper);
    let label = format!("{disk} {}", face.letter());
    look.text(label, [0.0, -2.2], 10.0, Anchor::Middle, colour(face).contrast());
    look
}
