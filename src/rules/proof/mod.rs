//! Tests that stay green while the feature is broken.

use super::Rule;

pub static RULES: &[&Rule] = &[];
