//! How assertions are written.

use super::Rule;

pub static RULES: &[&Rule] = &[];
