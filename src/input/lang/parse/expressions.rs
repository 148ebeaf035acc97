//! The operators of expressions. Each rule reads its operands by the next tighter one:
//!
//! ```text
//! loosest  <->  ->  or xor  and  not  < <= = <> >= > in  &  + -  * / %  - ~  ^  tightest
//! ```
//!
//! A flat chain is one node: `a - b + c` is a sum of three terms, so its length costs no depth.

use std::iter::once;

use super::Parser;
use crate::base::error::Result;
use crate::base::source::Span;
use crate::input::lang::lexer::Token;
use crate::input::lang::syntax::{Connective, Factor, Kind, Node};
use crate::model::Relation;

const RELATIONS: [(Token, Relation); 6] = [
    (Token::Le, Relation::Le),
    (Token::Lt, Relation::Lt),
    (Token::Ge, Relation::Ge),
    (Token::Gt, Relation::Gt),
    (Token::Eq, Relation::Eq),
    (Token::Ne, Relation::Ne),
];
const SIGNS: [(Token, f64); 2] = [(Token::Plus, 1.0), (Token::Minus, -1.0)];
const FACTORS: [(Token, Factor); 3] =
    [(Token::Star, Factor::Times), (Token::Slash, Factor::Over), (Token::Percent, Factor::Modulo)];

type Rule<'a> = fn(&mut Parser<'a>) -> Result<Node>;

/// One or more operands, with an operator between each two.
struct Chain<T> {
    operands: Vec<Node>,
    operators: Vec<T>,
    span: Span,
}

impl<T> Chain<T> {
    /// A lone operand stands for itself.
    fn into_node(mut self, kind: impl FnOnce(Vec<Node>, Vec<T>) -> Kind) -> Node {
        if self.operators.is_empty() {
            return self.operands.remove(0);
        }
        Node::new(kind(self.operands, self.operators), self.span)
    }
}

impl<'a> Parser<'a> {
    pub(super) fn expression(&mut self) -> Result<Node> {
        self.connected(Connective::Iff, |parser| parser.take(Token::Iff), Self::implication)
    }

    fn implication(&mut self) -> Result<Node> {
        self.connected(Connective::Implies, |parser| parser.take(Token::Implies), Self::disjunction)
    }

    fn disjunction(&mut self) -> Result<Node> {
        let chain = self.chain(Self::disjunction_operator, Self::conjunction)?;
        let xor = chain.operators.iter().find(|(connective, _)| *connective == Connective::Xor);
        let connective = match xor {
            None => Connective::Or,
            Some(_) if chain.operators.len() == 1 => Connective::Xor,
            Some(&(_, span)) => {
                let error = self.source.error(span, "a chain with `xor` needs brackets");
                return Err(error.advise(
                    "for exactly one of several, write `a + b + c = 1` or use `exactly(1)`",
                ));
            }
        };
        self.check_no_bare_number(&chain.operands)?;
        Ok(chain.into_node(|operands, _| Kind::Logic(connective, operands)))
    }

    /// `x = 3 or 4` would always hold, since 4 counts as true.
    fn check_no_bare_number(&self, operands: &[Node]) -> Result<()> {
        let is_a_number = |node: &&Node| match &node.kind {
            Kind::Negate(operand) => matches!(operand.kind, Kind::Number(_)),
            kind => matches!(kind, Kind::Number(_)),
        };
        match operands.iter().find(is_a_number) {
            Some(number) if !operands.iter().all(|operand| is_a_number(&operand)) => Err(self
                .source
                .error(number.span, "expected a condition, but found a number")
                .advise(
                    "write `x = 3 or x = 4`, or `x in [3 4]`; for a constant, write `true` or \
                     `false`",
                )),
            _ => Ok(()),
        }
    }

    fn disjunction_operator(&mut self) -> Option<(Connective, Span)> {
        let connective = match self.word() {
            "or" => Connective::Or,
            "xor" => Connective::Xor,
            _ => return None,
        };
        Some((connective, self.advance()))
    }

    fn conjunction(&mut self) -> Result<Node> {
        self.connected(Connective::And, |parser| parser.take_word("and"), Self::negation)
    }

    fn negation(&mut self) -> Result<Node> {
        let start = self.span();
        if self.take_word("not") {
            self.prefixed(start, Kind::Not, Self::negation)
        } else {
            self.comparison()
        }
    }

    fn comparison(&mut self) -> Result<Node> {
        let chain = self.chain(|parser| parser.operator(&RELATIONS), Self::join)?;
        let is_negated = self.word() == "not" && self.word_ahead(1) == "in";
        if !chain.operators.is_empty() || !(is_negated || self.word() == "in") {
            return Ok(chain.into_node(Kind::Compare));
        }
        let start = chain.span;
        self.take_word("not");
        self.advance();
        let member = Box::new((chain.into_node(Kind::Compare), self.nested(1, Self::collection)?));
        let member = Node::new(Kind::Member(member), self.since(start));
        Ok(if is_negated {
            Node::new(Kind::Not(Box::new(member)), self.since(start))
        } else {
            member
        })
    }

    /// The next token adds to a number or compares it.
    pub(super) fn continues_a_number(&self) -> bool {
        let next = self.peek();
        RELATIONS.iter().any(|(token, _)| *token == next)
            || SIGNS.iter().any(|(token, _)| *token == next)
            || matches!(self.word(), "in" | "not")
    }

    fn join(&mut self) -> Result<Node> {
        let chain = self.chain(|parser| parser.take(Token::Ampersand).then_some(()), Self::sum)?;
        Ok(chain.into_node(|parts, _| Kind::Join(parts)))
    }

    pub(super) fn sum(&mut self) -> Result<Node> {
        let chain = self.chain(Self::sign, Self::product)?;
        Ok(chain.into_node(|terms, signs| Kind::Sum(once(1.0).chain(signs).zip(terms).collect())))
    }

    /// Takes a `+` or a `-`, if one is next, as 1 or -1.
    pub(super) fn sign(&mut self) -> Option<f64> {
        self.operator(&SIGNS)
    }

    pub(super) fn product(&mut self) -> Result<Node> {
        let chain = self.chain(|parser| parser.operator(&FACTORS), Self::unary)?;
        Ok(chain.into_node(|factors, operators| {
            Kind::Product(once(Factor::Times).chain(operators).zip(factors).collect())
        }))
    }

    fn unary(&mut self) -> Result<Node> {
        let start = self.span();
        if self.take(Token::Minus) {
            return self.prefixed(start, Kind::Negate, Self::unary);
        }
        if self.take(Token::Tilde) {
            return self.prefixed(start, Kind::Not, Self::unary);
        }
        if self.take(Token::Plus) {
            return self.nested(1, Self::unary);
        }
        let base = self.operand()?;
        if !self.take(Token::Caret) {
            return Ok(base);
        }
        let exponent = self.nested(1, Self::unary)?;
        Ok(Node::new(Kind::Power(Box::new([base, exponent])), self.since(start)))
    }

    /// The operand of a prefix operator, which was taken at `start`.
    fn prefixed(
        &mut self,
        start: Span,
        kind: fn(Box<Node>) -> Kind,
        operand: Rule<'a>,
    ) -> Result<Node> {
        let operand = self.nested(1, operand)?;
        Ok(Node::new(kind(Box::new(operand)), self.since(start)))
    }

    /// Takes the next token if it is one of these, and returns its meaning.
    fn operator<T: Copy>(&mut self, operators: &[(Token, T)]) -> Option<T> {
        let next = self.peek();
        let &(_, meaning) = operators.iter().find(|(token, _)| *token == next)?;
        self.advance();
        Some(meaning)
    }

    fn connected(
        &mut self,
        connective: Connective,
        operator: fn(&mut Self) -> bool,
        operand: Rule<'a>,
    ) -> Result<Node> {
        let chain = self.chain(|parser| operator(parser).then_some(()), operand)?;
        if connective == Connective::And {
            self.check_no_bare_number(&chain.operands)?;
        }
        Ok(chain.into_node(|operands, _| Kind::Logic(connective, operands)))
    }

    fn chain<T>(
        &mut self,
        operator: impl Fn(&mut Self) -> Option<T>,
        operand: Rule<'a>,
    ) -> Result<Chain<T>> {
        let start = self.span();
        let mut operands = vec![operand(self)?];
        let mut operators = Vec::new();
        while let Some(next) = operator(self) {
            operators.push(next);
            operands.push(operand(self)?);
        }
        Ok(Chain { operands, operators, span: self.since(start) })
    }
}
