//! Resolves expressions: each name becomes an index, a constant or an entry of a table, and each
//! node learns whether it is symbolic, that is, whether it may depend on a variable.

use super::{Axis, Resolver};
use crate::base::deep;
use crate::base::error::{Error, Result};
use crate::base::source::Span;
use crate::base::text::{counted, did_you_mean};
use crate::input::lang::syntax::{
    Aggregate, Aggregation, Collection, Id, Kind, Listed, Name, Node, Role, Type, Usage,
};

impl Resolver<'_> {
    /// Resolves each node, and says whether any is symbolic.
    pub(super) fn nodes<'n>(
        &mut self,
        nodes: impl IntoIterator<Item = &'n mut Node>,
    ) -> Result<bool> {
        let mut symbolic = false;
        for node in nodes {
            symbolic |= self.node(node)?;
        }
        Ok(symbolic)
    }

    /// Resolves the node, and says whether it is symbolic.
    pub(super) fn node(&mut self, node: &mut Node) -> Result<bool> {
        deep(|| self.bind_names(node))
    }

    fn bind_names(&mut self, node: &mut Node) -> Result<bool> {
        node.symbolic = match &mut node.kind {
            Kind::Number(_) | Kind::Text(_) | Kind::Index(_) | Kind::Entry(..) | Kind::Size(_) => {
                false
            }
            Kind::Name(name, subscripts) => {
                node.kind = self.name(&std::mem::take(name), subscripts.take(), node.span)?;
                self.is_symbolic(&node.kind)
            }
            Kind::SizeOf(name) => {
                node.kind = self.size_of_set(name)?;
                false
            }
            Kind::Negate(operand) | Kind::Not(operand) => self.node(operand)?,
            Kind::Power(operands) => self.nodes(&mut operands[..])?,
            Kind::Sum(terms) => self.nodes(terms.iter_mut().map(|term| &mut term.1))?,
            Kind::Product(factors) => self.nodes(factors.iter_mut().map(|factor| &mut factor.1))?,
            Kind::Join(nodes)
            | Kind::Compare(nodes, _)
            | Kind::Logic(_, nodes)
            | Kind::Call(_, nodes) => self.nodes(nodes)?,
            Kind::Over(over) => self.aggregation(over)?,
            Kind::Member(member) => {
                self.collection(&mut member.1)?;
                self.node(&mut member.0)?
            }
            Kind::Construct(_, arguments) => self.lists(arguments)?,
        };
        self.note_treatment(node);
        if let Kind::Compare(operands, relations) = &node.kind {
            self.check_sides_differ(operands, node.span)?;
            if self.compares_positions(operands, relations) {
                node.usage = Usage::Positions;
            }
        }
        Ok(node.symbolic)
    }

    /// Of a name. Text is always data.
    fn is_symbolic(&self, kind: &Kind) -> bool {
        let Kind::Entry(id, ref subscripts) = *kind else { return false };
        !self.symbols.roles[id].takes_data()
            || (self.symbols.types[id] != Type::Text && subscripts.iter().any(|node| node.symbolic))
    }

    pub(super) fn lists(&mut self, arguments: &mut [Listed]) -> Result<bool> {
        let mut symbolic = false;
        for Listed { indices, body } in arguments {
            symbolic |= self.within(indices, |resolver| resolver.node(body))?;
        }
        Ok(symbolic)
    }

    fn collection(&mut self, collection: &mut Collection) -> Result<()> {
        if let Collection::Range(ends) = collection {
            self.nodes(&mut ends[..])?;
        }
        let Collection::Written(name) = collection else { return Ok(()) };
        let id = self.declared(&name.text, name.span)?;
        *collection = match (self.symbols.roles[id], self.symbols.axes[id].len()) {
            (Role::Set, _) => Collection::Set(id),
            (Role::Relation, 1) => Collection::Subset(id),
            (role, _) => {
                let message =
                    format!("`{}` is a {}, not a set of single elements", name.text, role.noun());
                let hint = (role == Role::Relation).then(|| format!("write `{}[a,b]`", name.text));
                return Err(self.source.error(name.span, message).with_hint(hint));
            }
        };
        Ok(())
    }

    fn size_of_set(&mut self, name: &Name) -> Result<Kind> {
        let id = self.declared(&name.text, name.span)?;
        if !matches!(self.symbols.roles[id], Role::Set | Role::Relation) {
            let message = format!("`{}` is not a set, so it has no size", name.text);
            return Err(self.source.error(name.span, message));
        }
        Ok(Kind::Size(id))
    }

    fn aggregation(&mut self, over: &mut Aggregation) -> Result<bool> {
        let mut symbolic = false;
        if let Aggregate::Count(_, count) = &mut over.operator {
            symbolic = self.node(count)?;
        }
        let first_use = self.uses.len();
        let first_hider = self.hiders.len();
        symbolic |= self.within(&mut over.indices, |resolver| resolver.node(&mut over.body))?;
        for hider in &mut self.hiders[first_hider..] {
            hider.uses.get_or_insert(first_use..self.uses.len());
        }
        Ok(symbolic)
    }

    /// An index hides a declaration of its name, and a declaration hides a constant.
    fn name(&mut self, name: &str, subscripts: Option<Vec<Node>>, span: Span) -> Result<Kind> {
        if subscripts.is_none() {
            if let Some(index) = self.index(name) {
                return Ok(Kind::Index(index));
            }
            if let Some(value) = constant(name)
                && self.symbols.find(name).is_none()
            {
                return Ok(Kind::Number(value));
            }
        }
        let id = self.declared(name, span)?;
        if self.symbols.roles[id] == Role::Set {
            let error = self.source.error(span, format!("the index `{name}` is not bound here"));
            return Err(error.with_hint(format!(
                "list it, as in `sum{{{name}}} ...`, or write `#{name}` for the set's size"
            )));
        }
        let subscripts: Vec<Node> = match subscripts {
            Some(mut subscripts) => {
                self.nodes(&mut subscripts)?;
                subscripts
            }
            None => self.symbols.axes[id]
                .iter()
                .map(|axis| self.implied_subscript(name, axis, span))
                .collect::<Result<_>>()?,
        };
        self.check_arity(name, id, subscripts.len(), span)?;
        Ok(Kind::Entry(id, subscripts))
    }

    /// A table without subscripts takes the indices that it was declared with.
    fn implied_subscript(&self, table: &str, axis: &Axis, span: Span) -> Result<Node> {
        let index = &axis.index;
        let Some(position) = self.index(index) else {
            let message =
                format!("`{table}` has no subscripts here, and its index `{index}` is not bound");
            let hint = format!("write the subscripts, or put `{index}` in an index list around it");
            return Err(self.source.error(span, message).with_hint(hint));
        };
        Ok(Node::new(Kind::Index(position), span))
    }

    pub(super) fn check_arity(&self, name: &str, id: Id, written: usize, span: Span) -> Result<()> {
        let wanted = self.symbols.axes[id].len();
        if wanted != written {
            let message = format!("`{name}` takes {}, not {written}", counted(wanted, "subscript"));
            return Err(self.source.error(span, message));
        }
        Ok(())
    }

    /// The position in the scope of the innermost index of this name.
    pub(super) fn index(&self, name: &str) -> Option<usize> {
        self.scope
            .iter()
            .rposition(|index| index.name == name || index.alias.as_deref() == Some(name))
    }

    /// Finds the declaration of a name, and notes that it is used.
    pub(super) fn declared(&mut self, name: &str, span: Span) -> Result<Id> {
        let id = self.symbols.find(name).ok_or_else(|| self.unknown(name, span))?;
        if let role @ (Role::Constraint | Role::Move | Role::Goal) = self.symbols.roles[id] {
            let message = format!("`{name}` is a {}, and has no value", role.noun());
            return Err(self.source.error(span, message));
        }
        self.uses.push(id);
        Ok(id)
    }

    fn unknown(&self, name: &str, span: Span) -> Error {
        let known = self.symbols.ids.keys().chain(self.scope.iter().map(|index| &index.name));
        let hint = did_you_mean(name, known)
            .unwrap_or_else(|| format!("declare it, or write '{name}' for an element of a set"));
        self.source.error(span, format!("`{name}` is not declared")).with_hint(hint)
    }
}

fn constant(name: &str) -> Option<f64> {
    match name {
        "inf" => Some(f64::INFINITY),
        "true" => Some(1.0),
        "false" => Some(0.0),
        _ => None,
    }
}
