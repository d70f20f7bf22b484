use schemars::JsonSchema;
use serde::Deserialize;

use crate::model::{Model, SkipForm};
use crate::rules::{Check, Context, Level, Options, Rule, rule};

pub static RULE: Rule = rule! {
    name: "no-skipped-test",
    summary: "Do not skip tests. Park one with test.fixme and a reason.",
    default: Level::Error,
    check: Check::File(check),
    options: Options::of::<Allowed>(),
    replaces: &["no-skipped-test"],
    biome: &["noSkippedTests"],
};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Allowed {
    /// Allow a skip that is stated up front, on the browser or the environment.
    allow_conditional: bool,
    /// Report `fixme` too.
    disallow_fixme: bool,
}

fn check(model: &Model, cx: &mut Context) {
    let options = cx.options::<Allowed>();
    for skip in model.skips().iter().filter(|skip| skip.hidden.is_none() && (!skip.is_fixme || options.disallow_fixme))
    {
        let message = match skip.form {
            SkipForm::Conditional if options.allow_conditional => continue,
            SkipForm::Conditional => {
                "This skip leaves some runs untested while they stay green. Choose where the test runs with a project or a tag."
            }
            _ if skip.is_fixme => "A parked test proves nothing. Repair it or delete it.",
            _ => {
                "A skipped test proves nothing and is soon forgotten. Repair it, or park it with test.fixme and a reason."
            }
        };
        cx.report(skip.node.place_at(skip.node.name_span()), message);
    }
}
