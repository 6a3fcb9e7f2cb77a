//! The `dokubench` command.

#[global_allocator]
static ALLOCATOR: dokubench::CountingAllocator = dokubench::CountingAllocator;

fn main() -> std::process::ExitCode {
    dokubench::main_with(dokubench::Registry::builtin())
}
