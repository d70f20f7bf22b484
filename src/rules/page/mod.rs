//! How locators and the page are used.

mod no_action_timeout;
mod no_element_handle;
mod no_eval;
mod no_get_by_title;
mod no_magic_timeouts;
mod no_networkidle;
mod no_page_pause;
mod no_raw_locators;
mod no_restricted_locators;
mod no_restricted_roles;
mod no_unsafe_references;
mod no_unused_locators;
mod no_useless_await;
mod no_wait_for_navigation;
mod no_wait_for_selector;
mod prefer_locator;
pub mod prefer_native_locators;

use super::{Context, Rule};
use crate::finding::Place;
use crate::model::Model;
use crate::resolve::ApiCall;

pub static RULES: &[&Rule] = &[
    &no_action_timeout::RULE,
    &no_element_handle::RULE,
    &no_eval::RULE,
    &no_get_by_title::RULE,
    &no_magic_timeouts::RULE,
    &no_networkidle::RULE,
    &no_page_pause::RULE,
    &no_raw_locators::RULE,
    &no_restricted_locators::RULE,
    &no_restricted_roles::RULE,
    &no_unsafe_references::RULE,
    &no_unused_locators::RULE,
    &no_useless_await::RULE,
    &no_wait_for_navigation::RULE,
    &no_wait_for_selector::RULE,
    &prefer_locator::RULE,
    &prefer_native_locators::RULE,
];

fn name_place(call: &ApiCall) -> Place {
    call.expr.node.place_at(call.expr.node.name_span())
}

/// Reports each call of Playwright's methods of these names.
fn forbid(model: &Model, cx: &mut Context, names: &[&str], message: &'static str) {
    for call in model.api_calls().iter().filter(|call| names.contains(&call.method.name)) {
        cx.report(name_place(call), message);
    }
}
