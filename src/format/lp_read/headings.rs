//! Tells a heading from a variable that is spelt like one, by what has been read so far.
//!
//! ```text
//! Generals
//!  x bin      \ a variable, if the rows above had one called `bin`
//! bin         \ a heading, since it is at the very start of its line
//!  y
//! ```

use super::Reader;
use crate::base::error::Result;
use crate::format::lp_sections::{Section, heading};
use crate::format::lp_tokens::Token;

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
