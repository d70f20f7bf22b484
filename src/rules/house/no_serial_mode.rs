use super::report_handed;
use crate::model::{Model, Sink};
use crate::resolve::{Modifiers, Value, Verb};
use crate::rules::{Check, Context, Level, Rule, rule};

pub static RULE: Rule = rule! {
    name: "no-serial-mode",
    summary: "Keep tests independent: no serial mode.",
    default: Level::Error,
    check: Check::File(check),
};

const MESSAGE: &str = "Serial mode makes tests depend on each other, and one failure skips the rest. Give each test its own state with fixtures.";

fn check(model: &Model, cx: &mut Context) {
    let is_serial = |callee: Value| matches!(callee, Value::Runner(it) if it.verb == Verb::Describe && it.modifiers.contains(Modifiers::SERIAL));
    for call in model.calls().iter().filter(|call| call.runner().is_some()) {
        let callee = call.node().first();
        if model.value(callee).forms().any(is_serial) {
            let word = callee.subtree().find(|part| part.name() == "serial").unwrap_or(callee);
            cx.report(word.place_at(word.name_span()), MESSAGE);
        }
    }
    for handover in model.handovers(Sink::Mode).iter().filter(|it| it.text.value == "serial") {
        if let Some(blame) = model.blame(handover, 0) {
            report_handed(cx, blame, MESSAGE.to_owned());
        }
    }
}
