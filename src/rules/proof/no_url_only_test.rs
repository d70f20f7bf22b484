use crate::model::Model;
use crate::rules::{Check, Context, Level, Rule, rule};

pub static RULE: Rule = rule! {
    name: "no-url-only-test",
    summary: "After filtering, searching or sorting, assert the results and not only the URL.",
    default: Level::Warning,
    check: Check::File(check),
};

fn check(model: &Model, cx: &mut Context) {
    let is_parked = model.parked();
    for test in model.authored_tests() {
        if let Some((action, assertion)) = model.url_only_check(test).filter(|_| !is_parked(test)) {
            let message = "This test filters, searches or sorts and then asserts only the URL, so it passes when the results are wrong or missing. Assert what the list shows.";
            cx.report(test.anchor(), message)
                .relate(action.place_at(action.name_span()), "changes the results")
                .relate(assertion.place_at(assertion.head_span()), "checks only the URL");
        }
    }
}
