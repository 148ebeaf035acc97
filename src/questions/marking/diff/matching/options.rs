//! For each of the reference's families, what in the candidate it may be: by the marker's word, by
//! its name, or else by its shape.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Named;
use super::guess::Ground;
use super::readings::{Counterpart, Family, Group, Kind, Labels, Reading, words};
use crate::base::error::{Error, Result};
use crate::model::{Domain, Entry, spelling};

/// One group for one family, with each order of its indices that fits. The likeliest is first.
#[derive(Clone)]
pub struct Choice {
    pub ground: Ground,
    pub readings: Vec<Reading>,
}

pub struct Finder<'a> {
    pub reference: &'a Named<'a>,
    pub candidate: &'a Named<'a>,
    pub groups: Vec<Group>,
    /// The candidate's variables by their spelling. None where two have one.
    pub spelt: FxHashMap<String, Option<usize>>,
}

impl Choice {
    pub fn counterparts(&self) -> impl Iterator<Item = Counterpart> {
        self.readings[0].counterparts.iter().flatten().copied()
    }
}

impl Finder<'_> {
    /// A map whose right side the candidate lacks is meant for other candidates.
    pub fn by_map(&self, family: &Family, maps: &[(String, String)]) -> Result<Option<Choice>> {
        for (ours, theirs) in maps {
            let [ours, theirs] = [ours, theirs].map(|name| Entry::parse(name));
            let order: Option<Vec<usize>> = theirs
                .index()
                .iter()
                .map(|label| ours.index().iter().position(|own| own == label))
                .collect();
            let order = order.filter(|order| order.len() == family.arity() && !order.is_empty());
            let name = if order.is_some() { theirs.name().to_owned() } else { theirs.to_string() };
            let Some(group) =
                self.groups.iter().find(|group| ours.name() == family.name && group.name == name)
            else {
                continue;
            };
            let readings = self.likeliest_first(family, family.readings(group, order.as_deref()));
            if readings.is_empty() {
                return Err(Error::invalid(format!(
                    "its `{name}` has no entry that `{}` has",
                    family.name
                )));
            }
            return Ok(Some(Choice { ground: Ground::Map, readings }));
        }
        Ok(None)
    }

    pub fn by_spelling(&self, family: &Family) -> Result<Option<Choice>> {
        let mut counterparts = Vec::new();
        for entry in &family.entries {
            let name = spelling(&entry.to_string());
            // An export puts `_` before a name that other programs reserve.
            let reserved = || {
                self.spelt
                    .get(&format!("_{name}"))
                    .filter(|_| !name.starts_with(['y', 't', 'n']) || words(&name).len() != 2)
            };
            match self.spelt.get(&name).or_else(reserved) {
                Some(Some(variable)) => counterparts.push(Some(Counterpart::Variable(*variable))),
                Some(None) => return Err(super::called_twice(&name)),
                None => return Ok(None),
            }
        }
        let order = (0..family.arity()).collect();
        let alike = Reading {
            theirs: family.name.clone(),
            order,
            labels: Labels::Alike,
            counterparts,
            has_spare_entries: false,
        };
        let group = self
            .groups
            .iter()
            .find(|group| group.name == family.name && group.kind == Kind::Variable);
        let others = group
            .filter(|_| family.arity() > 1)
            .map(|group| family.readings(group, None))
            .unwrap_or_default();
        let others = others.into_iter().filter(|other| other.is_reordered() && other.is_complete());
        let readings = self.likeliest_first(family, [alike].into_iter().chain(others).collect());
        Ok(Some(Choice { ground: Ground::Spelling, readings }))
    }

    /// A name in another case is the last resort.
    pub fn by_name(&self, family: &Family, taken: &FxHashSet<Counterpart>) -> Option<Choice> {
        let stem = words(&family.name);
        let folded = |stem: &[String]| stem.join(" ").to_lowercase();
        let mut groups: Vec<&Group> =
            self.groups.iter().filter(|group| folded(&group.stem) == folded(&stem)).collect();
        groups.sort_by_key(|group| (group.stem != stem, group.kind == Kind::Expression));
        let mut choices = groups.into_iter().filter_map(|group| {
            self.choice(
                family,
                group,
                if group.kind == Kind::Expression { Ground::Expression } else { Ground::Name },
            )
        });
        choices
            .find(|choice| choice.counterparts().all(|counterpart| !taken.contains(&counterpart)))
    }

    /// The variables that fit best, of those that are not taken.
    pub fn by_shape(&self, family: &Family, taken: &FxHashSet<Counterpart>) -> Vec<Choice> {
        let mut ranked = Vec::new();
        for group in self.groups.iter().filter(|group| group.kind == Kind::Variable) {
            let Some(mut choice) = self.choice(family, group, Ground::Shape) else { continue };
            let reading = &choice.readings[0];
            let is_near = reading.is_complete()
                || (!reading.has_spare_entries && 2 * reading.found() >= family.entries.len());
            let Some(is_alike) = self.has_its_type(family, reading).filter(|_| is_near) else {
                continue;
            };
            if choice.counterparts().all(|counterpart| !taken.contains(&counterpart)) {
                let is_loose = !reading.is_complete()
                    || reading.has_spare_entries
                    || self.is_one_of_many(family, group);
                let rank = (!is_alike, is_loose, reading.labels != Labels::Alike);
                choice.ground = if is_alike { Ground::Shape } else { Ground::Sets };
                ranked.push((rank, choice));
            }
        }
        let best = ranked.iter().map(|(rank, _)| *rank).min();
        ranked
            .into_iter()
            .filter(|(rank, _)| Some(*rank) == best)
            .map(|(_, choice)| choice)
            .collect()
    }

    /// `flow_a_1` is more likely an entry of `flow` than a variable of its own.
    fn is_one_of_many(&self, family: &Family, group: &Group) -> bool {
        let is_above = |other: &Group| {
            other.members.len() > group.members.len()
                && group.stem.starts_with(&other.stem)
                && group.stem != other.stem
        };
        family.entries.len() == group.members.len() && self.groups.iter().any(is_above)
    }

    /// False if it differs by what may be a slip. None for a binary in the place of a quantity,
    /// which is more likely its switch.
    fn has_its_type(&self, family: &Family, reading: &Reading) -> Option<bool> {
        let strictness = |domains: &mut dyn Iterator<Item = Domain>| {
            domains.map(|domain| u8::from(domain.integer) + u8::from(domain.is_zero_one())).min()
        };
        let ours =
            strictness(&mut family.variables.iter().map(|&x| self.reference.model.domains[x]));
        let theirs =
            strictness(&mut reading.counterparts.iter().filter_map(
                |counterpart| match counterpart {
                    Some(Counterpart::Variable(x)) => Some(self.candidate.model.domains[*x]),
                    _ => None,
                },
            ));
        (theirs <= ours.max(Some(1))).then_some(theirs == ours)
    }

    fn choice(&self, family: &Family, group: &Group, ground: Ground) -> Option<Choice> {
        let readings = self.likeliest_first(family, family.readings(group, None));
        (!readings.is_empty()).then_some(Choice { ground, readings })
    }

    fn likeliest_first(&self, family: &Family, mut readings: Vec<Reading>) -> Vec<Reading> {
        readings.sort_by_key(|reading| !self.is_declared_so(family, reading));
        readings
    }

    /// Whether both declare this family, with indices that have no name in common.
    pub fn has_other_indices(&self, family: &Family) -> bool {
        let [ours, theirs] =
            [self.reference, self.candidate].map(|named| named.indices_of(&family.name));
        !ours.is_empty() && !theirs.is_empty() && !ours.iter().any(|index| theirs.contains(index))
    }

    /// Whether the candidate's indices have the names of the reference's, in this order.
    pub fn is_declared_so(&self, family: &Family, reading: &Reading) -> bool {
        let ours = self.reference.indices_of(&family.name);
        let in_order = reading.order.iter().map(|&place| ours.get(place));
        !ours.is_empty() && in_order.eq(self.candidate.indices_of(&reading.theirs).iter().map(Some))
    }
}
