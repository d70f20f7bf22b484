use crate::model::Model;
use crate::playwright::Effect;
use crate::rules::{Check, Context, Level, Rule, rule};

pub static RULE: Rule = rule! {
    name: "no-networkidle",
    summary: "Do not wait for networkidle.",
    default: Level::Error,
    check: Check::File(check),
    replaces: &["no-networkidle"],
    biome: &["noPlaywrightNetworkidle"],
};

fn check(model: &Model, cx: &mut Context) {
    for call in model
        .api_calls()
        .iter()
        .filter(|call| !matches!(call.method.effect, Effect::Locate | Effect::Act | Effect::Read))
    {
        let state = match (call.method.effect, call.method.name) {
            (_, "waitForLoadState") => call.expr.argument(0).map(|state| (model.value(state), state.node)),
            (Effect::Navigate | Effect::Wait, _) | (_, "setContent") => model.option(call.expr, "waitUntil"),
            _ => None,
        };
        if let Some((_, at)) = state.filter(|(state, _)| state.forms().any(|form| form.as_str() == Some("networkidle")))
        {
            cx.report(at, "A quiet network does not mean a ready page, and a page that polls is never quiet. Assert what the user should see.");
        }
    }
}
