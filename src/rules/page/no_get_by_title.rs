use super::forbid;
use crate::model::Model;
use crate::rules::{Check, Context, Level, Rule, rule};

pub static RULE: Rule = rule! {
    name: "no-get-by-title",
    summary: "Do not find elements by their title attribute.",
    default: Level::Off,
    check: Check::File(check),
    replaces: &["no-get-by-title"],
};

fn check(model: &Model, cx: &mut Context) {
    let message = "A title attribute is out of reach of keyboards and touch, so users cannot find the element this way. Use getByRole or getByLabel.";
    forbid(model, cx, &["getByTitle"], message);
}
