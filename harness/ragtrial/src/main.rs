//! The `ragtrial` command.

mod command;

fn main() -> std::process::ExitCode {
    command::main()
}
