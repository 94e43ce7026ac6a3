//! The `ragtrial` command.

/// A trial's records are made on one thread and freed on another, which glibc does slowly.
#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: tikv_jemallocator::Jemalloc = tikv_jemallocator::Jemalloc;

fn main() -> std::process::ExitCode {
    ragtrial::embed::command(std::env::args_os()).into()
}
