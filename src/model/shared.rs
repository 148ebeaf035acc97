//! An immutable node that many formulas may hold, and that is cheap to use as a key.

use std::hash::{BuildHasher, Hash, Hasher};
use std::num::NonZeroU32;
use std::ops::Deref;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use crate::base::deep;

#[derive(Clone, Debug)]
pub struct Shared<T: Default>(Arc<Hashed<T>>);

#[derive(Debug)]
struct Hashed<T: Default> {
    hash: u64,
    traits: Traits,
    value: T,
}

/// What is known of a node without a look inside it.
#[derive(Clone, Copy, Debug)]
pub struct Traits {
    pub has_construct: bool,
    /// Some term in it has a value only for some arguments.
    pub has_requirement: bool,
    /// Its value times this is always whole.
    pub denominator: Option<NonZeroU32>,
}

pub trait HasTraits {
    fn work_out_traits(&self) -> Traits;
}

impl<T: Default + Hash + HasTraits> Shared<T> {
    pub fn new(value: T) -> Self {
        let traits = value.work_out_traits();
        Self(Arc::new(Hashed { hash: FxBuildHasher.hash_one(&value), traits, value }))
    }
}

impl<T: Default> Shared<T> {
    pub fn denominator(&self) -> Option<f64> {
        self.0.traits.denominator.map(|denominator| denominator.get().into())
    }

    pub fn traits(&self) -> Traits {
        self.0.traits
    }

    /// An identity for a node with several holders: such a node is worth remembering in a walk.
    pub fn address_if_shared(&self) -> Option<usize> {
        (Arc::strong_count(&self.0) > 1).then_some(Arc::as_ptr(&self.0) as usize)
    }
}

impl<T: Default> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0.value
    }
}

impl<T: Default> Hash for Shared<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl<T: Default + PartialEq> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || (self.0.hash == other.0.hash && deep(|| self.0.value == other.0.value))
    }
}

impl<T: Default + PartialEq> Eq for Shared<T> {}

impl<T: Default> Drop for Hashed<T> {
    // A formula grown in a loop is as deep as the loop is long, and so is its destructor.
    fn drop(&mut self) {
        deep(|| drop(std::mem::take(&mut self.value)));
    }
}
