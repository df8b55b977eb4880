//! The binary.

fn main() -> std::process::ExitCode {
    chock::run().into()
}
