use schemars::JsonSchema;
use serde::Deserialize;

use crate::model::Model;
use crate::model::blocks::BlockKind;
use crate::rules::{Check, Context, Level, Options, Rule, rule};

pub static RULE: Rule = rule! {
    name: "max-nested-describe",
    summary: "Do not nest groups deeply.",
    default: Level::Warning,
    check: Check::File(check),
    options: Options::of::<Limit>(),
    replaces: &["max-nested-describe"],
    biome: &["noExcessiveNestedTestSuites"],
};

#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Limit {
    /// How many groups may stand inside each other.
    max: usize,
}

impl Default for Limit {
    fn default() -> Self {
        Self { max: 5 }
    }
}

fn check(model: &Model, cx: &mut Context) {
    let max = cx.options::<Limit>().max;
    for title in model.block_titles().iter().filter(|title| title.block.kind == BlockKind::Group) {
        let depth = model.depth(title) + 1;
        if depth > max {
            let message = format!(
                "This group is {depth} deep, and {max} is the limit. Its tests are hard to read with so many titles and hooks around them. Flatten the groups or split the file."
            );
            cx.report(title.block.callee(), message);
        }
    }
}
