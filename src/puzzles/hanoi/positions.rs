//! Positions packed into words and numbered densely, and the moves between them, for the search and `flow`.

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

pub struct Positions {
    disks: u32,
    powers: Vec<u32>,
    /// For each post, whether it refuses a disk that lands red side up, and one that lands blue side up.
    refuses: [[bool; 2]; 3],
    /// Only the colours of the neutral posts tell positions apart. This numbers their combinations.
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
            colourings: std::array::from_fn(|blue| {
                neutral.iter().fold(0, |number, post| 2 * number + (blue >> post & 1) as u8)
            }),
            neutral_posts: neutral.len() as u32,
        }
    }

    /// Every rank is below this.
    pub fn ranks(&self) -> usize {
        (self.powers[self.disks as usize] as usize) << self.neutral_posts
    }

    #[inline]
    pub fn rank(&self, position: Packed) -> usize {
        (position.layout as usize) << self.neutral_posts
            | usize::from(self.colourings[usize::from(position.blue)])
    }

    pub fn pack(&self, towers: &Towers) -> Packed {
        let mut packed = Packed { disks: [0; 3], blue: 0, layout: 0 };
        for (post, stack) in towers.stacks.iter().enumerate() {
            for bit in stack.iter().map(|disk| self.disks - disk) {
                packed.disks[post] |= 1 << bit;
                packed.blue |= u8::from(towers.faces[post] == Face::Blue) << post;
                packed.layout += post as u32 * self.powers[bit as usize];
            }
        }
        packed
    }

    /// All positions that the rules allow, by layout and then by colours.
    pub fn all(&self) -> impl Iterator<Item = Packed> {
        let candidates = (0..self.powers[self.disks as usize]).flat_map(|layout| {
            let mut disks = [0; 3];
            (0..self.disks)
                .for_each(|bit| disks[(layout / self.powers[bit as usize] % 3) as usize] |= 1 << bit);
            (0..8).map(move |blue| Packed { disks, blue, layout })
        });
        candidates.filter(|position| {
            let is_allowed = |post: usize, blue: u8| {
                if position.disks[post] == 0 { blue == 0 } else { !self.refuses[post][usize::from(blue)] }
            };
            (0..3).all(|post| is_allowed(post, position.blue >> post & 1))
        })
    }

    #[inline]
    pub fn is_goal(&self, position: Packed) -> bool {
        position.disks[0] | position.disks[1] == 0 && (position.blue != 0 || self.disks == 0)
    }

    /// The position after a move from one post to another, if the move is legal.
    #[inline]
    pub fn after(&self, position: Packed, from: usize, to: usize) -> Option<Packed> {
        let (source, target) = (position.disks[from], position.disks[to]);
        let (bit, lands_blue) = (source.trailing_zeros(), !position.blue >> from & 1);
        let fits = bit < target.trailing_zeros() && (target == 0 || position.blue >> to & 1 == lands_blue);
        (fits && !self.refuses[to][usize::from(lands_blue)]).then(|| {
            let mut next = position;
            (next.disks[from], next.disks[to]) = (source ^ 1 << bit, target | 1 << bit);
            next.blue = (position.blue | lands_blue << to) & !(u8::from(next.disks[from] == 0) << from);
            next.layout = position.layout - from as u32 * self.powers[bit as usize]
                + to as u32 * self.powers[bit as usize];
            next
        })
    }

    pub fn lift(&self, position: Packed, from: usize, to: usize) -> Lift {
        Lift {
            disk: Some(self.disks - position.disks[from].trailing_zeros()),
            from: POSTS[from],
            to: POSTS[to],
        }
    }
}

/// The six moves, as pairs of posts.
pub const PAIRS: [(usize, usize); 6] = {
    let [s, i, d] = [Post::S as usize, Post::I as usize, Post::D as usize];
    [(s, i), (s, d), (i, s), (i, d), (d, s), (d, i)]
};
