//! The `puzzlemip` command.

#[global_allocator]
static ALLOCATOR: puzzlemip::Allocator = puzzlemip::Allocator;

fn main() {
    puzzlemip::run_command_line()
}
