//! The user's own program as one more method: its command line, and what it printed as a run.

use crate::base::text::abridged;
use crate::model::Status;
use crate::solve::{Cost, Method, Run};

/// A message quotes this many characters of what it printed.
const QUOTED: usize = 100;

#[derive(Clone, Debug)]
pub struct Program {
    /// Each may have `{n}`, or a parameter's name in braces. No shell reads them.
    pub words: Vec<String>,
}

/// How a program ended, with the last line that it printed.
pub enum Ending {
    Answered(String),
    /// With its status, and the last line on stderr.
    Failed(String, String),
    OutOfTime,
}

impl Program {
    /// Splits a command at the blanks outside quotes. A backslash stays, as in `C:\tools\own.exe`,
    /// unless it protects a blank or a quote. `None` if a quote is open, or there is no word.
    pub fn of_command(command: &str) -> Option<Self> {
        let mut words = Vec::new();
        let mut word: Option<String> = None;
        let mut quote = None;
        let mut characters = command.chars().peekable();
        while let Some(character) = characters.next() {
            let is_protected = |next: &char| match quote {
                Some(quote) => quote == '"' && *next == '"',
                None => matches!(next, ' ' | '"' | '\''),
            };
            match (character, quote) {
                ('\\', _) => {
                    let kept = characters.next_if(is_protected).unwrap_or('\\');
                    word.get_or_insert_default().push(kept);
                }
                ('"' | '\'', None) => {
                    quote = Some(character);
                    word.get_or_insert_default();
                }
                (_, Some(open)) if character == open => quote = None,
                (_, None) if character.is_whitespace() => words.extend(word.take()),
                _ => word.get_or_insert_default().push(character),
            }
        }
        words.extend(word);
        (quote.is_none() && !words.is_empty()).then_some(Self { words })
    }

    /// A value is never searched for further names.
    pub fn words_with(&self, values: &[(String, String)]) -> Vec<String> {
        let piece = |piece: &str| {
            let (name, rest) = piece.split_once('}')?;
            Some(values.iter().find(|known| known.0 == name)?.1.clone() + rest)
        };
        let filled = |word: &String| {
            let mut pieces = word.split('{');
            let first = pieces.next().unwrap_or_default().to_owned();
            pieces.fold(first, |so_far, next| {
                so_far + &piece(next).unwrap_or_else(|| format!("{{{next}"))
            })
        };
        self.words.iter().map(filled).collect()
    }
}

impl Ending {
    pub(super) fn into_run<C: Cost>(self, seconds: f64) -> Run<C> {
        let mut run = Run { seconds, ..Run::blank(Method::Program) };
        match self {
            Ending::Answered(line) => match (C::read(&line), line.to_lowercase().as_str()) {
                (Some(cost), _) => {
                    run.status = Status::Optimal;
                    run.optimum = Some(cost);
                }
                (_, "infeasible") => run.status = Status::Infeasible,
                (_, "unbounded") => run.status = Status::Unbounded,
                (_, "") => run.fault = Some("it prints nothing".to_owned()),
                _ => {
                    run.fault =
                        Some(format!("its last line, `{}`, is no answer", abridged(&line, QUOTED)));
                }
            },
            Ending::Failed(status, line) if line.is_empty() => {
                run.fault = Some(format!("it ends with {status}"));
            }
            Ending::Failed(status, line) => {
                run.fault =
                    Some(format!("it ends with {status}, after `{}`", abridged(&line, QUOTED)));
            }
            Ending::OutOfTime => run.note = Some("out of time".to_owned()),
        }
        run
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_keeps_its_backslashes() {
        let words = |command| Program::of_command(command).map(|program| program.words);
        assert_eq!(
            words(r#"C:\tools\own.exe "\\host\a b" '%d\n' my\ file "say \"no\"" ''"#).unwrap(),
            [r"C:\tools\own.exe", r"\\host\a b", r"%d\n", "my file", r#"say "no""#, ""]
        );
        assert_eq!((words("own 'open"), words("  ")), (None, None));
    }
}
