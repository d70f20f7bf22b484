use schemars::JsonSchema;
use serde::Deserialize;

use crate::model::Model;
use crate::resolve::Hook;
use crate::rules::{Check, Context, Options, Rule, rule};

pub static RULE: Rule = rule! {
    name: "no-hooks",
    summary: "Set tests up with fixtures, not hooks.",
    check: Check::File(check),
    options: Options::of::<Allowed>(),
    replaces: &["no-hooks"],
    biome: &["noTestHooks"],
};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Allowed {
    /// The hooks that may be used.
    allow: Vec<Hook>,
}

fn check(model: &Model, cx: &mut Context) {
    let allowed = &cx.options::<Allowed>().allow;
    for block in model.blocks().iter().filter(|block| !block.is_wrapped()) {
        if let Some(hook) = block.hook().filter(|hook| !allowed.contains(hook)) {
            let message = format!(
                "`{}` prepares state out of the tests' sight. Use a fixture, which a test asks for by name.",
                hook.name()
            );
            cx.report(block.callee(), message);
        }
    }
}
