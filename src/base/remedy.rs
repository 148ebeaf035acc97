//! What would get past an error, as data and in words.
//!
//! The library knows that a model needs an epsilon. Only the command line knows that this is
//! `--epsilon`, so each front end hands in a [`Wording`] that names its own controls.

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
    /// Say how many moves a puzzle's model has room for, with
    /// [`Options::horizon`](crate::Options::horizon).
    SetHorizon,
}

/// How a front end writes one of its controls. It gets the control's name, such as `time-limit`,
/// and any values for it.
#[derive(Clone, Copy, Debug)]
pub struct Wording(pub fn(&str, &[String]) -> String);

impl Wording {
    /// For a program that uses the library.
    pub const LIBRARY: Self = Self(|name, values| match (name, values) {
        ("why", _) => "`Document::why`".to_owned(),
        ("json", _) => "the report".to_owned(),
        ("moves", _) => "`CrossCheck::write_moves`".to_owned(),
        ("data", []) | ("set", _) => "`Data`".to_owned(),
        ("data", _) => "`Data::table`".to_owned(),
        ("map" | "on", _) => format!("`DiffOptions::{name}` {}", values.join(" ")).trim().into(),
        (_, []) => format!("`Options::{}`", name.replace('-', "_")),
        _ => format!("{name} = {}", values.join(", ")),
    });

    pub fn control(&self, name: &str) -> String {
        self.0(name, &[])
    }

    /// A control with a value, such as the method `search`.
    pub fn choice(&self, name: &str, value: &str) -> String {
        self.0(name, &[value.to_owned()])
    }

    pub fn remedy(&self, remedy: &Remedy) -> String {
        let with =
            |words: &str, name: &str, value: &str| format!("{words} {}", self.choice(name, value));
        match remedy {
            Remedy::SetEpsilon => {
                with("give the least difference that counts, such as", "epsilon", "0.001")
            }
            Remedy::RaiseEpsilon(least) => {
                format!("give {} a value above {}", self.control("epsilon"), significant(*least, 2))
            }
            Remedy::RaiseLimit(limit) => {
                let setting = format!("{limit:?}").to_lowercase() + "=N";
                with("if you intend this size, raise the limit with", "limit", &setting)
            }
            Remedy::GiveData(name) => with(
                "define it with `:=`, or give it as data, as with",
                "set",
                &format!("{name}=VALUE"),
            ),
            Remedy::NameTheMatrix => {
                with("to read a matrix, name its table with", "data", "NAME=FILE")
            }
            Remedy::NameTheRelation => {
                with("to read pairs, name their relation with", "data", "NAME=FILE")
            }
            Remedy::NameTheTable => {
                with("to read it into one table, name that with", "data", "NAME=FILE")
            }
            Remedy::AllowStraySubscripts => format!(
                "{} makes this an error; leave the entry out with a condition",
                self.control("strict")
            ),
            Remedy::InsistOnExact => {
                self.choice("exact", "always") + " goes on for as long as it takes"
            }
            Remedy::AllowExact => with("or leave out", "exact", "never"),
            Remedy::NameComparedVariables => format!(
                "{} says which is which, and {} names the variables to compare",
                self.choice("map", "NAME=THEIRS"),
                self.control("on")
            ),
            Remedy::MapVariables(maps) => {
                let pairs: Vec<_> =
                    maps.iter().map(|(ours, theirs)| format!("{ours}={theirs}")).collect();
                self.0("map", &pairs) + " settles it"
            }
            Remedy::SetHorizon => with("for its model of at most 10 moves, give", "horizon", "10"),
            Remedy::RaiseTimeLimit => format!("or raise {}", self.control("time-limit")),
        }
    }
}

impl Default for Wording {
    fn default() -> Self {
        Self::LIBRARY
    }
}
