//! Grounds what only a puzzle has: the start, the moves and the goal.
//!
//! ```text
//! move Hop{far}: at := at + far;      a move for each `far`, with one effect
//! move Take: tile[gap] := 0;          an effect on each `tile[k]`, for the case that gap = k
//! ```

use super::Program;
use super::evaluate::{Evaluator, Found};
use super::fill::Filler;
use super::ground::Grounded;
use super::lexer::tokens;
use super::syntax::{Action, Assignment, Declaration, Definition, Id, Kind, Node, Role, Type};
use super::tables::{Entries, Table};
use crate::base::error::Result;
use crate::base::limits::Limit;
use crate::base::source::Source;
use crate::base::text::number;
use crate::base::tolerance::snapped;
use crate::model::rulebook::{Effect, MoveRule};
use crate::model::{Expr, Formula, Part, Point, picks};

/// Of a bound or a cost. The sums of a plan then stay exact.
const LARGEST: f64 = 1e9;

pub fn is_puzzle(source: &Source) -> bool {
    let first = || Some(source.slice(tokens(source).ok()?.first()?.1));
    // Most texts are told apart without being read.
    source.text.contains("puzzle") && first() == Some("puzzle")
}

impl Program {
    pub fn is_puzzle(&self) -> bool {
        self.script.is_puzzle
    }

    pub fn name(&self) -> &str {
        &self.script.name.text
    }

    /// What the text says in double quotes: of the whole, and of the moves, constraints and goals.
    pub fn descriptions(&self) -> impl Iterator<Item = &str> {
        let is_a_rule =
            |each: &&Declaration| matches!(each.role, Role::Move | Role::Constraint | Role::Goal);
        let rules = self.script.declarations.iter().filter(is_a_rule);
        self.script
            .title
            .iter()
            .chain(rules.filter_map(|rule| rule.description.as_ref()))
            .map(String::as_str)
    }

    /// To be called once all of a puzzle is grounded.
    pub(super) fn finish_rules(&mut self) -> Result<()> {
        for (role, example) in [
            (Role::Variable, "integer variable at [0..9] := 0;"),
            (Role::Move, "move Step: at := at + 1;"),
            (Role::Goal, "goal Home: at = 9;"),
        ] {
            if self.script.declarations.iter().all(|declaration| declaration.role != role) {
                let error = self
                    .source
                    .error(self.script.name.span, format!("this puzzle has no {}", role.noun()));
                return Err(error.with_hint(format!("declare one, as in `{example}`")));
            }
        }
        if self.rules.goals.is_empty() {
            let message = "no goal has any entry, so the puzzle is solved at the start";
            self.warnings.push(self.source.error(self.script.name.span, message));
        }
        for constraint in &mut self.model.constraints {
            *constraint = constraint.made_total(&self.model.domains);
        }
        match Point::new(&self.rules.start, None).broken_constraints(&self.model).first() {
            Some(&broken) => Err(self
                .model
                .fault_in(Part::Constraint(broken as u32), "does not hold at the start")),
            None => Ok(()),
        }
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn ground_position(&mut self, id: Id, start: &'a Definition) -> Result<Grounded> {
        let declaration = &self.script.declarations[id];
        let span = declaration.span;
        if declaration.value_type == Type::Real {
            let error = self.fault(span, "a puzzle's variable must be integer or binary");
            return Err(error.advise("write `integer variable` or `binary variable`"));
        }
        let mut listed = Vec::new().into_iter();
        if let Definition::List(list) = start
            && let Table::Indexed(_, Entries::Numbers(numbers, _)) =
                (Filler { evaluator: self, declaration, id, supplied: None }).fill(list)?
        {
            listed = numbers.into_iter();
        }
        let (shape, entries) = self.tabulate(declaration, Limit::Variables, |this| {
            let domain = this.domain(declaration)?.rounded();
            if domain.lower.abs().max(domain.upper.abs()) > LARGEST {
                let error =
                    this.fault(span, "a puzzle's variable needs bounds, of at most a billion");
                return Err(error.advise("declare them, as in `integer variable x [0..9] := 0`"));
            }
            let value = match declaration.formula() {
                Some(node) => snapped(this.number(node)?) + 0.0,
                None => listed.next().unwrap_or(f64::NAN),
            };
            if value.fract() == 0.0 && (domain.lower..=domain.upper).contains(&value) {
                return Ok((domain, value));
            }
            let [lower, upper] = [domain.lower, domain.upper].map(number);
            let given = if value.is_nan() { "missing".to_owned() } else { number(value) };
            Err(this.fault(
                span,
                &format!(
                    "the start must be a whole number from {lower} to {upper}, but it is {given}"
                ),
            ))
        })?;
        let (domains, start) = entries.into_iter().unzip();
        Ok(Grounded::Position(shape, domains, start))
    }

    pub(super) fn ground_goals(
        &mut self,
        declaration: &'a Declaration,
        node: &'a Node,
    ) -> Result<Grounded> {
        let goal = |this: &mut Self| Ok(this.constraint(node)?.made_total(&this.model.domains));
        let (shape, goals) = self.tabulate(declaration, Limit::Variables, goal)?;
        Ok(Grounded::Goals(shape, goals))
    }

    pub(super) fn ground_moves(
        &mut self,
        declaration: &'a Declaration,
        action: &'a Action,
    ) -> Result<Grounded> {
        let (shape, moves) =
            self.tabulate(declaration, Limit::Variables, |this| this.rule(action))?;
        Ok(Grounded::Moves(shape, moves))
    }

    fn rule(&mut self, action: &'a Action) -> Result<MoveRule> {
        let mut rule = MoveRule { cost: 1, when: Formula::constant(true), effects: Vec::new() };
        if let Some(node) = &action.when {
            rule.when = self.formula(node)?.made_total(&self.model.domains);
        }
        // A move that the data rule out may well name entries that are not there.
        if rule.when.as_constant() == Some(false) {
            return Ok(rule);
        }
        if let Some(node) = &action.cost {
            rule.cost = self.cost(node)?;
        }
        let mut needs = vec![rule.when];
        for assignment @ Assignment { indices, target, .. } in &action.assignments {
            self.bind(&indices.binders, None, target.span, &mut |this| {
                let chosen =
                    indices.condition.as_ref().map(|node| this.formula(node)).transpose()?;
                let chosen = Formula::all(chosen).made_total(&this.model.domains);
                if chosen.as_constant() != Some(false) {
                    needs.push(chosen.clone().implies(this.assign(
                        assignment,
                        &chosen,
                        &mut rule.effects,
                    )?));
                }
                Ok(())
            })?;
        }
        Ok(MoveRule { when: Formula::all(needs), ..rule })
    }

    fn cost(&mut self, node: &'a Node) -> Result<u64> {
        if node.symbolic {
            let error = self.fault(node.span, "the cost of a move cannot depend on the position");
            return Err(error
                .advise("give the move an index for each case, and choose the case with `when`"));
        }
        let cost = snapped(self.number(node)?);
        if cost.fract() == 0.0 && (1.0..=LARGEST).contains(&cost) {
            return Ok(cost as u64);
        }
        let message =
            format!("a move costs a whole number from 1 to a billion, and not {}", number(cost));
        Err(self
            .fault(node.span, &message)
            .with_hint((cost > 0.0 && cost < LARGEST).then(|| "count in smaller units".to_owned())))
    }

    /// Adds the effects, and returns the condition for the target and the value to exist.
    fn assign(
        &mut self,
        assignment: &'a Assignment,
        chosen: &Formula,
        effects: &mut Vec<Effect>,
    ) -> Result<Formula> {
        let (value, has_value) = self.expr(&assignment.value)?.made_total(&self.model.domains);
        let targets = self.targets(&assignment.target)?;
        self.spend(Limit::Nonzeros, targets.len() * (1 + value.len()), assignment.target.span)?;
        let exists = Formula::any(targets.iter().map(|(case, _)| case));
        for (case, variable) in targets {
            effects.push(Effect { when: case & chosen.clone(), variable, value: value.clone() });
        }
        Ok(has_value & exists)
    }

    /// Each variable that the target can be, with the case in which it is.
    fn targets(&mut self, target: &'a Node) -> Result<Vec<(Formula, usize)>> {
        let written = self.source.slice(target.span);
        let no_variable = || {
            self.fault(target.span, &format!("`{written}` is no variable, so a move cannot set it"))
        };
        let Kind::Entry(id, subscripts) = &target.kind else { return Err(no_variable()) };
        let Table::Indexed(_, Entries::Variables(first)) = &self.tables[*id] else {
            return Err(no_variable());
        };
        if !subscripts.iter().any(|subscript| subscript.symbolic) {
            let Found::Entry(entry) = self.locate(*id, subscripts, target.span)? else {
                let error = self
                    .fault(target.span, &format!("`{written}` is no part of the position here"));
                return Err(error
                    .advise("leave this move out with a condition, as in `Hop{c | c + 2 <= #c}`"));
            };
            return Ok(vec![(Formula::constant(true), first + entry)]);
        }
        let (lookup, inside) = self.expr(target)?.made_total(&self.model.domains);
        let variable = |entry: &Expr| entry.terms.first().map(|term| term.0.index());
        let Some((subscripts, entries)) =
            lookup.functions.first().and_then(|term| Expr::lookup_in(&term.0))
        else {
            return Ok(variable(&lookup).map(|variable| (inside, variable)).into_iter().collect());
        };
        let case =
            |(key, entry)| Some((picks(subscripts, &key) & inside.clone(), variable(&entry)?));
        Ok(entries.into_iter().filter_map(case).collect())
    }
}
