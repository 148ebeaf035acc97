//! The text of an LP file in, its tokens out.

use logos::{Lexer, Logos};

use crate::base::source::Source;
use crate::model::Relation;

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"\s+")]
#[rustfmt::skip]
pub enum Token {
    #[regex(r"[^\s0-9.,+\-−*^:<>=≤≥\\\[\]]([^\s+\-−*^:<>=≤≥\\\[\]]|\[[^\s\[\]]*\])*")] Name,
    #[regex(r"([0-9]+\.?[0-9]*|\.[0-9]+)(,[0-9]+)?([eE][+-]?[0-9]+)?")] Number,
    #[token("+", |_| 1.0)] #[regex("[-−]", |_| -1.0)] Sign(f64),
    #[regex("<=?|=<|≤", |_| Relation::Le)] #[regex(">=?|=>|≥", |_| Relation::Ge)] #[regex("==?", |_| Relation::Eq)] Relation(Relation),
    #[token(":")] Colon,
    #[token("*")] Star,
    #[token("->")] Arrow,
    #[regex(r"[\[\]^]")] Quadratic,
    #[token("\\", finish_comment)] #[token("/*", finish_c_comment)] Comment,
    #[token("<->")] OtherArrow,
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
    for (token, range) in
        Token::lexer(&source.text).spanned().filter(|(token, _)| *token != Ok(Token::Comment))
    {
        let starts_line =
            previous_end.is_none_or(|end| source.slice((end..range.start).into()).contains('\n'));
        previous_end = Some(range.end);
        words.push(Word {
            token: token.unwrap_or(Token::Stray),
            text: source.slice(range.into()),
            starts_line,
        });
    }
    let end = source.text.trim_end().len();
    words.push(Word { token: Token::End, text: &source.text[end..end], starts_line: true });
    words
}

/// The first word outside comments.
pub fn first_word(text: &str) -> Option<&str> {
    let (_, range) = Token::lexer(text).spanned().find(|(token, _)| *token != Ok(Token::Comment))?;
    text.get(range)
}

/// A comment ends with its line. One that starts `\*` runs on to `*\`, if no other comment starts before that.
fn finish_comment(lexer: &mut Lexer<Token>) {
    let rest = lexer.remainder();
    let line = rest.find('\n').unwrap_or(rest.len());
    let block = rest.strip_prefix('*').and_then(|inner| {
        let is_last = |at: usize| inner[..at].ends_with('*') || at + 1 >= line;
        let mark = inner.match_indices('\\').map(|(at, _)| at).find(|&at| is_last(at))?;
        inner[..mark].ends_with('*').then_some(mark + 2)
    });
    lexer.bump(block.unwrap_or(line));
}

fn finish_c_comment(lexer: &mut Lexer<Token>) -> bool {
    lexer.remainder().find("*/").map(|length| lexer.bump(length + 2)).is_some()
}
