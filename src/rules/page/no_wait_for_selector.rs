use super::forbid;
use crate::model::Model;
use crate::rules::{Check, Context, Level, Rule, rule};

pub static RULE: Rule = rule! {
    name: "no-wait-for-selector",
    summary: "Use a web-first assertion or locator.waitFor, not waitForSelector.",
    default: Level::Warning,
    check: Check::File(check),
    replaces: &["no-wait-for-selector"],
    biome: &["noPlaywrightWaitForSelector"],
};

fn check(model: &Model, cx: &mut Context) {
    let message = "waitForSelector takes the first of several matches without complaint, and actions wait by themselves. Use toBeVisible() or waitFor() on a locator.";
    forbid(model, cx, &["waitForSelector"], message);
}
