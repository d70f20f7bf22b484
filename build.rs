//! Links the Linux binary so that it starts sooner and takes less memory.

use std::env::var;

fn main() {
    let [target, features, flags, linker, folder] =
        ["TARGET", "CARGO_CFG_TARGET_FEATURE", "CARGO_ENCODED_RUSTFLAGS", "RUSTC_LINKER", "CARGO_MANIFEST_DIR"]
            .map(|name| var(name).unwrap_or_default());
    let layout = format!("{folder}/.cargo/seldom-run.ld");
    println!("cargo::rerun-if-changed={layout}");
    if !target.ends_with("-linux-gnu") || features.contains("crt-static") {
        return;
    }
    // At a fixed address, the loader has no 25,000 pointers to rewrite on each run.
    println!("cargo::rustc-link-arg-bins=-no-pie");
    if flags.contains("profile-use") && target.starts_with("x86_64") {
        // The profile knows better what is seldom run, and lld can go by it.
        println!("cargo::rustc-link-arg-bins=-Wl,-z,keep-text-section-prefix");
    } else if linker.is_empty() && !flags.contains("link") {
        // Other linkers than the default, such as mold, cannot read this.
        println!("cargo::rustc-link-arg-bins=-T{layout}");
    }
}
