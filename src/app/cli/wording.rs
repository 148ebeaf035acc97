//! The command line's words for what the library points to: flags.

use clap::ValueEnum;

use super::python;
use crate::base::remedy::{Handle, Remedy, Wording};
use crate::base::text::{joined, significant};

const FLAGS: Wording =
    Wording { remedy, handle, choice: |flag, value| format!("--{flag} {value}") };

pub fn for_the_caller() -> Wording {
    if python::is_calling() { python::KEYWORDS } else { FLAGS }
}

fn remedy(remedy: &Remedy) -> String {
    match remedy {
        Remedy::SetEpsilon => {
            "say with --epsilon how far apart counts as different, such as --epsilon 0.001".into()
        }
        Remedy::RaiseEpsilon(least) => {
            format!("give --epsilon a value above {}", significant(*least, 2))
        }
        Remedy::RaiseLimit(limit) => {
            let value = limit.to_possible_value().unwrap_or_default();
            format!("if this size is meant, raise the limit with --limit {}=N", value.get_name())
        }
        Remedy::GiveData(name) => {
            format!("define it with `:=`, or give it with --data FILE or --set {name}=VALUE")
        }
        Remedy::NameTheMatrix => "read a matrix with --data NAME=FILE".into(),
        Remedy::NameTheRelation => "read the pairs into a relation with --data NAME=FILE".into(),
        Remedy::NameTheTable => "to read it into one table, write --data NAME=FILE".into(),
        Remedy::AllowStraySubscripts => {
            "--strict makes this an error; leave the entry out with a condition".into()
        }
        Remedy::InsistOnExact => "--exact always goes on for as long as it takes".into(),
        Remedy::AllowExact => "or leave out --exact never".into(),
        Remedy::NameComparedVariables => {
            "--map NAME=THEIRS says which is which, and --on names the variables to compare".into()
        }
        Remedy::MapVariables(maps) => {
            let flag = |(ours, theirs): &(String, String)| {
                format!("--map {}", quoted(&format!("{ours}={theirs}")))
            };
            format!("{} settles it", joined(maps.iter().map(flag), " "))
        }
        Remedy::RaiseTimeLimit => "or raise --time-limit".into(),
    }
}

/// A student's name for a variable must stay one word when the marker pastes it into a shell.
fn quoted(word: &str) -> String {
    let is_plain =
        word.chars().all(|character| character.is_alphanumeric() || "_=".contains(character));
    if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

fn handle(handle: Handle) -> &'static str {
    match handle {
        Handle::Why => "--why",
        Handle::Everything => "--json",
        Handle::Moves => "--moves FILE",
        Handle::Data => "--set or --data",
        Handle::Logic => "--logic",
        Handle::Method => "--method",
    }
}
