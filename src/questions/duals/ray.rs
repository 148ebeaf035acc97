//! Why an LP has no optimum: a ray of the LP itself, or one of its dual.

use serde::{Serialize, Serializer};

use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::remedy::Wording;
use crate::base::text::number;
use crate::base::tolerance::without_noise;
use crate::mip::{Mip, Rule, farkas_multipliers, improving_ray, reformulate_or_close};
use crate::model::{Entry, Part, Status};
use crate::questions::Document;
use crate::render::json::Object;
use crate::render::report::{display_as_text, listing};
use crate::render::table::row;
use crate::render::{Conclusion, Present};

/// What shows that an LP has no optimum. Entries that are 0 are left out, and the largest is 1 or
/// −1.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Ray {
    /// The LP is unbounded. From any of its points, the variables can move in this direction
    /// without end, and the objective improves.
    Direction(Vec<(Entry, f64)>),
    /// The LP is infeasible. The constraints times these multipliers add up to one that no point
    /// within the variables' bounds satisfies. The signs are those of duals, so this is a ray of
    /// the dual LP, as a Benders feasibility cut needs it.
    Multipliers(Vec<(Entry, f64)>),
}

impl Document {
    /// The ray of an LP relaxation that is unbounded or infeasible. None if it has an optimum, or
    /// if its infeasibility rests on logic, on bounds alone, or on one constraint alone.
    ///
    /// ```
    /// use puzzlemip::report::Ray;
    /// use puzzlemip::{Document, Model, Options};
    ///
    /// let mut model = Model::new();
    /// let load = model.continuous("load", 0.0..);
    /// model.require("need", load.ge(5));
    /// model.require("room", load.le(3));
    ///
    /// let ray = Document::from(model).ray(&Options::new())?;
    /// let Some(Ray::Multipliers(both)) = ray else { panic!("the LP is infeasible") };
    /// assert_eq!((both[0].1, both[1].1), (1.0, -1.0));
    /// # Ok::<(), puzzlemip::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Document::relax`].
    pub fn ray(&self, options: &Options) -> Result<Option<Ray>, Error> {
        let options = options.started();
        let mip = reformulate_or_close(self.model(), &options)?;
        Ok(self.ray_of(self.relax_mip(&mip, &options)?.outcome.status(), &mip, &options))
    }

    /// `status` is the MIP's or the LP's.
    pub(crate) fn ray_of(&self, status: Status, mip: &Mip, options: &Options) -> Option<Ray> {
        let (model, lp) = (self.model(), mip.relaxed());
        if status == Status::Unbounded {
            let steps = &improving_ray(&lp, options)?[..model.domains.len()];
            return Some(Ray::Direction(scaled(steps, |x| model.variable_names.entry(x))));
        }
        let found = (status == Status::Infeasible).then(|| farkas_multipliers(&lp, options))??;
        let mut multipliers = vec![0.0; model.constraints.len()];
        for (row, multiplier) in lp.rows().zip(found).filter(|row| without_noise(row.1) != 0.0) {
            let (Part::Constraint(index), Rule::Linear) = (row.origin.part, row.origin.rule) else {
                return None;
            };
            if !model.constraints[index as usize].is_linear() || multipliers[index as usize] != 0.0
            {
                return None;
            }
            multipliers[index as usize] = lp.sense.sign() * multiplier;
        }
        let entries = scaled(&multipliers, |index| model.constraint_names.entry(index));
        (!entries.is_empty()).then_some(Ray::Multipliers(entries))
    }
}

fn scaled(values: &[f64], name: impl Fn(usize) -> Entry) -> Vec<(Entry, f64)> {
    let largest = values.iter().map(|value| value.abs()).fold(f64::MIN_POSITIVE, f64::max);
    let values = values.iter().map(|value| without_noise(value / largest)).enumerate();
    values.filter(|value| value.1 != 0.0).map(|(place, value)| (name(place), value)).collect()
}

impl Ray {
    /// The variables or the constraints, each with its number.
    pub fn entries(&self) -> &[(Entry, f64)] {
        let (Ray::Direction(entries) | Ray::Multipliers(entries)) = self;
        entries
    }
}

display_as_text!(Ray);

impl Present for Ray {
    fn text(&self, wording: Wording) -> String {
        let (meaning, head) = match self {
            Ray::Direction(_) => (
                "Along this ray, the LP stays feasible and improves without end.",
                row!["variable", "direction"],
            ),
            Ray::Multipliers(_) => (
                "This is a ray of the dual. With these multipliers, the constraints add up to one\n\
                 that cannot hold within the bounds of the variables.",
                row!["constraint", "multiplier"],
            ),
        };
        let rows = self.entries().iter().map(|(entry, value)| row![entry, number(*value)]);
        format!("\n{meaning}\n\n{}", listing([head].into_iter().chain(rows), wording))
    }

    fn conclusion(&self) -> Conclusion {
        Conclusion::No
    }
}

impl Serialize for Ray {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Object(self.entries().to_vec()).serialize(serializer)
    }
}
