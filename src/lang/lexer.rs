//! Text to tokens. The typographic forms that a page or a word processor leaves behind read as plain ones.

use logos::{Lexer, Logos};

use crate::base::error::{Error, Result};
use crate::base::source::{Source, Span};

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[\s\u{feff}\u{200b}\u{2060}]+")]
#[rustfmt::skip]
pub enum Token {
    #[regex(r"\p{L}[\p{L}\p{M}\p{Nd}_]*")] Name,
    #[regex(r"[0-9]+|\.[0-9]+", finish_number)] Number,
    #[regex(r"'([^'\\\n]|\\.)*'")]
    #[regex(r"[‘’‚]([^'‘’\\\n]|\\.)*['‘’]")] Text,
    #[regex(r#""[^"]*""#)]
    #[regex(r#"[“”„][^"“”]*["“”]"#)] Description,
    #[regex(r"(--|//)[^\n]*", allow_greedy = true)]
    #[token("/*", finish_comment)] Comment,
    #[token("(")] Open,
    #[token(")")] Close,
    #[token("[")] OpenSquare,
    #[token("]")] CloseSquare,
    #[token("{")] OpenBrace,
    #[token("}")] CloseBrace,
    #[token(",")] Comma,
    #[token(";")] Semicolon,
    #[token(":")] Colon,
    #[token(":=")] Define,
    #[token(".")] Dot,
    #[token("..")] Range,
    #[token("|")] Bar,
    #[token("#")] Hash,
    #[token("^")] Caret,
    #[token("&")] Ampersand,
    #[regex("[~¬]")] Tilde,
    #[token("+")] Plus,
    #[regex("[-−–]")] Minus,
    #[regex("[*×·]")] Star,
    #[token("/")] Slash,
    #[token("%")] Percent,
    #[token("=")] Eq,
    #[regex("<>|≠")] Ne,
    #[token("<")] Lt,
    #[regex("<=|≤")] Le,
    #[token(">")] Gt,
    #[regex(">=|≥")] Ge,
    #[regex("[-−–]>|→")] Implies,
    #[regex("<[-−–]>|↔")] Iff,
    #[regex(r"==|!=|!|=<|=>|<=>|&&|\|\||/\\|\\/|\*\*")] Foreign,
    End,
}

/// Our spelling of a [`Token::Foreign`], which is an operator of another language.
fn translated(operator: &str) -> &'static str {
    match operator {
        "==" => "`=`",
        "!=" => "`<>`",
        "!" => "`~` or `not`",
        "=<" => "`<=`",
        "=>" => "`->` for implies, or `>=`",
        "<=>" => "`<->`",
        "&&" | "/\\" => "`and`",
        "||" | "\\/" => "`or`",
        _ => "`^`",
    }
}

/// Takes the fraction and the exponent, but not the first dot of `1..20`.
fn finish_number(lexer: &mut Lexer<Token>) {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    if let Some(fraction) = lexer.remainder().strip_prefix('.').filter(|rest| !rest.starts_with('.')) {
        lexer.bump(1 + digits(fraction));
    }
    if let Some(exponent) = lexer.remainder().strip_prefix(['e', 'E']) {
        let unsigned = exponent.strip_prefix(['+', '-', '−']).unwrap_or(exponent);
        if digits(unsigned) > 0 {
            lexer.bump(1 + exponent.len() - unsigned.len() + digits(unsigned));
        }
    }
}

fn finish_comment(lexer: &mut Lexer<Token>) -> bool {
    lexer.remainder().find("*/").map(|length| lexer.bump(length + 2)).is_some()
}

pub fn tokens(source: &Source) -> Result<Vec<(Token, Span)>> {
    let mut tokens = Vec::new();
    for (token, range) in Token::lexer(&source.text).spanned() {
        match token {
            Ok(Token::Comment) => {}
            Ok(Token::Foreign) => {
                let operator = &source.text[range.clone()];
                let error = source.error(range.into(), format!("`{operator}` is not an operator here"));
                return Err(error.with_hint(format!("write {}", translated(operator))));
            }
            Ok(token) => tokens.push((token, range.into())),
            Err(()) => {
                let first = source.text.get(range.start..).and_then(|rest| rest.chars().next());
                let message = match first.unwrap_or('?') {
                    '\'' | '‘' | '’' => "this text has no closing quote on its line".to_owned(),
                    '"' | '“' | '”' => "this description has no closing quote".to_owned(),
                    '/' => "this comment has no closing `*/`".to_owned(),
                    other => format!("unexpected character {other:?}"),
                };
                return Err(source.error(range.into(), message));
            }
        }
    }
    let end = tokens.last().map_or(0, |(_, span): &(Token, Span)| span.end);
    tokens.push((Token::End, (end..end).into()));
    Ok(tokens)
}

/// A warning for each comment that LPL would obey, such as `/*$I 'rules.inc' */`.
pub fn ignored_directives(source: &Source) -> Vec<Error> {
    if !source.text.contains('$') {
        return Vec::new();
    }
    let comments = Token::lexer(&source.text).spanned().filter(|(token, _)| *token == Ok(Token::Comment));
    let warning = |(_, range): (_, std::ops::Range<usize>)| {
        let comment = source.text[range.clone()].trim_start_matches(['/', '*', '-']).trim_start();
        let mut directive = comment.strip_prefix('$')?.chars();
        let letter = directive.next().filter(char::is_ascii_alphabetic)?;
        if directive.next().is_some_and(char::is_alphabetic) {
            return None;
        }
        let effect =
            if letter.eq_ignore_ascii_case(&'i') { "no file is included" } else { "it has no effect" };
        Some(
            source
                .error(range.into(), format!("the directive `${letter}` is read as a comment, so {effect}")),
        )
    };
    comments.filter_map(warning).collect()
}

/// The contents of a [`Token::Text`].
pub fn unquote(quoted: &str) -> String {
    let mut inner = quoted.chars();
    inner.next();
    inner.next_back();
    let mut text = String::new();
    while let Some(c) = inner.next() {
        match (c == '\\').then(|| inner.next()).flatten() {
            Some('n') => text.push('\n'),
            Some('t') => text.push('\t'),
            Some(escaped @ ('\\' | '\'' | '’')) => text.push(escaped),
            Some(other) => text.extend([c, other]),
            None => text.push(c),
        }
    }
    text
}
