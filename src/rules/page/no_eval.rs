use super::forbid;
use crate::model::Model;
use crate::rules::{Check, Context, Level, Rule, rule};

pub static RULE: Rule = rule! {
    name: "no-eval",
    summary: "Use locator.evaluate and evaluateAll, not $eval and $$eval.",
    default: Level::Warning,
    check: Check::File(check),
    replaces: &["no-eval"],
    biome: &["noPlaywrightEval"],
};

fn check(model: &Model, cx: &mut Context) {
    let message =
        "This reads the page once, without waiting for the element. Use evaluate() or evaluateAll() on a locator.";
    forbid(model, cx, &["$eval", "$$eval"], message);
}
