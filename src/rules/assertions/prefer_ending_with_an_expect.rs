use crate::model::Model;
use crate::rules::proof::expect_expect::Asserting;
use crate::rules::{Check, Context, Level, Options, Rule, rule};

pub static RULE: Rule = rule! {
    name: "prefer-ending-with-an-expect",
    summary: "End every test with an assertion.",
    default: Level::Off,
    check: Check::File(check),
    options: Options::of::<Asserting>(),
    replaces: &["prefer-ending-with-an-expect"],
};

const MESSAGE: &str = "Nothing checks the outcome of this test's last step. End with an assertion, and move clean-up to a fixture or a hook.";

fn check(model: &Model, cx: &mut Context) {
    let options = cx.options::<Asserting>();
    for test in model.authored_tests() {
        // The body that a wrapper gives Playwright only runs the one that the author wrote.
        let written = test.site.arguments().last().filter(|_| test.site != test.call.node);
        let Some(body) = written.and_then(|body| model.value(body).closure()).or(test.body) else { continue };
        if !model.ends_by_asserting(model.body_of(body), &|call| options.covers(call)) {
            cx.report(test.site.first(), MESSAGE);
        }
    }
}
