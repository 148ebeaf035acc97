//! The optima for several parameters, as a grid: the last parameter runs across, and the others
//! down.

use super::{Findings, Heat};
use crate::base::text::joined;
use crate::solve::{Cost, Minimum};

impl<C: Cost> Findings<C> {
    /// The heats of each row, after the values that it stands for.
    pub(super) fn grid_rows(&self) -> Vec<(String, &[Heat<C>])> {
        let label = |heat: &Heat<C>| {
            joined(heat.setting.parts().split_last().map_or(&[][..], |parts| parts.1), ", ")
        };
        let rows =
            self.heats.chunk_by(|a, b| label(a) == label(b)).map(|row| (label(&row[0]), row));
        rows.filter(|_| self.subject.parameters.len() > 1).collect()
    }

    /// It is empty unless there are several parameters.
    pub(super) fn grid(&self) -> Vec<Vec<String>> {
        let rows = self.grid_rows();
        let (Some((_, first)), Some((across, down))) =
            (rows.first(), self.subject.parameters.split_last())
        else {
            return Vec::new();
        };
        let values =
            first.iter().filter_map(|heat| heat.setting.parts().last().map(ToString::to_string));
        let head = [format!("{} \\ {across}", down.join(", "))].into_iter().chain(values).collect();
        let cell = |heat: &Heat<C>| match &heat.minimum {
            Minimum::Optimal(optimum) => optimum.brief(),
            Minimum::Infeasible => "none".to_owned(),
            Minimum::Unbounded => "unbounded".to_owned(),
            _ => "?".to_owned(),
        };
        let line = |(label, heats): &(String, &[Heat<C>])| {
            [label.clone()].into_iter().chain(heats.iter().map(cell)).collect()
        };
        [head].into_iter().chain(rows.iter().map(line)).collect()
    }
}
