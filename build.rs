//! Links the Linux binary at a fixed address, so that the loader has no 25,000 pointers to rewrite on each run.

use std::env::var;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let [target, features] = ["TARGET", "CARGO_CFG_TARGET_FEATURE"].map(|name| var(name).unwrap_or_default());
    if target.ends_with("-linux-gnu") && !features.contains("crt-static") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
