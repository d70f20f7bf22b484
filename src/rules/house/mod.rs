//! The house rules: the group `house`.

pub mod no_class_selector;
pub mod no_duplicate_xray_key;
pub mod no_fixed_wait;
pub mod no_guarded_assertion;
pub mod no_hidden_skip;
pub mod no_nth;
pub mod no_serial_mode;
pub mod no_skipped_test;
pub mod no_xpath;
pub mod require_xray_key;

use super::{Context, Rule};
use crate::finding::Finding;
use crate::model::Blame;

pub static RULES: &[&Rule] = &[
    &no_xpath::RULE,
    &no_class_selector::RULE,
    &no_nth::RULE,
    &no_serial_mode::RULE,
    &no_hidden_skip::RULE,
    &no_skipped_test::RULE,
    &no_fixed_wait::RULE,
    &no_guarded_assertion::RULE,
    &require_xray_key::RULE,
    &no_duplicate_xray_key::RULE,
];

/// Reports a text where it is handed over, with the trail to where it is written and to where Playwright gets it.
pub fn report_handed<'c>(cx: &'c mut Context, blame: Blame, message: String) -> &'c mut Finding {
    let finding = cx.report(blame.at, message);
    if !blame.at.contains(blame.origin) {
        finding.relate(blame.origin, "written here");
    }
    if blame.arrival != blame.at {
        finding.relate(blame.arrival, "handed to Playwright here");
    }
    finding
}
