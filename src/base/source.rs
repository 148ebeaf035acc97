//! A named text, and positions in it.

use std::borrow::Cow;
use std::ops::Range;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
use serde::{Deserialize, Serialize};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::error::Error;

/// A range of bytes in a [`Source`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }
}

impl From<Range<usize>> for Span {
    fn from(Range { start, end }: Range<usize>) -> Self {
        Span { start, end }
    }
}

/// A span as a person finds it: line and column from 1, and the text around it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Place {
    pub line: usize,
    pub column: usize,
    /// The line, and the part of it to underline.
    pub excerpt: Option<(String, Range<usize>)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    pub fn new(name: &str, text: &str) -> Self {
        Self::decode(name, text.as_bytes())
    }

    /// Reads UTF-8, UTF-16 or Windows-1252, with any line ending, into composed Unicode with `\n`.
    pub fn decode(name: &str, bytes: &[u8]) -> Self {
        let mut text = to_unicode(bytes).trim_start_matches('\u{feff}').trim_end_matches('\u{1a}').to_owned();
        if text.contains('\r') {
            text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
        }
        if !text.is_ascii() && !is_nfc(&text) {
            text = text.nfc().collect();
        }
        // A Markdown fence, copied along from a page, becomes empty lines.
        if let Some((_, fenced)) =
            text.strip_prefix("```").and_then(|rest| rest.trim_end().strip_suffix("```")?.split_once('\n'))
        {
            text = format!("\n{fenced}");
        }
        Self { name: name.to_owned(), text }
    }

    pub fn slice(&self, span: Span) -> &str {
        self.text.get(span.start..span.end).unwrap_or_default()
    }

    /// The span of a piece that was cut from this text.
    pub fn span_of(&self, piece: &str) -> Span {
        let start = (piece.as_ptr() as usize).saturating_sub(self.text.as_ptr() as usize);
        (start..start + piece.len()).into()
    }

    pub fn error(&self, span: Span, message: impl Into<String>) -> Error {
        self.locate(Error::invalid(message), span)
    }

    pub fn locate(&self, error: Error, span: Span) -> Error {
        const CONTEXT: usize = 200;
        let text = &self.text;
        let start = text.floor_char_boundary(span.start);
        let line_start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let line_end = text[start..].find('\n').map_or(text.len(), |length| start + length);
        let from = text.floor_char_boundary(line_start.max(start.saturating_sub(CONTEXT)));
        let to = text.floor_char_boundary(line_end.min(start + CONTEXT));
        let place = Place {
            line: text[..start].bytes().filter(|&byte| byte == b'\n').count() + 1,
            column: text[line_start..start].chars().count() + 1,
            excerpt: Some((
                text[from..to].to_owned(),
                start - from..text.floor_char_boundary(span.end.clamp(start, to)) - from,
            )),
        };
        error.at(&self.name, place)
    }
}

fn to_unicode(bytes: &[u8]) -> Cow<'_, str> {
    // Without a byte-order mark, UTF-16 shows in the zero halves of its ASCII characters.
    let mostly_zero = |half: usize| {
        let sample = &bytes[..bytes.len().min(400)];
        sample.iter().skip(half).step_by(2).filter(|&&byte| byte == 0).count() * 4 > sample.len()
    };
    let encoding = match Encoding::for_bom(bytes) {
        Some((encoding, _)) => encoding,
        None if mostly_zero(1) => UTF_16LE,
        None if mostly_zero(0) => UTF_16BE,
        None => match std::str::from_utf8(bytes) {
            Ok(text) => return text.into(),
            Err(_) => WINDOWS_1252,
        },
    };
    encoding.decode(bytes).0
}
