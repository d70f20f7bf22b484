use crate::model::Model;
use crate::model::playwright_config::Placed;
use crate::resolve::Modifiers;
use crate::rules::{Check, Context, Level, Rule, excerpt, rule};

pub static RULE: Rule = rule! {
    name: "no-double-run",
    summary: "Do not let two projects run a test in the same way.",
    default: Level::Warning,
    check: Check::File(check),
};

fn check(model: &Model, cx: &mut Context) {
    for Placed { test, at, verdict: [first, second] } in model.double_runs(&cx.config.root) {
        if !test.modifiers().intersects(Modifiers::SKIP | Modifiers::FIXME) {
            let message = format!(
                "The projects `{}` and `{}` both run this test with the same browser and options, which doubles its time and proves nothing more. Keep it out of one with `grepInvert` or `testIgnore`, or, if they are run apart, give them different `metadata`.",
                excerpt(&first.name),
                excerpt(&second.name)
            );
            let finding = cx.report(at, message);
            finding.relate(first.place.clone(), "runs it").relate(second.place.clone(), "runs it again");
        }
    }
}
