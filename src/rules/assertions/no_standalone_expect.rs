use crate::facts::Kind;
use crate::model::Model;
use crate::model::placement::Placement;
use crate::resolve::Role;
use crate::rules::{Check, Context, Level, Rule, rule};

pub static RULE: Rule = rule! {
    name: "no-standalone-expect",
    summary: "Assert inside a test, a hook, a fixture or a helper.",
    default: Level::Error,
    check: Check::File(check),
    replaces: &["no-standalone-expect"],
};

const MESSAGE: &str = "This assertion runs while Playwright collects the tests, so it belongs to none, and a failure stops them all. Move it into a test or a hook.";

fn check(model: &Model, cx: &mut Context) {
    // A callback may be run at any time by whatever it is handed to.
    let runs_at_once = |around: &Placement| match around.role {
        Some(Role::Callback) => around.scope.called().is_some(),
        role => role.is_some_and(Role::is_inline),
    };
    for call in model.assertions().iter().map(|assertion| assertion.node()) {
        let is_standalone = match model.placements(call).find(|around| !runs_at_once(around)).and_then(|it| it.role) {
            Some(role) => role == Role::Group,
            // A script that drives a browser by itself has no tests to put the assertion in.
            None if call.function().is_some() => model.tests().next().is_some(),
            None => !call.ancestors().any(|around| around.is(Kind::Class)),
        };
        if is_standalone {
            cx.report(call.place_at(call.head_span()), MESSAGE);
        }
    }
}
