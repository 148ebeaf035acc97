//! The optimal recursion, as a small table. Its optimality is proved by Uri Levy in
//! arXiv:1011.3843.
//!
//! The paint of the posts goes in. Out comes a fixed script for each task: moves of its largest
//! disk, and tasks for the disks above. On neutral posts the whole puzzle has this script:
//!
//! ```text
//! Flip(S, I)       the disks above go to I, and end showing the other colour
//! Largest(S, D)    the largest disk moves, and so flips
//! Keep(I, D)       the disks above go on to D, and end showing the same colour
//! ```

use indexmap::IndexSet;

use super::{Colours, Face, Lift, POSTS, Post};

/// Move a tower of the smallest disks. A post's colour is that of its topmost larger disk, or else
/// its paint.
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

/// A line of a script: a move of the largest disk, or a task for those above, by its number.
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

/// A task under way, and how many stages of its script have begun.
struct Call {
    task: usize,
    begun: usize,
}

impl Task {
    fn actions(self) -> Vec<Action> {
        use Action::{Flip, Keep, Largest};
        let Task { from, to, .. } = self;
        let via = POSTS[3 - from as usize - to as usize];
        let is_neutral = |post: Post| self.colours[post as usize].is_none();
        if self.flips {
            let via_matches = self.colours[via as usize] == Some(self.shows);
            let only_target_is_coloured = is_neutral(from) && is_neutral(via) && !is_neutral(to);
            return if via_matches || only_target_is_coloured {
                vec![Keep(from, via), Largest(from, to), Flip(via, to)]
            } else {
                vec![Flip(from, via), Largest(from, to), Keep(via, to)]
            };
        }
        // To keep its colour, the largest disk moves twice.
        let out = Largest(from, via);
        let onward = Largest(via, to);
        if is_neutral(from) {
            vec![Keep(from, to), out, Flip(to, from), onward, Flip(from, to)]
        } else if is_neutral(to) {
            vec![Flip(from, to), out, Flip(to, from), onward, Keep(from, to)]
        } else {
            let first_half = Task { to: via, flips: true, ..self };
            let second_half = Task { from: via, shows: self.shows.flipped(), flips: true, ..self };
            [first_half.actions(), second_half.actions()].concat()
        }
    }

    /// Follows the colours through the actions, and numbers the smaller tasks in `tasks`.
    fn script(self, tasks: &mut IndexSet<Task>) -> Vec<Stage> {
        let mut largest_on = self.from;
        let mut largest_shows = self.shows;
        let mut tower_shows = self.shows;
        let mut script = Vec::new();
        for action in self.actions() {
            match action {
                Action::Largest(from, to) => {
                    script.push(Stage::Move(from, to));
                    largest_on = to;
                    largest_shows = largest_shows.flipped();
                }
                Action::Flip(from, to) | Action::Keep(from, to) => {
                    let flips = matches!(action, Action::Flip(..));
                    let mut colours = self.colours;
                    colours[largest_on as usize] = Some(largest_shows);
                    let task = Task { from, to, shows: tower_shows, flips, colours };
                    let (number, _) = tasks.insert_full(task);
                    script.push(Stage::Task(number));
                    if flips {
                        tower_shows = tower_shows.flipped();
                    }
                }
            }
        }
        script
    }
}

impl Recursion {
    pub fn new(paint: Colours) -> Self {
        let whole =
            Task { from: Post::S, to: Post::D, shows: Face::Red, flips: true, colours: paint };
        let mut tasks = IndexSet::from([whole]);
        let mut scripts = Vec::new();
        while let Some(&task) = tasks.get_index(scripts.len()) {
            scripts.push(task.script(&mut tasks));
        }
        Self { scripts }
    }

    /// The moves, from a stack with one entry for each disk.
    pub fn moves(self, disks: u32) -> impl Iterator<Item = Lift> {
        let mut stack = if disks == 0 { Vec::new() } else { vec![Call { task: 0, begun: 0 }] };
        std::iter::from_fn(move || {
            loop {
                let disk = stack.len() as u32;
                let call = stack.last_mut()?;
                let stage = self.scripts[call.task].get(call.begun);
                call.begun += 1;
                match stage {
                    Some(&Stage::Move(from, to)) => {
                        return Some(Lift { disk: Some(disk), from, to });
                    }
                    Some(&Stage::Task(task)) if disk < disks => stack.push(Call { task, begun: 0 }),
                    // No disks are above the smallest.
                    Some(Stage::Task(_)) => {}
                    None => {
                        stack.pop();
                    }
                }
            }
        })
    }
}
