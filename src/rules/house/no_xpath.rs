use super::report_handed;
use crate::model::Model;
use crate::playwright::selector::Feature;
use crate::rules::page::prefer_native_locators::native_fix;
use crate::rules::{Check, Context, Fixes, Level, Rule, excerpt, rule};

pub static RULE: Rule = rule! {
    name: "no-xpath",
    summary: "Find elements by role, label, text or test id, never by XPath.",
    default: Level::Error,
    check: Check::File(check),
    fixes: Fixes::Safe,
};

fn check(model: &Model, cx: &mut Context) {
    for fault in model.selector_faults() {
        let cost = match fault.feature {
            Feature::XPath => "is XPath, which breaks whenever the page's structure changes",
            Feature::StrayXPath => "is XPath that Playwright reads as CSS and rejects",
            _ => continue,
        };
        let message = format!("`{}` {cost}. Use getByRole, getByLabel or getByTestId.", excerpt(fault.text));
        let call = fault.blame.at.passed_to().and_then(|(call, _)| model.call(call).api());
        let fix = call.and_then(|call| native_fix(&call, &model.native_form(&call, None, &cx.config.root)?));
        report_handed(cx, fault.blame, message).fix = fix;
    }
}
