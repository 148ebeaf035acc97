//! A line in; out come its fields, without any comment, and the section that it starts.

use super::Reader;
use crate::base::error::Result;

/// Where the six fields of fixed MPS start and end, in columns from 0.
const FIELDS: [(usize, usize); 6] = [(1, 3), (4, 12), (14, 22), (24, 36), (39, 47), (49, 61)];
/// Fixed MPS ignores what stands past this many columns.
const LINE_WIDTH: usize = 72;

pub(super) const SECTIONS: [&str; 14] = [
    "NAME",
    "OBJSENSE",
    "OBJNAME",
    "ROWS",
    "LAZYCONS",
    "USERCUTS",
    "COLUMNS",
    "RHS",
    "RANGES",
    "BOUNDS",
    "SOS",
    "SETS",
    "INDICATORS",
    "ENDATA",
];
const UNSUPPORTED: [&str; 12] = [
    "QUADOBJ",
    "QMATRIX",
    "QSECTION",
    "QCMATRIX",
    "CSECTION",
    "GENCONS",
    "PWLOBJ",
    "PWLNAM",
    "PWLCON",
    "SCENARIOS",
    "DELAYEDROWS",
    "MODELCUTS",
];

impl<'a> Reader<'a> {
    pub(super) fn free_fields(&self, line: &'a str) -> Vec<&'a str> {
        self.without_comment(line, line.split_whitespace().collect())
    }

    pub(super) fn fixed_fields(&self, line: &'a str) -> Result<Vec<&'a str>> {
        match cut_by_position(line) {
            Some(fields) => Ok(self.without_comment(line, fields)),
            None => Err(self.error(line, "this line is not in fixed columns")),
        }
    }

    /// The section that this line starts, if any. It has at least one field.
    pub(super) fn heading(&self, line: &str, fields: &[&str]) -> Option<&'static str> {
        let may_be_heading = fields.len() == 1
            || (line.starts_with("LAZYCONS") && fields.len() == 2)
            || (is_flush(line) && matches!(self.section, "" | "NAME" | "OBJSENSE"));
        if !may_be_heading {
            return None;
        }
        SECTIONS.into_iter().find(|name| name.eq_ignore_ascii_case(fields[0]))
    }

    pub(super) fn refuse_unsupported_section(&self, line: &str) -> Result<()> {
        let word = flush_word(line);
        if UNSUPPORTED.contains(&word) {
            return Err(self.error(word, format!("the section `{word}` is not supported")));
        }
        Ok(())
    }

    fn without_comment(&self, line: &str, mut fields: Vec<&'a str>) -> Vec<&'a str> {
        if line.contains('$')
            && let Some(place) =
                (0..fields.len()).find(|&place| self.starts_comment(line, &fields, place))
        {
            fields.truncate(place);
        }
        fields
    }

    /// A comment runs from a field that starts with `$`, unless that field is a name.
    fn starts_comment(&self, line: &str, fields: &[&str], place: usize) -> bool {
        let field = fields[place];
        let is_new_name = match self.section {
            "ROWS" | "LAZYCONS" | "USERCUTS" | "BOUNDS" => place == 1,
            "COLUMNS" | "RHS" | "RANGES" => {
                place == 0 && fields.len() > 1 && self.targets.contains_key(fields[1])
            }
            _ => place == 1 && is_flush(line),
        };
        let is_name =
            is_new_name || self.targets.contains_key(field) || self.problem.has_column(field);
        field == "$" || (field.starts_with('$') && !is_name)
    }
}

/// The word at the very start of a line, which is empty if the line is indented.
pub(super) fn flush_word(line: &str) -> &str {
    line.split(char::is_whitespace).next().unwrap_or("")
}

fn is_flush(line: &str) -> bool {
    !line.starts_with(char::is_whitespace)
}

/// The fields that are not empty, if everything between and after them is blank.
fn cut_by_position(line: &str) -> Option<Vec<&str>> {
    let piece =
        |from: usize, to: usize| line.get(from.min(line.len())..to.min(line.len())).map(str::trim);
    let mut fields = Vec::new();
    let mut position = 0;
    for (from, to) in FIELDS {
        let gap = piece(position, from)?;
        if !gap.is_empty() {
            return None;
        }
        let field = piece(from, to)?;
        if !field.is_empty() {
            fields.push(field);
        }
        position = to;
    }
    piece(position, LINE_WIDTH)?.is_empty().then_some(fields)
}
