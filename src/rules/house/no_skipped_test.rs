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
    allow_conditional: Conditional,
    /// Report `fixme` too.
    disallow_fixme: bool,
}

/// For `skip` and `fixme` alike, or for each.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields)]
#[schemars(inline)]
enum Conditional {
    Both(bool),
    Each {
        #[serde(default)]
        skip: bool,
        #[serde(default)]
        fixme: bool,
    },
}

impl Default for Conditional {
    fn default() -> Self {
        Conditional::Both(false)
    }
}

impl Conditional {
    fn allows(&self, is_fixme: bool) -> bool {
        match *self {
            Conditional::Both(allowed) => allowed,
            Conditional::Each { fixme, .. } if is_fixme => fixme,
            Conditional::Each { skip, .. } => skip,
        }
    }
}

fn check(model: &Model, cx: &mut Context) {
    let options = cx.options::<Allowed>();
    for skip in model.skips().iter().filter(|skip| skip.hidden.is_none() && (!skip.is_fixme || options.disallow_fixme))
    {
        let message = match skip.form {
            SkipForm::Conditional if options.allow_conditional.allows(skip.is_fixme) => continue,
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
