//! Where a section of an LP file starts. Its keywords are not reserved, so `gen` or `end` may be a variable.

use super::lp_tokens::{Token, Word};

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

/// The section that these words spell, and how many of them it takes. A keyword in use as a name is none.
pub fn heading(words: &[Word]) -> Option<(Section, usize)> {
    let first = words.first().filter(|word| word.token == Token::Name && word.text.len() <= 14)?;
    let on_its_line: Vec<&Word> = words[1..].iter().take_while(|word| !word.starts_line).take(3).collect();
    let follows = |place: usize, text: &str| {
        on_its_line.get(place).is_some_and(|word| word.text.eq_ignore_ascii_case(text))
    };
    let next_is = |text: &str| words.get(1).is_some_and(|word| word.text.eq_ignore_ascii_case(text));
    let found = match first.text.to_ascii_lowercase().as_str() {
        "subject" if next_is("to") => return Some((Section::Constraints, 2)),
        "such" if next_is("that") => return Some((Section::Constraints, 2)),
        // A lazy constraint binds like any other, and a cut is promised to change nothing.
        // Gurobi adds a level of laziness.
        "lazy" if follows(0, "constraints") => {
            let has_level = matches!(on_its_line[1..], [level] if level.token == Token::Number);
            return Some((Section::Constraints, 2 + usize::from(has_level)));
        }
        "user" if follows(0, "cuts") => return Some((Section::Constraints, 2)),
        "semi" if follows(0, "-") && follows(1, "continuous") => return Some((Section::Semicontinuous, 3)),
        "semi" if follows(0, "-") && follows(1, "integer") => return Some((Section::Unsupported, 3)),
        "general" | "gen" if follows(0, "constraints") || follows(0, "constraint") => {
            return Some((Section::Unsupported, 2));
        }
        "st" | "s.t." | "st." => Section::Constraints,
        "bounds" | "bound" => Section::Bounds,
        "general" | "generals" | "gen" | "integer" | "integers" | "int" => Section::General,
        "binary" | "binaries" | "bin" => Section::Binary,
        "semi" | "semis" | "semicontinuous" => Section::Semicontinuous,
        "sos" | "sos1" | "sos2" => Section::OrderedSets,
        "pwl" | "pwlobj" | "gencons" | "scenario" | "semiinteger" => Section::Unsupported,
        "end" => Section::End,
        _ => return None,
    };
    let is_name = match words.get(1).map(|word| word.token) {
        Some(Token::Colon | Token::Relation(_)) => true,
        // A line may go on after its keyword, as in `st -x + y <= 1` or `bounds -5 <= x`.
        Some(Token::Sign(_)) if !on_its_line.is_empty() => {
            let starts_a_bound =
                on_its_line.get(2).is_some_and(|word| matches!(word.token, Token::Relation(_)))
                    && (on_its_line[1].token == Token::Number || follows(1, "inf") || follows(1, "infinity"));
            found != Section::Constraints && !(found == Section::Bounds && starts_a_bound)
        }
        _ => follows(0, "free") && on_its_line.len() == 1 && !found.lists_variables(),
    };
    (!is_name).then_some((found, 1))
}
