//! From what each declaration uses, to an order in which each comes after all that it uses.

use crate::base::error::{Error, Result};
use crate::base::source::Source;
use crate::base::text::joined;
use crate::input::lang::syntax::{Id, Role, Script};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Visit {
    NotYet,
    OnPath,
    Done,
}

/// Depth first, with a stack of its own. Variables and constraints keep the order in which they are
/// written.
pub fn dependency_order(source: &Source, script: &Script, uses: &[Vec<Id>]) -> Result<Vec<Id>> {
    let mut roots: Vec<Id> = (0..uses.len()).collect();
    // The sets come before the constraints, which may name an element of any of them.
    roots.sort_by_key(|&id| {
        let role = script.declarations[id].role;
        (role != Role::Variable, role != Role::Set)
    });
    let mut order = Vec::new();
    let mut visits = vec![Visit::NotYet; uses.len()];
    for root in roots {
        if visits[root] == Visit::Done {
            continue;
        }
        // Each step is a declaration, and those of its uses that are still to be followed.
        let mut path = vec![(root, uses[root].iter())];
        while let Some((id, pending)) = path.last_mut() {
            let id = *id;
            visits[id] = Visit::OnPath;
            match pending.find(|&&used| visits[used] != Visit::Done) {
                Some(&used) if visits[used] == Visit::OnPath => {
                    let steps: Vec<Id> = path.iter().map(|step| step.0).collect();
                    return Err(cycle_error(source, script, &steps, used));
                }
                Some(&used) => path.push((used, uses[used].iter())),
                None => {
                    visits[id] = Visit::Done;
                    order.push(id);
                    path.pop();
                }
            }
        }
    }
    Ok(order)
}

/// The last declaration of `path` uses `repeated`, which is on the path too.
fn cycle_error(source: &Source, script: &Script, path: &[Id], repeated: Id) -> Error {
    let ids = path.iter().copied().skip_while(|&id| id != repeated).chain([repeated]);
    let cycle = joined(ids.map(|id| &script.declarations[id].name.text), " -> ");
    let name = &script.declarations[repeated].name;
    source.error(name.span, format!("`{}` depends on itself, in the cycle {cycle}", name.text))
}
