//! The words that mean something to the parser, for an editor to colour.

use super::calls::AGGREGATES;
use super::declarations::{ROLES, ROLES_IN_A_PUZZLE, TYPES};
use crate::input::lang::builtins::{Builtin, Construct};

/// Those that no table lists.
const OF_THE_GRAMMAR: &str = "model end minimize maximize solve if then else for do in not default \
    atleast atmost exactly Write Writep Draw puzzle costs when";

pub fn keywords() -> Vec<&'static str> {
    let mut words: Vec<_> = OF_THE_GRAMMAR.split(' ').chain(AGGREGATES).collect();
    words.extend(ROLES.map(|(word, _)| word));
    words.extend(ROLES_IN_A_PUZZLE.map(|(word, _)| word));
    words.extend(TYPES.map(|(word, _)| word));
    words.extend(Builtin::names());
    words.extend(Construct::ALL.map(Construct::name));
    words
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_word_that_the_grammar_looks_for_is_listed() {
        let grammar = [
            include_str!("declarations.rs"),
            include_str!("expressions.rs"),
            include_str!("indices.rs"),
            include_str!("moves.rs"),
            include_str!("operands.rs"),
            include_str!("statements.rs"),
        ];
        let keywords = super::keywords();
        let mut found = 0;
        for text in grammar {
            let pieces: Vec<&str> = text.split('"').collect();
            for around in pieces.windows(3) {
                let is_looked_for = ["_word(", "== "].iter().any(|end| around[0].ends_with(end))
                    || around[2].starts_with(" =>");
                if is_looked_for && around[1].chars().all(char::is_alphabetic) {
                    assert!(keywords.contains(&around[1]), "{}", around[1]);
                    found += 1;
                }
            }
        }
        assert!(found > 30, "{found}");
    }
}
