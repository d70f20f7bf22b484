use super::require_xray_key::convention;
use crate::model::Model;
use crate::rules::{Check, Context, Level, Mark, Rule, rule};

pub static RULE: Rule = rule! {
    name: "no-duplicate-xray-key",
    summary: "Use each Xray key on one test only.",
    default: Level::Error,
    check: Check::Suite { mark, judge },
};

const MAX_RELATED: usize = 5;

fn mark(model: &Model, cx: &mut Context) {
    for test in model.authored_tests() {
        for key in model.keys(test, convention(cx.rules)) {
            cx.mark(key.key.to_owned(), test.anchor(), String::new());
        }
    }
}

/// Every holder is reported, because a commit may contain any one of them.
fn judge(own: &Mark, twins: &[&Mark], cx: &mut Context) {
    let (key, count) = (&own.identity, twins.len());
    let message = format!(
        "`{key}` is the key of {count} tests, so their results overwrite each other in Xray. Give each test its own key."
    );
    let finding = cx.report(own.place.clone(), message);
    for other in twins.iter().filter(|other| !std::ptr::eq(**other, own)).take(MAX_RELATED) {
        finding.relate(other.place.clone(), "also the key of this test");
    }
}
