//! The workbench's words for what the library points to: the controls on its page.

use crate::base::remedy::{Handle, Remedy, Wording};
use crate::base::text::{joined, significant};

/// The page has no control for the choices that a report mentions.
pub const CONTROLS: Wording =
    Wording { remedy, handle, choice: |_, _| "a switch of the command line".into() };

fn remedy(remedy: &Remedy) -> String {
    match remedy {
        Remedy::SetEpsilon => {
            "say under Epsilon how far apart counts as different, such as 0.001".into()
        }
        Remedy::RaiseEpsilon(least) => {
            format!("give Epsilon a value above {}", significant(*least, 2))
        }
        Remedy::RaiseLimit(_) => "if this size is meant, use the command line".into(),
        Remedy::GiveData(name) => {
            format!("define `{name}` with `:=`, or give it under Data, with Add files or Paste")
        }
        Remedy::NameTheMatrix | Remedy::NameTheTable => {
            "under Data, choose the table that it Fills, or Remove it".into()
        }
        Remedy::NameTheRelation => "under Data, choose the relation that it Fills".into(),
        Remedy::AllowStraySubscripts => "leave the entry out with a condition".into(),
        Remedy::InsistOnExact | Remedy::AllowExact => {
            "the command line can go on in exact arithmetic".into()
        }
        Remedy::NameComparedVariables => {
            "Pairs says which is which, as in ship=x, and Compare only which to compare".into()
        }
        Remedy::MapVariables(maps) => {
            let pairs = maps.iter().map(|(ours, theirs)| format!("{ours}={theirs}"));
            format!("`{}` under Pairs settles it", joined(pairs, ", "))
        }
        Remedy::RaiseTimeLimit => "or use the command line, which can take longer".into(),
    }
}

fn handle(handle: Handle) -> &'static str {
    match handle {
        Handle::Why => "Solve without LP relaxation",
        Handle::Everything => "Download CSV",
        Handle::Moves | Handle::Method => "the command line",
        Handle::Data => "Data",
        Handle::Logic => "Logic",
    }
}
