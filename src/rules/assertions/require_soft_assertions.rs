use crate::fix::Fixer;
use crate::model::Model;
use crate::model::assertion::is_caught;
use crate::rules::{Check, Context, Fixes, Level, Rule, rule};

pub static RULE: Rule = rule! {
    name: "require-soft-assertions",
    summary: "Assert with expect.soft, so that one run shows every failure.",
    default: Level::Off,
    check: Check::File(check),
    fixes: Fixes::Unsafe,
    replaces: &["require-soft-assertions"],
};

const MESSAGE: &str = "When this fails the test stops, and hides the failures after it. Write `expect.soft(…)`.";

fn check(model: &Model, cx: &mut Context) {
    for (call, _) in model.expect_calls().filter(|(_, expect)| !expect.is_soft && !expect.is_poll) {
        // A soft assertion does not throw, so nothing would retry it or catch it.
        if !model.is_retried(call) && !is_caught(call) {
            let callee = call.first();
            cx.report(callee, MESSAGE).fix = Fixer::new(model.file).insert(callee.outer_span().end, ".soft").unsafe_();
        }
    }
}
