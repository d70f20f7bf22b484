use super::without_modifier;
use crate::facts::{Kind, Node};
use crate::model::Model;
use crate::model::blocks::Block;
use crate::resolve::{Modifiers, Reads, Role, Value, branches};
use crate::rules::{Check, Context, Fixes, Level, Rule, rule};

pub static RULE: Rule = rule! {
    name: "no-focused-test",
    summary: "Do not commit .only.",
    default: Level::Error,
    check: Check::File(check),
    fixes: Fixes::Unsafe,
    replaces: &["no-focused-test"],
    biome: &["noFocusedTests"],
};

fn check(model: &Model, cx: &mut Context) {
    for block in model.blocks().iter().filter(|block| asks_for_focus(model, block)) {
        let word = block.callee().subtree().find(|part| part.name() == "only");
        let place = word.map_or(block.callee().into(), |word| word.place_at(word.name_span()));
        let message = "With `.only`, no other test runs, and the run still passes. Remove it, and pick tests on the command line.";
        cx.report(place, message).fix = without_modifier(block.callee(), "only");
    }
}

/// A wrapper's own `.only` is reported in the wrapper, and one that it offers where a caller certainly asks for it.
fn asks_for_focus<'a>(model: &Model<'a>, block: &Block<'a>) -> bool {
    let callee = block.call.at(block.call.node.first());
    let is_focused = |form: Value| matches!(form, Value::Runner(it) if it.modifiers.contains(Modifiers::ONLY));
    let mut forms = model.value(callee).forms();
    let is_asked = if block.is_wrapped() {
        forms.all(is_focused)
            && is_offered(model, callee.node)
            && model.are_taken(branches(callee.node), callee) == Ok(true)
    } else {
        forms.any(is_focused)
    };
    is_asked && !is_offered(model, block.callee())
}

/// Whether it is up to the callers of a helper: the helper is itself an `only`, or its arguments decide.
fn is_offered<'a>(model: &Model<'a>, callee: Node<'a>) -> bool {
    let Some(helper) = model.placements(callee).find(|it| it.role == Some(Role::Helper)).map(|it| it.scope) else {
        return false;
    };
    let holder = helper.parent().filter(|it| matches!(it.kind(), Kind::Property | Kind::Assign | Kind::Declarator));
    let mut choices = branches(callee).filter_map(|branch| branch.test()).chain([callee]);
    holder.is_some_and(|holder| holder.first().name() == "only")
        || choices.any(|choice| model.value(choice).reads().intersects(Reads::PARAMETERS))
}
