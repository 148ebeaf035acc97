//! Counts of any size.

use std::fmt;
use std::str::FromStr;

use dashu_int::UBig;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::error::Error;

/// A longer number is shown by this many digits at each end.
const MOST_DIGITS: usize = 60;
const DIGITS_AT_AN_END: usize = 12;

/// A whole number from 0 that may have any number of digits, as the moves of a tall tower do.
///
/// In JSON it is a number below 2⁵³, and a string of digits from there on.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Count(pub(crate) UBig);

impl Count {
    /// The number, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        u64::try_from(&self.0).ok()
    }

    /// The nearest double.
    pub fn to_f64(&self) -> f64 {
        self.0.to_f64().value()
    }

    /// The digits, or their two ends if they are very many.
    pub(crate) fn brief(&self) -> String {
        let digits = self.to_string();
        let length = digits.len();
        if length <= MOST_DIGITS {
            return digits;
        }
        let first = &digits[..DIGITS_AT_AN_END];
        let last = &digits[length - DIGITS_AT_AN_END..];
        format!("{first}...{last} ({length} digits)")
    }
}

macro_rules! count_from {
    ($($kind:ty),*) => {$(
        impl From<$kind> for Count {
            fn from(value: $kind) -> Self {
                Self(value.into())
            }
        }
    )*};
}

count_from!(u8, u32, u64, u128, usize);

impl FromStr for Count {
    type Err = Error;

    fn from_str(digits: &str) -> Result<Self, Error> {
        digits.parse().map(Self).map_err(|_| Error::invalid("expected a whole number"))
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Serialize for Count {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.to_u64() {
            Some(small) if small < 1 << f64::MANTISSA_DIGITS => serializer.serialize_u64(small),
            _ => serializer.collect_str(self),
        }
    }
}

impl<'de> Deserialize<'de> for Count {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Written {
            Small(u64),
            Digits(String),
        }
        match Written::deserialize(deserializer)? {
            Written::Small(small) => Ok(small.into()),
            Written::Digits(digits) => digits.parse().map_err(de::Error::custom),
        }
    }
}
