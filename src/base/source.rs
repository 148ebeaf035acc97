//! A named text, and positions in it.
//!
//! Bytes in any common encoding go in, and one form of text comes out, so that no parser has to
//! care. Parsers keep only [`Span`]s; a line and a column are worked out when there is an error.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use serde::{Deserialize, Serialize};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::error::Error;
use super::file;
use super::limits::Limits;

/// An excerpt shows this many bytes of its line before and after the start of a span.
const CONTEXT: usize = 200;
/// A country of Windows-1252, which the detector then prefers for a text that says little.
const WESTERN: &[u8] = b"fr";
const BYTE_ORDER_MARK: char = '\u{feff}';
/// Old DOS programs end a file with it.
const END_OF_FILE: char = '\u{1a}';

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

/// A text with a name: a model, a picture of a puzzle, or a list of moves.
///
/// Errors name it as their file, and a name that ends in `.lp` or `.mps` tells a model's format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Source {
    pub(crate) name: String,
    pub(crate) text: String,
}

impl Source {
    /// Reads a file in UTF-8, UTF-16 or Windows-1252, which may be gzipped.
    ///
    /// # Errors
    ///
    /// If it cannot be read, or is past the default [`Limit::Bytes`](crate::Limit::Bytes).
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::read_within(path.as_ref(), &Limits::default())
    }

    pub(crate) fn read_within(path: &Path, limits: &Limits) -> Result<Self, Error> {
        Ok(Self::decode(&path.to_string_lossy(), &file::read(path, limits)?))
    }

    /// What errors call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text, with `\n` at the end of each line.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Reads bytes in UTF-8, in UTF-16 with its mark, or in an encoding such as Windows-1252.
    pub(crate) fn decode(name: &str, bytes: &[u8]) -> Self {
        Self::new(name, &to_unicode(bytes))
    }

    /// A text that is at hand. It may have any line ending.
    pub fn new(name: &str, text: &str) -> Self {
        let mut text =
            text.trim_start_matches(BYTE_ORDER_MARK).trim_end_matches(END_OF_FILE).to_owned();
        if text.contains('\r') {
            text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
        }
        if !text.is_ascii() && !is_nfc(&text) {
            text = text.nfc().collect();
        }
        // A Markdown fence, copied along from a page, becomes empty lines.
        if let Some(fenced) = inside_fence(&text) {
            text = format!("\n{fenced}");
        }
        Self { name: name.to_owned(), text }
    }

    pub(crate) fn slice(&self, span: Span) -> &str {
        self.text.get(span.start..span.end).unwrap_or_default()
    }

    /// The span of a piece that was cut from this text.
    pub(crate) fn span_of(&self, piece: &str) -> Span {
        let start = (piece.as_ptr() as usize).saturating_sub(self.text.as_ptr() as usize);
        (start..start + piece.len()).into()
    }

    pub(crate) fn error(&self, span: Span, message: impl Into<String>) -> Error {
        self.locate(Error::invalid(message), span)
    }

    pub(crate) fn locate(&self, error: Error, span: Span) -> Error {
        let text = &self.text;
        let start = text.floor_char_boundary(span.start);
        let line_start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let line_end = text[start..].find('\n').map_or(text.len(), |length| start + length);
        let from = text.floor_char_boundary(line_start.max(start.saturating_sub(CONTEXT)));
        let to = text.floor_char_boundary(line_end.min(start + CONTEXT));
        let end = text.floor_char_boundary(span.end.clamp(start, to));
        let underlined = (start - from)..(end - from);
        let place = Place {
            line: text[..start].bytes().filter(|&byte| byte == b'\n').count() + 1,
            column: text[line_start..start].chars().count() + 1,
            excerpt: Some((text[from..to].to_owned(), underlined)),
        };
        error.at(&self.name, place)
    }
}

/// The lines between the two fences, if the whole text is a block of code in Markdown.
fn inside_fence(text: &str) -> Option<&str> {
    let block = text.strip_prefix("```")?.trim_end().strip_suffix("```")?;
    let (_language, lines) = block.split_once('\n')?;
    Some(lines)
}

fn to_unicode(bytes: &[u8]) -> Cow<'_, str> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(Some(WESTERN), Utf8Detection::Allow).decode(bytes).0
}
