use super::forbid;
use crate::model::Model;
use crate::rules::{Check, Context, Level, Rule, rule};

pub static RULE: Rule = rule! {
    name: "no-wait-for-navigation",
    summary: "Use waitForURL, not waitForNavigation.",
    default: Level::Error,
    check: Check::File(check),
    replaces: &["no-wait-for-navigation"],
    biome: &["noPlaywrightWaitForNavigation"],
};

fn check(model: &Model, cx: &mut Context) {
    let message = "waitForNavigation is deprecated: it hangs if the navigation is over before it starts to listen. Use waitForURL or toHaveURL.";
    forbid(model, cx, &["waitForNavigation"], message);
}
