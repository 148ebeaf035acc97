//! A move takes a top disk and flips it. It may not land on a smaller disk, and it must show the colour of
//! the disk under it, or of a painted post.

use super::{Face, Hanoi, Lift, Post, look};
use crate::base::text::counted;
use crate::puzzles::{Description, Move, Rules, Scene};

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

    fn title(&self) -> String {
        let letters: String = self.paint.iter().map(|paint| paint.map_or('N', Face::letter)).collect();
        format!("{} on posts {letters}", counted(self.disks, "disk"))
    }

    fn start(&self) -> Towers {
        Towers::new(self.disks)
    }

    #[inline]
    fn play(&self, towers: &mut Towers, &Lift { disk: named, from, to }: &Lift) -> Result<u64, String> {
        let (source, target) = (from as usize, to as usize);
        let &disk = towers.stacks[source].last().ok_or_else(|| format!("post {from:?} is empty"))?;
        let (face, below) = (towers.faces[source].flipped(), towers.stacks[target].last());
        if from == to {
            Err("a disk must move to another post".to_owned())
        } else if named.is_some_and(|named| named != disk) {
            Err(format!("the top disk of post {from:?} is disk {disk}"))
        } else if below.is_some_and(|&below| below > disk) {
            Err(format!("disk {disk} may not land on a smaller disk"))
        } else if below.is_some() && towers.faces[target] != face {
            Err(format!(
                "like colours repel: disk {disk} would land with {} against {0}",
                face.flipped().name()
            ))
        } else if self.paint[target] == Some(face.flipped()) {
            Err(format!("post {to:?} takes only disks that land {} side up", face.flipped().name()))
        } else {
            towers.stacks[source].pop();
            towers.stacks[target].push(disk);
            towers.faces[target] = face;
            Ok(1)
        }
    }

    fn is_solved(&self, towers: &Towers) -> bool {
        let destination = Post::D as usize;
        towers.stacks[destination].len() == self.disks as usize
            && (self.disks == 0 || towers.faces[destination] == Face::Blue)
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

impl Face {
    pub(super) fn name(self) -> &'static str {
        if self == Face::Red { "red" } else { "blue" }
    }

    pub(super) fn letter(self) -> char {
        if self == Face::Red { 'R' } else { 'B' }
    }
}

impl Move for Lift {
    fn parse(line: &str) -> Result<Self, String> {
        let mut posts = line.chars().filter(|c| !c.is_whitespace() && !",;->→".contains(*c)).map(|letter| {
            match letter.to_ascii_uppercase() {
                'S' => Some(Post::S),
                'I' => Some(Post::I),
                'D' => Some(Post::D),
                _ => None,
            }
        });
        match (posts.next(), posts.next(), posts.next()) {
            (Some(Some(from)), Some(Some(to)), None) => Ok(Lift { disk: None, from, to }),
            _ => Err("expected two of the posts S, I and D, such as `S D`".to_owned()),
        }
    }

    #[inline]
    fn write(&self, line: &mut Vec<u8>) {
        line.extend_from_slice(&[b"SID"[self.from as usize], b' ', b"SID"[self.to as usize]]);
    }
}
