use std::sync::Arc;

use super::MAX_RELATED;
use crate::facts::Kind;
use crate::model::Model;
use crate::model::proof::Fingerprints;
use crate::resolve::Hook;
use crate::rules::{Check, Context, Level, Mark, Rule, rule};
use crate::source::Span;

pub static RULE: Rule = rule! {
    name: "prefer-fixture-teardown",
    summary: "Put clean-up, and set-up that files share, in fixtures.",
    default: Level::Off,
    check: Check::Suite { mark, judge },
};

fn mark(model: &Model, cx: &mut Context) {
    for (attempt, finalizer) in model.cleanups_in_tests() {
        let keyword = Span::new(attempt.span().start, attempt.span().start + "try".len() as u32);
        let message = "This test cleans up in `finally`, which is cut short when the test times out, so what it made is left behind. Make and remove it in a fixture.";
        cx.report(attempt.place_at(keyword), message).relate(finalizer.place_at(finalizer.head_span()), "the clean-up");
    }
    let mut fingerprints = Fingerprints::new(model);
    for hook in model.outline().hooks.iter().filter(|it| matches!(it.hook, Hook::BeforeEach | Hook::BeforeAll)) {
        let node = hook.call.node;
        // A hook that is given by name is shared already, and one call of Playwright is no set-up worth a fixture.
        let Some(function) = node.arguments().last().filter(|it| it.is(Kind::Function) && model.owns(node)) else {
            continue;
        };
        let is_slight = (!function.body().is(Kind::Block) || function.body().child(1).is_none())
            && function.calls().all(|it| model.call(it).function().is_none());
        if let Some(fingerprint) = (!is_slight).then(|| fingerprints.of_hook(hook)).flatten() {
            cx.mark(format!("{fingerprint:x}"), node.first(), String::new());
        }
    }
}

fn judge(own: &Mark, twins: &[&Mark], cx: &mut Context) {
    let mut others =
        twins.iter().filter(|it| !Arc::ptr_eq(&it.place.source, &own.place.source)).take(MAX_RELATED).peekable();
    if others.peek().is_some() {
        let message =
            "Other files repeat this set-up, so each change to it must be made in all of them. Move it to a fixture.";
        let finding = cx.report(own.place.clone(), message);
        others.for_each(|other| _ = finding.relate(other.place.clone(), "the same set-up"));
    }
}
