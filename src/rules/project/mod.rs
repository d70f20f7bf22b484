//! Rules that hold tests against the rest of the repository: its configurations, its API and its source.

pub mod no_double_run;
pub mod no_masked_isolation;
pub mod no_orphan_test;
pub mod no_unknown_response_field;
pub mod no_unknown_test_id;

use super::Rule;

pub static RULES: &[&Rule] = &[
    &no_unknown_response_field::RULE,
    &no_unknown_test_id::RULE,
    &no_orphan_test::RULE,
    &no_double_run::RULE,
    &no_masked_isolation::RULE,
];
