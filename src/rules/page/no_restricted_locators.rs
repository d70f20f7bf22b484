use schemars::JsonSchema;
use serde::Deserialize;

use super::name_place;
use crate::model::Model;
use crate::rules::{Check, Context, Level, Options, Rule, rule};

pub static RULE: Rule = rule! {
    name: "no-restricted-locators",
    summary: "Do not use the locator methods that the team has ruled out.",
    default: Level::Off,
    check: Check::File(check),
    options: Options::of::<Vec<Restricted>>(),
    replaces: &["no-restricted-locators"],
};

/// A method, alone or with the message to give.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields, expecting = "expected a method, or an object with `type` and perhaps `message`")]
#[schemars(inline)]
enum Restricted {
    Plain(String),
    Explained { r#type: String, message: Option<String> },
}

fn check(model: &Model, cx: &mut Context) {
    for restricted in cx.options::<Vec<Restricted>>() {
        let (name, message) = match restricted {
            Restricted::Plain(name) => (name, &None),
            Restricted::Explained { r#type, message } => (r#type, message),
        };
        for call in model.api_calls().iter().filter(|call| call.method.name == name) {
            cx.report(
                name_place(call),
                message.clone().unwrap_or_else(|| {
                    format!("The team's configuration rules out `{name}`. Find the element another way.")
                }),
            );
        }
    }
}
