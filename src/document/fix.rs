//! What if: variables that are held at values. Each gets a constraint, so that its bounds still
//! count and a conflict can name it.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;

use super::Document;
use crate::base::error::{Error, Result};
use crate::base::text::joined;
use crate::model::{Index, Label};

/// Values for one family. The labels stand apart, so they may hold any character.
#[derive(Deserialize)]
pub struct HeldFamily {
    name: String,
    entries: Vec<(Vec<String>, f64)>,
    /// As in a solution, where an entry that a model leaves out is 0.
    rest_is_zero: bool,
}

impl Document {
    /// The same document, in which an entry such as `x[2]`, or each of a family such as `x`, is
    /// held at a value. Each gets a constraint, named as in `fix x[2]`, so that the bounds still
    /// count.
    ///
    /// # Errors
    ///
    /// If the model has no such variable, or the value is not finite.
    pub fn fix(&self, name: &str, value: f64) -> Result<Self, Error> {
        if !value.is_finite() {
            return Err(Error::invalid(format!("`{name}` cannot be held at {value}")));
        }
        let variables = self.model().variables_called(&[name.to_owned()], "the model")?;
        if variables.len() > 1 && self.model().variable_names.family(variables[0]) != name {
            return Err(Error::invalid(format!("`{name}` could be any of several entries")));
        }
        Ok(self.holding(variables.into_iter().map(|variable| (variable, value))))
    }

    pub(crate) fn fix_family(&self, held: &HeldFamily) -> Result<Self> {
        let HeldFamily { name, entries, rest_is_zero } = held;
        let family = self.model().variables_called(std::slice::from_ref(name), "the model")?;
        let mut values: BTreeMap<usize, f64> =
            family.into_iter().filter(|_| *rest_is_zero).map(|variable| (variable, 0.0)).collect();
        for (labels, value) in entries {
            let index: Vec<Label> = labels.iter().map(|label| label.as_str().into()).collect();
            match self.model().variable_names.find(name, Index::from(&index[..])) {
                Some(variable) => _ = values.insert(variable, *value),
                None if *rest_is_zero && *value == 0.0 => {}
                None => {
                    let entry = format!("{name}[{}]", joined(labels, ","));
                    return Err(Error::invalid(format!("the model has no variable `{entry}`")));
                }
            }
        }
        Ok(self.holding(values))
    }

    fn holding(&self, values: impl IntoIterator<Item = (usize, f64)>) -> Self {
        let mut model = self.model().clone();
        for (variable, value) in values {
            let name = format!("fix {}", model.variable_names.get(variable));
            model.require(name, model.var(variable).equals(value));
        }
        Self { fixed: Some(Arc::new(model)), ..self.clone() }
    }
}
