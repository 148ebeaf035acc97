//! Binds every name once, before grounding, and puts the declarations in dependency order.
//!
//! The tree is rewritten in place, so that the evaluator never looks a name up:
//!
//! ```text
//! set i;                         declaration 0
//! variable x{i};                 declaration 1
//! constraint C: sum{i} x <= #i;  x  becomes Entry(1, [Index(0)]), with its subscript implied
//!                                #i becomes Size(0)
//! ```

mod indices;
mod names;
mod order;
mod symbols;
mod usage;

use std::ops::Range;

pub use symbols::{Axis, Symbols};

use super::syntax::{
    Action, Assignment, Declaration, Definition, Id, Node, Role, Script, Statement, Usage,
};
use crate::base::deep;
use crate::base::error::{Error, Result};
use crate::base::source::{Source, Span};

const MOST_WARNINGS: usize = 20;

/// Which declarations rest on which.
#[derive(Default)]
pub struct Order {
    /// Each comes after all that it uses.
    pub ids: Vec<Id>,
    pub uses: Vec<Vec<Id>>,
    /// What the output statements use.
    pub of_statements: Vec<Id>,
    /// Where the text treats the elements of a set as positions.
    pub treatments: Vec<(Id, Treatment, Span)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Treatment {
    /// `t > 1`
    ComparedWith1,
    /// `t < #t`
    ComparedWithSize,
    /// `stock[t-1]`
    Shifted,
}

pub fn script(
    source: &Source,
    symbols: &Symbols,
    script: &mut Script,
    warnings: &mut Vec<Error>,
) -> Result<Order> {
    let mut resolver = Resolver::new(source, symbols);
    let mut uses = Vec::new();
    for (id, declaration) in script.declarations.iter_mut().enumerate() {
        uses.push(resolver.declaration(id, declaration)?);
    }
    resolver.statements(&mut script.statements)?;
    resolver.check_hiders()?;
    warnings.append(&mut resolver.warnings);
    let ids = order::dependency_order(source, script, &uses)?;
    Ok(Order { ids, uses, of_statements: resolver.uses, treatments: resolver.treatments })
}

/// Returns the declarations that it uses.
pub fn expression(source: &Source, symbols: &Symbols, node: &mut Node) -> Result<Vec<Id>> {
    let mut resolver = Resolver::new(source, symbols);
    resolver.node(node)?;
    Ok(resolver.uses)
}

struct Resolver<'a> {
    source: &'a Source,
    symbols: &'a Symbols,
    /// The bound indices, outermost first.
    scope: Vec<BoundIndex>,
    /// The declarations that the one at hand refers to.
    uses: Vec<Id>,
    hiders: Vec<Hider>,
    treatments: Vec<(Id, Treatment, Span)>,
    warnings: Vec<Error>,
}

/// An index with the name of an outer one.
struct Hider {
    name: String,
    span: Span,
    /// Its list has other indices too.
    has_company: bool,
    /// Those of the resolver's uses that lie in its operator.
    uses: Option<Range<usize>>,
}

struct BoundIndex {
    name: String,
    /// `{s}` over a subset answers to the subset's name as well.
    alias: Option<String>,
}

impl<'a> Resolver<'a> {
    fn new(source: &'a Source, symbols: &'a Symbols) -> Self {
        Self {
            source,
            symbols,
            scope: Vec::new(),
            uses: Vec::new(),
            hiders: Vec::new(),
            treatments: Vec::new(),
            warnings: Vec::new(),
        }
    }

    fn warn(&mut self, span: Span, message: String) {
        if self.warnings.len() < MOST_WARNINGS {
            self.warnings.push(self.source.error(span, message));
        }
    }

    /// Resolves a declaration, and returns those that it uses.
    fn declaration(&mut self, id: Id, declaration: &mut Declaration) -> Result<Vec<Id>> {
        self.indices(&mut declaration.indices)?;
        self.check_hiders()?;
        let mut uses = std::mem::take(&mut self.uses);
        if let Some(default) = &mut declaration.default {
            self.node(default)?;
            self.check_hiders()?;
            // It is evaluated on demand, when its own table is complete.
            uses.extend(self.uses.drain(..).filter(|&used| used != id));
        }
        match &mut declaration.definition {
            Some(Definition::Formula(node)) => {
                let is_stated = matches!(declaration.role, Role::Constraint | Role::Goal);
                self.marked(node, if is_stated { Usage::Plain } else { Usage::Term })?;
            }
            Some(Definition::Range(ends)) => _ = self.nodes(&mut ends[..])?,
            Some(Definition::Move(action)) => self.action(action)?,
            Some(Definition::List(_)) | None => {}
        }
        if let Some(bounds) = &mut declaration.bounds {
            self.nodes(&mut bounds[..])?;
        }
        self.check_hiders()?;
        // A table's formula may use its own earlier entries.
        if !self.scope.is_empty() && matches!(declaration.role, Role::Parameter | Role::Expression)
        {
            declaration.is_recursive = self.uses.contains(&id);
            self.uses.retain(|&used| used != id);
        }
        self.scope.clear();
        uses.append(&mut self.uses);
        Ok(uses)
    }

    fn marked(&mut self, node: &mut Node, usage: Usage) -> Result<()> {
        self.node(node)?;
        usage::mark(node, usage);
        Ok(())
    }

    fn action(&mut self, Action { cost, when, assignments }: &mut Action) -> Result<()> {
        for node in cost.iter_mut().chain(when) {
            self.marked(node, Usage::Plain)?;
        }
        for Assignment { indices, target, value } in assignments {
            self.within(indices, |resolver| {
                resolver.marked(target, Usage::Plain)?;
                resolver.marked(value, Usage::Plain)
            })?;
        }
        Ok(())
    }

    fn statements(&mut self, statements: &mut [Statement]) -> Result<()> {
        for statement in statements {
            self.statement(statement)?;
        }
        Ok(())
    }

    fn statement(&mut self, statement: &mut Statement) -> Result<()> {
        match statement {
            Statement::Write { format, arguments } => {
                self.node(format)?;
                self.lists(arguments)?;
            }
            Statement::Tables(tables) => {
                for (name, id) in tables {
                    *id = self.declared(&name.text, name.span)?;
                }
            }
            Statement::Draw { arguments, .. } => {
                self.nodes(arguments)?;
            }
            Statement::For(indices, body, _) => {
                self.within(indices, |resolver| resolver.statements(body))?;
            }
            Statement::If(condition, then, otherwise) => {
                self.node(condition)?;
                deep(|| self.statements(then))?;
                deep(|| self.statements(otherwise))?;
            }
        }
        Ok(())
    }
}
