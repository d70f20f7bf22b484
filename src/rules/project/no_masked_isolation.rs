use crate::model::Model;
use crate::model::playwright_config::Throttle;
use crate::rules::{Check, Context, Rule, rule};

pub static RULE: Rule = rule! {
    name: "no-masked-isolation",
    summary: "Run tests in parallel in CI too.",
    check: Check::File(check),
};

fn check(model: &Model, cx: &mut Context) {
    for throttle in model.throttles() {
        let (setting, effect, remedy) = match throttle {
            Throttle::OneWorker(setting) => (setting, "CI runs on one worker", "Give CI two or more"),
            Throttle::FileByFile(setting) => {
                (setting, "CI runs each file's tests in order", "Set `fullyParallel: true`")
            }
        };
        let message = format!(
            "Only {effect}, so tests that depend on each other pass there and fail everywhere else. {remedy}, and isolate the tests that then fail."
        );
        cx.report(setting.place_at(setting.head_span()), message);
    }
}
