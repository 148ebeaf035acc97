//! Tells a heading from a variable that is spelt like one, by what has been read so far.
//!
//! ```text
//! Generals
//!  x bin      \ a variable, if the rows above had one called `bin`
//! bin         \ a heading, since it is at the very start of its line
//!  y
//! ```
//!
//! The keywords are not reserved, so `gen` or `end` may be a variable: `end <= 5` heads nothing.

use super::Reader;
use crate::base::error::Result;
use crate::input::format::lp_tokens::{Token, Word, is_infinity};

impl Reader<'_> {
    /// The section that starts here, and its heading's number of words.
    pub(super) fn section(&self) -> Option<(Section, usize)> {
        let (section, length) = heading(self.rest(0))?;
        let is_variable = length == 1 && self.is_variable_here(section);
        (!is_variable).then_some((section, length))
    }

    /// Steps over a heading, and tells whether there was one.
    pub(super) fn enter_section(&mut self) -> Result<bool> {
        let Some((section, length)) = self.section() else { return Ok(false) };
        let span = self.span(0).to(self.span(length - 1));
        let title = self.source.slice(span);
        if section == Section::Unsupported {
            return Err(self.source.error(span, format!("the section `{title}` is not supported")));
        }
        if self.current.lists_variables()
            && section != Section::End
            && self.problem.has_column(title)
        {
            let message = format!("`{title}` could be the variable of that name, or a heading");
            let advice =
                "indent it if it is the variable; if it is a heading, write it in capitals";
            return Err(self.source.error(span, message).advise(advice));
        }
        self.current = section;
        self.heading = self.position..self.position + length;
        self.position += length;
        Ok(true)
    }

    /// Whether an expression starts here, where the objective may also be empty.
    pub(super) fn starts_expression(&self) -> bool {
        match self.section() {
            None => matches!(self.token(0), Token::Name | Token::Number),
            Some((section, 1)) => {
                self.current != Section::Objective || self.keyword_starts_objective(section)
            }
            Some(_) => false,
        }
    }

    /// Whether a word that could head this section is instead the objective's first variable.
    fn keyword_starts_objective(&self, section: Section) -> bool {
        if matches!(heading(self.rest(1)), Some((Section::Constraints, _))) {
            return true;
        }
        match section {
            Section::End => false,
            Section::Constraints => match self.token(1) {
                Token::Sign(sign) => sign == 1.0 || !self.starts_line(0),
                _ => false,
            },
            _ => !self.starts_line(0),
        }
    }

    /// For a word that could head this section.
    fn is_variable_here(&self, section: Section) -> bool {
        if section == Section::End && self.token(1) == Token::End {
            return false;
        }
        let starts_row = section == Section::Constraints
            && self.current != Section::Objective
            && matches!(self.token(1), Token::Sign(_));
        let starts_free_bound =
            self.current == Section::Bounds && self.text(1).eq_ignore_ascii_case("free");
        if (starts_row || starts_free_bound) && !self.starts_line(1) {
            return true;
        }
        if !self.problem.has_column(self.text(0)) {
            return false;
        }
        // Of a keyword and a variable that are spelt alike, the keyword is the one at the very
        // start of a line. But some programs list their variables flush too.
        let is_flush = self.source.text[..self.span(0).start].ends_with('\n');
        !is_flush || (self.current.lists_variables() && self.is_unlikely_heading(section))
    }

    /// Whether a heading of this section would be odd here, in a list of variables.
    fn is_unlikely_heading(&self, section: Section) -> bool {
        let is_out_of_place = section == self.current
            || matches!(section, Section::End | Section::Constraints | Section::Unsupported);
        let last_heading = self.words[self.heading.start].text;
        let changes_case = starts_in_lower_case(self.text(0)) != starts_in_lower_case(last_heading);
        let ends_empty_list = self.position == self.heading.end;
        let starts_empty_list =
            heading(self.rest(1)).is_some() && !self.problem.has_column(self.text(1));
        is_out_of_place || changes_case || ends_empty_list || starts_empty_list
    }
}

fn starts_in_lower_case(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_lowercase())
}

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
