//! How locators and the page are used.

use super::Rule;

pub static RULES: &[&Rule] = &[];
