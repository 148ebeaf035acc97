//! Positions packed into words and numbered densely, and the moves between them, for the search and
//! `flow`.
//!
//! With three disks, after the smallest has moved from S to D:
//!
//! ```text
//! disks   [0b110, 0b000, 0b001]
//! blue    0b100                    it flipped, so D shows blue
//! layout  002 in base 3            a digit for each disk, and D is post 2
//! ```
//!
//! A position's rank is its layout, followed by a bit for each neutral post.

use super::rules::Towers;
use super::{Face, Hanoi, Lift, POSTS, Post};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Packed {
    /// A bit for each disk on each post; bit 0 is the smallest disk.
    disks: [u32; 3],
    /// A bit for each post that holds disks with the blue side up.
    blue: u8,
    /// The posts of the disks, as a number in base 3.
    layout: u32,
}

impl Packed {
    /// 1 if the post shows blue, and 0 if it shows red or is empty.
    #[inline]
    fn blue_bit(self, post: usize) -> u8 {
        (self.blue >> post) & 1
    }
}

pub struct Positions {
    disks: u32,
    /// Of 3, up to the number of layouts.
    powers: Vec<u32>,
    /// For each post, whether it refuses a disk that lands red side up, and one that lands blue
    /// side up.
    refuses: [[bool; 2]; 3],
    /// Only the colours of the neutral posts tell positions apart. This numbers their
    /// combinations, for each value of `blue`.
    colourings: [u8; 8],
    neutral_posts: u32,
}

impl Positions {
    pub fn new(hanoi: &Hanoi) -> Self {
        let neutral: Vec<usize> = (0..3).filter(|&post| hanoi.paint[post].is_none()).collect();
        Self {
            disks: hanoi.disks,
            powers: (0..=hanoi.disks).map(|exponent| 3u32.pow(exponent)).collect(),
            refuses: hanoi.paint.map(|paint| [paint == Some(Face::Blue), paint == Some(Face::Red)]),
            colourings: std::array::from_fn(|blue| colouring(blue, &neutral)),
            neutral_posts: neutral.len() as u32,
        }
    }

    /// Every rank is below this.
    pub fn ranks(&self) -> usize {
        (self.powers[self.disks as usize] as usize) << self.neutral_posts
    }

    #[inline]
    pub fn rank(&self, position: Packed) -> usize {
        let colouring = self.colourings[usize::from(position.blue)];
        ((position.layout as usize) << self.neutral_posts) | usize::from(colouring)
    }

    pub fn pack(&self, towers: &Towers) -> Packed {
        let mut packed = Packed { disks: [0; 3], blue: 0, layout: 0 };
        for (post, stack) in towers.stacks.iter().enumerate() {
            for &disk in stack {
                let bit = self.disks - disk;
                packed.disks[post] |= 1 << bit;
                packed.blue |= u8::from(towers.faces[post] == Face::Blue) << post;
                packed.layout += post as u32 * self.powers[bit as usize];
            }
        }
        packed
    }

    /// All positions that the rules allow, by layout and then by colours.
    pub fn all(&self) -> impl Iterator<Item = Packed> {
        let layouts = 0..self.powers[self.disks as usize];
        let candidates = layouts.flat_map(|layout| {
            let disks = self.disks_in(layout);
            (0..8).map(move |blue| Packed { disks, blue, layout })
        });
        candidates.filter(|&position| (0..3).all(|post| self.allows_colour(position, post)))
    }

    fn disks_in(&self, layout: u32) -> [u32; 3] {
        let mut disks = [0; 3];
        for bit in 0..self.disks {
            let post = layout / self.powers[bit as usize] % 3;
            disks[post as usize] |= 1 << bit;
        }
        disks
    }

    /// An empty post has no blue bit, and any other shows a colour that its paint accepts.
    fn allows_colour(&self, position: Packed, post: usize) -> bool {
        let blue = position.blue_bit(post);
        if position.disks[post] == 0 { blue == 0 } else { !self.refuses[post][usize::from(blue)] }
    }

    #[inline]
    pub fn is_goal(&self, position: Packed) -> bool {
        let is_all_on_d = (position.disks[0] | position.disks[1]) == 0;
        is_all_on_d && (position.blue != 0 || self.disks == 0)
    }

    /// The position after a move from one post to another, if the move is legal.
    #[inline]
    pub fn after(&self, position: Packed, from: usize, to: usize) -> Option<Packed> {
        let source = position.disks[from];
        let target = position.disks[to];
        // The top disk is the lowest bit. An empty post gives 32, which fits on nothing.
        let bit = source.trailing_zeros();
        let lands_blue = position.blue_bit(from) ^ 1;
        let fits =
            bit < target.trailing_zeros() && (target == 0 || position.blue_bit(to) == lands_blue);
        if !fits || self.refuses[to][usize::from(lands_blue)] {
            return None;
        }
        let mut next = position;
        next.disks[from] = source ^ (1 << bit);
        next.disks[to] = target | (1 << bit);
        let emptied = u8::from(next.disks[from] == 0) << from;
        next.blue = (position.blue | (lands_blue << to)) & !emptied;
        let power = self.powers[bit as usize];
        next.layout = position.layout - from as u32 * power + to as u32 * power;
        Some(next)
    }

    pub fn lift(&self, position: Packed, from: usize, to: usize) -> Lift {
        Lift {
            disk: Some(self.disks - position.disks[from].trailing_zeros()),
            from: POSTS[from],
            to: POSTS[to],
        }
    }
}

/// The bits of `blue` for the neutral posts, side by side.
fn colouring(blue: usize, neutral: &[usize]) -> u8 {
    neutral.iter().fold(0, |number, &post| 2 * number + ((blue >> post) & 1) as u8)
}

/// The six moves, as pairs of posts.
pub const PAIRS: [(usize, usize); 6] = {
    let s = Post::S as usize;
    let i = Post::I as usize;
    let d = Post::D as usize;
    [(s, i), (s, d), (i, s), (i, d), (d, s), (d, i)]
};
