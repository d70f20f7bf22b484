use crate::model::Model;
use crate::model::blocks::BlockKind;
use crate::resolve::Role;
use crate::rules::{Check, Context, Level, Rule, rule};

pub static RULE: Rule = rule! {
    name: "no-nested-step",
    summary: "Do not put a step inside a step.",
    default: Level::Warning,
    check: Check::File(check),
    replaces: &["no-nested-step"],
};

fn check(model: &Model, cx: &mut Context) {
    for block in model.blocks().iter().filter(|block| block.kind == BlockKind::Step) {
        let around = model.placement_past(block.site, |role| role != Role::Step && role.is_inline());
        let is_in_block = around.scope.passed_to().is_none_or(|(call, _)| model.block_at(call).is_some());
        if around.role == Some(Role::Step) && is_in_block {
            let message =
                "A step inside a step makes the test and its report harder to follow. Put the steps one after another.";
            cx.report(block.callee(), message);
        }
    }
}
