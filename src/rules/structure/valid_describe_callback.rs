use super::telling_returns;
use crate::facts::{Flags, Kind, Node};
use crate::model::Model;
use crate::model::blocks::BlockKind;
use crate::resolve::Value;
use crate::rules::{Check, Context, Level, Rule, rule};

pub static RULE: Rule = rule! {
    name: "valid-describe-callback",
    summary: "Give a group a plain, synchronous callback.",
    default: Level::Error,
    check: Check::File(check),
    replaces: &["valid-describe-callback"],
    biome: &["usePlaywrightValidDescribeCallback"],
};

fn check(model: &Model, cx: &mut Context) {
    // A wrapper decides for itself how it calls its callback.
    for group in model.blocks().iter().filter(|block| block.kind == BlockKind::Group && !block.is_wrapped()) {
        let last = group.site.arguments().last();
        let Some(callback) = model.callback(group) else {
            let may_be_function = |last: Node<'_>, value: Value| {
                last.is(Kind::Spread)
                    || matches!(value, Value::Unknown(..) | Value::Shape(..) | Value::Merged(_))
                    || value.is_nullish() && !last.kind().is_literal()
            };
            if !last.is_some_and(|last| model.value(last).forms().any(|form| may_be_function(last, form))) {
                let message = "This group has no callback, so Playwright fails to load the file. Pass a function that declares its tests.";
                cx.report(group.site.argument(0).unwrap_or(group.site), message);
            }
            continue;
        };
        for (fault, message) in faults(callback) {
            match last.filter(|_| !model.owns(fault)) {
                Some(name) => _ = cx.report(name, message).relate(fault.place_at(fault.head_span()), "written here"),
                None => _ = cx.report(fault.place_at(fault.head_span()), message),
            }
        }
    }
}

fn faults(callback: Node<'_>) -> impl Iterator<Item = (Node<'_>, &'static str)> {
    const ASYNC: &str = "Playwright does not wait for a group's callback, so tests declared after an `await` are lost. Remove `async`, and wait in a hook or a fixture.";
    const PARAMETER: &str = "Playwright gives a group's callback no arguments. Ask for fixtures in a test or a hook.";
    const RETURN: &str = "Playwright ignores what a group's callback returns, and does not wait for a promise. Declare the tests in a block, without `return`.";

    let parameter = callback.parameters().find(|it| !matches!(it.kind(), Kind::Default | Kind::Spread));
    let returned = Some(callback.body()).filter(|body| body.is(Kind::Call)).map(|_| callback);
    (callback.has(Flags::ASYNC).then_some((callback, ASYNC)).into_iter())
        .chain(parameter.map(|it| (it, PARAMETER)))
        .chain(returned.into_iter().chain(telling_returns(callback)).map(|it| (it, RETURN)))
}
