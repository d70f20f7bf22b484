//! How tests, groups and hooks are declared.

use super::Rule;

pub static RULES: &[&Rule] = &[];
