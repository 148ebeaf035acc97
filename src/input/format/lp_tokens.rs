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
    let only_blanks_separate = is_by_gurobi(&source.text);
    let mut words: Vec<Word> = Vec::new();
    let mut previous_end = None;
    for (token, range) in Token::lexer(&source.text).spanned() {
        let token = token.unwrap_or(Token::Stray);
        if token == Token::Comment {
            continue;
        }
        let is_attached = previous_end == Some(range.start);
        let starts_line =
            previous_end.is_none_or(|end| source.slice((end..range.start).into()).contains('\n'));
        previous_end = Some(range.end);
        let word = Word { token, text: source.slice(range.clone().into()), starts_line };
        match words.last_mut() {
            Some(last) if only_blanks_separate && is_attached && continues_name(last, token) => {
                last.token = Token::Name;
                last.text = source.slice((range.start - last.text.len()..range.end).into());
            }
            _ => words.push(word),
        }
    }
    let end = source.text.trim_end().len();
    words.push(Word { token: Token::End, text: &source.text[end..end], starts_line: true });
    words
}

/// Gurobi says so in a comment at the top. It keeps names such as `NY-LA` as they are, and puts
/// blanks between all tokens.
pub fn is_by_gurobi(text: &str) -> bool {
    let mut comments = text.trim_start().lines().take_while(|line| line.starts_with('\\'));
    comments.any(|line| line.contains("LP format - for model browsing"))
}

/// Whether a token that follows without a blank belongs to the same name, in one of Gurobi's files.
fn continues_name(last: &Word, next: Token) -> bool {
    let starts_a_heading =
        ["semi", "multi"].iter().any(|word| last.text.eq_ignore_ascii_case(word));
    matches!(last.token, Token::Name | Token::Number)
        && !matches!(next, Token::Colon | Token::Relation(_))
        && !starts_a_heading
}

/// False for what is more likely a piece of a formula or a list: `(x`, `y)`, `x,`, `x/2` or `x²`.
pub fn is_sound_name(name: &str) -> bool {
    let closes_only = name.contains([')', '}']) && !name.contains(['(', '{']);
    let before_subscripts = name.split(['(', '[']).next().unwrap_or(name);
    let has_operator = before_subscripts.contains([';', '|', '×', '·', '÷', '–', '—', '²', '³']);
    let has_odd_end = name.starts_with(['(', '{', '/']) || name.ends_with([',', ';']);
    let divisor = name.rsplit_once('/').map(|(_, divisor)| divisor);
    let is_a_quotient = divisor.is_some_and(|text| text.is_empty() || text.parse::<f64>().is_ok());
    !(closes_only || has_operator || has_odd_end || is_a_quotient)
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
