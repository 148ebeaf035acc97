//! The syntax tree, which `parse` builds and the evaluator walks. In between, `resolve` rewrites
//! the forms marked "as written" into the ones that follow them.

use std::sync::Arc;

use super::builtins::{Builtin, Construct};
use super::draw::DrawCall;
use super::list::{Item, List};
use crate::base::deep;
use crate::base::source::Span;
use crate::model::{Relation, Sense};

/// The position of a declaration in [`Script::declarations`].
pub type Id = usize;

#[derive(Default)]
pub struct Script {
    pub name: Name,
    /// It begins with `puzzle`, and not with `model`.
    pub is_puzzle: bool,
    pub title: Option<String>,
    pub declarations: Vec<Declaration>,
    pub statements: Vec<Statement>,
    /// The text has `minimize`, `maximize` or `solve`.
    pub solves: bool,
}

#[derive(Clone, Default)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

pub struct Declaration {
    pub role: Role,
    pub value_type: Type,
    pub name: Name,
    /// The further names of a set, as in `set i, j`.
    pub aliases: Vec<Name>,
    pub indices: Indices,
    pub bounds: Option<Box<[Node; 2]>>,
    pub definition: Option<Definition>,
    /// The value of each entry that is left out.
    pub default: Option<Node>,
    pub description: Option<String>,
    /// Its formula uses its own entries.
    pub is_recursive: bool,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Set,
    /// A set with indices: a relation or a subset.
    Relation,
    Parameter,
    Variable,
    Expression,
    Constraint,
    Objective(Sense),
    /// Only a puzzle has these two.
    Move,
    Goal,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Type {
    #[default]
    Real,
    Integer,
    Binary,
    /// Integers that all differ along the last index.
    Distinct,
    Text,
}

pub enum Definition {
    Formula(Node),
    Range(Box<[Node; 2]>),
    List(List),
    Move(Box<Action>),
}

/// What follows the name of a move.
pub struct Action {
    pub cost: Option<Node>,
    pub when: Option<Node>,
    pub assignments: Vec<Assignment>,
}

/// `{k | cond} y[k] := e`
pub struct Assignment {
    pub indices: Indices,
    pub target: Node,
    pub value: Node,
}

/// An index list, such as `{i, k in 1..n | i < k}`.
#[derive(Default)]
pub struct Indices {
    pub binders: Vec<Binder>,
    pub condition: Option<Node>,
}

pub enum Binder {
    /// As written: `i`, `k in i`, `e` or `e[i,j]`.
    Written {
        index: Option<Name>,
        set: Name,
        subscripts: Option<Vec<Node>>,
    },
    Set {
        index: String,
        set: Id,
    },
    Range {
        index: Name,
        ends: Box<[Node; 2]>,
    },
    Relation {
        relation: Id,
        slots: Vec<Slot>,
    },
}

/// One place of a relation's tuples, in a binder.
pub enum Slot {
    Binds(String),
    Selects(Node),
    /// The same new name as in this earlier place.
    Repeats(usize),
}

pub struct Node {
    pub kind: Kind,
    pub span: Span,
    /// It may depend on a variable.
    pub symbolic: bool,
    pub usage: Usage,
}

/// What the text around a node makes of it. That decides the fate of a variable whose subscript is
/// outside its set, and of an element that is used as a number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    /// Nothing can stand in for it, as in `x[i] <= x[i+1]`.
    Plain,
    /// One of several terms or truth values, as in `stock[t-1] + buy`.
    Term,
    /// A part of one alternative in `or{i} (x[i] and x[i+1])`, which fails if the part is not
    /// there.
    Alternative,
    /// A comparison of positions, such as `t < #t` or `k = t + 1`.
    Positions,
}

pub enum Kind {
    Number(f64),
    Text(Arc<str>),
    /// As written: a name and its subscripts.
    Name(String, Option<Vec<Node>>),
    /// A bound index, counted from the outermost.
    Index(usize),
    Entry(Id, Vec<Node>),
    /// As written: `#i`.
    SizeOf(Name),
    Size(Id),
    Negate(Box<Node>),
    Not(Box<Node>),
    Power(Box<[Node; 2]>),
    /// Terms with their signs.
    Sum(Vec<(f64, Node)>),
    Product(Vec<(Factor, Node)>),
    /// Texts joined by `&`.
    Join(Vec<Node>),
    /// A chain such as `a <= b < c`, with a relation between each two operands.
    Compare(Vec<Node>, Vec<Relation>),
    Logic(Connective, Vec<Node>),
    Call(Builtin, Vec<Node>),
    Over(Box<Aggregation>),
    Member(Box<(Node, Collection)>),
    Construct(Construct, Vec<Listed>),
}

/// What follows `in`.
pub enum Collection {
    /// As written: a name.
    Written(Name),
    Set(Id),
    Subset(Id),
    Range(Box<[Node; 2]>),
    List(Vec<Item>),
}

/// An argument such as `{k} x`, with a value for each combination of the indices. Without any, it
/// has one.
pub struct Listed {
    pub indices: Indices,
    pub body: Node,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Factor {
    Times,
    Over,
    Modulo,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Connective {
    And,
    Or,
    Xor,
    Implies,
    Iff,
}

/// An operator over an index list, such as `sum{i} x[i]`.
pub struct Aggregation {
    pub operator: Aggregate,
    pub indices: Indices,
    pub body: Node,
}

pub enum Aggregate {
    Sum,
    Product,
    Min,
    Max,
    ArgMin,
    ArgMax,
    All,
    Any,
    AllDifferent,
    /// `atleast(n)`, `atmost(n)` or `exactly(n)`.
    Count(Relation, Node),
}

pub enum Statement {
    Write {
        format: Node,
        arguments: Vec<Listed>,
    },
    /// `Writep`, with each table's declaration once it is resolved.
    Tables(Vec<(Name, Id)>),
    Draw {
        call: DrawCall,
        arguments: Vec<Node>,
        span: Span,
    },
    For(Indices, Vec<Statement>, Span),
    If(Node, Vec<Statement>, Vec<Statement>),
}

impl Node {
    /// A text of fewer bytes than this cannot nest far.
    const SHALLOW_BYTES: usize = 48;

    pub fn new(kind: Kind, span: Span) -> Self {
        Self { kind, span, symbolic: false, usage: Usage::Plain }
    }

    /// Too short a text to nest far, so that a walk of it needs no look at the stack.
    #[inline]
    pub fn is_shallow(&self) -> bool {
        self.span.end - self.span.start < Self::SHALLOW_BYTES
    }

    /// Whether the node, or a part of its arithmetic, passes the test. Subscripts are no such part.
    pub fn has_in_its_arithmetic(&self, test: fn(&Kind) -> bool) -> bool {
        let has = |node: &Node| node.has_in_its_arithmetic(test);
        test(&self.kind)
            || deep(|| match &self.kind {
                Kind::Negate(operand) => has(operand),
                Kind::Sum(terms) => terms.iter().any(|(_, term)| has(term)),
                Kind::Product(factors) => factors.iter().any(|(_, factor)| has(factor)),
                Kind::Call(_, arguments) => arguments.iter().any(has),
                _ => false,
            })
    }

    /// The index and the step of `t - 1` or `t + 1`.
    pub fn as_neighbour(&self) -> Option<(usize, f64)> {
        let Kind::Sum(terms) = &self.kind else { return None };
        let [(1.0, first), (step, second)] = &terms[..] else { return None };
        match (&first.kind, &second.kind) {
            (Kind::Index(index), Kind::Number(1.0)) => Some((*index, *step)),
            _ => None,
        }
    }

    /// True only if the value surely depends on no index.
    pub fn is_free_of_indices(&self) -> bool {
        deep(|| match &self.kind {
            Kind::Number(_) | Kind::Text(_) | Kind::Size(_) => true,
            Kind::Negate(operand) => operand.is_free_of_indices(),
            Kind::Sum(terms) => terms.iter().all(|(_, term)| term.is_free_of_indices()),
            Kind::Product(factors) => factors.iter().all(|(_, factor)| factor.is_free_of_indices()),
            Kind::Entry(_, nodes) | Kind::Call(_, nodes) => {
                nodes.iter().all(Node::is_free_of_indices)
            }
            _ => false,
        })
    }
}

// A tree is as deep as its text is nested, and so is its destructor.
impl Drop for Node {
    fn drop(&mut self) {
        if !self.is_shallow() {
            deep(|| drop(std::mem::replace(&mut self.kind, Kind::Number(0.0))));
        }
    }
}

impl Drop for Statement {
    fn drop(&mut self) {
        match self {
            Statement::For(_, body, _) => deep(|| body.clear()),
            Statement::If(_, then, otherwise) => deep(|| {
                then.clear();
                otherwise.clear();
            }),
            _ => {}
        }
    }
}

impl Declaration {
    pub fn formula(&self) -> Option<&Node> {
        if let Some(Definition::Formula(node)) = &self.definition { Some(node) } else { None }
    }
}

impl Indices {
    /// The names that the list binds, once it is resolved.
    pub fn names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for binder in &self.binders {
            match binder {
                Binder::Set { index, .. } => names.push(index.as_str()),
                Binder::Range { index, .. } => names.push(index.text.as_str()),
                Binder::Relation { slots, .. } => {
                    names.extend(slots.iter().filter_map(|slot| match slot {
                        Slot::Binds(index) => Some(index.as_str()),
                        _ => None,
                    }));
                }
                Binder::Written { .. } => {}
            }
        }
        names
    }

    /// The relation, if the list is just its tuples.
    pub fn only_relation(&self) -> Option<Id> {
        let [Binder::Relation { relation, slots }] = &self.binders[..] else { return None };
        slots.iter().all(|slot| matches!(slot, Slot::Binds(_))).then_some(*relation)
    }
}

impl Role {
    pub fn noun(self) -> &'static str {
        match self {
            Role::Set => "set",
            Role::Relation => "relation",
            Role::Parameter => "parameter",
            Role::Variable => "variable",
            Role::Expression => "named expression",
            Role::Constraint => "constraint",
            Role::Objective(_) | Role::Goal => "goal",
            Role::Move => "move",
        }
    }

    pub fn takes_data(self) -> bool {
        matches!(self, Role::Set | Role::Relation | Role::Parameter)
    }
}
