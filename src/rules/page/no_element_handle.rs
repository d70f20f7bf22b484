use super::forbid;
use crate::model::Model;
use crate::rules::{Check, Context, Level, Rule, rule};

pub static RULE: Rule = rule! {
    name: "no-element-handle",
    summary: "Use locators, not element handles.",
    default: Level::Warning,
    check: Check::File(check),
    replaces: &["no-element-handle"],
    biome: &["noPlaywrightElementHandle"],
};

fn check(model: &Model, cx: &mut Context) {
    let message = "An element handle neither waits nor follows a re-render, so it goes stale. Use a locator.";
    forbid(model, cx, &["$", "$$"], message);
}
