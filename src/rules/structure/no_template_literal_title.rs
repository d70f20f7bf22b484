use schemars::JsonSchema;
use serde::Deserialize;

use super::declarer::Declarer;
use crate::facts::Kind;
use crate::fix::{Fixer, quote};
use crate::model::Model;
use crate::rules::{Check, Context, Fixes, Options, Rule, rule};

pub static RULE: Rule = rule! {
    name: "no-template-literal-title",
    summary: "Write titles as plain strings.",
    check: Check::File(check),
    options: Options::of::<Ignored>(),
    fixes: Fixes::Safe,
    replaces: &["no-template-literal-title"],
};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Ignored {
    /// The calls whose titles may be templates.
    ignore: Vec<Declarer>,
}

fn check(model: &Model, cx: &mut Context) {
    let ignored = &cx.options::<Ignored>().ignore;
    let mut last = None;
    for title in model.block_titles().iter().filter(|title| !ignored.iter().any(|it| it.declares(title.block.kind))) {
        let literal = title.argument;
        if last.replace(literal) == Some(literal) {
            continue;
        } else if literal.is(Kind::Template) {
            cx.report(
                literal,
                "A title that is put together cannot be found by searching for what the report shows. Write it out.",
            );
        } else if literal.is(Kind::Text) && literal.code().starts_with('`') {
            cx.report(literal, "This template substitutes nothing, so it only looks computed. Write a plain string.")
                .fix = Fixer::new(model.file).replace(literal.span(), quote(literal.name(), literal)).safe();
        }
    }
}
