//! What can go wrong in an evaluation: a fault in the model, or work past a limit. A message goes
//! in, and an error or a warning comes out that names the place and the values of the indices.

use super::Evaluator;
use crate::base::error::{Error, Result};
use crate::base::limits::Limit;
use crate::base::source::Span;
use crate::base::text::joined;

/// The caller may cancel whenever a count passes a multiple of this.
const CANCEL_INTERVAL: u64 = 1 << 16;

impl Evaluator<'_> {
    pub fn spent(&self, limit: Limit) -> u64 {
        self.work.spent[limit as usize]
    }

    /// Counts towards a limit, and now and then lets the caller cancel.
    #[inline]
    pub fn spend(&mut self, limit: Limit, amount: usize, span: Span) -> Result<()> {
        let before = self.work.spent[limit as usize];
        let after = before.saturating_add(amount as u64);
        self.work.spent[limit as usize] = after;
        if before / CANCEL_INTERVAL != after / CANCEL_INTERVAL {
            self.options.control.check("reading the model")?;
        }
        self.check_limit(limit, after, span)
    }

    /// Refuses an amount that is past the limit, and counts nothing.
    #[inline]
    pub fn check_limit(&self, limit: Limit, amount: impl TryInto<u64>, span: Span) -> Result<()> {
        self.options.settings.limits.check(limit, amount).map_err(|error| self.located(error, span))
    }

    #[cold]
    pub fn fault(&self, span: Span, message: &str) -> Error {
        self.located(Error::invalid(message), span)
    }

    /// Adds the place, the declaration, and the values of the indices at this moment.
    #[cold]
    pub fn located(&self, error: Error, span: Span) -> Error {
        let mut parts = Vec::new();
        if let Some(name) = self.within {
            parts.push(format!("in `{name}`"));
        }
        for index in &self.indices {
            parts.push(format!("{} = {}", index.name, self.as_text(&index.value())));
        }
        let context = joined(parts, ", ");
        let error = if context.is_empty() { error } else { error.during(&context) };
        self.source.locate(error, span)
    }

    /// Warns once for each place in the text.
    pub(super) fn warn(&mut self, span: Span, message: &str) {
        if self.work.warned.insert(span) {
            let warning = self.fault(span, message);
            self.work.warnings.push(warning);
        }
    }
}
