//! The readers of users' files, as a target for libFuzzer. `make fuzz` links that in.
//!
//! As an ordinary test, this runs each reader on the project's own files, and leaves them where the
//! fuzzer starts from.
#![cfg_attr(fuzzing, no_main)]

mod readers;
#[cfg(not(fuzzing))]
mod seeds;

use std::sync::LazyLock;

use readers::{READERS, Reader};

/// What libFuzzer calls with each input. The environment's `READER` says who gets it.
///
/// # Safety
///
/// `start` must point to `length` bytes.
#[unsafe(export_name = "LLVMFuzzerTestOneInput")]
pub unsafe extern "C" fn test_one_input(start: *const u8, length: usize) -> i32 {
    static CHOSEN: LazyLock<&Reader> = LazyLock::new(|| {
        let name = std::env::var("READER").expect("READER names a reader");
        READERS.iter().find(|reader| reader.name == name).expect("there is such a reader")
    });
    (CHOSEN.accepts)(unsafe { std::slice::from_raw_parts(start, length) });
    0
}

#[cfg(not(fuzzing))]
fn main() {
    for reader in &READERS {
        let seeds = seeds::plant(reader.name, reader.extensions);
        let accepted = seeds.iter().filter(|seed| (reader.accepts)(seed)).count();
        assert!(accepted > 0, "`{}` refuses every seed, so it would test little", reader.name);
    }
}
