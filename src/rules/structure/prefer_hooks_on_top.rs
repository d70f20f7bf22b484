use rustc_hash::FxHashMap;

use crate::model::Model;
use crate::model::blocks::{BlockKind, declaring_arm};
use crate::rules::{Check, Context, Level, Rule, rule};

pub static RULE: Rule = rule! {
    name: "prefer-hooks-on-top",
    summary: "Write a group's hooks before its tests.",
    default: Level::Warning,
    check: Check::File(check),
    replaces: &["prefer-hooks-on-top"],
    biome: &["useTestHooksOnTop"],
};

fn check(model: &Model, cx: &mut Context) {
    let mut first_tests = FxHashMap::default();
    for block in model.blocks() {
        match (block.kind, first_tests.get(&block.placement.scope)) {
            (BlockKind::Test, None) => _ = first_tests.insert(block.placement.scope, block.callee()),
            (BlockKind::Hook(hook), Some(&test)) => {
                let arms = declaring_arm(test).zip(declaring_arm(block.site));
                if arms.is_none_or(|(first, second)| first == second || first.parent() != second.parent()) {
                    let message = format!(
                        "This `{}` also applies to the tests above it, where a reader will not look for it. Move it before the first test.",
                        hook.name()
                    );
                    cx.report(block.callee(), message).relate(test, "the first test");
                }
            }
            _ => {}
        }
    }
}
