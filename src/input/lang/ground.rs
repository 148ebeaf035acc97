//! Grounds one declaration: it goes in with its data, and its table comes out. Variables,
//! constraints and the objective are added to the model as well.
//!
//! ```text
//! set i := 1..3;                  the set 1, 2, 3
//! parameter a{i} := 10*i;         a table of 10, 20, 30
//! variable x{i};                  three variables, and a table that knows the first
//! constraint C{i}: x <= a;        three constraints, and no table
//! ```

use std::sync::Arc;

use super::Program;
use super::data::Supplied;
use super::evaluate::{Bound, Evaluator, Found, Value, Work};
use super::fill::Filler;
use super::list::{Keyed, List};
use super::syntax::{Binder, Declaration, Definition, Id, Kind, Node, Role, Slot, Type};
use super::tables::{Entries, Key, Ordered, Set, Shape, Table};
use crate::base::error::Result;
use crate::base::limits::Limit;
use crate::base::options::Options;
use crate::base::remedy::Remedy;
use crate::base::text::number;
use crate::base::tolerance::snapped;
use crate::model::rulebook::MoveRule;
use crate::model::{Domain, Expr, Formula, Point};

/// The axis of a range that depends on an earlier index.
const ALL_WHOLE_NUMBERS: Set = Set::Range(-(1 << 53), 1 << 53);

/// What a declaration evaluates to. The evaluator reads the model, so it cannot add this itself.
pub enum Grounded {
    Data(Table),
    Variables(Arc<Shape>, Vec<Domain>),
    /// A puzzle's variables, with their values at the start.
    Position(Arc<Shape>, Vec<Domain>, Vec<f64>),
    Moves(Arc<Shape>, Vec<MoveRule>),
    Goals(Arc<Shape>, Vec<Formula>),
    Expressions(Arc<Shape>, Vec<Expr>),
    Constraints {
        shape: Arc<Shape>,
        formulas: Vec<Formula>,
        /// The indices of a constraint and of a binary that it has as `M*(1 - y)`, sorted.
        complemented: Vec<(u32, u32)>,
    },
}

/// What a declaration is evaluated with, beside the text.
#[derive(Clone, Copy)]
pub enum Inputs<'a> {
    Nothing,
    /// These take the place of its own definition.
    Data(&'a Supplied),
    Solution(&'a [f64]),
}

impl Program {
    pub(super) fn ground(
        &mut self,
        id: Id,
        supplied: Option<&Supplied>,
        work: &mut Work,
        options: &Options,
    ) -> Result<()> {
        let may_wait = supplied.is_none() && self.may_be_a_figure(id);
        if let Some(&figure) =
            self.order.uses[id].iter().find(|&&used| self.tables[used].is_a_figure())
        {
            self.tables[id] = Table::Figure;
            let span = self.script.declarations[id].span;
            return if may_wait { Ok(()) } else { Err(self.too_early(figure, &self.source, span)) };
        }
        work.wants_a_solution = false;
        let mut tables = std::mem::take(&mut self.tables);
        let inputs = supplied.map_or(Inputs::Nothing, Inputs::Data);
        tables[id] = match self.evaluate(id, &mut tables, inputs, work, options) {
            Err(_) if may_wait && work.wants_a_solution => Table::Figure,
            grounded => self.add_to_model(id, grounded?),
        };
        self.tables = tables;
        self.check_numbers_are_no_positions(id, supplied.is_some())
    }

    pub(super) fn evaluate(
        &self,
        id: Id,
        tables: &mut [Table],
        inputs: Inputs,
        work: &mut Work,
        options: &Options,
    ) -> Result<Grounded> {
        let declaration = &self.script.declarations[id];
        let within = Some(declaration.name.text.as_str());
        let solution = || match inputs {
            Inputs::Solution(values) => {
                Some((values, Point::new(values, options.settings.epsilon)))
            }
            _ => None,
        };
        if declaration.is_recursive {
            work.earlier_values.clear();
            work.earlier_exprs.clear();
            let mut evaluator =
                Evaluator { tables, within, solution: solution(), ..self.evaluator(work, options) };
            let shape = evaluator.shape(declaration, None)?;
            tables[id] = Table::Indexed(Arc::new(shape), Entries::Unfinished);
        }
        let supplied = if let Inputs::Data(supplied) = inputs { Some(supplied) } else { None };
        let mut evaluator =
            Evaluator { tables, within, solution: solution(), ..self.evaluator(work, options) };
        let grounded = evaluator.ground_declaration(id, supplied)?;
        evaluator.check_each_subscript_was_inside()?;
        Ok(grounded)
    }
}

/// The value to store in a parameter of this type, or why it does not fit.
pub fn check_type(value_type: Type, value: f64) -> Result<f64, String> {
    let value =
        if matches!(value_type, Type::Integer | Type::Binary) { snapped(value) } else { value };
    match value_type {
        Type::Integer if value.is_finite() && value.fract() != 0.0 => {
            Err(format!("{} is not an integer", number(value)))
        }
        Type::Binary if value != 0.0 && value != 1.0 => {
            Err(format!("{} is not 0 or 1", number(value)))
        }
        _ => Ok(value),
    }
}

impl<'a> Evaluator<'a> {
    fn ground_declaration(&mut self, id: Id, supplied: Option<&'a Supplied>) -> Result<Grounded> {
        let script = self.script;
        let declaration = &script.declarations[id];
        if let Some(Supplied { list, .. }) = supplied {
            return Filler { evaluator: self, declaration, id, supplied }
                .fill(list)
                .map(Grounded::Data);
        }
        match (declaration.role, &declaration.definition) {
            (Role::Variable, Some(start)) => self.ground_position(id, start),
            (_, Some(Definition::Move(action))) => self.ground_moves(declaration, action),
            (Role::Goal, Some(Definition::Formula(node))) => self.ground_goals(declaration, node),
            (_, Some(Definition::List(list))) => {
                Filler { evaluator: self, declaration, id, supplied }.fill(list).map(Grounded::Data)
            }
            (_, None) if declaration.default.is_some() => {
                let nothing = List::Keyed(Keyed::default());
                Filler { evaluator: self, declaration, id, supplied }
                    .fill(&nothing)
                    .map(Grounded::Data)
            }
            (_, Some(Definition::Range(ends))) => {
                self.foresee_repeated(1, &ends[..], declaration.span)?;
                let set = self.range(ends)?;
                self.declared_set(set, declaration).map(Grounded::Data)
            }
            (Role::Variable, _) => {
                let (shape, domains) =
                    self.tabulate(declaration, Limit::Variables, |this| this.domain(declaration))?;
                Ok(Grounded::Variables(shape, domains))
            }
            (Role::Constraint, Some(Definition::Formula(node))) => {
                self.ground_constraints(declaration, node)
            }
            (Role::Expression | Role::Objective(_), Some(Definition::Formula(node))) => {
                let (shape, exprs) = self.tabulate(declaration, Limit::Variables, |this| {
                    let expr = this.expr(node)?.merged();
                    this.work.earlier_exprs.extend(declaration.is_recursive.then(|| expr.clone()));
                    Ok(expr)
                })?;
                Ok(Grounded::Expressions(shape, exprs))
            }
            (Role::Relation, Some(Definition::Formula(node))) => {
                let shape = self.shape(declaration, Some(node))?;
                Ok(Grounded::Data(Table::Indexed(Arc::new(shape), Entries::Members)))
            }
            (_, Some(Definition::Formula(node))) => {
                self.computed_parameter(declaration, node).map(Grounded::Data)
            }
            (role, None) => {
                let name = &declaration.name.text;
                let message = format!("nothing fills the {} `{name}`", role.noun());
                let error = self.source.error(declaration.name.span, message);
                Err(error.with_remedy(Remedy::GiveData(name.clone())))
            }
        }
    }

    fn ground_constraints(
        &mut self,
        declaration: &'a Declaration,
        node: &'a Node,
    ) -> Result<Grounded> {
        let mut index = self.model.constraints.len() as u32;
        let mut complemented = Vec::new();
        let (shape, formulas) = self.tabulate(declaration, Limit::Variables, |this| {
            this.work.complemented.clear();
            let formula = this.constraint(node)?.confined(&this.model.domains);
            complemented.extend(this.work.complemented.iter().map(|&binary| (index, binary)));
            index += 1;
            Ok(formula)
        })?;
        complemented.sort_unstable();
        Ok(Grounded::Constraints { shape, formulas, complemented })
    }

    /// `x <= cap` needs no `cap` where `x` is left out too.
    pub(super) fn constraint(&mut self, node: &'a Node) -> Result<Formula> {
        let Kind::Compare(sides, _) = &node.kind else { return self.formula(node) };
        let gap = match self.unless_lacking(|this| this.formula(node))? {
            Ok(formula) => return Ok(formula),
            Err(gap) => gap,
        };
        for side in sides.iter().filter(|side| side.symbolic) {
            if let Kind::Entry(id, subscripts) = &side.kind
                && self.script.declarations[*id].role == Role::Variable
                && !subscripts.iter().any(|subscript| subscript.symbolic)
                && matches!(self.locate(*id, subscripts, side.span)?, Found::LeftOut(_))
            {
                return Ok(Formula::constant(true));
            }
        }
        Err(self.lacking(gap))
    }

    fn computed_parameter(
        &mut self,
        declaration: &'a Declaration,
        node: &'a Node,
    ) -> Result<Table> {
        if declaration.value_type == Type::Text {
            let (shape, texts) = self.tabulate(declaration, Limit::Entries, |this| {
                let text = this.text(node)?;
                this.work
                    .earlier_values
                    .extend(declaration.is_recursive.then(|| Value::Text(text.clone())));
                Ok(Some(text))
            })?;
            return Ok(Table::Indexed(shape, Entries::Texts(texts, None)));
        }
        let (shape, numbers) = self.tabulate(declaration, Limit::Entries, |this| {
            // An entry that needs one without a value has none either, which matters only if it is
            // used.
            let value = match this.unless_lacking(|this| this.number(node))? {
                Ok(value) => value,
                Err(_) if !declaration.is_recursive => return Ok(f64::NAN),
                Err(gap) => return Err(this.lacking(gap)),
            };
            let value = check_type(declaration.value_type, value)
                .map_err(|message| this.fault(node.span, &message))?;
            this.work
                .earlier_values
                .extend(declaration.is_recursive.then_some(Value::Number(value)));
            Ok(value)
        })?;
        Ok(Table::Indexed(shape, Entries::Numbers(numbers, None)))
    }

    pub fn declared_set(&self, set: Set, declaration: &Declaration) -> Result<Table> {
        self.check_limit(Limit::Entries, set.len(), declaration.span)?;
        Ok(Table::Set(Arc::new(set)))
    }

    pub(super) fn domain(&mut self, declaration: &'a Declaration) -> Result<Domain> {
        let (lower, upper) = match declaration.bounds.as_deref() {
            Some([lower, upper]) => (self.number(lower)?, self.number(upper)?),
            None => (0.0, f64::INFINITY),
        };
        Ok(match declaration.value_type {
            Type::Binary => Domain::integer(lower.max(0.0), upper.min(1.0)),
            Type::Integer | Type::Distinct => Domain::integer(lower, upper),
            _ => Domain::continuous(lower, upper),
        })
    }

    /// Evaluates `entry` at each combination of the declaration's indices.
    pub(super) fn tabulate<T>(
        &mut self,
        declaration: &'a Declaration,
        limit: Limit,
        mut entry: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<(Arc<Shape>, Vec<T>)> {
        let span = declaration.span;
        let shape = self.shape(declaration, None)?;
        self.spend(limit, shape.len(), span)?;
        self.foresee_repeated(shape.len(), nodes_of_each_entry(declaration), span)?;
        self.foresee_nonzeros(declaration, &shape)?;

        let mut entries = Vec::with_capacity(shape.len());
        let names = declaration.indices.names();
        for position in 0..shape.len() {
            for ((name, axis), code) in names.iter().zip(&shape.axes).zip(shape.codes(position)) {
                self.indices.push(Bound::new(name, axis, code));
            }
            self.spend(Limit::Steps, 1, span)?;
            entries.push(entry(self)?);
            self.indices.clear();
        }
        Ok((Arc::new(shape), entries))
    }

    /// The declaration's axes. A range may depend on an earlier index, and then its axis is all
    /// whole numbers.
    pub fn axes(&mut self, binders: &'a [Binder]) -> Result<Vec<Arc<Set>>> {
        let mut axes = Vec::new();
        for binder in binders {
            match binder {
                Binder::Set { set, .. } => axes.push(Arc::clone(self.set(*set))),
                Binder::Range { ends, .. } if ends.iter().all(Node::is_free_of_indices) => {
                    axes.push(Arc::new(self.range(ends)?));
                }
                Binder::Relation { relation, slots } => {
                    for (slot, axis) in slots.iter().zip(&self.table(*relation).0.axes) {
                        if matches!(slot, Slot::Binds(_)) {
                            axes.push(Arc::clone(axis));
                        }
                    }
                }
                _ => axes.push(Arc::new(ALL_WHOLE_NUMBERS)),
            }
        }
        Ok(axes)
    }

    /// The entries that the declaration's index list, and `member` if given, leave.
    pub fn shape(
        &mut self,
        declaration: &'a Declaration,
        member: Option<&'a Node>,
    ) -> Result<Shape> {
        let Declaration { indices, span, .. } = declaration;
        let axes = self.axes(&indices.binders)?;
        let is_unfiltered = member.is_none() && indices.condition.is_none();
        if is_unfiltered && indices.binders.iter().all(covers_its_axis) {
            return Ok(Shape { axes, keys: None });
        }
        self.foresee(indices, member, *span)?;
        let mut keys = Ordered::default();
        self.loop_over(indices, *span, &mut |this| {
            if let Some(member) = member
                && !this.truth(member)?
            {
                return Ok(());
            }
            keys.insert(this.indices.iter().map(|index| index.code).collect::<Key>());
            this.spend(Limit::Entries, 1, *span)
        })?;
        Ok(Shape { axes, keys: Some(keys) })
    }
}

/// Whether the binder takes every element of its axis, whatever the other indices are.
fn covers_its_axis(binder: &Binder) -> bool {
    match binder {
        Binder::Set { .. } => true,
        Binder::Range { ends, .. } => ends.iter().all(Node::is_free_of_indices),
        Binder::Relation { .. } | Binder::Written { .. } => false,
    }
}

/// What is evaluated for each entry: the formula, or else the bounds.
fn nodes_of_each_entry(declaration: &Declaration) -> &[Node] {
    match (&declaration.definition, &declaration.bounds) {
        (Some(Definition::Formula(node)), _) => std::slice::from_ref(node),
        (_, Some(bounds)) => &bounds[..],
        (_, None) => &[],
    }
}
