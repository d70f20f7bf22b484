use schemars::JsonSchema;
use serde::Deserialize;

use crate::model::Model;
use crate::rules::{Check, Context, Level, Options, Rule, rule};

pub static RULE: Rule = rule! {
    name: "no-restricted-roles",
    summary: "Do not find elements by the roles that the team has ruled out.",
    default: Level::Off,
    check: Check::File(check),
    options: Options::of::<Vec<Restricted>>(),
    replaces: &["no-restricted-roles"],
};

/// A role, alone or with the message to give.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields, expecting = "expected a role, or an object with `role` and perhaps `message`")]
#[schemars(inline)]
enum Restricted {
    Plain(String),
    Explained { role: String, message: Option<String> },
}

fn check(model: &Model, cx: &mut Context) {
    for restricted in cx.options::<Vec<Restricted>>() {
        let (name, message) = match restricted {
            Restricted::Plain(name) => (name, &None),
            Restricted::Explained { role, message } => (role, message),
        };
        let roles =
            model.api_calls().iter().filter(|it| it.method.name == "getByRole").filter_map(|it| it.expr.argument(0));
        for role in roles.filter(|&role| model.value(role).forms().any(|form| form.as_str() == Some(name))) {
            cx.report(
                role.node,
                message.clone().unwrap_or_else(|| {
                    format!("The team's configuration rules out the role `{name}`. Find the element another way.")
                }),
            );
        }
    }
}
