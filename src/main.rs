//! The `puzzlemip` command.

// Grounding makes millions of small allocations, and mimalloc serves them faster than the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    puzzlemip::run_command_line()
}
