use schemars::JsonSchema;
use serde::Deserialize;

use super::report_handed;
use crate::model::Model;
use crate::playwright::Effect;
use crate::playwright::selector::Feature;
use crate::rules::{Check, Context, Level, Options, Rule, excerpt, rule};

pub static RULE: Rule = rule! {
    name: "no-nth",
    summary: "Pick an element by what it says or holds, not by its position.",
    default: Level::Error,
    check: Check::File(check),
    options: Options::of::<Allowed>(),
    replaces: &["no-nth-methods"],
    biome: &["noPlaywrightNthMethods"],
};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Allowed {
    /// Allow `.first()`, `.last()` and the selectors that mean the same.
    allow_first_and_last: bool,
}

const ADVICE: &str = "picks by position, so it finds another element when the order changes. Narrow the locator by name or with filter().";

fn check(model: &Model, cx: &mut Context) {
    let allows_ends = cx.options::<Allowed>().allow_first_and_last;
    for call in model.calls().iter().filter_map(|call| model.seen_through(call).api()) {
        let (node, name) = (call.expr.node, call.method.name);
        if call.method.effect == Effect::Position && (name == "nth" || !allows_ends) {
            cx.report(node.place_at(node.name_span().to(node.span())), format!("`.{name}()` {ADVICE}"));
        }
    }
    for fault in model.selector_faults() {
        if fault.feature == Feature::Position || fault.feature == Feature::FirstOrLast && !allows_ends {
            report_handed(cx, fault.blame, format!("`{}` {ADVICE}", excerpt(fault.text)));
        }
    }
}
