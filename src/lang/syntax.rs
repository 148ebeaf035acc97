//! The syntax tree, which `parse` builds and the evaluator walks. In between, `resolve` rewrites
//! the forms marked "as written" into the ones that follow them.

use std::sync::Arc;

use super::builtins::{Builtin, Construct};
use super::draw::DrawCall;
use crate::base::deep;
use crate::base::source::Span;
use crate::model::{Relation, Sense};

/// The position of a declaration in [`Script::declarations`].
pub type Id = usize;

#[derive(Default)]
pub struct Script {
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
}

/// Literal values, from the model's text or from a data file.
#[derive(Clone, Debug)]
pub enum List {
    Dense(Vec<Item>),
    Keyed(Vec<Entry>),
    Range(i64, i64),
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: Vec<Item>,
    /// A tuple of a relation has none.
    pub value: Option<Item>,
}

#[derive(Clone, Debug)]
pub struct Item {
    pub datum: Datum,
    pub at: Location,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Datum {
    Number(f64),
    Text(Arc<str>),
    /// As a key: the element at `index`, from 0, of a set that must have `length` elements.
    Position {
        index: usize,
        length: usize,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum Location {
    Text(Span),
    Cell { row: usize, column: usize },
    Unknown,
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
    /// As in `forall{i} x <= y`, where a reader takes the comparison for a part of the body.
    pub seems_to_go_on: bool,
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
        Self { kind, span, symbolic: false }
    }

    /// Too short a text to nest far, so that a walk of it needs no look at the stack.
    #[inline]
    pub fn is_shallow(&self) -> bool {
        self.span.end - self.span.start < Self::SHALLOW_BYTES
    }

    /// True only if the value surely depends on no index.
    pub fn is_free_of_indices(&self) -> bool {
        deep(|| match &self.kind {
            Kind::Number(_) | Kind::Size(_) => true,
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
            Role::Objective(_) => "goal",
        }
    }

    pub fn takes_data(self) -> bool {
        matches!(self, Role::Set | Role::Relation | Role::Parameter)
    }
}
