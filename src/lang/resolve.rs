//! Binds every name once, before grounding, and puts the declarations in dependency order.

use rustc_hash::FxHashMap;

use super::syntax::{
    Aggregate, Binder, Definition, Id, Indices, Kind, Name, Node, Role, Script, Slot, Statement,
};
use crate::base::deep;
use crate::base::error::{Error, Result};
use crate::base::source::{Source, Span};
use crate::base::text::{counted, did_you_mean, joined};

const MOST_WARNINGS: usize = 20;

/// One index of a declaration, and the set it runs over if that has a name.
#[derive(Clone)]
pub struct Axis {
    pub index: String,
    pub set: Option<Id>,
}

#[derive(Default)]
pub struct Symbols {
    ids: FxHashMap<String, Id>,
    roles: Vec<Role>,
    pub axes: Vec<Vec<Axis>>,
}

impl Symbols {
    pub fn collect(source: &Source, script: &Script) -> Result<Self> {
        let mut symbols = Self::default();
        for (id, declaration) in script.declarations.iter().enumerate() {
            symbols.roles.push(declaration.role);
            for name in [&declaration.name].into_iter().chain(&declaration.aliases) {
                if symbols.ids.insert(name.text.clone(), id).is_some() {
                    let error = source.error(name.span, format!("`{}` is declared twice", name.text));
                    return Err(error.advise("each name has one definition; assignment is not supported"));
                }
            }
        }
        // A declaration over a relation takes its axes from there, so passes repeat until nothing changes.
        symbols.axes = vec![Vec::new(); symbols.roles.len()];
        let known = |axes: &[Axis]| axes.iter().map(|axis| axis.set).collect::<Vec<_>>();
        for _ in 0..20 {
            let mut changed = false;
            for (id, declaration) in script.declarations.iter().enumerate() {
                let axes = symbols.axes_of(&declaration.indices);
                changed |= known(&axes) != known(&symbols.axes[id]);
                symbols.axes[id] = axes;
            }
            if !changed {
                break;
            }
        }
        Ok(symbols)
    }

    pub fn find(&self, name: &str) -> Option<Id> {
        self.ids.get(name).copied()
    }

    /// The names that data can fill.
    pub fn data_names(&self) -> impl Iterator<Item = (&str, Id)> {
        self.ids.iter().filter(|(_, id)| self.roles[**id].takes_data()).map(|(name, id)| (name.as_str(), *id))
    }

    fn axes_of(&self, indices: &Indices) -> Vec<Axis> {
        let mut axes: Vec<Axis> = Vec::new();
        for binder in &indices.binders {
            let Binder::Written { index, set, subscripts } = binder else {
                if let Binder::Range { index, .. } = binder {
                    axes.push(Axis { index: index.text.clone(), set: None });
                }
                continue;
            };
            let Some(id) = self.find(&set.text) else { continue };
            if self.roles[id] == Role::Set {
                axes.push(Axis { index: index.as_ref().unwrap_or(set).text.clone(), set: Some(id) });
                continue;
            }
            for (place, axis) in self.axes[id].iter().enumerate() {
                let name = match subscripts {
                    Some(subscripts) => subscripts.get(place).and_then(|node| self.index_name(node)),
                    None => Some(index.as_ref().map_or(axis.index.as_str(), |index| &index.text)),
                };
                if let Some(name) = name.filter(|name| axes.iter().all(|earlier| earlier.index != *name)) {
                    axes.push(Axis { index: name.to_owned(), set: axis.set });
                }
            }
        }
        axes
    }

    /// The name, if the node is one that a relation could bind. A scalar parameter selects instead.
    fn index_name<'n>(&self, node: &'n Node) -> Option<&'n str> {
        let Kind::Name(name, None) = &node.kind else { return None };
        self.find(name).is_none_or(|id| self.roles[id] != Role::Parameter).then_some(name)
    }
}

/// Resolves the whole script, and returns its declarations in an order in which they can be evaluated.
pub fn script(
    source: &Source,
    symbols: &Symbols,
    script: &mut Script,
    warnings: &mut Vec<Error>,
) -> Result<Vec<Id>> {
    let mut resolver = Resolver::new(source, symbols);
    let mut uses = Vec::new();
    for declaration in &mut script.declarations {
        resolver.indices(&mut declaration.indices)?;
        let nodes = match &mut declaration.definition {
            Some(Definition::Formula(node)) => std::slice::from_mut(node),
            Some(Definition::Range(ends)) => &mut ends[..],
            _ => declaration.bounds.as_mut().map_or(&mut [][..], |bounds| &mut bounds[..]),
        };
        resolver.nodes(nodes)?;
        resolver.scope.clear();
        uses.push(std::mem::take(&mut resolver.uses));
    }
    resolver.statements(&mut script.statements)?;
    warnings.append(&mut resolver.warnings);
    dependency_order(source, script, &uses)
}

pub fn expression(source: &Source, symbols: &Symbols, node: &mut Node) -> Result<()> {
    Resolver::new(source, symbols).node(node).map(drop)
}

/// Depth first, with a stack of its own. Variables and constraints keep the order in which they are written.
fn dependency_order(source: &Source, script: &Script, uses: &[Vec<Id>]) -> Result<Vec<Id>> {
    let mut roots: Vec<Id> = (0..uses.len()).collect();
    roots.sort_by_key(|&id| script.declarations[id].role != Role::Variable);
    let (mut order, mut entered, mut done) = (Vec::new(), vec![false; uses.len()], vec![false; uses.len()]);
    for root in roots {
        let mut path = vec![(root, uses[root].iter())];
        while let Some((id, pending)) = path.last_mut().filter(|(id, _)| !done[*id]) {
            entered[*id] = true;
            match pending.find(|&&used| !done[used]) {
                Some(&used) if entered[used] => {
                    let cycle = path.iter().map(|step| step.0).skip_while(|&id| id != used).chain([used]);
                    let cycle = joined(cycle.map(|id| &script.declarations[id].name.text), " -> ");
                    let name = &script.declarations[used].name;
                    return Err(source.error(
                        name.span,
                        format!("`{}` depends on itself, in the cycle {cycle}", name.text),
                    ));
                }
                Some(&used) => path.push((used, uses[used].iter())),
                None => {
                    done[*id] = true;
                    order.push(*id);
                    path.pop();
                }
            }
        }
    }
    Ok(order)
}

struct Resolver<'a> {
    source: &'a Source,
    symbols: &'a Symbols,
    /// The bound indices, outermost first. `{s}` over a subset answers to the subset's name as well.
    scope: Vec<(String, Option<String>)>,
    uses: Vec<Id>,
    warnings: Vec<Error>,
}

impl<'a> Resolver<'a> {
    fn new(source: &'a Source, symbols: &'a Symbols) -> Self {
        Self { source, symbols, scope: Vec::new(), uses: Vec::new(), warnings: Vec::new() }
    }

    fn statements(&mut self, statements: &mut [Statement]) -> Result<()> {
        for statement in statements {
            match statement {
                Statement::Write { format, arguments } => {
                    self.node(format)?;
                    for (indices, node) in arguments {
                        self.within(indices, |resolver| resolver.node(node))?;
                    }
                }
                Statement::Tables(tables) => {
                    for (name, id) in tables {
                        *id = self.declared(&name.text, name.span)?;
                    }
                }
                Statement::Draw { arguments, .. } => _ = self.nodes(arguments)?,
                Statement::For(indices, body, _) => {
                    self.within(indices, |resolver| resolver.statements(body))?
                }
                Statement::If(condition, then, otherwise) => {
                    self.node(condition)?;
                    deep(|| self.statements(then).and_then(|()| self.statements(otherwise)))?;
                }
            }
        }
        Ok(())
    }

    fn within<T>(&mut self, indices: &mut Indices, body: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = self.scope.len();
        self.indices(indices)?;
        let result = deep(|| body(self));
        self.scope.truncate(outer);
        result
    }

    fn indices(&mut self, indices: &mut Indices) -> Result<()> {
        let outer = self.scope.len();
        for binder in &mut indices.binders {
            let first = self.scope.len();
            let span = match binder {
                Binder::Written { index, set, subscripts } => {
                    let span = index.as_ref().unwrap_or(set).span;
                    *binder = self.binder(index.take(), std::mem::take(set), subscripts.take())?;
                    span
                }
                Binder::Range { index, ends } => {
                    self.nodes(&mut ends[..])?;
                    self.scope.push((index.text.clone(), None));
                    index.span
                }
                _ => continue,
            };
            if let Some(((last, _), earlier)) = self.scope[outer..].split_last()
                && earlier.iter().any(|(name, _)| name == last)
            {
                let error = self.source.error(span, format!("the index `{last}` stands twice in this list"));
                return Err(error.advise("give the set a second name, as in `set i, j`, or write `k in i`"));
            }
            for (name, _) in &self.scope[first..] {
                if self.warnings.len() < MOST_WARNINGS
                    && self.scope[..outer].iter().any(|(earlier, _)| earlier == name)
                {
                    let message = format!(
                        "this index `{name}` hides the outer `{name}`, and runs over all its elements again"
                    );
                    self.warnings.push(self.source.error(span, message));
                }
            }
        }
        self.nodes(&mut indices.condition).map(drop)
    }

    fn binder(&mut self, index: Option<Name>, set: Name, subscripts: Option<Vec<Node>>) -> Result<Binder> {
        let id = self.declared(&set.text, set.span)?;
        let axes = &self.symbols.axes[id];
        match (self.symbols.roles[id], &subscripts) {
            (Role::Set, None) => {
                let index = index.unwrap_or(set).text;
                self.scope.push((index.clone(), None));
                return Ok(Binder::Set { index, set: id });
            }
            (Role::Relation, _) => {}
            (Role::Set, Some(_)) => {
                return Err(self
                    .source
                    .error(set.span, format!("the set `{}` takes no subscripts", set.text)));
            }
            (role, _) => {
                let error =
                    self.source.error(set.span, format!("`{}` is a {}, not a set", set.text, role.noun()));
                return Err(error.advise("run over a set, or over a range as in `{k in 1..n}`"));
            }
        }
        let named = |text: &str| Node::new(Kind::Name(text.to_owned(), None), set.span);
        let alias = (subscripts.is_none() && index.is_none() && axes.len() == 1).then(|| set.text.clone());
        let (subscripts, always_new) = match (subscripts, index) {
            (Some(subscripts), _) => (subscripts, false),
            (None, Some(index)) => (vec![named(&index.text)], true),
            (None, None) => (axes.iter().map(|axis| named(&axis.index)).collect(), alias.is_some()),
        };
        self.check_arity(&set.text, id, subscripts.len(), set.span)?;
        let mut slots = Vec::new();
        for mut node in subscripts {
            let slot = match self
                .symbols
                .index_name(&node)
                .filter(|name| always_new || self.index(name).is_none())
            {
                Some(name) => match slots
                    .iter()
                    .position(|slot| matches!(slot, Slot::Binds(earlier) if earlier == name))
                {
                    Some(place) => Slot::Repeats(place),
                    None => Slot::Binds(name.to_owned()),
                },
                None => self.node(&mut node).map(|_| Slot::Selects(node))?,
            };
            slots.push(slot);
        }
        for slot in &slots {
            if let Slot::Binds(name) = slot {
                self.scope.push((name.clone(), alias.clone()));
            }
        }
        Ok(Binder::Relation { relation: id, slots })
    }

    /// Resolves each node, and says whether any is symbolic.
    fn nodes<'n>(&mut self, nodes: impl IntoIterator<Item = &'n mut Node>) -> Result<bool> {
        nodes.into_iter().try_fold(false, |symbolic, node| Ok(self.node(node)? || symbolic))
    }

    fn node(&mut self, node: &mut Node) -> Result<bool> {
        deep(|| self.bind_names(node))
    }

    fn bind_names(&mut self, node: &mut Node) -> Result<bool> {
        node.symbolic = match &mut node.kind {
            Kind::Number(_) | Kind::Text(_) | Kind::Index(_) | Kind::Entry(..) | Kind::Size(_) => false,
            Kind::Name(name, subscripts) => {
                node.kind = self.name(&std::mem::take(name), subscripts.take(), node.span)?;
                matches!(node.kind, Kind::Entry(id, _) if !self.symbols.roles[id].takes_data())
            }
            Kind::SizeOf(name) => {
                let id = self.declared(&name.text, name.span)?;
                if !matches!(self.symbols.roles[id], Role::Set | Role::Relation) {
                    return Err(self
                        .source
                        .error(name.span, format!("`{}` is not a set, so it has no size", name.text)));
                }
                node.kind = Kind::Size(id);
                false
            }
            Kind::Negate(operand) | Kind::Not(operand) => self.node(operand)?,
            Kind::Power(operands) => self.nodes(&mut operands[..])?,
            Kind::Sum(terms) => self.nodes(terms.iter_mut().map(|term| &mut term.1))?,
            Kind::Product(factors) => self.nodes(factors.iter_mut().map(|factor| &mut factor.1))?,
            Kind::Join(nodes) | Kind::Compare(nodes, _) | Kind::Logic(_, nodes) | Kind::Call(_, nodes) => {
                self.nodes(nodes)?
            }
            Kind::Over(over) => {
                let count = if let Aggregate::Count(_, count) = &mut over.operator {
                    self.node(count)?
                } else {
                    false
                };
                self.within(&mut over.indices, |resolver| resolver.node(&mut over.body))? || count
            }
        };
        Ok(node.symbolic)
    }

    fn name(&mut self, name: &str, subscripts: Option<Vec<Node>>, span: Span) -> Result<Kind> {
        if let Some(index) = self.index(name).filter(|_| subscripts.is_none()) {
            return Ok(Kind::Index(index));
        }
        match (name, self.symbols.find(name), &subscripts) {
            ("inf", None, None) => return Ok(Kind::Number(f64::INFINITY)),
            ("true" | "false", None, None) => return Ok(Kind::Number((name == "true").into())),
            _ => {}
        }
        let id = self.declared(name, span)?;
        if self.symbols.roles[id] == Role::Set {
            let error = self.source.error(span, format!("the index `{name}` is not bound here"));
            return Err(error.with_hint(format!(
                "list it, as in `sum{{{name}}} ...`, or write `#{name}` for the set's size"
            )));
        }
        let subscripts = match subscripts {
            Some(mut subscripts) => self.nodes(&mut subscripts).map(|_| subscripts)?,
            None => self.symbols.axes[id]
                .iter()
                .map(|axis| self.implied_subscript(name, axis, span))
                .collect::<Result<_>>()?,
        };
        self.check_arity(name, id, subscripts.len(), span)?;
        Ok(Kind::Entry(id, subscripts))
    }

    fn implied_subscript(&self, table: &str, Axis { index, .. }: &Axis, span: Span) -> Result<Node> {
        let unbound = || {
            let error = self.source.error(
                span,
                format!("`{table}` has no subscripts here, and its index `{index}` is not bound"),
            );
            error.with_hint(format!("write the subscripts, or put `{index}` in an index list around it"))
        };
        Ok(Node::new(Kind::Index(self.index(index).ok_or_else(unbound)?), span))
    }

    fn check_arity(&self, name: &str, id: Id, written: usize, span: Span) -> Result<()> {
        match self.symbols.axes[id].len() {
            wanted if wanted == written => Ok(()),
            wanted => Err(self
                .source
                .error(span, format!("`{name}` takes {}, not {written}", counted(wanted, "subscript")))),
        }
    }

    fn index(&self, name: &str) -> Option<usize> {
        self.scope.iter().rposition(|(index, alias)| index == name || alias.as_deref() == Some(name))
    }

    fn declared(&mut self, name: &str, span: Span) -> Result<Id> {
        let id = self.symbols.find(name).ok_or_else(|| self.unknown(name, span))?;
        if self.symbols.roles[id] == Role::Constraint {
            return Err(self.source.error(span, format!("`{name}` is a constraint, and has no value")));
        }
        self.uses.push(id);
        Ok(id)
    }

    fn unknown(&self, name: &str, span: Span) -> Error {
        let known = self.symbols.ids.keys().chain(self.scope.iter().map(|index| &index.0));
        let hint = did_you_mean(name, known)
            .unwrap_or_else(|| format!("declare it, or write '{name}' for an element of a set"));
        self.source.error(span, format!("`{name}` is not declared")).with_hint(hint)
    }
}
