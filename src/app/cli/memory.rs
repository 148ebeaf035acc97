//! The program's allocator. When memory runs out it ends with a message and exit code 2, where Rust
//! would abort.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout};
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};

use mimalloc::MiMalloc;

use super::output::discard_draft_without_waiting;
use super::reply::{Exit, Form};

// Both are written out, since there is no memory to make them with.
const MESSAGE: &str = "error: out of memory
  = help: the model is too large for the memory that this process may use; \
look for an index set that is larger than meant
";
const JSON: &str = concat!(
    r#"{"error":{"message":"out of memory","file":null,"line":null,"column":null,"hint":null}}"#,
    "\n"
);

static IS_SET_UP: AtomicBool = AtomicBool::new(false);
static AS_JSON: AtomicBool = AtomicBool::new(false);
static IS_ENDING: AtomicBool = AtomicBool::new(false);

/// Grounding makes millions of small allocations, and mimalloc serves them faster than the system's
/// allocator.
pub struct Allocator;

// SAFETY: every call is passed on to mimalloc as it is, and none unwinds.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if !IS_SET_UP.load(Ordering::Relaxed) {
            reserve_little();
        }
        granted(unsafe { MiMalloc.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        granted(unsafe { MiMalloc.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        granted(unsafe { MiMalloc.realloc(block, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { MiMalloc.dealloc(block, layout) }
    }
}

#[inline]
fn granted(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        out_of_memory();
    }
    block
}

/// mimalloc would set 1 GB aside at its first use, which is before `main`, and that counts against
/// a cap on memory.
#[cold]
fn reserve_little() {
    const KIB: std::ffi::c_long = 64 << 10;
    IS_SET_UP.store(true, Ordering::Relaxed);
    // SAFETY: at the first allocation no other thread has started.
    unsafe { libmimalloc_sys::mi_option_set(libmimalloc_sys::mi_option_arena_reserve, KIB) };
}

/// Takes over for the solver's C++ too, and chooses the form of the message.
pub fn watch(form: Form) {
    AS_JSON.store(form == Form::Json, Ordering::Relaxed);
    // Stdout gets its buffer while there is memory for it.
    _ = std::io::stdout();
    #[cfg(unix)]
    {
        unsafe extern "C" {
            #[link_name = "_ZSt15set_new_handlerPFvvE"]
            fn set_new_handler(handler: extern "C" fn()) -> Option<extern "C" fn()>;
        }
        // SAFETY: this is `std::set_new_handler`, under its name in the C++ ABI that all Unix
        // compilers share.
        unsafe { set_new_handler(out_of_memory) };
    }
}

/// Allocates nothing, and does not return.
#[cold]
extern "C" fn out_of_memory() {
    while IS_ENDING.swap(true, Ordering::Relaxed) {
        std::thread::sleep(std::time::Duration::from_secs(1));
    }
    discard_draft_without_waiting();
    _ = std::io::stderr().write_all(MESSAGE.as_bytes());
    if AS_JSON.load(Ordering::Relaxed) {
        _ = std::io::stdout().write_all(JSON.as_bytes());
    }
    Exit::BadInput.now()
}
