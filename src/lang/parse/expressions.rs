//! Expressions and index lists, from the loosest operator to the tightest. A flat chain is one node.

use super::Parser;
use crate::base::error::Result;
use crate::base::source::Span;
use crate::base::text::did_you_mean;
use crate::lang::builtins::Builtin;
use crate::lang::lexer::{Token, unquote};
use crate::lang::syntax::{Aggregate, Aggregation, Binder, Connective, Factor, Indices, Kind, Node};
use crate::model::Relation;

const RELATIONS: [(Token, Relation); 6] = [
    (Token::Le, Relation::Le),
    (Token::Lt, Relation::Lt),
    (Token::Ge, Relation::Ge),
    (Token::Gt, Relation::Gt),
    (Token::Eq, Relation::Eq),
    (Token::Ne, Relation::Ne),
];
const FACTORS: [(Token, Factor); 3] =
    [(Token::Star, Factor::Times), (Token::Slash, Factor::Over), (Token::Percent, Factor::Modulo)];
const UNSUPPORTED: [&str; 8] = ["Rnd", "Rndn", "RndSeed", "Read", "Readp", "Open", "Close", "Exit"];

type Rule<'a> = fn(&mut Parser<'a>) -> Result<Node>;

impl<'a> Parser<'a> {
    pub(super) fn expression(&mut self) -> Result<Node> {
        self.connected(Connective::Iff, |parser| parser.take(Token::Iff), Self::implication)
    }

    fn implication(&mut self) -> Result<Node> {
        self.connected(Connective::Implies, |parser| parser.take(Token::Implies), Self::disjunction)
    }

    fn disjunction(&mut self) -> Result<Node> {
        let operator = |parser: &mut Self| {
            let span = parser.span();
            if parser.take_word("or") {
                Some((Connective::Or, span))
            } else {
                parser.take_word("xor").then_some((Connective::Xor, span))
            }
        };
        let (mut operands, operators, span) = self.chain(operator, Self::conjunction)?;
        match operators[..] {
            [] => Ok(operands.remove(0)),
            [(only, _)] => Ok(Node::new(Kind::Logic(only, operands), span)),
            _ => match operators.iter().find(|operator| operator.0 == Connective::Xor) {
                None => Ok(Node::new(Kind::Logic(Connective::Or, operands), span)),
                Some(&(_, xor)) => Err(self
                    .source
                    .error(xor, "a chain with `xor` needs brackets")
                    .advise("for exactly one of several, write `a + b + c = 1` or use `exactly(1)`")),
            },
        }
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
        let (operands, relations, span) = self.chain(|parser| parser.operator(&RELATIONS), Self::join)?;
        Ok(joined(operands, span, |operands| Kind::Compare(operands, relations)))
    }

    fn join(&mut self) -> Result<Node> {
        let (operands, _, span) =
            self.chain(|parser| parser.take(Token::Ampersand).then_some(()), Self::sum)?;
        Ok(joined(operands, span, Kind::Join))
    }

    fn sum(&mut self) -> Result<Node> {
        let (terms, signs, span) =
            self.chain(|parser| parser.operator(&[(Token::Plus, 1.0), (Token::Minus, -1.0)]), Self::product)?;
        Ok(joined(terms, span, |terms| Kind::Sum([1.0].into_iter().chain(signs).zip(terms).collect())))
    }

    fn product(&mut self) -> Result<Node> {
        let (factors, operators, span) = self.chain(|parser| parser.operator(&FACTORS), Self::unary)?;
        Ok(joined(factors, span, |factors| {
            Kind::Product([Factor::Times].into_iter().chain(operators).zip(factors).collect())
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

    fn operand(&mut self) -> Result<Node> {
        let start = self.span();
        let kind = match self.peek() {
            Token::Number => self.number().map(Kind::Number).inspect(|_| _ = self.advance())?,
            Token::Text => Kind::Text(unquote(self.source.slice(self.advance())).into()),
            Token::Hash => {
                self.advance();
                Kind::SizeOf(self.name("the name of a set")?)
            }
            Token::Open => {
                self.advance();
                let inner = self.nested(1, Self::expression)?;
                self.expect(Token::Close, "`)`")?;
                return Ok(inner);
            }
            Token::Name if matches!(self.ahead(1), Token::OpenBrace | Token::Open) => {
                self.nested(1, Self::application)?
            }
            Token::Description => {
                return Err(self.unexpected("a value").advise("text is written in single quotes"));
            }
            Token::OpenBrace => {
                return Err(self
                    .unexpected("a value")
                    .advise("a list is written in square brackets: `[1 2 3]`"));
            }
            _ => Kind::Name(self.name("a value")?.text, self.subscripts()?),
        };
        Ok(Node::new(kind, self.since(start)))
    }

    fn subscripts(&mut self) -> Result<Option<Vec<Node>>> {
        let subscripts = |parser: &mut Self| parser.separated(Token::CloseSquare, Self::expression);
        self.take(Token::OpenSquare).then(|| self.nested(1, subscripts)).transpose()
    }

    /// A call, or an operator over an index list.
    fn application(&mut self) -> Result<Kind> {
        let (word, span) = (self.word(), self.advance());
        let mut count = |relation| {
            self.expect(Token::Open, "a count in brackets")?;
            let count = self.expression()?;
            self.expect(Token::Close, "`)`").map(|()| Some(Aggregate::Count(relation, count)))
        };
        let counting = match word {
            "atleast" => count(Relation::Ge)?,
            "atmost" => count(Relation::Le)?,
            "exactly" => count(Relation::Eq)?,
            _ => None,
        };
        if self.peek() == Token::Open && matches!(word, "sum" | "prod" | "forall" | "exist") {
            let hint = format!("write the indices in braces, as in `{word}{{i}} x[i]`");
            return Err(self.unexpected("`{`").with_hint(hint));
        }
        if counting.is_none() && self.take(Token::Open) {
            return self.call(word, span);
        }
        let operator = match (counting, word) {
            (Some(counting), _) => counting,
            (_, "sum") => Aggregate::Sum,
            (_, "prod") => Aggregate::Product,
            (_, "min" | "Min") => Aggregate::Min,
            (_, "max" | "Max") => Aggregate::Max,
            (_, "and" | "forall") => Aggregate::All,
            (_, "or" | "exist") => Aggregate::Any,
            (_, "alldiff") => Aggregate::AllDifferent,
            _ => {
                let hint = did_you_mean(
                    word,
                    ["sum", "prod", "min", "max", "and", "or", "forall", "exist", "alldiff"],
                );
                let error = self.source.error(span, format!("`{word}` is not an operator over indices"));
                return Err(error.with_hint(
                    hint.unwrap_or_else(|| format!("subscripts go in square brackets: `{word}[i]`")),
                ));
            }
        };
        let indices = self.indices()?;
        let body = self.nested(indices.binders.len().saturating_sub(1), Self::product)?;
        Ok(Kind::Over(Box::new(Aggregation { operator, indices, body })))
    }

    fn call(&mut self, word: &str, span: Span) -> Result<Kind> {
        if UNSUPPORTED.contains(&word) {
            return Err(self.unsupported(span, &format!("`{word}`")));
        }
        let Some(builtin) = Builtin::named(word) else {
            let hint = did_you_mean(word, Builtin::names())
                .unwrap_or_else(|| "subscripts go in square brackets, and a product needs its `*`".into());
            return Err(self
                .source
                .error(span, format!("the function `{word}` is not supported"))
                .with_hint(hint));
        };
        let arguments = self.separated(Token::Close, Self::expression)?;
        builtin
            .check_arguments(arguments.len())
            .map_err(|wanted| self.source.error(span, format!("`{word}` takes {wanted}")))?;
        Ok(Kind::Call(builtin, arguments))
    }

    pub(super) fn optional_indices(&mut self) -> Result<Indices> {
        if self.peek() == Token::OpenBrace { self.indices() } else { Ok(Indices::default()) }
    }

    pub(super) fn indices(&mut self) -> Result<Indices> {
        self.expect(Token::OpenBrace, "`{`")?;
        let mut binders = vec![self.binder()?];
        while self.take(Token::Comma) {
            binders.push(self.nested(binders.len(), Self::binder)?);
        }
        let condition =
            self.take(Token::Bar).then(|| self.nested(binders.len(), Self::expression)).transpose()?;
        self.expect(Token::CloseBrace, "`,`, `|` or `}`")?;
        Ok(Indices { binders, condition })
    }

    fn binder(&mut self) -> Result<Binder> {
        let name = self.name("an index")?;
        if !self.take_word("in") {
            return Ok(Binder::Written { index: None, set: name, subscripts: self.subscripts()? });
        }
        if self.peek() == Token::Name
            && matches!(self.ahead(1), Token::Comma | Token::Bar | Token::CloseBrace | Token::Colon)
        {
            return Ok(Binder::Written { index: Some(name), set: self.name("a set")?, subscripts: None });
        }
        Ok(Binder::Range { index: name, ends: self.range()? })
    }

    pub(super) fn range(&mut self) -> Result<Box<[Node; 2]>> {
        let first = self.sum()?;
        self.expect(Token::Range, "`..`")?;
        Ok(Box::new([first, self.sum()?]))
    }

    fn prefixed(&mut self, start: Span, kind: fn(Box<Node>) -> Kind, operand: Rule<'a>) -> Result<Node> {
        let operand = self.nested(1, operand)?;
        Ok(Node::new(kind(Box::new(operand)), self.since(start)))
    }

    fn operator<T: Copy>(&mut self, operators: &[(Token, T)]) -> Option<T> {
        operators.iter().find(|operator| self.take(operator.0)).map(|operator| operator.1)
    }

    fn connected(
        &mut self,
        connective: Connective,
        operator: fn(&mut Self) -> bool,
        operand: Rule<'a>,
    ) -> Result<Node> {
        let (operands, _, span) = self.chain(|parser| operator(parser).then_some(()), operand)?;
        Ok(joined(operands, span, |operands| Kind::Logic(connective, operands)))
    }

    fn chain<T>(
        &mut self,
        operator: impl Fn(&mut Self) -> Option<T>,
        operand: Rule<'a>,
    ) -> Result<(Vec<Node>, Vec<T>, Span)> {
        let start = self.span();
        let (mut operands, mut operators) = (vec![operand(self)?], Vec::new());
        while let Some(next) = operator(self) {
            operators.push(next);
            operands.push(operand(self)?);
        }
        Ok((operands, operators, self.since(start)))
    }
}

fn joined(mut operands: Vec<Node>, span: Span, kind: impl FnOnce(Vec<Node>) -> Kind) -> Node {
    if operands.len() == 1 { operands.remove(0) } else { Node::new(kind(operands), span) }
}
