//! Rules that hold keys against Jira, Xray and the reporter.

use super::Rule;

pub static RULES: &[&Rule] = &[];
