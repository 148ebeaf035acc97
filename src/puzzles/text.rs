//! A puzzle's cross-check, and the judgement of a person's moves, in words.

use super::{CrossCheck, Fact, MovesCheck, Played};
use crate::base::count::Count;
use crate::base::remedy::Wording;
use crate::base::text::{counted, joined, significant, some_of};
use crate::render::report::display_as_text;
use crate::render::table::{aligned, row};
use crate::render::{Conclusion, Present};
use crate::solve::{Minimum, Run};

const MOST_MOVES_SHOWN: usize = 60;
const MOST_COUNTS_SHOWN: usize = 12;
const WIDTH: usize = 80;

display_as_text!(CrossCheck<'_>, MovesCheck);

impl Present for CrossCheck<'_> {
    fn text(&self, wording: Wording) -> String {
        let mut paragraphs = vec![
            self.nth_move
                .as_ref()
                .map(|(number, played)| nth_move(number, played))
                .unwrap_or_default(),
            self.headline() + "\n",
            self.description.text.clone() + &self.fact_lines(),
            move_lines(
                self.moves().filter(|_| !self.description.lists_the_moves).unwrap_or_default(),
                wording,
            ),
            aligned(&self.methods_table()),
            self.notes.iter().map(|note| format!("{note}\n")).collect(),
        ];
        paragraphs.retain(|paragraph| !paragraph.is_empty());
        paragraphs.join("\n")
    }

    fn conclusion(&self) -> Conclusion {
        let is_open = |run: &Run| run.model.is_some() && !run.status.is_proved();
        match self.minimum() {
            Minimum::Disputed(_) => Conclusion::CheckFailed,
            _ if self.wrong_model().is_some() => Conclusion::No,
            // Whether the user's model is right was the question.
            Minimum::Optimal(_) if self.runs().iter().any(is_open) => Conclusion::Undecided,
            minimum => minimum.status().into(),
        }
    }
}

impl CrossCheck<'_> {
    pub(crate) fn headline(&self) -> String {
        let title = self.instance.title();
        let proves = |run: &&Run| {
            run.model.is_none()
                && run.status.is_proved()
                && run.optimum.as_ref() == self.minimum().cost()
        };
        let confirmed = match self.runs().iter().filter(proves).count() {
            0 | 1 => String::new(),
            proofs => format!(", confirmed by {proofs} methods"),
        };
        let answer = match self.minimum() {
            Minimum::Optimal(cost) => {
                format!("Optimal: {} for {title}{confirmed}", self.amount(cost))
            }
            Minimum::Feasible(cost) => {
                format!("Feasible: {} for {title}, not proved to be the least", self.amount(cost))
            }
            Minimum::Infeasible => {
                format!("Infeasible: there is no solution for {title}{confirmed}")
            }
            Minimum::Unknown | Minimum::Unbounded => format!("Unknown: no method decided {title}"),
            Minimum::Disputed(reason) => {
                format!("The methods disagree on {title}, so nothing is claimed. {reason}")
            }
        };
        match self.wrong_model() {
            Some(reason) => format!("Your model is wrong. {reason}\n{answer}"),
            None => answer,
        }
    }

    pub(super) fn fact_lines(&self) -> String {
        let line = |(label, fact)| {
            Some(format!("{label}: {}.\n", fact_text(fact).filter(|text| !text.is_empty())?))
        };
        self.facts().labelled().filter_map(line).collect()
    }

    fn amount(&self, cost: &Count) -> String {
        match self.length() {
            Ok(length) if length != cost => {
                format!("a cost of {cost} in {}", counted(length, "move"))
            }
            _ => counted(cost.brief(), "move"),
        }
    }

    pub(crate) fn methods_table(&self) -> Vec<Vec<String>> {
        let head = row!["method", "answer", "evidence", "size", "LP bound", "seconds"];
        [head].into_iter().chain(self.runs().iter().map(method_row)).collect()
    }
}

fn method_row(run: &Run) -> Vec<String> {
    let size = match (run.size, run.states) {
        (Some(size), _) => format!("{} rows, {} columns", size.rows, size.columns),
        (None, Some(states)) => counted(states, "state"),
        (None, None) => String::new(),
    };
    row![
        run.name(),
        run.answer(),
        run.evidence.map(|evidence| evidence.to_string()).unwrap_or_default(),
        size,
        run.relaxation.map(|bound| significant(bound, 6)).unwrap_or_default(),
        format!("{:.3}", run.seconds)
    ]
}

/// Cells are too many for a line.
fn fact_text(fact: &Fact) -> Option<String> {
    match fact {
        Fact::Count(count) => Some(count.brief()),
        Fact::Endless => Some("endlessly many".to_owned()),
        Fact::Counts(counts) => Some(some_of(counts.iter().map(Count::brief), MOST_COUNTS_SHOWN)),
        Fact::Word(word) => Some(word.clone()),
        Fact::Cells(_) => None,
    }
}

/// "Move 7: disk 2 from S to D"
fn nth_move(number: &Count, Played { facts, from, to, .. }: &Played) -> String {
    let piece: String = facts
        .iter()
        .filter_map(|(name, fact)| Some(format!("{name} {} ", fact_text(fact)?)))
        .collect();
    format!("Move {}: {piece}from {from} to {to}\n", number.brief())
}

fn move_lines(moves: &[Played], wording: Wording) -> String {
    let numbered = (1..).zip(moves).take(MOST_MOVES_SHOWN);
    let cells: Vec<_> =
        numbered.map(|(number, played)| format!("{number:>3}. {}", played.spelt(" -> "))).collect();
    let width = cells.iter().map(String::len).max().unwrap_or(1) + 2;
    let mut text = String::new();
    for line in cells.chunks((WIDTH / width).max(1)) {
        text += joined(line.iter().map(|cell| format!("{cell:width$}")), "").trim_end();
        text.push('\n');
    }
    if moves.len() > cells.len() {
        let writer = wording.choice("moves", "FILE");
        text +=
            &format!("     ... and {} more; {writer} writes them all\n", moves.len() - cells.len());
    }
    text
}

impl Present for MovesCheck {
    fn text(&self, _: Wording) -> String {
        if let (Some(number), Some(rule)) = (self.first_illegal, &self.reason) {
            return format!("Illegal: move {number} breaks a rule: {rule}.\n");
        }
        let mut moves = counted(self.length, "move");
        if !self.solved {
            return format!("Not solved: {moves}, all legal, but the goal is not reached.\n");
        }
        if self.cost != self.length {
            moves += &format!(" at a cost of {}", self.cost);
        }
        match &self.optimum {
            Some(optimum) if *optimum == self.cost.into() => {
                format!("Solved in {moves}, which is optimal.\n")
            }
            Some(optimum) => format!("Solved in {moves}; the optimum is {}.\n", optimum.brief()),
            None => format!("Solved in {moves}.\n"),
        }
    }

    fn conclusion(&self) -> Conclusion {
        if self.solved { Conclusion::Yes } else { Conclusion::No }
    }
}
