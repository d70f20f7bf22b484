//! How assertions are written.

pub mod max_expects;
pub mod no_restricted_matchers;
pub mod no_standalone_expect;
pub mod no_useless_not;
pub mod prefer_comparison_matcher;
pub mod prefer_ending_with_an_expect;
pub mod prefer_equality_matcher;
pub mod prefer_strict_equal;
pub mod prefer_to_be;
pub mod prefer_to_contain;
pub mod prefer_to_have_count;
pub mod prefer_to_have_length;
pub mod prefer_web_first_assertions;
pub mod require_soft_assertions;
pub mod require_to_pass_timeout;
pub mod require_to_throw_message;
mod retrying;
mod rewrite;
pub mod valid_expect;
pub mod valid_expect_in_promise;

use super::Rule;

pub static RULES: &[&Rule] = &[
    &valid_expect::RULE,
    &valid_expect_in_promise::RULE,
    &no_standalone_expect::RULE,
    &prefer_web_first_assertions::RULE,
    &prefer_to_have_count::RULE,
    &prefer_to_have_length::RULE,
    &no_useless_not::RULE,
    &max_expects::RULE,
    &no_restricted_matchers::RULE,
    &prefer_comparison_matcher::RULE,
    &prefer_ending_with_an_expect::RULE,
    &prefer_equality_matcher::RULE,
    &prefer_strict_equal::RULE,
    &prefer_to_be::RULE,
    &prefer_to_contain::RULE,
    &require_soft_assertions::RULE,
    &require_to_pass_timeout::RULE,
    &require_to_throw_message::RULE,
];
