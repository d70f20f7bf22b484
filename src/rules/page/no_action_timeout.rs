use schemars::JsonSchema;
use serde::Deserialize;

use crate::model::Model;
use crate::playwright::Effect;
use crate::rules::{Check, Context, Level, Options, Rule, rule};

pub static RULE: Rule = rule! {
    name: "no-action-timeout",
    summary: "Set action timeouts in the configuration, not on single actions.",
    default: Level::Off,
    check: Check::File(check),
    options: Options::of::<Allowed>(),
    replaces: &["no-action-timeout"],
};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Allowed {
    /// The actions that may have a timeout of their own.
    allow: Vec<String>,
}

fn check(model: &Model, cx: &mut Context) {
    let allowed = &cx.options::<Allowed>().allow;
    for call in model.api_calls().iter().filter(|call| call.method.effect == Effect::Act) {
        let name = call.method.name;
        if let Some((_, at)) = model.option(call.expr, "timeout").filter(|_| !allowed.iter().any(|it| it == name)) {
            cx.report(at, format!("A timeout on one `{name}` hides a slow page, and no setting can tune it. Use `actionTimeout` in the configuration."));
        }
    }
}
