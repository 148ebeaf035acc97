//! Calls such as `Abs(x)` and `Circuit({i} next)`, and the hints for names that are no function.

use super::Parser;
use crate::base::error::{Error, Result};
use crate::base::source::Span;
use crate::base::text::{did_you_mean, joined};
use crate::input::lang::builtins::{Builtin, Construct};
use crate::input::lang::lexer::Token;
use crate::input::lang::syntax::{Kind, Listed};

/// The operators over indices that are offered for a misspelt one.
pub(super) const AGGREGATES: [&str; 12] = [
    "sum", "prod", "min", "max", "argmin", "argmax", "and", "or", "xor", "forall", "exist",
    "alldiff",
];

/// Functions of LPL that lie outside its declarative core.
const UNSUPPORTED: [&str; 8] = ["Rnd", "Rndn", "RndSeed", "Read", "Readp", "Open", "Close", "Exit"];

/// Functions and operators of other languages, in lower case, and our way to say the same.
const FOREIGN: [(&[&str], &str); 9] = [
    (&["ln"], "Log(x)"),
    (&["log10", "log2"], "Log(x)/Log(base)"),
    (&["mod", "rem"], "a % b"),
    (&["div"], "Floor(a/b)"),
    (&["pow", "power", "sqr"], "a^b"),
    (&["card", "len", "length", "size"], "#i"),
    (&["alldifferent", "all_different"], "alldiff{i} x"),
    (&["implies"], "a -> b"),
    (&["iff"], "a <-> b"),
];

fn ours_for(word: &str) -> Option<&'static str> {
    let word = word.to_lowercase();
    FOREIGN.iter().find(|(words, _)| words.contains(&&*word)).map(|(_, ours)| *ours)
}

impl Parser<'_> {
    /// The arguments of the function `word`, from the opening bracket on.
    pub(super) fn call(&mut self, word: &str, span: Span) -> Result<Kind> {
        if matches!(word, "sum" | "prod" | "forall" | "exist" | "argmin" | "argmax") {
            let hint = format!("write the indices in braces, as in `{word}{{i}} x[i]`");
            return Err(self.unexpected("`{`").with_hint(hint));
        }
        if UNSUPPORTED.contains(&word) {
            return Err(self.unsupported(span, &format!("`{word}`")));
        }
        if let Some(construct) = Construct::named(word) {
            return self.construct(construct, span);
        }
        let builtin = Builtin::named(word).ok_or_else(|| self.unknown_function(word, span))?;
        self.expect(Token::Open, "`(`")?;
        let arguments = self.separated(Token::Close, Self::expression)?;
        builtin
            .check_arguments(arguments.len())
            .map_err(|wanted| self.source.error(span, format!("`{word}` takes {wanted}")))?;
        Ok(Kind::Call(builtin, arguments))
    }

    fn construct(&mut self, construct: Construct, span: Span) -> Result<Kind> {
        let usage = format!("write it as in `{}`", construct.example());
        self.expect(Token::Open, "`(`")?;
        let arguments = self.separated(Token::Close, |parser| match parser.peek() {
            Token::OpenSquare => Err(parser.unexpected("a list by index").advise(&usage)),
            _ => parser.listed(),
        })?;
        let are_lists = arguments.iter().map(|argument| !argument.indices.binders.is_empty());
        if !are_lists.eq(construct.lists().iter().copied()) {
            let message = format!("these are not the arguments of `{}`", construct.name());
            return Err(self.source.error(self.since(span), message).advise(&usage));
        }
        Ok(Kind::Construct(construct, arguments))
    }

    /// An argument, which an index list before it makes a list.
    pub(super) fn listed(&mut self) -> Result<Listed> {
        let indices = self.optional_indices()?;
        let body = self.nested(indices.binders.len(), Self::expression)?;
        Ok(Listed { indices, body })
    }

    /// For an operand that is followed by another.
    pub(super) fn hint_for_no_operator(&self) -> Option<String> {
        let before = self.source.slice(self.tokens[self.position.saturating_sub(1)].1);
        if before == "if" {
            return Some("write `if(c, a, b)` for a value, or `c -> a` for a formula".to_owned());
        }
        let may_be_a_product = matches!(self.peek(), Token::Name | Token::Open);
        match ours_for(self.word()) {
            Some(ours) if !self.may_be_declared(self.word()) => Some(format!("write `{ours}`")),
            _ => may_be_a_product.then(|| "a product needs its `*`, as in `2*x`".to_owned()),
        }
    }

    fn unknown_function(&self, word: &str, span: Span) -> Error {
        let names = || Builtin::names().chain(Construct::ALL.map(Construct::name));
        let hint = match ours_for(word) {
            _ if self.may_be_declared(word) => {
                "subscripts go in square brackets, and a product needs its `*`".to_owned()
            }
            Some(ours) => format!("write `{ours}`"),
            None => did_you_mean(word, names().chain(AGGREGATES))
                .unwrap_or_else(|| format!("the functions are {}", joined(names(), ", "))),
        };
        self.source.error(span, format!("the function `{word}` is not supported")).with_hint(hint)
    }

    pub(super) fn unknown_aggregate(&self, word: &str, span: Span) -> Error {
        let hint = match (Construct::named(word), did_you_mean(word, AGGREGATES)) {
            (Some(construct), _) => format!("write it as in `{}`", construct.example()),
            (None, Some(guess)) => guess,
            _ if self.may_be_declared(word) => {
                format!("subscripts go in square brackets: `{word}[i]`")
            }
            _ => format!("those are {}", joined(AGGREGATES, ", ")),
        };
        self.source.error(span, format!("`{word}` is not an operator over indices")).with_hint(hint)
    }

    /// Names are bound later, so this goes by how the word stands elsewhere in the text: at the
    /// start of a declaration, or as an index. A lone formula has its declarations elsewhere.
    fn may_be_declared(&self, word: &str) -> bool {
        let text = |token: &(Token, Span)| self.source.slice(token.1);
        let declares = |pair: &[(Token, Span)]| {
            let is_start = matches!(pair[0].0, Token::Semicolon | Token::OpenBrace)
                || matches!(text(&pair[0]), "set" | "parameter" | "variable" | "expression");
            is_start && text(&pair[1]) == word
        };
        text(&self.tokens[0]) != "model" || self.tokens.windows(2).any(declares)
    }
}
