//! The next words of an LP file in, the section that they head out.
//!
//! The keywords are not reserved, so `gen` or `end` may be a variable: `end <= 5` heads nothing.

use super::lp_tokens::{Token, Word, is_infinity};

const LONGEST_KEYWORD: usize = "semicontinuous".len();
/// How many words after a keyword can tell what it is.
const LOOK_AHEAD: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Section {
    Objective,
    Constraints,
    Bounds,
    General,
    Binary,
    Semicontinuous,
    OrderedSets,
    Unsupported,
    End,
}

impl Section {
    /// Whether it is a list of names.
    pub fn lists_variables(self) -> bool {
        matches!(self, Section::General | Section::Binary | Section::Semicontinuous)
    }
}

/// The section that these words spell, and how many of them it takes. A keyword in use as a name
/// is none.
pub fn heading(words: &[Word]) -> Option<(Section, usize)> {
    let (first, rest) = words.split_first()?;
    if first.token != Token::Name || first.text.len() > LONGEST_KEYWORD {
        return None;
    }
    let keyword = first.text.to_ascii_lowercase();
    if let Some(found) = heading_of_several_words(&keyword, rest) {
        return Some(found);
    }
    let section = heading_of_one_word(&keyword)?;
    if is_used_as_name(section, rest) { None } else { Some((section, 1)) }
}

fn heading_of_several_words(keyword: &str, rest: &[Word]) -> Option<(Section, usize)> {
    let line = rest_of_line(rest);
    let follows = |place: usize, text: &str| is_word(line, place, text);
    match keyword {
        "subject" if is_word(rest, 0, "to") => Some((Section::Constraints, 2)),
        "such" if is_word(rest, 0, "that") => Some((Section::Constraints, 2)),
        // A lazy constraint binds like any other, and a cut is promised to change nothing.
        "lazy" if follows(0, "constraints") => {
            // Gurobi adds a level of laziness.
            let has_level = matches!(line, [_, level] if level.token == Token::Number);
            Some((Section::Constraints, if has_level { 3 } else { 2 }))
        }
        "user" if follows(0, "cuts") => Some((Section::Constraints, 2)),
        "semi" if follows(0, "-") && follows(1, "continuous") => Some((Section::Semicontinuous, 3)),
        "semi" if follows(0, "-") && follows(1, "integer") => Some((Section::Unsupported, 3)),
        "general" | "gen" if follows(0, "constraints") || follows(0, "constraint") => {
            Some((Section::Unsupported, 2))
        }
        _ => None,
    }
}

fn heading_of_one_word(keyword: &str) -> Option<Section> {
    match keyword {
        "st" | "s.t." | "st." => Some(Section::Constraints),
        "bounds" | "bound" => Some(Section::Bounds),
        "general" | "generals" | "gen" | "integer" | "integers" | "int" => Some(Section::General),
        "binary" | "binaries" | "bin" => Some(Section::Binary),
        "semi" | "semis" | "semicontinuous" => Some(Section::Semicontinuous),
        "sos" | "sos1" | "sos2" => Some(Section::OrderedSets),
        "pwl" | "pwlobj" | "gencons" | "scenario" | "semiinteger" => Some(Section::Unsupported),
        "end" => Some(Section::End),
        _ => None,
    }
}

/// Whether the words after this section's keyword make it a label or a variable.
fn is_used_as_name(section: Section, rest: &[Word]) -> bool {
    let line = rest_of_line(rest);
    match rest.first().map(|word| word.token) {
        Some(Token::Colon | Token::Relation(_)) => true,
        // A line may go on after its keyword, as in `st -x + y <= 1` or `bounds -5 <= x`.
        Some(Token::Sign(_)) if !line.is_empty() => match section {
            Section::Constraints => false,
            Section::Bounds => !starts_signed_bound(line),
            _ => true,
        },
        _ => line.len() == 1 && is_word(line, 0, "free") && !section.lists_variables(),
    }
}

/// `-5 <=` or `-inf <=`
fn starts_signed_bound(line: &[Word]) -> bool {
    let [_sign, value, relation] = line else { return false };
    (value.token == Token::Number || is_infinity(value.text))
        && matches!(relation.token, Token::Relation(_))
}

/// The words before the next line starts, up to [`LOOK_AHEAD`] of them.
fn rest_of_line<'w, 'a>(words: &'w [Word<'a>]) -> &'w [Word<'a>] {
    let count = words.iter().take(LOOK_AHEAD).take_while(|word| !word.starts_line).count();
    &words[..count]
}

fn is_word(words: &[Word], place: usize, text: &str) -> bool {
    words.get(place).is_some_and(|word| word.text.eq_ignore_ascii_case(text))
}
