//! What would get past an error, as data, and how each front end words it.
//!
//! The library knows that a model needs an epsilon. Only the command line knows that this is
//! `--epsilon`.

use serde::{Deserialize, Serialize};

use super::limits::Limit;
use super::text::significant;

/// A change to the settings or the data that would get past an [`Error`](crate::Error).
///
/// Match on it to point at your own program's flag or field. [`Error::hint`](crate::Error::hint)
/// has it in words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Remedy {
    /// Say how far apart counts as different, with [`Options::epsilon`](crate::Options::epsilon).
    SetEpsilon,
    /// Choose an epsilon above this one.
    RaiseEpsilon(f64),
    /// Raise this limit, with [`Options::limit`](crate::Options::limit).
    RaiseLimit(Limit),
    /// Give data for the set or parameter of this name.
    GiveData(String),
    /// Name the table that this matrix fills, with [`Data::table`](crate::Data::table).
    NameTheMatrix,
    /// Name the relation that these pairs fill, in the same way.
    NameTheRelation,
    /// Name the table that this JSON value fills, in the same way.
    NameTheTable,
    /// Switch [`Options::strict`](crate::Options::strict) off, or mend the subscript.
    AllowStraySubscripts,
    /// Choose [`Exact::Always`](crate::Exact::Always).
    InsistOnExact,
    /// Do not choose [`Exact::Never`](crate::Exact::Never).
    AllowExact,
    /// Name the variables to compare, with [`DiffOptions::on`](crate::DiffOptions::on).
    NameComparedVariables,
    /// Say which of a candidate's variables is which, with
    /// [`DiffOptions::map`](crate::DiffOptions::map): the reference's, and then the candidate's.
    MapVariables(Vec<(String, String)>),
    /// Give more time, with [`Options::time_limit`](crate::Options::time_limit).
    RaiseTimeLimit,
}

/// Something that a report's text points its reader to.
#[derive(Clone, Copy, Debug)]
pub enum Handle {
    /// Asks for a conflict.
    Why,
    /// Gives a list that the text has cut short.
    Everything,
    /// Writes a puzzle's moves.
    Moves,
    /// Gives a model its data.
    Data,
    /// Chooses the linearisation.
    Logic,
    /// Chooses a puzzle's methods.
    Method,
}

/// One front end's words for its own controls.
#[derive(Clone, Copy, Debug)]
pub struct Wording {
    pub remedy: fn(&Remedy) -> String,
    pub handle: fn(Handle) -> &'static str,
    /// A setting with a value, such as the method `search`.
    pub choice: fn(&str, &str) -> String,
}

impl Wording {
    /// For a program that uses the library.
    pub const LIBRARY: Self = Self {
        remedy: remedy_in_the_library,
        handle: handle_in_the_library,
        choice: |setting, value| format!("{setting} = {value}"),
    };

    pub fn remedy(&self, remedy: &Remedy) -> String {
        (self.remedy)(remedy)
    }

    pub fn handle(&self, handle: Handle) -> &'static str {
        (self.handle)(handle)
    }

    pub fn choice(&self, setting: &str, value: &str) -> String {
        (self.choice)(setting, value)
    }
}

impl Default for Wording {
    fn default() -> Self {
        Self::LIBRARY
    }
}

fn remedy_in_the_library(remedy: &Remedy) -> String {
    match remedy {
        Remedy::SetEpsilon => {
            "say with `Options::epsilon` how far apart counts as different, such as 0.001".into()
        }
        Remedy::RaiseEpsilon(least) => {
            format!("give `Options::epsilon` a value above {}", significant(*least, 2))
        }
        Remedy::RaiseLimit(limit) => {
            format!("if this size is meant, raise `Limit::{limit:?}` with `Options::limit`")
        }
        Remedy::GiveData(name) => format!("define it with `:=`, or give `{name}` in the `Data`"),
        Remedy::NameTheMatrix => "read a matrix with `Data::table`".into(),
        Remedy::NameTheRelation => "read the pairs into a relation with `Data::table`".into(),
        Remedy::NameTheTable => "to read it into one table, use `Data::table`".into(),
        Remedy::AllowStraySubscripts => {
            "`Options::strict` makes this an error; leave the entry out with a condition".into()
        }
        Remedy::InsistOnExact => "`Exact::Always` goes on for as long as it takes".into(),
        Remedy::AllowExact => "or do not choose `Exact::Never`".into(),
        Remedy::NameComparedVariables => {
            "`DiffOptions::map` says which is which, and `DiffOptions::on` which to compare".into()
        }
        Remedy::MapVariables(maps) => {
            let calls = maps.iter().map(|(ours, theirs)| format!(".map({ours:?}, {theirs:?})"));
            format!("`DiffOptions::new(){}` settles it", calls.collect::<String>())
        }
        Remedy::RaiseTimeLimit => "or raise `Options::time_limit`".into(),
    }
}

fn handle_in_the_library(handle: Handle) -> &'static str {
    match handle {
        Handle::Why => "`Document::why`",
        Handle::Everything => "the report",
        Handle::Moves => "`CrossCheck::write_moves`",
        Handle::Data => "data",
        Handle::Logic => "logic",
        Handle::Method => "the methods",
    }
}
