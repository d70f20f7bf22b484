//! Tests that stay green while the feature is broken.

pub mod expect_expect;
pub mod missing_playwright_await;
pub mod no_duplicate_test;
pub mod no_force_option;
pub mod no_url_only_test;
pub mod no_vacuous_assertion;
pub mod prefer_fixture_teardown;
pub mod require_annotation_reason;

use super::Rule;

pub static RULES: &[&Rule] = &[
    &expect_expect::RULE,
    &missing_playwright_await::RULE,
    &no_vacuous_assertion::RULE,
    &no_url_only_test::RULE,
    &no_duplicate_test::RULE,
    &no_force_option::RULE,
    &require_annotation_reason::RULE,
    &prefer_fixture_teardown::RULE,
];

/// How many of a mark's twins a finding points to.
const MAX_RELATED: usize = 5;
