use schemars::JsonSchema;
use serde::Deserialize;

use crate::model::Model;
use crate::resolve::Value;
use crate::rules::{Check, Context, Level, Options, Rule, rule};

pub static RULE: Rule = rule! {
    name: "no-raw-locators",
    summary: "Use the getBy… methods, not locator() with a selector.",
    default: Level::Off,
    check: Check::File(check),
    options: Options::of::<Allowed>(),
    replaces: &["no-raw-locators"],
};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Allowed {
    /// Selectors that may be used. Quotes in them do not count.
    allowed: Vec<String>,
}

fn check(model: &Model, cx: &mut Context) {
    let allowed = &cx.options::<Allowed>().allowed;
    let is_allowed = |selector: &str| allowed.iter().any(|it| unquoted(it).eq(unquoted(selector)));
    for selector in
        model.api_calls().iter().filter(|it| it.method.name == "locator").filter_map(|it| it.expr.argument(0))
    {
        if model.value(selector).forms().filter_map(Value::text).any(|text| !is_allowed(text.value)) {
            cx.report(selector.node, "A raw selector depends on markup that users never see. Use getByRole, getByLabel, getByText or getByTestId.");
        }
    }
}

fn unquoted(selector: &str) -> impl Iterator<Item = char> {
    selector.chars().filter(|character| !matches!(character, '"' | '\''))
}
