//! `--fix`, `--fix --unsafe` and `--diff`.

pub mod police;
