//! Which key of the data belongs to which index of a table.
//!
//! A heading that names an index decides first. Then come the labels themselves, if the sets are
//! known, and then pairs of headings such as `from` and `to`. Keys without headings are taken in
//! order. Keys with other headings are not, since `Ziel, Start` would turn every road round.

use super::names::{Names, folded, resembles};
use crate::base::error::{Error, Result};
use crate::base::text::joined;
use crate::input::lang::resolve::Axis;
use crate::input::lang::syntax::Id;

/// What people call the start of an arc, and its end.
const TAILS: &str =
    "from source origin orig tail start src von de predecessor home before departure";
const HEADS: &str = "to target destination dest sink head end dst nach vers successor away after \
    arrival";
/// As in `node1, node2`. These tell an order, but could as well be two labels of a matrix.
const FIRST_AND_SECOND: [[&str; 2]; 6] =
    [["1", "2"], ["_0", "_1"], ["_a", "_b"], ["_x", "_y"], ["u", "v"], ["i", "j"]];
/// This many labels of a key are held against the sets.
pub const LABELS_COMPARED: usize = 200;

/// What is known about one key: a column, or a level of an index.
pub struct Clue<'a> {
    /// Empty if it has none.
    pub heading: &'a str,
    pub labels: Vec<String>,
}

/// For each axis, the position of its key among the clues, of which there are as many.
pub fn key_order(clues: &[Clue], table: Id, axes: &[Axis], names: &Names) -> Result<Vec<usize>> {
    let mut matching = Matching { clues, axes, names, order: vec![None; axes.len()] };
    matching.settle(|clue, axis| folded(clue.heading) == axis.index.to_lowercase());
    let has_foreign_index = matching.has_foreign_index();
    matching.settle(|clue, axis| {
        names.named(clue.heading).is_some_and(|(_, set)| axis.set == Some(set))
    });
    matching.settle(|clue, axis| matching_labels(clue, axis, names) == Some(true));
    matching.settle(|clue, axis| matching_labels(clue, axis, names) != Some(false));
    matching.settle(|clue, axis| {
        axis.set
            .is_some_and(|set| !clue.heading.is_empty() && resembles(clue.heading, names.name(set)))
    });
    if !has_foreign_index && let Some(order) = matching.finish() {
        return Ok(order);
    }
    let headings = joined(clues.iter().map(|clue| format!("`{}`", clue.heading)), " and ");
    let indices = joined(axes.iter().map(|axis| format!("`{}`", axis.index)), " and ");
    let name = names.name(table);
    Err(Error::invalid(format!("{headings} could be the keys of `{name}` in either order"))
        .with_hint(format!("name them after its indices, {indices}")))
}

/// Whether all of the labels are elements, or none is. A slip in one is reported later.
fn matching_labels(clue: &Clue, axis: &Axis, names: &Names) -> Option<bool> {
    let elements = names.elements_on(axis).filter(|_| !clue.labels.is_empty())?;
    let found = clue.labels.iter().filter(|label| elements.contains(label)).count();
    match found {
        0 => Some(false),
        _ if found == clue.labels.len() => Some(true),
        _ => None,
    }
}

struct Matching<'a> {
    clues: &'a [Clue<'a>],
    axes: &'a [Axis],
    names: &'a Names<'a>,
    order: Vec<Option<usize>>,
}

impl Matching<'_> {
    fn open_axes(&self) -> Vec<usize> {
        (0..self.axes.len()).filter(|&axis| self.order[axis].is_none()).collect()
    }

    fn open_clues(&self) -> Vec<usize> {
        (0..self.clues.len()).filter(|&clue| !self.order.contains(&Some(clue))).collect()
    }

    /// Pairs a key and an axis that fit each other, if one of the two fits nothing else and no
    /// other has that claim.
    fn settle(&mut self, fits: impl Fn(&Clue, &Axis) -> bool) {
        loop {
            let (clues, axes) = (self.open_clues(), self.open_axes());
            let fit = |clue: usize, axis: usize| fits(&self.clues[clue], &self.axes[axis]);
            let only_axis =
                |clue: usize| only(axes.iter().copied().filter(|&axis| fit(clue, axis)));
            let is_unrivalled = |&(clue, axis): &(usize, usize)| {
                clues.iter().all(|&other| other == clue || only_axis(other) != Some(axis))
            };
            let pairs = clues.iter().filter_map(|&clue| Some((clue, only_axis(clue)?)));
            let Some((clue, axis)) = pairs.into_iter().find(is_unrivalled) else { return };
            self.order[axis] = Some(clue);
        }
    }

    /// For `a{j,k}`, the headings `i, j` do not mean that `j` is the first key.
    fn has_foreign_index(&self) -> bool {
        let is_an_alias = |heading: &str| {
            self.names.named(heading).is_some_and(|(_, set)| {
                let is_partly_matched = |is_open: bool| {
                    let mut axes = self.axes.iter().zip(&self.order);
                    axes.any(|(axis, clue)| axis.set == Some(set) && clue.is_none() == is_open)
                };
                is_partly_matched(true) && is_partly_matched(false)
            })
        };
        self.open_clues().iter().any(|&clue| is_an_alias(self.clues[clue].heading))
    }

    /// Takes the remaining keys in order, unless that would be a guess.
    fn finish(mut self) -> Option<Vec<usize>> {
        let (mut clues, axes) = (self.open_clues(), self.open_axes());
        let headings: Vec<String> =
            clues.iter().map(|&clue| folded(self.clues[clue].heading)).collect();
        if let ([first, second], &[down, across]) = (&headings[..], &axes[..]) {
            if is_turned_round([first, second], [&self.axes[down], &self.axes[across]])? {
                clues.swap(0, 1);
            }
        } else if headings.iter().filter(|heading| !heading.is_empty()).count() > 1 {
            return None;
        }
        for (axis, clue) in axes.into_iter().zip(clues) {
            self.order[axis] = Some(clue);
        }
        self.order.into_iter().collect()
    }
}

/// Whether two headings belong to two axes the other way round. None if they do not tell.
fn is_turned_round([first, second]: [&str; 2], [down, across]: [&Axis; 2]) -> Option<bool> {
    let is_one_set = down.set == across.set;
    let is_only_a_head = second.is_empty() && is_a_head(first);
    let is_only_a_tail = first.is_empty() && is_an_end(second) && !is_a_head(second);
    // Of two sets that are called `i` and `j`, the model knows nothing but their order.
    let are_letters = !is_one_set && down.index.len() == 1 && across.index.len() == 1;
    let swaps_initials = first.starts_with(&across.index) && second.starts_with(&down.index);
    if are_in_order(second, first) {
        return is_one_set.then_some(true);
    }
    if (is_one_set && (is_only_a_head || is_only_a_tail)) || (are_letters && swaps_initials) {
        return Some(true);
    }
    let says_nothing = first.is_empty() || second.is_empty() || first == second;
    (says_nothing || are_letters || are_in_order(first, second)).then_some(false)
}

fn only(mut items: impl Iterator<Item = usize>) -> Option<usize> {
    items.next().filter(|_| items.next().is_none())
}

/// Whether two headings, already folded, name a first and a second key.
pub fn are_in_order(first: &str, second: &str) -> bool {
    are_ends(first, second)
        || FIRST_AND_SECOND.iter().any(|&words| differ_only_in(words, first, second))
}

/// As `from` and `to` do, or `from_city` and `to_city`.
pub fn are_ends(tail: &str, head: &str) -> bool {
    let mut tails = TAILS.split(' ').filter(|&word| tail.contains(word));
    tails.any(|one| HEADS.split(' ').any(|other| differ_only_in([one, other], tail, head)))
}

/// Whether a heading, already folded, names the end of an arc, as `to` and `to_city` do.
pub fn is_a_head(heading: &str) -> bool {
    HEADS.split(' ').any(|word| heading.split('_').next() == Some(word))
}

pub fn is_an_end(heading: &str) -> bool {
    is_a_head(heading) || TAILS.split(' ').any(|word| heading.split('_').next() == Some(word))
}

fn differ_only_in([one, other]: [&str; 2], first: &str, second: &str) -> bool {
    let go_on_alike =
        first.strip_prefix(one).is_some_and(|rest| second.strip_prefix(other) == Some(rest));
    go_on_alike
        || first.strip_suffix(one).is_some_and(|rest| second.strip_suffix(other) == Some(rest))
}
