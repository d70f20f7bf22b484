use schemars::JsonSchema;
use serde::Deserialize;

use crate::facts::Kind;
use crate::finding::Fix;
use crate::fix::{Fixer, quote};
use crate::model::Model;
use crate::model::locators::NativeForm;
use crate::resolve::ApiCall;
use crate::rules::house::no_xpath;
use crate::rules::{Check, Context, Fixes, Level, Options, Rule, rule};

pub static RULE: Rule = rule! {
    name: "prefer-native-locators",
    summary: "Use a getBy… method where one does the work of the selector.",
    default: Level::Off,
    check: Check::File(check),
    options: Options::of::<Settings>(),
    fixes: Fixes::Safe,
    replaces: &["prefer-native-locators"],
};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Settings {
    /// The attribute that `getByTestId` reads. Without it, Playwright's configuration says.
    test_id_attribute: Option<String>,
}

fn check(model: &Model, cx: &mut Context) {
    let test_id = cx.options::<Settings>().test_id_attribute.as_deref();
    for call in model.api_calls() {
        let Some((form, selector)) = model.native_form(call, test_id, &cx.config.root).zip(call.expr.node.argument(0))
        else {
            continue;
        };
        if !(selector.code().contains("//*[@") && cx.runs(&no_xpath::RULE)) {
            let message = format!(
                "This selector spells out what `{0}` says more plainly, in reports too. Use {0}().",
                form.method
            );
            cx.report(selector, message).fix = native_fix(call, &form);
        }
    }
}

/// Only a selector that is written in place, with no options beside it, is rewritten.
pub fn native_fix(call: &ApiCall, form: &NativeForm) -> Option<Fix> {
    let node = call.expr.node;
    let selector = node
        .argument(0)
        .filter(|it| it.is(Kind::Text) && node.argument(1).is_none() && node.first().is(Kind::Member))?;
    let arguments = quote(&form.text, selector) + if form.is_loose { ", { exact: true }" } else { "" };
    Fixer::new(node.file())
        .replace(node.name_span(), form.method)
        .replace(selector.outer_span(), arguments)
        .safe_if(form.is_equivalent)
}
