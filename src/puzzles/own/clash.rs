//! Refuses a move that can give one variable two different values.

use std::collections::BTreeMap;

use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::input::lang::Program;
use crate::mip::Aim;
use crate::model::rulebook::{Effect, MoveRule};
use crate::model::{Formula, Model, Solution};
use crate::solve::solve_derived;

pub fn check(program: &Program, options: &Options) -> Result<()> {
    let Program { model, rules, .. } = program;
    // Few clashes are ruled out by the constraints alone, and the question is smaller without them.
    let unconstrained =
        Model { constraints: Vec::new(), constraint_names: Default::default(), ..model.clone() };
    for (number, rule) in rules.possible_moves() {
        let clashes = clashes(rule);
        let any = Formula::any(clashes.iter().map(|clash| &clash.1)) & rule.when.clone();
        if example(&unconstrained, &any, options)?.is_none() {
            continue;
        }
        let Some(position) = example(model, &any, options)? else { continue };
        let Some((variable, _)) = clashes.iter().find(|clash| position.holds(&clash.1)) else {
            continue;
        };
        let [name, variable] = [rules.move_names.get(number), model.variable_names.get(*variable)];
        let error = Error::invalid(format!("`{name}` can give `{variable}` two different values"))
            .advise(
                "set it once, or rule that case out with `when` or with a condition on the indices",
            );
        return Err(model.locate(error, rules.move_names.span(number)));
    }
    Ok(())
}

/// For each two effects on one variable, the positions in which they disagree.
fn clashes(rule: &MoveRule) -> Vec<(usize, Formula)> {
    let mut earlier = BTreeMap::<usize, Vec<&Effect>>::new();
    let mut clashes = Vec::new();
    for effect in &rule.effects {
        let others = earlier.entry(effect.variable).or_default();
        for other in others.iter().filter(|other| other.value != effect.value) {
            let differ = !effect.value.clone().equals(&other.value);
            clashes.push((effect.variable, Formula::all([&effect.when, &other.when, &differ])));
        }
        others.push(effect);
    }
    clashes
}

fn example(positions: &Model, formula: &Formula, options: &Options) -> Result<Option<Solution>> {
    if formula.as_constant() == Some(false) {
        return Ok(None);
    }
    let mut probe = positions.clone();
    probe.require("two values for one variable", formula);
    Ok(solve_derived(&probe, Aim::Formulation, options)?.into_proved()?.optimal())
}
