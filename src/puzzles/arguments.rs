//! What a caller says to choose an instance, checked against the puzzle's parameters.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

use super::{Parameter, ParameterKind};
use crate::base::error::{Error, Result};
use crate::base::source::Source;
use crate::base::text::joined;

/// Values for a puzzle's parameters, which have the names of its command's arguments.
///
/// | puzzle | parameters |
/// | --- | --- |
/// | `coins` | `rows`; or the pictures `start` and `goal`, with `lattice`, `rotate` and `mirror` |
/// | `slide` | `size`, such as `5x3`; or the picture `board`, with `home`, such as `4,1` |
/// | `hanoi` | `disks`, and `posts`, such as `RBN` |
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[must_use]
pub struct Arguments(Vec<(String, Argument)>);

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Argument {
    Text(String),
    Picture(Source),
    On,
}

impl Arguments {
    /// None, which leaves each parameter at its default.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives a number or a word.
    pub fn set(self, name: &str, value: impl Display) -> Self {
        self.with(name, Argument::Text(value.to_string()))
    }

    /// Gives a picture.
    pub fn picture(self, name: &str, picture: Source) -> Self {
        self.with(name, Argument::Picture(picture))
    }

    /// Turns a switch on.
    pub fn switch(self, name: &str) -> Self {
        self.with(name, Argument::On)
    }

    pub(crate) fn text(&self, name: &str) -> Option<&str> {
        match self.get(name)? {
            Argument::Text(text) => Some(text),
            _ => None,
        }
    }

    pub(crate) fn number(&self, name: &str) -> Result<u64> {
        let text = self.text(name).unwrap_or_default();
        let fault = || Error::invalid(format!("expected a whole number of {name}, not `{text}`"));
        text.parse().map_err(|_| fault())
    }

    pub(crate) fn source(&self, name: &str) -> Option<&Source> {
        match self.get(name)? {
            Argument::Picture(picture) => Some(picture),
            _ => None,
        }
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// These arguments and the defaults of the others, if they fit the parameters.
    pub(super) fn completed(&self, parameters: &[Parameter]) -> Result<Self> {
        for (name, argument) in &self.0 {
            let Some(parameter) = parameters.iter().find(|parameter| parameter.name == name) else {
                let known = joined(parameters.iter().map(|parameter| parameter.name), ", ");
                let error = Error::invalid(format!("this puzzle has no parameter `{name}`"));
                return Err(error.with_hint(format!("it has {known}")));
            };
            if let Some(fault) = self.misfit(argument, parameter) {
                return Err(Error::invalid(format!("`{name}` {fault}")));
            }
        }
        let mut completed = self.clone();
        for parameter in parameters.iter().filter(|parameter| !self.has(parameter.name)) {
            if let Some(default) = parameter.default() {
                completed = completed.set(parameter.name, default);
            }
        }
        Ok(completed)
    }

    fn misfit(&self, argument: &Argument, parameter: &Parameter) -> Option<String> {
        if let Some(other) = parameter.needs.filter(|other| !self.has(other)) {
            return Some(format!("needs `{other}`"));
        }
        if let Some(other) = parameter.excludes.filter(|other| self.has(other)) {
            return Some(format!("cannot be given with `{other}`"));
        }
        match (&parameter.kind, argument) {
            (ParameterKind::Picture, Argument::Picture(_))
            | (ParameterKind::Switch, Argument::On) => None,
            (ParameterKind::Picture, _) => Some("is a picture".to_owned()),
            (ParameterKind::Switch, _) => Some("is a switch".to_owned()),
            (ParameterKind::OneOf(words), Argument::Text(word))
                if !words.contains(&word.as_str()) =>
            {
                Some(format!("is {}, not `{word}`", joined(*words, " or ")))
            }
            (_, Argument::Text(_)) => None,
            (_, _) => Some("is a number or a word".to_owned()),
        }
    }

    fn get(&self, name: &str) -> Option<&Argument> {
        self.0.iter().find(|(own, _)| own == name).map(|(_, argument)| argument)
    }

    fn with(mut self, name: &str, argument: Argument) -> Self {
        self.0.retain(|(own, _)| own != name);
        self.0.push((name.to_owned(), argument));
        self
    }
}
