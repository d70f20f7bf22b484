use super::name_place;
use crate::facts::Kind;
use crate::model::Model;
use crate::playwright::Effect;
use crate::resolve::ApiCall;
use crate::rules::{Check, Context, Level, Rule, rule};

pub static RULE: Rule = rule! {
    name: "no-unused-locators",
    summary: "Act on each locator, or assert on it.",
    default: Level::Error,
    check: Check::File(check),
    replaces: &["no-unused-locators"],
};

fn check(model: &Model, cx: &mut Context) {
    for call in model.api_calls().iter().filter(|call| is_unused(call)) {
        cx.report(name_place(call), "A locator by itself looks at nothing, so this line passes on any page. Act on it, or assert toBeVisible().");
    }
}

pub(super) fn is_unused(call: &ApiCall) -> bool {
    let mut around = call.expr.node.ancestors().skip_while(|node| node.is(Kind::Await));
    matches!(call.method.effect, Effect::Locate | Effect::Position)
        && around.next().is_some_and(|it| it.is(Kind::Statement))
}
