//! The rules of the towers, and the text of a move, such as `S D`.
//!
//! A move takes a top disk and flips it. It may not land on a smaller disk, and it must show the
//! colour of the disk under it, or of a painted post.

use super::{Face, Hanoi, Lift, Post, look};
use crate::base::text::counted;
use crate::puzzles::facts::{Fact, Facts};
use crate::puzzles::rules::{Description, Move, Place, Played, Rules};
use crate::puzzles::scene::Scene;

#[derive(Clone)]
pub struct Towers {
    /// From the bottom up; 1 is the largest disk.
    pub stacks: [Vec<u32>; 3],
    /// The colour that all the disks on a post show, if it has any.
    pub faces: [Face; 3],
}

impl Towers {
    pub fn new(disks: u32) -> Self {
        Self { stacks: [(1..=disks).collect(), Vec::new(), Vec::new()], faces: [Face::Red; 3] }
    }
}

impl Rules for Hanoi {
    type State = Towers;
    type Move = Lift;

    fn read(&self, line: &str) -> Result<Lift, String> {
        Lift::parse(line)
    }

    fn title(&self) -> String {
        format!("{} on posts {}", counted(self.disks, "disk"), self.letters())
    }

    fn goal(&self) -> String {
        format!(
            "Move the tower from post S to post D, to end blue side up, in as few moves as \
             possible. The letters {} say how the posts S, I and D are painted: R is red, B is \
             blue, and N is not painted.",
            self.letters()
        )
    }

    fn start(&self) -> Towers {
        Towers::new(self.disks)
    }

    #[inline]
    fn play(&self, towers: &mut Towers, lift: &Lift) -> Result<u64, String> {
        let Lift { disk: named, from, to } = *lift;
        let source = from as usize;
        let target = to as usize;
        let Some(&disk) = towers.stacks[source].last() else {
            return Err(format!("post {from:?} is empty"));
        };
        let face = towers.faces[source].flipped();
        let underside = face.flipped();
        let below = towers.stacks[target].last().copied();
        if from == to {
            return Err("a disk must move to another post".to_owned());
        }
        if named.is_some_and(|named| named != disk) {
            return Err(format!("the top disk of post {from:?} is disk {disk}"));
        }
        if below.is_some_and(|below| below > disk) {
            return Err(format!("disk {disk} may not land on a smaller disk"));
        }
        if below.is_some() && towers.faces[target] != face {
            let colour = underside.name();
            return Err(format!(
                "like colours repel: disk {disk} would land with {colour} against {colour}"
            ));
        }
        if self.paint[target] == Some(underside) {
            let colour = underside.name();
            return Err(format!("post {to:?} takes only disks that land {colour} side up"));
        }
        towers.stacks[source].pop();
        towers.stacks[target].push(disk);
        towers.faces[target] = face;
        Ok(1)
    }

    fn is_solved(&self, towers: &Towers) -> bool {
        let destination = Post::D as usize;
        towers.stacks[destination].len() == self.disks as usize
            && (self.disks == 0 || towers.faces[destination] == Face::Blue)
    }

    fn near_miss(&self, towers: &Towers) -> Option<&'static str> {
        let has_arrived = towers.stacks[Post::D as usize].len() == self.disks as usize;
        (has_arrived && !self.is_solved(towers))
            .then_some("The tower is on post D, but red side up. It must end blue side up.")
    }

    fn pieces(&self) -> f64 {
        self.disks.into()
    }

    fn scene(&self, towers: &Towers) -> Scene {
        look::scene(self, towers)
    }

    fn describe(&self, _: Option<&[Lift]>) -> Description {
        look::describe(self)
    }
}

impl Hanoi {
    fn letters(&self) -> String {
        self.paint.iter().map(|paint| paint.map_or('N', Face::letter)).collect()
    }
}

impl Face {
    pub(super) fn name(self) -> &'static str {
        if self == Face::Red { "red" } else { "blue" }
    }

    pub(super) fn letter(self) -> char {
        if self == Face::Red { 'R' } else { 'B' }
    }
}

fn post_named(letter: char) -> Option<Post> {
    match letter.to_ascii_uppercase() {
        'S' => Some(Post::S),
        'I' => Some(Post::I),
        'D' => Some(Post::D),
        _ => None,
    }
}

impl Lift {
    pub fn parse(line: &str) -> Result<Self, String> {
        let letters = line.chars().filter(|&c| !c.is_whitespace() && !",;->→".contains(c));
        let mut posts = letters.map(post_named);
        match (posts.next(), posts.next(), posts.next()) {
            (Some(Some(from)), Some(Some(to)), None) => Ok(Lift { disk: None, from, to }),
            _ => Err("expected two of the posts S, I and D, such as `S D`".to_owned()),
        }
    }
}

impl Move for Lift {
    #[inline]
    fn write(&self, line: &mut Vec<u8>) {
        line.extend_from_slice(&[b"SID"[self.from as usize], b' ', b"SID"[self.to as usize]]);
    }

    fn played(&self) -> Played {
        let mut facts = Facts::default();
        if let Some(disk) = self.disk {
            facts.insert("disk", Fact::Count(disk.into()));
        }
        let place = |post: Post| Place::Named(format!("{post:?}"));
        Played { facts, ..Played::between(place(self.from), place(self.to)) }
    }
}
