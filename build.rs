//! Links the Linux binary so that it starts sooner.

use std::env::var;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let is_static = var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|features| features.contains("crt-static"));
    if var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu")) && !is_static {
        // At a fixed address, the loader has no 25,000 pointers to rewrite on each run.
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
