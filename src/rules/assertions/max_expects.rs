use std::num::NonZeroUsize;

use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::facts::Node;
use crate::model::Model;
use crate::resolve::Role;
use crate::rules::{Check, Context, Level, Options, Rule, rule};

pub static RULE: Rule = rule! {
    name: "max-expects",
    summary: "Keep to a few assertions in each test.",
    default: Level::Off,
    check: Check::File(check),
    options: Options::of::<Limit>(),
    replaces: &["max-expects"],
};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Limit {
    /// How many assertions one test, hook or helper may hold. The default is 5.
    max: Option<NonZeroUsize>,
}

fn check(model: &Model, cx: &mut Context) {
    let max = cx.options::<Limit>().max.map_or(5, NonZeroUsize::get);
    if model.assertions().len() <= max {
        return;
    }
    let mut counts = FxHashMap::<_, usize>::default();
    for call in model.assertions().iter().map(|assertion| assertion.node()) {
        let Some(owner) = owner(model, call) else { continue };
        let count = counts.entry(owner.id()).or_default();
        *count += 1;
        if *count > max {
            let message = format!(
                "This is assertion {count} where {max} are allowed, and a failure before it hides it. Split the test."
            );
            cx.report(call.place_at(call.head_span()), message);
        }
    }
}

/// The test, hook or helper around the call. The callback of a wrapper that cannot be read stands for a test.
fn owner<'a>(model: &Model<'a>, call: Node<'a>) -> Option<Node<'a>> {
    let mut callback = None;
    for around in model.placements(call) {
        match around.role {
            None | Some(Role::Group) => break,
            Some(Role::Callback) => callback = Some(around.scope),
            Some(role) if role.is_inline() => {}
            Some(_) => return Some(around.scope),
        }
    }
    callback
}
