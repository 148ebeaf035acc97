//! Hard deadlines. The library asks work to stop, through its `Control`; this module makes sure.
//!
//! A command that goes on afterwards runs each task in a `child`, which can be killed. A command
//! that ends with its task has a `Backstop`, which ends the process. Nothing here knows a command.

mod backstop;
pub mod child;
pub mod program;

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

pub use backstop::Backstop;

/// How long after its limit a task may take to hand in its best verified answer.
const GRACE: Duration = Duration::from_millis(800);
pub const POLL: Duration = Duration::from_millis(20);

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// From here on, Ctrl-C does not end the process, but shows in [`is_interrupted`].
pub fn catch_interrupts() {
    _ = ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed));
}

/// For a caller that holds stdin open for as long as it waits.
pub fn interrupt_at_end_of_input() {
    _ = std::thread::Builder::new().spawn(|| {
        _ = io::copy(&mut io::stdin(), &mut io::sink());
        INTERRUPTED.store(true, Ordering::Relaxed);
    });
}

pub fn is_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// The CP engine reads settings from the environment. Some change its search, and some make it
/// print. This must be called before any thread is started.
#[allow(unsafe_code)]
pub fn clear_engine_settings() {
    for (name, _) in std::env::vars_os() {
        if name.as_encoded_bytes().starts_with(b"ARIES_") {
            // SAFETY: there is no other thread yet that could read the environment.
            unsafe { std::env::remove_var(name) };
        }
    }
}
