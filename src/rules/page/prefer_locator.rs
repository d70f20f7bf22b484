use super::name_place;
use crate::model::Model;
use crate::playwright::{Effect, Returns, Traits};
use crate::rules::{Check, Context, Level, Rule, rule};

pub static RULE: Rule = rule! {
    name: "prefer-locator",
    summary: "Act on locators, not through the page with a selector.",
    default: Level::Warning,
    check: Check::File(check),
    replaces: &["prefer-locator"],
};

fn check(model: &Model, cx: &mut Context) {
    for call in model.api_calls().iter().filter(|call| call.method.has(Traits::SELECTOR)) {
        // `$` and its kin have rules of their own.
        if call.method.effect == Effect::Act
            || call.method.effect == Effect::Read && call.method.returns == Returns::Answer
        {
            let name = call.method.name;
            let own = if call.method.selector_count() > 1 { "dragTo" } else { name };
            let message = format!(
                "`{name}` with a selector takes the first of several matches without complaint. Call {own}() on a locator."
            );
            cx.report(name_place(call), message);
        }
    }
}
