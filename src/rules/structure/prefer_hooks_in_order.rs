use crate::facts::{Kind, Node};
use crate::model::Model;
use crate::resolve::Hook;
use crate::rules::{Check, Context, Level, Rule, rule};

pub static RULE: Rule = rule! {
    name: "prefer-hooks-in-order",
    summary: "Write hooks in the order in which they run.",
    default: Level::Warning,
    check: Check::File(check),
    replaces: &["prefer-hooks-in-order"],
    biome: &["useTestHooksInOrder"],
};

fn check<'a>(model: &Model<'a>, cx: &mut Context) {
    let hook_in = |statement: Node<'a>| {
        let block = model.block_at(statement.child(0).filter(|_| statement.is(Kind::Statement))?)?;
        Some((block.hook()?, block.callee()))
    };
    let hooks = model.blocks().iter().filter(|block| block.hook().is_some());
    let mut lists: Vec<_> = hooks.filter_map(|hook| hook.site.parent_of_kind(Kind::Statement)?.parent()).collect();
    lists.sort_by_key(|list| list.id());
    lists.dedup();
    for list in lists.into_iter().filter(|list| !list.is(Kind::If)) {
        let mut latest: Option<(Hook, Node)> = None;
        for statement in list.children() {
            match (hook_in(statement), latest) {
                (Some((hook, callee)), Some((later, other))) if hook < later => {
                    let (hook, later) = (hook.name(), later.name());
                    let message = format!(
                        "`{hook}` runs before `{later}` but is written after it, which misleads the reader. Move it up."
                    );
                    cx.report(callee, message).relate(other, "runs later");
                }
                (Some(next), _) => latest = Some(next),
                // Any other call ends a row of hooks.
                (None, _) if statement.calls().len() > 0 => latest = None,
                (None, _) => {}
            }
        }
    }
}
