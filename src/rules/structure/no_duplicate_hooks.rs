use crate::model::Model;
use crate::model::blocks::Repeats;
use crate::rules::{Check, Context, Level, Rule, rule};

pub static RULE: Rule = rule! {
    name: "no-duplicate-hooks",
    summary: "Declare each kind of hook once in a group.",
    default: Level::Warning,
    check: Check::File(check),
    replaces: &["no-duplicate-hooks"],
    biome: &["noDuplicateTestHooks"],
};

fn check(model: &Model, cx: &mut Context) {
    let mut repeats = Repeats::default();
    // A wrapper is a named piece of set-up, which is what a second hook lacks.
    for block in model.blocks().iter().filter(|block| !block.is_wrapped()) {
        let Some(hook) = block.hook() else { continue };
        if let Some(earlier) = repeats.earlier((block.placement.scope, hook), block.site) {
            let message = format!(
                "A second `{}` in one group is easily overlooked. Merge the two, or make one a fixture.",
                hook.name()
            );
            cx.report(block.callee(), message).relate(earlier.first(), "the first one");
        }
    }
}
