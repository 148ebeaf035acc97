//! Marks each node with its [`Usage`], from the text around it.
//!
//! ```text
//! stock[t-1] + buy = need      stock[t-1] is a term, and the sum goes on without it
//! x[i] <= 2*x[i+1]             x[i+1] is a whole side, and 0 in its place would bind x[i]
//! ```

use super::{Resolver, Treatment};
use crate::base::deep;
use crate::base::error::Result;
use crate::base::source::Span;
use crate::input::lang::builtins::Builtin;
use crate::input::lang::syntax::{Aggregate, Connective, Kind, Node, Role, Type, Usage};
use crate::model::Relation;

/// Gives the node this usage, and its parts theirs.
pub fn mark(node: &mut Node, usage: Usage) {
    if !node.symbolic {
        return;
    }
    if node.usage != Usage::Positions {
        node.usage = usage;
    }
    let among_others = if usage == Usage::Alternative { usage } else { Usage::Term };
    deep(|| match &mut node.kind {
        Kind::Negate(operand) => mark(operand, usage),
        Kind::Product(factors) => mark_all(factors.iter_mut().map(|factor| &mut factor.1), usage),
        Kind::Sum(terms) => mark_all(terms.iter_mut().map(|term| &mut term.1), Usage::Term),
        Kind::Not(operand) => mark(operand, among_others),
        Kind::Logic(Connective::Or, operands)
            if usage == Usage::Plain && is_an_implication(operands) =>
        {
            mark(&mut operands[0], Usage::Term);
            mark(&mut operands[1], Usage::Plain);
        }
        Kind::Compare(sides, _) if compares_a_change_with_0(sides) => {
            if let Kind::Sum(terms) = &mut sides[0].kind {
                mark_all(terms.iter_mut().map(|term| &mut term.1), Usage::Plain);
            }
        }
        Kind::Logic(Connective::And | Connective::Or, operands) => mark_all(operands, among_others),
        Kind::Logic(Connective::Implies, operands) => {
            let premises = operands.len() - 1;
            mark_all(&mut operands[..premises], Usage::Term);
            mark_all(&mut operands[premises..], Usage::Plain);
        }
        Kind::Call(Builtin::If, arguments) => {
            for case in arguments.chunks_mut(2) {
                let conditions = case.len() - 1;
                mark_all(&mut case[..conditions], Usage::Term);
                mark_all(&mut case[conditions..], usage);
            }
        }
        Kind::Call(Builtin::Max, arguments) => mark_all(arguments, Usage::Term),
        Kind::Over(over) => match over.operator {
            Aggregate::Any => mark(&mut over.body, Usage::Alternative),
            Aggregate::All => mark(&mut over.body, among_others),
            Aggregate::Sum | Aggregate::Max | Aggregate::Count(..) => {
                mark(&mut over.body, Usage::Term);
            }
            _ => mark(&mut over.body, Usage::Plain),
        },
        Kind::Compare(parts, _)
        | Kind::Logic(_, parts)
        | Kind::Call(_, parts)
        | Kind::Entry(_, parts) => {
            mark_all(parts, Usage::Plain);
        }
        Kind::Power(operands) => mark_all(&mut operands[..], Usage::Plain),
        Kind::Member(member) => mark(&mut member.0, Usage::Plain),
        Kind::Construct(_, lists) => {
            mark_all(lists.iter_mut().map(|listed| &mut listed.body), Usage::Plain);
        }
        _ => {}
    });
}

/// As `~x[t] or x[t+1]` is.
fn is_an_implication(operands: &[Node]) -> bool {
    matches!(operands, [Node { kind: Kind::Not(_), .. }, Node { kind: Kind::Entry(..), .. }])
}

/// `x[t+1] - x[t] >= 0` has two whole sides, as `x[t+1] >= x[t]` does.
fn compares_a_change_with_0(sides: &[Node]) -> bool {
    let [Node { kind: Kind::Sum(terms), .. }, Node { kind: Kind::Number(0.0), .. }] = sides else {
        return false;
    };
    let [(1.0, first), (-1.0, second)] = &terms[..] else { return false };
    matches!((&first.kind, &second.kind), (Kind::Entry(a, _), Kind::Entry(b, _)) if a == b)
}

fn mark_all<'n>(nodes: impl IntoIterator<Item = &'n mut Node>, usage: Usage) {
    for node in nodes {
        mark(node, usage);
    }
}

impl Resolver<'_> {
    pub(super) fn note_treatment(&mut self, node: &Node) {
        let set_of = |index: usize| {
            let named = self.symbols.find(&self.scope[index].name);
            named.filter(|&id| self.symbols.roles[id] == Role::Set)
        };
        match &node.kind {
            Kind::Entry(_, subscripts) => {
                let shifted =
                    |it: &Node| Some((set_of(it.as_neighbour()?.0)?, Treatment::Shifted, it.span));
                let found: Vec<_> = subscripts.iter().filter_map(shifted).collect();
                self.treatments.extend(found);
            }
            Kind::Compare(sides, _)
                if let [Node { kind: Kind::Index(index), .. }, other] = &sides[..]
                    && let Some(set) = set_of(*index) =>
            {
                let treatment = match other.kind {
                    Kind::Number(1.0) => Treatment::ComparedWith1,
                    Kind::Size(id) if id == set => Treatment::ComparedWithSize,
                    _ => return,
                };
                self.treatments.push((set, treatment, node.span));
            }
            _ => {}
        }
    }

    /// In `sum{t | t <= t}`, one `t` was meant to be another index.
    pub(super) fn check_sides_differ(&self, operands: &[Node], span: Span) -> Result<()> {
        let [Node { kind: Kind::Index(left), .. }, Node { kind: Kind::Index(right), .. }] =
            operands
        else {
            return Ok(());
        };
        if left != right {
            return Ok(());
        }
        let name = &self.scope[*left].name;
        let error = self.source.error(span, format!("`{name}` is compared with itself"));
        Err(error.with_hint(format!(
            "give the inner index its own name, as in `{{k in {name} | k <= {name}}}`"
        )))
    }

    /// Whether the elements in a comparison can only be meant as positions: `t < #t`, `k = t + 1`,
    /// `t - k <= 2`, or `next[i] <> i` with an integer variable.
    pub(super) fn compares_positions(&self, operands: &[Node], relations: &[Relation]) -> bool {
        let is_index = |node: &Node| matches!(node.kind, Kind::Index(_));
        let has_index = |node: &&Node| node.has_in_its_arithmetic(|k| matches!(k, Kind::Index(_)));
        let has_size = |node: &Node| node.has_in_its_arithmetic(|k| matches!(k, Kind::Size(_)));
        let has_distance = |node: &Node| node.has_in_its_arithmetic(is_difference_of_indices);
        let is_integer_variable = |node: &Node| {
            matches!(node.kind, Kind::Entry(id, _) if self.symbols.roles[id] == Role::Variable
                && matches!(self.symbols.types[id], Type::Integer | Type::Distinct))
        };
        let picks_an_element = matches!(relations, [Relation::Eq | Relation::Ne])
            && operands.iter().any(is_index)
            && operands.iter().any(is_integer_variable);
        let is_over_data = operands.iter().all(|operand| !operand.symbolic);
        let relates_indices =
            operands.iter().filter(has_index).count() > 1 && !operands.iter().all(is_index);
        picks_an_element
            || (is_over_data
                && (relates_indices || operands.iter().any(|it| has_size(it) || has_distance(it))))
    }
}

fn is_difference_of_indices(kind: &Kind) -> bool {
    let Kind::Sum(terms) = kind else { return false };
    let has = |wanted: f64| {
        terms.iter().any(|(sign, term)| *sign == wanted && matches!(term.kind, Kind::Index(_)))
    };
    has(1.0) && has(-1.0)
}
