use crate::model::{Model, WaitKind};
use crate::rules::{Check, Context, Level, Rule, excerpt, rule};

pub static RULE: Rule = rule! {
    name: "no-fixed-wait",
    summary: "Wait for a condition, never for a fixed time.",
    default: Level::Error,
    check: Check::File(check),
    replaces: &["no-wait-for-timeout"],
    biome: &["noPlaywrightWaitForTimeout"],
};

fn check(model: &Model, cx: &mut Context) {
    for wait in model.fixed_waits() {
        let name = wait.node.place_at(wait.node.name_span());
        let subject = match wait.kind {
            WaitKind::Timer => "This timer".to_owned(),
            WaitKind::Playwright | WaitKind::Helper(_) => format!("`{}`", excerpt(name.text())),
        };
        let message = format!(
            "{subject} waits a fixed time: too long on a fast run, too short on a slow one. Wait for the result with a web-first assertion."
        );
        let finding = cx.report(name, message);
        if let WaitKind::Helper(helper) = wait.kind {
            finding.relate(helper.place_at(helper.head_span()), "this helper only sleeps");
        }
    }
}
