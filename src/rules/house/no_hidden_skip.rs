use crate::model::{Hidden, Model};
use crate::rules::{Check, Context, Level, Rule, rule};

pub static RULE: Rule = rule! {
    name: "no-hidden-skip",
    summary: "Never skip a test from a branch, a helper or on what the application shows.",
    default: Level::Error,
    check: Check::File(check),
};

fn check(model: &Model, cx: &mut Context) {
    for skip in model.skips() {
        let Some(hidden) = skip.hidden else { continue };
        let (how, cause) = match hidden {
            Hidden::Branch(fork) => ("happens only on one way through the code", Some(fork)),
            Hidden::Chosen => ("is chosen in place of a running test", None),
            Hidden::Helper => ("is in shared code, where no reader of the test sees it", None),
            Hidden::Answer(_) => ("depends on the application's answer", None),
        };
        let word = if skip.is_fixme { "fixme" } else { "skip" };
        let message = format!(
            "This {word} {how}, so a run stays green without testing. Set up what the test needs and let it fail, or park it with test.fixme."
        );
        let finding = cx.report(skip.node.place_at(skip.node.name_span()), message);
        if let Some(cause) = cause {
            finding.relate(cause.place_at(cause.head_span()), "decided here");
        }
    }
}
