//! Rules that hold tests against the rest of the repository: its configurations, its API and its source.

use super::Rule;

pub static RULES: &[&Rule] = &[];
