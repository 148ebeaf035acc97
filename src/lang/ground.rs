//! Evaluates one declaration to a table, or to the model's variables, constraints and objective.

use std::sync::Arc;

use super::Program;
use super::data::Supplied;
use super::evaluate::{Bound, Evaluator, Work};
use super::fill::Filler;
use super::syntax::{Binder, Declaration, Definition, Id, Node, Role, Slot, Type};
use super::tables::{Entries, Key, Ordered, Set, Shape, Table};
use crate::base::error::Result;
use crate::base::limits::Limit;
use crate::base::options::Options;
use crate::base::text::number;
use crate::base::tolerance::snapped;
use crate::model::{Domain, Objective, Subscripts};

impl Program {
    pub(super) fn ground(
        &mut self,
        id: Id,
        supplied: Option<&Supplied>,
        work: &mut Work,
        options: &Options,
    ) -> Result<()> {
        let declaration = &self.script.declarations[id];
        let (name, span) = (declaration.name.text.clone(), Some(declaration.span));
        let mut evaluator =
            Evaluator { within: Some(&declaration.name.text), ..self.evaluator(work, options) };
        let subscripts =
            |shape: &Arc<Shape>| (!shape.axes.is_empty()).then(|| Arc::clone(shape) as Arc<dyn Subscripts>);
        self.tables[id] = match (declaration.role, supplied, &declaration.definition) {
            (_, Some(Supplied { list, file }), _) => {
                Filler { evaluator, declaration, id, file: Some(file) }.fill(list)?
            }
            (_, _, Some(Definition::List(list))) => {
                Filler { evaluator, declaration, id, file: None }.fill(list)?
            }
            (_, _, Some(Definition::Range(ends))) => {
                evaluator.foresee_repeated(1, &ends[..], declaration.span)?;
                let set = evaluator.range(ends)?;
                evaluator.declared_set(set, declaration)?
            }
            (Role::Variable, ..) => {
                let (shape, domains) =
                    evaluator.tabulate(declaration, Limit::Variables, |this| this.domain(declaration))?;
                let first = self.model.domains.len();
                self.model.variable_names.begin(name, first, subscripts(&shape), span);
                extend(&mut self.model.domains, domains);
                Table::Indexed(shape, Entries::Variables(first))
            }
            (Role::Constraint, _, Some(Definition::Formula(node))) => {
                let mut index = self.model.constraints.len() as u32;
                let mut complemented = Vec::new();
                let (shape, formulas) = evaluator.tabulate(declaration, Limit::Variables, |this| {
                    this.work.complemented.clear();
                    let formula = this.formula(node)?;
                    complemented.extend(this.work.complemented.iter().map(|&binary| (index, binary)));
                    index += 1;
                    Ok(formula)
                })?;
                complemented.sort_unstable();
                self.model.complemented.extend(complemented);
                self.model.constraint_names.begin(
                    name,
                    self.model.constraints.len(),
                    subscripts(&shape),
                    span,
                );
                extend(&mut self.model.constraints, formulas);
                Table::Pending
            }
            (Role::Expression | Role::Objective(_), _, Some(Definition::Formula(node))) => {
                let (shape, exprs) = evaluator
                    .tabulate(declaration, Limit::Variables, |this| Ok(this.expr(node)?.merged()))?;
                if let Role::Objective(sense) = declaration.role {
                    self.model.objective = Some(Objective { name, sense, expr: exprs[0].clone(), span });
                }
                Table::Indexed(shape, Entries::Expressions(exprs))
            }
            (Role::Relation, _, Some(Definition::Formula(node))) => {
                Table::Indexed(Arc::new(evaluator.shape(declaration, Some(node))?), Entries::Members)
            }
            (_, _, Some(Definition::Formula(node))) if declaration.value_type == Type::Text => {
                let (shape, texts) =
                    evaluator.tabulate(declaration, Limit::Entries, |this| this.text(node))?;
                Table::Indexed(shape, Entries::Texts(texts))
            }
            (_, _, Some(Definition::Formula(node))) => {
                let (shape, numbers) = evaluator.tabulate(declaration, Limit::Entries, |this| {
                    let value = this.number(node)?;
                    check_type(declaration.value_type, value)
                        .map_err(|message| this.fault(node.span, &message))
                })?;
                Table::Indexed(shape, Entries::Numbers(numbers))
            }
            (role, _, None) => {
                let error = self
                    .source
                    .error(declaration.name.span, format!("nothing fills the {} `{name}`", role.noun()));
                return Err(error.with_hint(format!(
                    "define it with `:=`, or give it with --data FILE or --set {name}=VALUE"
                )));
            }
        };
        Ok(())
    }
}

fn extend<T>(all: &mut Vec<T>, more: Vec<T>) {
    if all.is_empty() { *all = more } else { all.extend(more) }
}

pub fn check_type(value_type: Type, value: f64) -> Result<f64, String> {
    let value = if matches!(value_type, Type::Integer | Type::Binary) { snapped(value) } else { value };
    match value_type {
        Type::Integer if value.is_finite() && value.fract() != 0.0 => {
            Err(format!("{} is not an integer", number(value)))
        }
        Type::Binary if value != 0.0 && value != 1.0 => Err(format!("{} is not 0 or 1", number(value))),
        _ => Ok(value),
    }
}

impl<'a> Evaluator<'a> {
    pub fn declared_set(&self, set: Set, declaration: &Declaration) -> Result<Table> {
        self.options
            .limits
            .check(Limit::Entries, set.len())
            .map_err(|error| self.located(error, declaration.span))?;
        Ok(Table::Set(Arc::new(set)))
    }

    fn domain(&mut self, declaration: &'a Declaration) -> Result<Domain> {
        let [lower, upper] = match declaration.bounds.as_deref() {
            Some([lower, upper]) => [self.number(lower)?, self.number(upper)?],
            None => [0.0, f64::INFINITY],
        };
        Ok(match declaration.value_type {
            Type::Binary => Domain::integer(lower.max(0.0), upper.min(1.0)),
            Type::Integer => Domain::integer(lower, upper),
            _ => Domain::continuous(lower, upper),
        })
    }

    /// Evaluates `entry` at each combination of the declaration's indices.
    fn tabulate<T>(
        &mut self,
        declaration: &'a Declaration,
        limit: Limit,
        mut entry: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<(Arc<Shape>, Vec<T>)> {
        let Declaration { indices, definition, span, .. } = declaration;
        let shape = self.shape(declaration, None)?;
        self.spend(limit, shape.len(), *span)?;
        let nodes = match (definition, &declaration.bounds) {
            (Some(Definition::Formula(node)), _) => std::slice::from_ref(node),
            (_, bounds) => bounds.as_ref().map_or(&[][..], |bounds| &bounds[..]),
        };
        self.foresee_repeated(shape.len(), nodes, *span)?;
        let mut entries = Vec::with_capacity(shape.len());
        let names = index_names(&indices.binders);
        for position in 0..shape.len() {
            for ((name, axis), code) in names.iter().zip(&shape.axes).zip(shape.codes(position)) {
                self.indices.push(Bound::new(name, axis, code));
            }
            self.spend(Limit::Steps, 1, *span)?;
            entries.push(entry(self)?);
            self.indices.clear();
        }
        Ok((Arc::new(shape), entries))
    }

    /// The declaration's axes. A range may depend on an earlier index, and then its axis is all whole numbers.
    pub fn axes(&mut self, binders: &'a [Binder]) -> Result<Vec<Arc<Set>>> {
        let mut axes = Vec::new();
        for binder in binders {
            match binder {
                Binder::Set { set, .. } => axes.push(Arc::clone(self.set(*set))),
                Binder::Range { ends, .. } if ends.iter().all(Node::is_free_of_indices) => {
                    axes.push(Arc::new(self.range(ends)?))
                }
                Binder::Relation { relation, slots } => {
                    let bound = slots
                        .iter()
                        .zip(&self.table(*relation).0.axes)
                        .filter(|(slot, _)| matches!(slot, Slot::Binds(_)));
                    axes.extend(bound.map(|(_, axis)| Arc::clone(axis)));
                }
                _ => axes.push(Arc::new(Set::Range(-(1 << 53), 1 << 53))),
            }
        }
        Ok(axes)
    }

    /// The entries that the declaration's index list, and `member` if given, leave.
    pub fn shape(&mut self, declaration: &'a Declaration, member: Option<&'a Node>) -> Result<Shape> {
        let Declaration { indices, span, .. } = declaration;
        let axes = self.axes(&indices.binders)?;
        let is_plain = |binder: &Binder| match binder {
            Binder::Range { ends, .. } => ends.iter().all(Node::is_free_of_indices),
            other => matches!(other, Binder::Set { .. }),
        };
        if member.is_none() && indices.condition.is_none() && indices.binders.iter().all(is_plain) {
            return Ok(Shape { axes, keys: None });
        }
        self.foresee(indices, member, *span)?;
        let mut keys = Ordered::default();
        self.for_each(indices, *span, &mut |this| {
            if member.map_or(Ok(true), |member| this.truth(member))? {
                keys.insert(this.indices.iter().map(|index| index.code).collect::<Key>());
                this.spend(Limit::Entries, 1, *span)?;
            }
            Ok(())
        })?;
        Ok(Shape { axes, keys: Some(keys) })
    }
}

fn index_names(binders: &[Binder]) -> Vec<&str> {
    let mut names = Vec::new();
    for binder in binders {
        match binder {
            Binder::Set { index, .. } => names.push(index.as_str()),
            Binder::Range { index, .. } => names.push(&index.text),
            Binder::Relation { slots, .. } => {
                names.extend(slots.iter().filter_map(|slot| {
                    if let Slot::Binds(index) = slot { Some(index.as_str()) } else { None }
                }));
            }
            Binder::Written { .. } => {}
        }
    }
    names
}
