use crate::facts::Kind;
use crate::model::{Model, Summary};
use crate::resolve::Value;
use crate::rules::{Check, Context, Level, Rule, rule};

pub static RULE: Rule = rule! {
    name: "require-to-pass-timeout",
    summary: "Give toPass a timeout.",
    default: Level::Off,
    check: Check::File(check),
    replaces: &["require-to-pass-timeout"],
};

const MESSAGE: &str =
    "`toPass` has no timeout of its own, so a failure uses up all of the test's time. Pass `{ timeout: … }`.";

fn check(model: &Model, cx: &mut Context) {
    for assertion in model.assertions().iter().filter(|it| it.matcher == "toPass") {
        let is_empty = assertion.expected().is_some_and(|it| it.node.is(Kind::Object) && it.node.child(0).is_none());
        let timeout = model.member(model.argument(assertion.call, 0), "timeout");
        if (is_empty || matches!(timeout, Value::Undefined)) && !is_configured(model) {
            let call = assertion.node();
            cx.report(call.place_at(call.name_span()), MESSAGE);
        }
    }
}

fn is_configured(model: &Model) -> bool {
    let timeout = |config| ["expect", "toPass", "timeout"].iter().fold(config, |it, name| model.member(it, name));
    model.playwright_config_says(Summary::LimitsToPass, |config| {
        timeout(config).forms().all(|form| form.as_number() > Some(0.0))
    })
}
