use crate::model::Model;
use crate::rules::{Check, Context, Level, Rule, rule};

pub static RULE: Rule = rule! {
    name: "require-to-throw-message",
    summary: "Say which error toThrow expects.",
    default: Level::Off,
    check: Check::File(check),
    replaces: &["require-to-throw-message"],
};

fn check(model: &Model, cx: &mut Context) {
    for assertion in model.assertions().iter().filter(|it| matches!(it.matcher, "toThrow" | "toThrowError")) {
        if assertion.expected().is_none() && !assertion.expect.is_negated {
            let (call, matcher) = (assertion.node(), assertion.matcher);
            let message = format!(
                "`{matcher}()` passes on any error, a typing mistake included. Pass the message or the class to expect."
            );
            cx.report(call.place_at(call.name_span()), message);
        }
    }
}
