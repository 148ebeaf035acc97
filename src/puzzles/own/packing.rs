//! Positions as a few machine words, in which each variable has just the bits that it needs. A test
//! such as `peg[1] and ~peg[3]` is then one comparison, and a move two operations on a word.

use crate::base::tolerance::snapped;
use crate::model::rulebook::{Condition, Effect, MoveRule};
use crate::model::{Domain, Formula, Point};

pub struct Packing {
    fields: Vec<Field>,
    pub words: usize,
}

struct Field {
    word: usize,
    shift: u32,
    /// Before the shift.
    mask: u64,
    domain: Domain,
}

/// Values for some variables. For each word that has any: its place, their mask and their bits.
#[derive(Default)]
pub struct Pattern(Vec<(usize, u64, u64)>);

pub struct Test {
    pattern: Pattern,
    rest: Option<Formula>,
}

pub struct PackedMove<'a> {
    pub number: usize,
    pub cost: u64,
    pub when: Test,
    constants: Pattern,
    others: Vec<&'a Effect>,
}

impl Packing {
    pub fn of(domains: &[Domain]) -> Self {
        let (mut word, mut shift) = (0, 0);
        let mut field = |&domain: &Domain| {
            let bits = u64::BITS - ((domain.upper - domain.lower) as u64).leading_zeros();
            if shift + bits.max(1) > u64::BITS {
                (word, shift) = (word + 1, 0);
            }
            shift += bits;
            Field { word, shift: shift - bits, mask: (1 << bits) - 1, domain }
        };
        let fields = domains.iter().map(&mut field).collect();
        Self { fields, words: word + 1 }
    }

    pub fn pack(&self, values: &[f64]) -> Vec<u64> {
        let mut words = vec![0; self.words];
        for (field, &value) in self.fields.iter().zip(values) {
            field.put(value, &mut words);
        }
        words
    }

    pub fn unpack(&self, words: &[u64], values: &mut [f64]) {
        for (field, value) in self.fields.iter().zip(values) {
            *value =
                (words[field.word] >> field.shift & field.mask) as u32 as f64 + field.domain.lower;
        }
    }

    /// None if a variable cannot have its value.
    fn pattern(&self, values: impl IntoIterator<Item = (usize, f64)>) -> Option<Pattern> {
        let (mut masks, mut bits) = (vec![0; self.words], vec![0; self.words]);
        for (variable, value) in values {
            let field = &self.fields[variable];
            field.put(value, &mut bits).then_some(())?;
            masks[field.word] |= field.mask << field.shift;
        }
        Some(Pattern(
            (0..self.words)
                .map(|word| (word, masks[word], bits[word]))
                .filter(|it| it.1 != 0)
                .collect(),
        ))
    }

    pub fn test(&self, formula: &Formula) -> Test {
        let Condition { values, rest } = Condition::of(formula);
        match self.pattern(values) {
            Some(pattern) => {
                Test { pattern, rest: Some(rest).filter(|rest| rest.as_constant() != Some(true)) }
            }
            None => Test { pattern: Pattern::default(), rest: Some(Formula::constant(false)) },
        }
    }

    /// None if it always breaks a bound.
    pub fn packed<'a>(&self, (number, rule): (usize, &'a MoveRule)) -> Option<PackedMove<'a>> {
        let constant = |effect: &Effect| {
            let value =
                effect.value.as_constant().filter(|_| effect.when.as_constant() == Some(true))?;
            Some((effect.variable, snapped(value)))
        };
        let constants = self.pattern(rule.effects.iter().filter_map(constant))?;
        let others = rule.effects.iter().filter(|effect| constant(effect).is_none()).collect();
        Some(PackedMove { number, cost: rule.cost, when: self.test(&rule.when), constants, others })
    }

    /// Makes the move on `words`, which `before` has unpacked. False if that breaks a bound.
    pub fn make(&self, step: &PackedMove, before: &mut Point, words: &mut [u64]) -> bool {
        for &(word, mask, bits) in &step.constants.0 {
            words[word] = words[word] & !mask | bits;
        }
        step.others.iter().all(|Effect { when, variable, value }| {
            !before.holds(when) || self.fields[*variable].put(snapped(before.value(value)), words)
        })
    }
}

impl Field {
    fn put(&self, value: f64, words: &mut [u64]) -> bool {
        let offset = value - self.domain.lower;
        let fits = offset as u32 as f64 == offset && value <= self.domain.upper;
        if fits {
            let word = &mut words[self.word];
            *word = *word & !(self.mask << self.shift) | (offset as u64) << self.shift;
        }
        fits
    }
}

impl Test {
    /// It may still fail, unless it [is plain](Self::is_plain).
    pub fn may_hold(&self, words: &[u64]) -> bool {
        self.pattern.0.iter().all(|&(word, mask, bits)| words[word] & mask == bits)
    }

    pub fn is_plain(&self) -> bool {
        self.rest.is_none()
    }

    /// `point` has the same position unpacked.
    pub fn holds(&self, words: &[u64], point: &mut Point) -> bool {
        self.may_hold(words) && self.rest.as_ref().is_none_or(|rest| point.holds(rest))
    }
}
