//! The program inside the workbench's single file.

fn main() {
    puzzlemip::answer_the_page();
}
