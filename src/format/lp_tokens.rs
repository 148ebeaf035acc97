//! The text of an LP file in, its tokens out.

use logos::{Lexer, Logos};

use crate::base::source::Source;
use crate::model::Relation;

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"\s+")]
pub enum Token {
    /// Brackets may be part of it, as in `x[1,2]`.
    #[regex(r"[^\s0-9.,+\-−*^:<>=≤≥\\\[\]]([^\s+\-−*^:<>=≤≥\\\[\]]|\[[^\s\[\]]*\])*")]
    Name,
    #[regex(r"([0-9]+\.?[0-9]*|\.[0-9]+)(,[0-9]+)?([eE][+-]?[0-9]+)?")]
    Number,
    #[token("+", |_| 1.0)]
    #[regex("[-−]", |_| -1.0)]
    Sign(f64),
    #[regex("<=?|=<|≤", |_| Relation::Le)]
    #[regex(">=?|=>|≥", |_| Relation::Ge)]
    #[regex("==?", |_| Relation::Eq)]
    Relation(Relation),
    #[token(":")]
    Colon,
    #[token("*")]
    Star,
    #[token("->")]
    Arrow,
    #[regex(r"[\[\]^]")]
    Quadratic,
    #[token("\\", finish_comment)]
    #[token("/*", finish_c_comment)]
    Comment,
    #[token("<->")]
    OtherArrow,
    /// Text that is no token.
    Stray,
    End,
}

#[derive(Clone, Copy)]
pub struct Word<'a> {
    pub token: Token,
    pub text: &'a str,
    /// Only blanks and comments stand before it on its line.
    pub starts_line: bool,
}

/// The last is [`Token::End`].
pub fn words(source: &Source) -> Vec<Word<'_>> {
    let mut words = Vec::new();
    let mut previous_end = None;
    for (token, range) in Token::lexer(&source.text).spanned() {
        let token = token.unwrap_or(Token::Stray);
        if token == Token::Comment {
            continue;
        }
        let starts_line =
            previous_end.is_none_or(|end| source.slice((end..range.start).into()).contains('\n'));
        previous_end = Some(range.end);
        words.push(Word { token, text: source.slice(range.into()), starts_line });
    }
    let end = source.text.trim_end().len();
    words.push(Word { token: Token::End, text: &source.text[end..end], starts_line: true });
    words
}

/// The first word outside comments.
pub fn first_word(text: &str) -> Option<&str> {
    let (_, range) =
        Token::lexer(text).spanned().find(|(token, _)| *token != Ok(Token::Comment))?;
    text.get(range)
}

pub fn is_infinity(word: &str) -> bool {
    word.eq_ignore_ascii_case("inf") || word.eq_ignore_ascii_case("infinity")
}

/// A comment ends with its line, unless it is a block.
fn finish_comment(lexer: &mut Lexer<Token>) {
    let rest = lexer.remainder();
    let line_length = rest.find('\n').unwrap_or(rest.len());
    let length = block_length(rest, line_length).unwrap_or(line_length);
    lexer.bump(length);
}

/// A comment that starts `\*` runs on to `*\`, if no other comment starts before that on a later
/// line. `rest` follows the first backslash.
fn block_length(rest: &str, line_length: usize) -> Option<usize> {
    let inner = rest.strip_prefix('*')?;
    for (at, _) in inner.match_indices('\\') {
        let place_in_rest = at + 1;
        if inner[..at].ends_with('*') {
            return Some(place_in_rest + 1);
        }
        if place_in_rest >= line_length {
            return None;
        }
    }
    None
}

/// Tells whether the comment is closed.
fn finish_c_comment(lexer: &mut Lexer<Token>) -> bool {
    let Some(length) = lexer.remainder().find("*/") else { return false };
    lexer.bump(length + "*/".len());
    true
}
