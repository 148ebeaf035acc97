//! The time-indexed model of a puzzle. It has a copy of the position for each time t, and a binary
//! for each move and each step from t − 1 to t.
//!
//! A step has at most one move. So what several moves need of a variable, or do to it, adds up to
//! one row, which has a tighter LP than a big-M row for each move:
//!
//! ```text
//! Up needs x = 0, Down needs x = 3      x[t-1] ≥ 3 Down[t];   x[t-1] ≤ 5 − 5 Up[t] − 2 Down[t]
//! Up adds 2, Down takes 1               x[t] = x[t-1] + 2 Up[t] − Down[t]
//! ```
//!
//! A small integer that moves only change from one known value to another is tighter still as a
//! path through its values. It gets a binary for each of them, and a row of flow for each.

use rustc_hash::FxHashMap;

use crate::base::error::Result;
use crate::base::limits::Limit;
use crate::base::options::Options;
use crate::base::source::Span;
use crate::base::text::joined;
use crate::input::lang::Program;
use crate::model::rulebook::{Condition, Effect};
use crate::model::{Domain, Expr, Formula, Model, Names, Renaming, Var};

const MOST_VALUES_OF_A_PATH: f64 = 16.0;

pub struct Steps<'p> {
    program: &'p Program,
    pub model: Model,
    /// For each step, each move's number and its binary.
    pub binaries: Vec<Vec<(usize, Var)>>,
    /// For each variable that is a path: whether it has each of its values, at the latest time.
    paths: FxHashMap<usize, Vec<Expr>>,
}

/// What the moves of one step have to do with one variable. Each list has their binaries.
#[derive(Clone, Default)]
struct Involvement {
    /// With the value that the move needs.
    needs: Vec<(Var, f64)>,
    /// With what the move adds.
    shifts: Vec<(Var, f64)>,
    /// These moves give it a value of another kind.
    others: Vec<Var>,
}

impl<'p> Steps<'p> {
    pub fn of(program: &'p Program, horizon: u64, options: &Options) -> Result<Self> {
        let Program { model: positions, rules, .. } = program;
        let per_step =
            positions.domains.len() + positions.constraints.len() + rules.possible_moves().count();
        options
            .settings
            .limits
            .check(Limit::Variables, horizon.saturating_mul(per_step.max(2) as u64))?;
        let model = Model { source: positions.source.clone(), ..Model::new() };
        let mut steps = Self { program, model, binaries: Vec::new(), paths: FxHashMap::default() };
        let mut now = steps.position(0);
        for (variable, (&copy, &value)) in now.variables.iter().zip(&rules.start).enumerate() {
            steps.require(
                at(&positions.variable_names, variable, "_start", None),
                copy.equals(value),
                None,
            );
        }
        for time in 1..=horizon {
            options.control.check("building the model")?;
            now = steps.step(time, now);
        }
        for (goal, formula) in rules.goals.iter().enumerate() {
            steps.require(
                rules.goal_names.get(goal),
                now.formula(formula),
                rules.goal_names.span(goal),
            );
        }
        let costs = steps
            .binaries
            .iter()
            .flatten()
            .map(|&(number, binary)| (binary, rules.moves[number].cost as f64));
        steps.model.minimize(Expr::linear(costs));
        Ok(steps)
    }

    fn require(&mut self, name: String, formula: Formula, span: Option<Span>) {
        if formula.as_constant() != Some(true) {
            self.model.constraint_names.begin(name, self.model.constraints.len(), None, span);
            self.model.constraints.push(formula.confined(&self.model.domains));
        }
    }

    fn position(&mut self, time: u64) -> Renaming {
        let Model { domains, variable_names, .. } = &self.program.model;
        let copy = |(variable, &domain)| {
            self.model.variable(at(variable_names, variable, "", Some(time)), domain)
        };
        Renaming::to(domains.iter().enumerate().map(copy).collect())
    }

    /// Adds the step that ends at this time, and returns the position after it.
    fn step(&mut self, time: u64, mut before: Renaming) -> Renaming {
        let Program { model: positions, rules, .. } = self.program;
        let name = |number: usize| at(&rules.move_names, number, "", Some(time));
        let binaries: Vec<_> = rules
            .possible_moves()
            .map(|(number, _)| (number, self.model.binary(name(number))))
            .collect();
        let mut after = self.position(time);
        let moves = |binaries: &[(usize, Var)]| Expr::linear(binaries.iter().map(|it| (it.1, 1.0)));
        // At most one move is made, and none after a step without one.
        let most = self.binaries.last().map_or(1.into(), |earlier| moves(earlier));
        self.require(format!("OneMove[{time}]"), moves(&binaries).le(most), None);

        let mut involved = vec![Involvement::default(); positions.domains.len()];
        for &(number, binary) in &binaries {
            let rest = self.consequences(number, binary, [&mut before, &mut after], &mut involved);
            let name = at(&rules.move_names, number, "_rule", Some(time));
            self.require(name, Formula::from(binary).implies(rest), rules.move_names.span(number));
        }
        for (variable, involvement) in involved.iter().enumerate() {
            let [old, new] = [&before, &after].map(|position| position.variables[variable]);
            let domain = positions.domains[variable];
            if involvement.is_a_path(domain) {
                self.extend_path(variable, involvement, new, time);
                continue;
            }
            for (suffix, row) in involvement.rows(old, new, domain) {
                self.require(
                    at(&positions.variable_names, variable, suffix, Some(time)),
                    row,
                    None,
                );
            }
        }
        for (constraint, formula) in positions.constraints.iter().enumerate() {
            let names = &positions.constraint_names;
            self.require(
                at(names, constraint, "", Some(time)),
                after.formula(formula),
                names.span(constraint),
            );
        }
        self.binaries.push(binaries);
        after
    }

    fn extend_path(&mut self, variable: usize, moves: &Involvement, new: Var, time: u64) {
        let Program { model: positions, rules, .. } = self.program;
        let Domain { lower, upper, .. } = positions.domains[variable];
        let values = || (lower as i32..=upper as i32).map(f64::from);
        let at_the_start =
            || values().map(|value| f64::from(value == rules.start[variable]).into()).collect();
        let before: Vec<Expr> = self.paths.remove(&variable).unwrap_or_else(at_the_start);
        let name = |suffix: &str, value: f64| {
            at(&positions.variable_names, variable, suffix, Some(time)).replacen(
                '[',
                &format!("[{value},"),
                1,
            )
        };
        let shift =
            |binary: Var| moves.shifts.iter().find(|it| it.0 == binary).map_or(0.0, |it| it.1);
        let moves_from = |value: f64| -> Expr {
            moves.needs.iter().filter(|&&(_, from)| from == value).map(|need| need.0).sum()
        };
        let moves_to = |value: f64| -> Expr {
            let arrives = |&&(binary, from): &&(Var, f64)| from + shift(binary) == value;
            moves.needs.iter().filter(arrives).map(|need| need.0).sum()
        };
        let mut after: Vec<Expr> = Vec::new();
        for (value, had_it) in values().zip(before) {
            let has_it = self.model.binary(name("_is", value));
            if moves_from(value).len() > 0 {
                self.require(name("_was", value), moves_from(value).le(&had_it), None);
            }
            self.require(
                name("_flow", value),
                has_it.equals(had_it - moves_from(value) + moves_to(value)),
                None,
            );
            after.push(has_it.into());
        }
        let value: Expr = values().zip(&after).map(|(value, has_it)| has_it.clone() * value).sum();
        self.require(
            at(&positions.variable_names, variable, "_value", Some(time)),
            new.equals(value),
            None,
        );
        self.paths.insert(variable, after);
    }

    /// Notes what of a move goes into the variables' rows, and returns all else that it implies.
    fn consequences(
        &self,
        number: usize,
        binary: Var,
        [before, after]: [&mut Renaming; 2],
        involved: &mut [Involvement],
    ) -> Formula {
        let rule = &self.program.rules.moves[number];
        let Condition { values, rest } = Condition::of(&rule.when);
        for (&variable, &value) in &values {
            involved[variable].needs.push((binary, value));
        }
        let mut implied = vec![before.formula(&rest)];
        let mut effects: Vec<&Effect> = rule.effects.iter().collect();
        effects.sort_by_key(|effect| (effect.variable, effect.when.as_constant().is_none()));
        for alike in effects.chunk_by(|a, b| a.variable == b.variable) {
            let Effect { when, variable, value } = alike[0];
            let change = (value.clone() - self.program.model.var(*variable)).merged();
            let known = |&(x, a): &(Var, f64)| Some(a * values.get(&x.index())?);
            let shift: Option<f64> = change.terms.iter().map(known).sum();
            if let Some(shift) =
                shift.filter(|_| when.as_constant() == Some(true) && change.functions.is_empty())
            {
                involved[*variable].shifts.push((binary, shift + change.constant));
                continue;
            }
            // Effects that apply together agree, so the first of them decides.
            let (mut is_open, new) = (Formula::constant(true), after.variables[*variable]);
            for Effect { when, value, .. } in alike {
                if is_open.as_constant() != Some(false) {
                    implied.push(before.formula(when).implies(new.equals(before.expr(value))));
                    is_open = is_open & !before.formula(when);
                }
            }
            implied.push(is_open.implies(new.equals(before.variables[*variable])));
            involved[*variable].others.push(binary);
        }
        Formula::all(implied)
    }
}

impl Involvement {
    fn is_a_path(&self, Domain { lower, upper, .. }: Domain) -> bool {
        let is_a_value = |value: f64| value.fract() == 0.0 && (lower..=upper).contains(&value);
        let is_an_arc = |&(binary, shift): &(Var, f64)| {
            self.needs.iter().any(|need| need.0 == binary && is_a_value(need.1 + shift))
        };
        (2.0..MOST_VALUES_OF_A_PATH).contains(&(upper - lower))
            && self.others.is_empty()
            && !self.shifts.is_empty()
            && self.needs.iter().all(|need| is_a_value(need.1))
            && self.shifts.iter().all(is_an_arc)
    }

    fn rows(
        &self,
        old: Var,
        new: Var,
        Domain { lower, upper, .. }: Domain,
    ) -> Vec<(&'static str, Formula)> {
        let mut rows = Vec::new();
        let needed_or = |end: f64| {
            Expr::linear(self.needs.iter().map(|&(binary, value)| (binary, value - end))).merged()
                + end
        };
        rows.extend((needed_or(lower).len() > 0).then(|| ("_least", old.ge(needed_or(lower)))));
        rows.extend((needed_or(upper).len() > 0).then(|| ("_most", old.le(needed_or(upper)))));
        let shifted = old + Expr::linear(self.shifts.iter().copied());
        if self.others.is_empty() {
            rows.push(("_next", new.equals(shifted)));
        } else {
            let freedom = Expr::linear(self.others.iter().map(|&binary| (binary, upper - lower)));
            rows.push(("_rise", new.le(shifted.clone() + &freedom)));
            rows.push(("_fall", new.ge(shifted - freedom)));
        }
        rows
    }
}

/// `cell[3]` becomes `cell_next[3,7]`, with the time as the last subscript.
fn at(names: &Names, index: usize, suffix: &str, time: Option<u64>) -> String {
    let entry = names.entry(index);
    let labels =
        entry.index().iter().map(ToString::to_string).chain(time.map(|time| time.to_string()));
    match joined(labels, ",") {
        labels if labels.is_empty() => format!("{}{suffix}", entry.name()),
        labels => format!("{}{suffix}[{labels}]", entry.name()),
    }
}
