use super::report_handed;
use crate::model::Model;
use crate::playwright::selector::Feature;
use crate::rules::{Check, Context, Level, Rule, excerpt, rule};

pub static RULE: Rule = rule! {
    name: "no-class-selector",
    summary: "Do not select elements by their CSS class.",
    default: Level::Error,
    check: Check::File(check),
};

fn check(model: &Model, cx: &mut Context) {
    for fault in model.selector_faults().iter().filter(|fault| fault.feature == Feature::Class) {
        let class = excerpt(fault.text);
        let message = format!(
            "`{class}` selects by class, which changes with styling. Use getByRole, getByLabel or getByTestId."
        );
        report_handed(cx, fault.blame, message);
    }
}
