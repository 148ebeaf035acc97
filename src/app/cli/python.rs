//! The Python package's words for what the library points to: keyword arguments.

use crate::app::process::FOR_PYTHON;
use crate::base::remedy::{Handle, Remedy, Wording};
use crate::base::text::{joined, significant};

pub const KEYWORDS: Wording =
    Wording { remedy, handle, choice: |name, value| format!("{name}={value:?}") };

/// The package says so in the environment, which workers inherit.
pub fn is_calling() -> bool {
    std::env::var_os(FOR_PYTHON).is_some()
}

fn remedy(remedy: &Remedy) -> String {
    match remedy {
        Remedy::SetEpsilon => "say how far apart counts as different, such as epsilon=0.001".into(),
        Remedy::RaiseEpsilon(least) => {
            format!("give epsilon a value above {}", significant(*least, 2))
        }
        Remedy::RaiseLimit(limit) => {
            let name = format!("{limit:?}").to_lowercase();
            format!("if this size is meant, raise the limit with limit={{{name:?}: N}}")
        }
        Remedy::GiveData(name) => format!("define it with `:=`, or give data={{{name:?}: ...}}"),
        Remedy::NameTheMatrix | Remedy::NameTheRelation | Remedy::NameTheTable => {
            "to read it into one table, give data={NAME: ...}".into()
        }
        Remedy::AllowStraySubscripts => {
            "strict=True makes this an error; leave the entry out with a condition".into()
        }
        Remedy::InsistOnExact => r#"exact="always" goes on for as long as it takes"#.into(),
        Remedy::AllowExact => r#"or leave out exact="never""#.into(),
        Remedy::NameComparedVariables => {
            "map={NAME: THEIRS} says which is which, and on=[...] which to compare".into()
        }
        Remedy::MapVariables(maps) => {
            let pairs = maps.iter().map(|(ours, theirs)| format!("{ours:?}: {theirs:?}"));
            format!("map={{{}}} settles it", joined(pairs, ", "))
        }
        Remedy::RaiseTimeLimit => "or raise time_limit".into(),
    }
}

fn handle(handle: Handle) -> &'static str {
    match handle {
        Handle::Why => "why=True",
        Handle::Everything => "the result",
        Handle::Moves => "moves=FILE",
        Handle::Data => "data",
        Handle::Logic => "logic",
        Handle::Method => "method",
    }
}
