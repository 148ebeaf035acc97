//! The name of one variable or constraint, in parts: `ship[Bern,3]` is `ship` at `Bern` and `3`.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// An element of a set, as it stands in a subscript: a name or a whole number.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Label(String);

impl Label {
    /// The label as it is spelt.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The whole number that it spells, if any.
    pub fn as_integer(&self) -> Option<i64> {
        self.0.parse().ok()
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The subscripts of an entry. Write `()` for none, `"Bern"` or `3` for one, and `("Bern", 3)` or
/// `[1, 2]` for several.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Index(pub(crate) Vec<Label>);

macro_rules! labels_from {
    ($($kind:ty),*) => {$(
        impl From<$kind> for Label {
            fn from(label: $kind) -> Self {
                Self(label.to_string())
            }
        }

        impl From<$kind> for Index {
            fn from(label: $kind) -> Self {
                Self(vec![label.into()])
            }
        }
    )*};
}

labels_from!(&str, String, &String, &Label, char, i32, i64, u32, u64, usize);

macro_rules! index_from_tuple {
    ($($label:ident: $kind:ident),*) => {
        impl<$($kind: Into<Label>),*> From<($($kind,)*)> for Index {
            fn from(($($label,)*): ($($kind,)*)) -> Self {
                Self(vec![$($label.into()),*])
            }
        }
    };
}

index_from_tuple!();
index_from_tuple!(a: A, b: B);
index_from_tuple!(a: A, b: B, c: C);
index_from_tuple!(a: A, b: B, c: C, d: D);

impl From<Label> for Index {
    fn from(label: Label) -> Self {
        Self(vec![label])
    }
}

impl<L: Into<Label>, const N: usize> From<[L; N]> for Index {
    fn from(labels: [L; N]) -> Self {
        labels.into_iter().collect()
    }
}

impl From<&[Label]> for Index {
    fn from(labels: &[Label]) -> Self {
        Self(labels.to_vec())
    }
}

impl<L: Into<Label>> FromIterator<L> for Index {
    fn from_iter<I: IntoIterator<Item = L>>(labels: I) -> Self {
        Self(labels.into_iter().map(Into::into).collect())
    }
}

/// One variable or constraint. It prints as in a model, such as `ship[Bern,3]`.
///
/// A name from the Rust API or from an LP or MPS file has an index if it ends in one, as
/// `ship[Bern,3]` and `ship(Bern,3)` do.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Entry {
    pub(super) spelling: String,
    pub(super) name: String,
    pub(super) index: Vec<Label>,
}

impl Entry {
    /// The declared name, without subscripts.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The subscripts, of which a plain variable or constraint has none.
    pub fn index(&self) -> &[Label] {
        &self.index
    }

    /// Takes apart a name that has its subscripts spelt out.
    pub(crate) fn parse(spelling: &str) -> Self {
        let in_brackets = |open: char, close: char| spelling.strip_suffix(close)?.split_once(open);
        let (name, index) = match in_brackets('[', ']').or_else(|| in_brackets('(', ')')) {
            Some((name, labels)) => {
                (name, labels.split(',').map(|part| part.trim().into()).collect())
            }
            None => (spelling, Vec::new()),
        };
        Self { spelling: spelling.to_owned(), name: name.to_owned(), index }
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.spelling.fmt(f)
    }
}

impl Serialize for Entry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.spelling)
    }
}

impl<'de> Deserialize<'de> for Entry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|spelling| Self::parse(&spelling))
    }
}
