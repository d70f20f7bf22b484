use super::forbid;
use crate::model::Model;
use crate::rules::{Check, Context, Level, Rule, rule};

pub static RULE: Rule = rule! {
    name: "no-page-pause",
    summary: "Do not commit page.pause().",
    default: Level::Warning,
    check: Check::File(check),
    replaces: &["no-page-pause"],
    biome: &["noPlaywrightPagePause"],
};

fn check(model: &Model, cx: &mut Context) {
    let message = "pause() is a debugging aid that halts a headed run until someone resumes it. Remove it.";
    forbid(model, cx, &["pause"], message);
}
