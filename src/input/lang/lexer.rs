//! Text to tokens, each with its span, for the parser. The typographic forms that a page or a word
//! processor leaves behind read as plain ones.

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
    if let Some(fraction) = lexer.remainder().strip_prefix('.')
        && !fraction.starts_with('.')
    {
        lexer.bump(1 + leading_digits(fraction));
    }
    if let Some(exponent) = lexer.remainder().strip_prefix(['e', 'E']) {
        let unsigned = exponent.strip_prefix(['+', '-', '−']).unwrap_or(exponent);
        let sign_length = exponent.len() - unsigned.len();
        let digits = leading_digits(unsigned);
        if digits > 0 {
            lexer.bump(1 + sign_length + digits);
        }
    }
}

fn leading_digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

/// Takes the rest of a `/*` comment, and says whether it is closed.
fn finish_comment(lexer: &mut Lexer<Token>) -> bool {
    let Some(length) = lexer.remainder().find("*/") else { return false };
    lexer.bump(length + "*/".len());
    true
}

/// The tokens without the comments. The last is [`Token::End`].
pub fn tokens(source: &Source) -> Result<Vec<(Token, Span)>> {
    let mut tokens: Vec<(Token, Span)> = Vec::new();
    for (token, range) in Token::lexer(&source.text).spanned() {
        let span = Span::from(range);
        match token {
            Ok(Token::Comment) if is_an_include(source.slice(span)) => {
                let message = "the directive `$I` includes a file, and a model cannot read files";
                return Err(source.error(span, message).advise("paste that file's text here"));
            }
            Ok(Token::Comment) => {}
            Ok(Token::Foreign) => return Err(foreign_operator(source, span)),
            Ok(token) => tokens.push((token, span)),
            Err(()) => return Err(unreadable(source, span)),
        }
    }
    let end = tokens.last().map_or(0, |(_, span)| span.end);
    tokens.push((Token::End, (end..end).into()));
    Ok(tokens)
}

pub fn is_name(text: &str) -> bool {
    Token::lexer(text).eq([Ok(Token::Name)])
}

fn foreign_operator(source: &Source, span: Span) -> Error {
    let operator = source.slice(span);
    let error = source.error(span, format!("`{operator}` is not an operator here"));
    error.with_hint(format!("write {}", translated(operator)))
}

fn unreadable(source: &Source, span: Span) -> Error {
    let first = source.text.get(span.start..).and_then(|rest| rest.chars().next());
    let message = match first.unwrap_or('?') {
        '\'' | '‘' | '’' => "this text has no closing quote on its line".to_owned(),
        '"' | '“' | '”' => "this description has no closing quote".to_owned(),
        '/' => "this comment has no closing `*/`".to_owned(),
        other => format!("unexpected character {other:?}"),
    };
    source.error(span, message)
}

/// LPL obeys a comment such as `/*$I 'rules.inc' */`.
fn is_an_include(comment: &str) -> bool {
    let contents = comment.trim_matches(['/', '*', '-']).trim();
    let Some(file) = contents.strip_prefix("$I").or(contents.strip_prefix("$i")) else {
        return false;
    };
    let is_quoted = file.trim_start().starts_with(['\'', '"', '‘', '“']);
    is_quoted || (file.starts_with(' ') && file.split_whitespace().count() == 1)
}

/// The contents of a [`Token::Text`].
pub fn unquote(quoted: &str) -> String {
    let mut inner = quoted.chars();
    inner.next();
    inner.next_back();
    let mut text = String::new();
    while let Some(c) = inner.next() {
        if c != '\\' {
            text.push(c);
            continue;
        }
        match inner.next() {
            Some('n') => text.push('\n'),
            Some('t') => text.push('\t'),
            Some(escaped @ ('\\' | '\'' | '’')) => text.push(escaped),
            Some(other) => text.extend([c, other]),
            None => text.push(c),
        }
    }
    text
}
