//! The house rules: the group `house`.

use super::Rule;

pub static RULES: &[&Rule] = &[];
