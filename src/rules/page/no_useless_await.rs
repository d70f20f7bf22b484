use super::no_unused_locators;
use crate::facts::Kind;
use crate::fix::Fixer;
use crate::model::Model;
use crate::playwright::Traits;
use crate::resolve::ApiCall;
use crate::rules::{Check, Context, Fixes, Level, Rule, rule};
use crate::source::Span;

pub static RULE: Rule = rule! {
    name: "no-useless-await",
    summary: "Do not await what is no promise.",
    default: Level::Warning,
    check: Check::File(check),
    fixes: Fixes::Safe,
    replaces: &["no-useless-await"],
    biome: &["noPlaywrightUselessAwait"],
};

fn check(model: &Model, cx: &mut Context) {
    let leaves_unused = cx.runs(&no_unused_locators::RULE);
    let is_immediate =
        |call: &&ApiCall| !(call.method.has(Traits::ASYNC) || leaves_unused && no_unused_locators::is_unused(call));
    // Where only a name says that the receiver is Playwright's, its method may be someone's own.
    let methods = model
        .api_calls()
        .iter()
        .filter(is_immediate)
        .map(|it| (it.expr.node, !it.receiver.is_guess || it.method.has(Traits::DISTINCTIVE)));
    let matchers = model
        .assertions()
        .iter()
        .filter(|it| it.node().parent_of_kind(Kind::Await).is_some() && model.is_promise(it.call) == Some(false));
    for (call, is_certain) in methods.chain(matchers.map(|it| (it.node(), !it.expect.is_guess))) {
        let Some(awaited) = call.parent_of_kind(Kind::Await) else { continue };
        let keyword = Span::new(awaited.span().start, call.outer_span().start);
        let name = call.first().name();
        let message =
            format!("`{name}` gives no promise, so this `await` suggests a wait that does not happen. Remove it.");
        // At the start of a statement or an arrow's body, a `{` or `function` would be read as something else.
        let stays_expression = !call.code().starts_with(['{', '<']) && !call.code().starts_with("function");
        let fix = Fixer::new(model.file).remove(keyword).safe_if(is_certain).filter(|_| stays_expression);
        cx.report(call.place_at(Span::new(keyword.start, keyword.start + "await".len() as u32)), message).fix = fix;
    }
}
