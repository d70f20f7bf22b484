use schemars::JsonSchema;
use serde::Deserialize;

use crate::model::Model;
use crate::model::blocks::BlockKind;
use crate::resolve::Role;
use crate::rules::{Check, Context, Options, Rule, rule};

pub static RULE: Rule = rule! {
    name: "require-top-level-describe",
    summary: "Put every test and hook in a group.",
    check: Check::File(check),
    options: Options::of::<Limit>(),
    replaces: &["require-top-level-describe"],
    biome: &["useTopLevelDescribe"],
};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Limit {
    /// How many groups a file may have at its top. Without it, any number.
    max_top_level_describes: Option<usize>,
}

fn check(model: &Model, cx: &mut Context) {
    for test in model.tests().filter(|test| test.group.is_none()) {
        cx.report(
            test.own_site().first(),
            "This test is in no group, so reports do not say what it belongs to. Put it in a test.describe.",
        );
    }
    let max = cx.options::<Limit>().max_top_level_describes.unwrap_or(usize::MAX);
    let mut groups = 0;
    for block in model.blocks().iter().filter(|block| model.placement_past(block.site, Role::is_inline).role.is_none())
    {
        groups += usize::from(block.kind == BlockKind::Group);
        if block.kind == BlockKind::Group && groups > max {
            let message = format!(
                "This is group {groups} at the top of the file, and {max} is the limit. Nest it or give it a file of its own."
            );
            cx.report(block.callee(), message);
        } else if block.hook().is_some() && block.placement.role.is_none() {
            let message =
                "This hook is in no group, so it applies to every test of the file. Put it in a test.describe.";
            cx.report(block.callee(), message);
        }
    }
}
