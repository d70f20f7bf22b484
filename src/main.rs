use std::process::ExitCode;

use mimalloc::sys::{mi_option_allow_thp, mi_option_arena_reserve, mi_option_purge_delay};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// mimalloc's own default.
const ARENA_KIB: std::ffi::c_long = 1 << 20;

fn main() -> ExitCode {
    // A run is short, and giving memory back on the way only costs it time.
    mimalloc::option_set(mi_option_purge_delay, -1);
    // The small first arena, in huge pages (.cargo/config.toml), exists by now. Later ones would waste too much of them.
    mimalloc::option_set(mi_option_allow_thp, 0);
    mimalloc::option_set(mi_option_arena_reserve, ARENA_KIB);
    pwlint::cli::main()
}
