use schemars::JsonSchema;
use serde::Deserialize;

use crate::facts::{Kind, Node};
use crate::model::{Call, Model};
use crate::resolve::Verb;
use crate::rules::{Check, Context, Level, Options, Rule, rule};

pub static RULE: Rule = rule! {
    name: "no-magic-timeouts",
    summary: "Give each timeout a name.",
    default: Level::Off,
    check: Check::File(check),
    options: Options::of::<Settings>(),
    replaces: &["no-magic-timeouts"],
};

#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Settings {
    /// Values that need no name.
    allow: Vec<f64>,
    /// How often a value must stand in a file to be reported.
    min_occurrences: usize,
    /// The options that are timeouts.
    properties: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { allow: Vec::new(), min_occurrences: 1, properties: vec!["timeout".to_owned()] }
    }
}

fn check(model: &Model, cx: &mut Context) {
    let settings = cx.options::<Settings>();
    let is_configuration = |call: &Call| call.external().is_some_and(|(_, name)| name == "defineConfig");
    let may_time =
        |call: &Call| call.node().arguments().any(|it| matches!(it.kind(), Kind::Object | Kind::Number | Kind::Binary));
    let mut timeouts = Vec::new();
    for call in model.calls().iter().filter(|call| may_time(call) && !is_configuration(call)) {
        let objects = call.node().arguments().filter(|argument| argument.is(Kind::Object));
        let options = objects.flat_map(|object| settings.properties.iter().flat_map(move |name| object.members(name)));
        let sets_timeout = call.runner().is_some_and(|it| it.verb == Verb::SetTimeout)
            || call.api().is_some_and(|it| it.method.name == "setTimeout");
        for written in options.map(Node::second).chain(call.node().argument(0).filter(|_| sets_timeout)) {
            let is_bare =
                written.subtree().all(|part| matches!(part.kind(), Kind::Number | Kind::Binary | Kind::Unary));
            let value = is_bare.then(|| model.value(written).as_number()).flatten();
            timeouts.extend(value.filter(|value| !settings.allow.contains(value)).map(|value| (value, written)));
        }
    }
    timeouts.sort_by(|left, right| left.0.total_cmp(&right.0));
    for equal in timeouts.chunk_by(|left, right| left.0 == right.0).filter(|it| it.len() >= settings.min_occurrences) {
        for &(value, written) in equal {
            cx.report(written, format!("The timeout {value} does not say what it waits for, and must be changed in each place. Name it, or set it in the configuration."));
        }
    }
}
