//! Gives up on the whole process, if work does not return soon after its deadline or Ctrl-C.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use super::{GRACE, POLL, is_interrupted};

#[derive(Default)]
pub struct Backstop {
    is_armed: Arc<Mutex<bool>>,
}

impl Backstop {
    pub fn arm(&self, deadline: Option<Instant>, give_up: impl FnOnce() + Send + 'static) {
        self.set(true);
        let is_armed = Arc::clone(&self.is_armed);
        std::thread::spawn(move || {
            while !is_interrupted() && deadline.is_none_or(|deadline| Instant::now() < deadline) {
                std::thread::sleep(POLL);
            }
            std::thread::sleep(GRACE);
            // The lock is held to the end, so that only one of the two threads prints an answer.
            let is_armed = is_armed.lock().unwrap_or_else(PoisonError::into_inner);
            if *is_armed {
                give_up();
            }
        });
    }

    /// There is an answer, and it is worth waiting for it to be written.
    pub fn disarm(&self) {
        self.set(false);
    }

    fn set(&self, armed: bool) {
        *self.is_armed.lock().unwrap_or_else(PoisonError::into_inner) = armed;
    }
}
