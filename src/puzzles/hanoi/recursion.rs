//! The optimal recursion, as a small table: each task is a fixed script of moves of its largest disk and of
//! tasks for the disks above. Its optimality is proved by Uri Levy in arXiv:1011.3843.

use indexmap::IndexSet;

use super::{Colours, Face, Lift, POSTS, Post};

/// Move a tower of the smallest disks. A post's colour is that of its topmost larger disk, or else its paint.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Task {
    from: Post,
    to: Post,
    shows: Face,
    /// The tower ends showing the other colour.
    flips: bool,
    colours: Colours,
}

#[derive(Clone, Copy)]
enum Action {
    Largest(Post, Post),
    /// The disks above the largest move, and flip or keep their colour.
    Flip(Post, Post),
    Keep(Post, Post),
}

#[derive(Clone, Copy)]
pub enum Stage {
    Move(Post, Post),
    Task(usize),
}

/// The script of each task. Task 0 is the whole puzzle.
#[derive(Clone)]
pub struct Recursion {
    pub scripts: Vec<Vec<Stage>>,
}

impl Task {
    fn actions(self) -> Vec<Action> {
        use Action::{Flip, Keep, Largest};
        let (a, b) = (self.from, self.to);
        let v = POSTS[3 - a as usize - b as usize];
        let [on_a, on_b, on_v] = [a, b, v].map(|post| self.colours[post as usize]);
        let only_b_is_coloured = on_a.is_none() && on_v.is_none() && on_b.is_some();
        match self.flips {
            true if on_v == Some(self.shows) || only_b_is_coloured => {
                vec![Keep(a, v), Largest(a, b), Flip(v, b)]
            }
            true => vec![Flip(a, v), Largest(a, b), Keep(v, b)],
            false if on_a.is_none() => vec![Keep(a, b), Largest(a, v), Flip(b, a), Largest(v, b), Flip(a, b)],
            false if on_b.is_none() => vec![Flip(a, b), Largest(a, v), Flip(b, a), Largest(v, b), Keep(a, b)],
            false => {
                let halves = [
                    Task { to: v, flips: true, ..self },
                    Task { from: v, shows: self.shows.flipped(), flips: true, ..self },
                ];
                halves.into_iter().flat_map(Task::actions).collect()
            }
        }
    }

    fn script(self, tasks: &mut IndexSet<Task>) -> Vec<Stage> {
        let (mut largest_on, mut largest_shows, mut tower_shows) = (self.from, self.shows, self.shows);
        let stage = |action| match action {
            Action::Largest(from, to) => {
                (largest_on, largest_shows) = (to, largest_shows.flipped());
                Stage::Move(from, to)
            }
            Action::Flip(from, to) | Action::Keep(from, to) => {
                let (flips, mut colours) = (matches!(action, Action::Flip(..)), self.colours);
                colours[largest_on as usize] = Some(largest_shows);
                let task = Task { from, to, shows: tower_shows, flips, colours };
                tower_shows = if flips { tower_shows.flipped() } else { tower_shows };
                Stage::Task(tasks.insert_full(task).0)
            }
        };
        self.actions().into_iter().map(stage).collect()
    }
}

impl Recursion {
    pub fn new(paint: Colours) -> Self {
        let mut tasks = IndexSet::from([Task {
            from: Post::S,
            to: Post::D,
            shows: Face::Red,
            flips: true,
            colours: paint,
        }]);
        let mut scripts = Vec::new();
        while let Some(&task) = tasks.get_index(scripts.len()) {
            scripts.push(task.script(&mut tasks));
        }
        Self { scripts }
    }

    /// The moves, from a stack with one entry for each disk.
    pub fn moves(self, disks: u32) -> impl Iterator<Item = Lift> {
        let mut stack = if disks == 0 { Vec::new() } else { vec![(0, 0)] };
        std::iter::from_fn(move || {
            loop {
                let disk = stack.len() as u32;
                let (task, done) = stack.last_mut()?;
                *done += 1;
                match self.scripts[*task].get(*done - 1) {
                    Some(&Stage::Move(from, to)) => return Some(Lift { disk: Some(disk), from, to }),
                    Some(&Stage::Task(smaller)) if disk < disks => stack.push((smaller, 0)),
                    Some(Stage::Task(_)) => {}
                    None => _ = stack.pop(),
                }
            }
        })
    }
}
