use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    // A run is short, and giving memory back on the way only costs it time.
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, -1);
    pwlint::cli::main()
}
