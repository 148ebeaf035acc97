//! The one place where the library asks for a thread. All work can also be done without one.

use std::thread::{self, JoinHandle, Scope, ScopedJoinHandle};

use rayon::prelude::*;

/// Whether the caller lets the library start threads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Host {
    #[default]
    Threads,
    SingleThread,
}

impl Host {
    /// Starts the work beside the caller's. Returns `None` if there is no thread for it.
    pub fn spawn_in<'scope, T: Send + 'scope>(
        self,
        scope: &'scope Scope<'scope, '_>,
        work: impl FnOnce() -> T + Send + 'scope,
    ) -> Option<ScopedJoinHandle<'scope, T>> {
        self.builder()?.spawn_scoped(scope, work).ok()
    }

    /// Starts work that may outlive the caller. Returns `None` if there is no thread for it.
    pub fn spawn(
        self,
        stack_bytes: usize,
        work: impl FnOnce() + Send + 'static,
    ) -> Option<JoinHandle<()>> {
        self.builder()?.stack_size(stack_bytes).spawn(work).ok()
    }

    /// Maps the items on all cores, and keeps their order. Each thread gets scratch space of its
    /// own.
    pub fn map_with<T: Send, S, R: Send>(
        self,
        items: Vec<T>,
        scratch: impl Fn() -> S + Sync + Send,
        work: impl Fn(&mut S, T) -> R + Sync + Send,
    ) -> Vec<R> {
        if self == Host::Threads {
            return items.into_par_iter().map_init(scratch, work).collect();
        }
        let mut scratch = scratch();
        items.into_iter().map(|item| work(&mut scratch, item)).collect()
    }

    pub fn map<T: Send, R: Send>(
        self,
        items: Vec<T>,
        work: impl Fn(T) -> R + Sync + Send,
    ) -> Vec<R> {
        self.map_with(items, || (), |(), item| work(item))
    }

    fn builder(self) -> Option<thread::Builder> {
        (self == Host::Threads).then(thread::Builder::new)
    }
}
