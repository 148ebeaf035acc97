//! The towers in the terminal and in pictures.

use super::rules::Towers;
use super::{Face, Hanoi, POSTS};
use crate::base::text::counted;
use crate::puzzles::{Description, Piece, Scene, Spot};
use crate::render::{Anchor, Colour, Drawing, Style};

const MOST_IN_TERMINAL: u32 = 10;
const THICKNESS: f64 = 18.0;

/// The start and the goal side by side. A disk is drawn in the letter of the colour that it shows.
pub fn describe(hanoi: &Hanoi) -> Description {
    let mut description = Description::default();
    if hanoi.disks > MOST_IN_TERMINAL {
        return description;
    }
    let (disks, width) = (hanoi.disks as usize, (2 * hanoi.disks as usize + 2).max(6));
    let mut line = |start: [String; 3], between: &str, goal: [String; 3]| {
        let posts = |cells: [String; 3]| cells.map(|cell| format!("{cell:^width$}")).concat();
        description.text += format!("  {}{between:^6}{}", posts(start), posts(goal)).trim_end();
        description.text.push('\n');
    };
    for level in 0..=disks {
        let (post, disk) = (
            || "|".to_owned(),
            |letter: &str| if level == 0 { "|".to_owned() } else { letter.repeat(2 * level + 1) },
        );
        line(
            [disk("r"), post(), post()],
            if level == disks.div_ceil(2) { "=>" } else { "" },
            [post(), post(), disk("b")],
        );
    }
    let bases =
        POSTS.map(|post| format!("{post:?}:{}", hanoi.paint[post as usize].map_or('N', Face::letter)));
    line(bases.clone(), "", bases);
    description
}

fn colour(face: Face) -> Colour {
    if face == Face::Red { Colour::RED } else { Colour::SKY }
}

pub fn scene(hanoi: &Hanoi, towers: &Towers) -> Scene {
    let (mut scene, disks) = (Scene::default(), f64::from(hanoi.disks));
    let (pitch, height) = (44.0 + 12.0 * disks, THICKNESS * (disks + 1.0));
    for (index, post) in POSTS.into_iter().enumerate() {
        let (x, paint, stack) = (index as f64 * pitch, hanoi.paint[index], &towers.stacks[index]);
        let base = paint.map_or(Colour::FAINT, colour);
        scene.board.rect([x - 3.0, -height], [6.0, height], 2.0, Style::outlined(base, Colour::GREY, 0.8));
        scene.board.rect(
            [x - pitch / 2.0 + 3.0, 2.0],
            [pitch - 6.0, 18.0],
            2.0,
            Style::outlined(base, Colour::GREY, 0.8),
        );
        let name = format!("{post:?}{}", paint.map_or(String::new(), |face| format!(" {}", face.name())));
        scene.board.text(name, [x, 11.0], 12.0, Anchor::Middle, base.contrast());
        for (level, &disk) in stack.iter().enumerate() {
            let look = disk_look(34.0 + 12.0 * (disks - f64::from(disk)), towers.faces[index]);
            scene.pieces.push(Piece { at: [x, -THICKNESS * (level as f64 + 0.5)], look });
        }
        let content = if stack.is_empty() {
            "empty".into()
        } else {
            format!("{}, {} up", counted(stack.len(), "disk"), towers.faces[index].name())
        };
        scene.spots.push(Spot {
            name: format!("{post:?}"),
            centre: [x, 10.0 - height / 2.0],
            size: [pitch - 2.0, height + 28.0],
            content,
        });
    }
    scene
}

/// The upper face is the thick one, and carries its letter.
fn disk_look(width: f64, face: Face) -> Drawing {
    let (mut look, corner) = (Drawing::default(), [-width / 2.0, 1.0 - THICKNESS / 2.0]);
    look.rect(
        corner,
        [width, THICKNESS - 2.0],
        3.0,
        Style::outlined(colour(face.flipped()), Colour::INK, 0.8),
    );
    look.rect(corner, [width, THICKNESS - 6.5], 3.0, Style::outlined(colour(face), Colour::INK, 0.8));
    look.text(face.letter(), [0.0, -2.2], 10.0, Anchor::Middle, colour(face).contrast());
    look
}
