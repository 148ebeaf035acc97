//! Counts of any size.

use std::fmt;

use dashu_int::UBig;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::Value;

/// In JSON this is a number below 2^53 and a decimal string from there on.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Count(pub UBig);

impl Count {
    pub fn small(&self) -> Option<u64> {
        u64::try_from(&self.0).ok()
    }

    pub fn to_f64(&self) -> f64 {
        self.0.to_f64().value()
    }

    /// The digits, or their two ends if they are very many.
    pub fn brief(&self) -> String {
        let digits = self.to_string();
        match digits.len() {
            ..=60 => digits,
            length => format!("{}...{} ({length} digits)", &digits[..12], &digits[length - 12..]),
        }
    }
}

impl<T: Into<UBig>> From<T> for Count {
    fn from(value: T) -> Self {
        Self(value.into())
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Serialize for Count {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.small().filter(|&small| small < 1 << 53) {
            Some(small) => serializer.serialize_u64(small),
            None => serializer.collect_str(self),
        }
    }
}

impl<'de> Deserialize<'de> for Count {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Value::deserialize(deserializer)?
            .to_string()
            .trim_matches('"')
            .parse()
            .map(Self)
            .map_err(de::Error::custom)
    }
}
