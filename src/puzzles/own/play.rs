//! Plays a move by the rules as they are written. Every plan is replayed in this way.

use super::{NamedMove, Stated};
use crate::base::text::{abridged, did_you_mean, joined, number, some_of};
use crate::base::tolerance::snapped;
use crate::model::{Part, Point};
use crate::puzzles::{Description, Move, Place, Played, Rules, Scene};

/// A name as it is looked up: `Ferry['goat']` and `Cross[1, 2]` are read too.
pub fn bare(name: &str) -> String {
    name.replace(|character: char| character.is_whitespace() || "'\"‘’“”".contains(character), "")
}

impl Move for NamedMove {
    fn write(&self, line: &mut Vec<u8>) {
        line.extend(self.name.bytes());
    }

    fn played(&self) -> Played {
        Played {
            name: Some(self.name.to_string()),
            ..Played::between(Place::Unknown, Place::Unknown)
        }
    }
}

impl Rules for Stated {
    type State = Vec<f64>;
    type Move = NamedMove;

    const MOVES_ONE_PIECE: bool = false;

    fn read(&self, line: &str) -> Result<NamedMove, String> {
        // An answer numbers its moves, as in `3. Row`. No name begins with a digit.
        let line =
            line.trim_start_matches(|it: char| it.is_ascii_digit() || it == '.').trim_start();
        let alike = self.moves.get(&bare(line)).map_or(&[][..], Vec::as_slice);
        let mut alike = alike
            .iter()
            .map(|&number| self.named(number))
            .filter(|it| alike.len() == 1 || *it.name == *line);
        alike.next().ok_or_else(|| {
            let names =
                || (0..self.program.rules.moves.len()).map(|number| self.named(number).name);
            let hint = did_you_mean(line, names())
                .unwrap_or_else(|| format!("the moves are {}", some_of(names(), 6)));
            format!("there is no move `{}`; {hint}", abridged(line, 60))
        })
    }

    fn title(&self) -> String {
        self.program.name().to_owned()
    }

    fn goal(&self) -> String {
        let sentence = |text: &str| {
            format!(
                "{}{}",
                text.trim(),
                if text.trim().ends_with(['.', '?', '!']) { "" } else { "." }
            )
        };
        joined(self.program.descriptions().map(sentence), " ")
    }

    fn start(&self) -> Vec<f64> {
        self.program.rules.start.clone()
    }

    fn play(
        &self,
        position: &mut Vec<f64>,
        NamedMove { number: place, name }: &NamedMove,
    ) -> Result<u64, String> {
        let (model, rule) = (&self.program.model, &self.program.rules.moves[*place]);
        let mut before = Point::new(position, None);
        if !before.holds(&rule.when) {
            return Err(format!("the condition of `{name}` does not hold"));
        }
        let mut after = position.clone();
        for effect in &rule.effects {
            if before.holds(&effect.when) {
                after[effect.variable] = snapped(before.value(&effect.value));
            }
        }
        if let Some(variable) = Point::new(&after, None).stray_variables(model).next() {
            let (domain, value) = (model.domains[variable], number(after[variable]));
            let (variable, [lower, upper]) =
                (model.variable_names.get(variable), [domain.lower, domain.upper].map(number));
            return Err(format!(
                "`{name}` would make `{variable}` {value}, which is no whole number from \
                 {lower} to {upper}"
            ));
        }
        if let Some(&broken) = Point::new(&after, None).broken_constraints(model).first() {
            return Err(format!(
                "`{name}` would break `{}`",
                model.part_name(Part::Constraint(broken as u32))
            ));
        }
        *position = after;
        Ok(rule.cost)
    }

    fn is_solved(&self, position: &Vec<f64>) -> bool {
        let mut point = Point::new(position, None);
        self.program.rules.goals.iter().all(|goal| point.holds(goal))
    }

    fn legal_moves(&self, position: &Vec<f64>) -> Vec<NamedMove> {
        let moves = self.program.rules.possible_moves().map(|(number, _)| self.named(number));
        moves.filter(|step| self.play(&mut position.clone(), step).is_ok()).collect()
    }

    fn pieces(&self) -> f64 {
        self.program.model.domains.len() as f64
    }

    fn scene(&self, position: &Vec<f64>) -> Scene {
        self.drawn(position)
    }

    fn describe(&self, moves: Option<&[NamedMove]>) -> Description {
        self.written(moves.unwrap_or_default())
    }
}
