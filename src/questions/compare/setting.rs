//! The values that a parameter takes in turn: `1..10`, `0..1:0.25`, `0,10,25` or `weak,strong`.
//! With several parameters, each combination is taken.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::base::error::{Error, Result};
use crate::base::text::{joined, significant};
use crate::base::tolerance::{snapped, sum};

pub const MOST_VALUES: u64 = 10_000;
/// A value that steps have added up keeps this many digits, so that 0.1 + 0.2 is 0.3.
const DIGITS: usize = 13;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Setting {
    /// Of a puzzle, where it may have more digits than a double.
    Size(u64),
    /// With its spelling, since `007` may be meant as text.
    #[serde(serialize_with = "value_alone")]
    Number(f64, String),
    Label(String),
    /// A value for each of several parameters, or for none.
    #[serde(serialize_with = "by_name")]
    Combination(Vec<(String, Setting)>),
}

/// Parameters, each with its values as they are written.
#[derive(Clone, Debug, Default)]
pub struct Family(pub Vec<(String, String)>);

impl Family {
    /// The last parameter changes fastest.
    pub fn settings(&self) -> Result<Vec<Setting>> {
        if let [(_, values)] = &self.0[..] {
            return Setting::list(values);
        }
        let mut combinations = vec![Vec::new()];
        for (place, (name, values)) in self.0.iter().enumerate() {
            if self.0[..place].iter().any(|earlier| earlier.0 == *name) {
                return Err(Error::invalid(format!("`{name}` is given its values twice")));
            }
            let values = Setting::list(values)?;
            if (combinations.len() * values.len()) as u64 > MOST_VALUES {
                return Err(Error::invalid(format!(
                    "there are more than {MOST_VALUES} combinations"
                )));
            }
            let longer = |head: &Vec<_>| {
                values
                    .iter()
                    .map(|value| [&head[..], &[(name.clone(), value.clone())]].concat())
                    .collect::<Vec<_>>()
            };
            combinations = combinations.iter().flat_map(longer).collect();
        }
        Ok(combinations.into_iter().map(Setting::Combination).collect())
    }

    /// Whether each setting is taken to be harder than the one before.
    pub fn grows(&self) -> bool {
        matches!(&self.0[..], [(_, values)] if !values.contains(','))
    }
}

fn by_name<S: Serializer>(values: &[(String, Setting)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(values.iter().map(|(name, value)| (name, value)))
}

fn value_alone<S: Serializer>(value: &f64, _: &str, serializer: S) -> Result<S::Ok, S::Error> {
    value.serialize(serializer)
}

impl Setting {
    fn list(text: &str) -> Result<Vec<Self>> {
        let mut settings = Vec::new();
        for item in text.split(',').map(str::trim) {
            match item.split_once("..") {
                Some((from, rest)) => {
                    settings.extend(range(from, rest).ok_or_else(|| bad_range(item))?);
                }
                None if item.is_empty() => return Err(Error::invalid("a value is missing")),
                None => {
                    settings.push(finite(item).map_or(Setting::Label(item.into()), |value| {
                        Setting::Number(value, item.into())
                    }));
                }
            }
            if settings.len() as u64 > MOST_VALUES {
                return Err(Error::invalid(format!("there are more than {MOST_VALUES} values")));
            }
        }
        Ok(settings)
    }

    pub fn number(&self) -> Option<f64> {
        match *self {
            Setting::Size(size) => Some(size as f64),
            Setting::Number(number, _) => Some(number),
            Setting::Label(_) | Setting::Combination(_) => None,
        }
    }

    /// The value of each parameter.
    pub fn parts(&self) -> Vec<&Setting> {
        match self {
            Setting::Combination(values) => values.iter().map(|(_, value)| value).collect(),
            single => vec![single],
        }
    }
}

pub fn finite(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

fn range(from: &str, rest: &str) -> Option<impl Iterator<Item = Setting>> {
    let (to, step) =
        rest.trim_start_matches('=').split_once(':').unwrap_or((rest.trim_start_matches('='), "1"));
    let [from, to, step] = [finite(from)?, finite(to)?, finite(step)?];
    let steps = snapped(sum(to, -from) / step).floor();
    let value = move |taken: u64| {
        let rounded = significant(sum(from, taken as f64 * step), DIGITS);
        Setting::Number(finite(&rounded).unwrap_or(from), rounded)
    };
    (step > 0.0 && (0.0..MOST_VALUES as f64).contains(&steps))
        .then(|| (0..=steps as u64).map(value))
}

fn bad_range(item: &str) -> Error {
    Error::invalid(format!("`{item}` is not a rising range of up to {MOST_VALUES} values"))
        .advise("write it as in `1..10`, or with a step as in `0..1:0.25`")
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Setting::Size(size) => size.fmt(f),
            Setting::Number(_, label) | Setting::Label(label) => label.fmt(f),
            Setting::Combination(_) => joined(self.parts(), ", ").fmt(f),
        }
    }
}
