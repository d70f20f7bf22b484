use std::cell::LazyCell;
use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use super::MAX_RELATED;
use crate::model::Model;
use crate::model::proof::Fingerprints;
use crate::rules::{Check, Context, Level, Mark, Rule, excerpt, rule};

pub static RULE: Rule = rule! {
    name: "no-duplicate-test",
    summary: "Do not write a test that another test already is.",
    default: Level::Warning,
    check: Check::Suite { mark, judge },
};

fn mark(model: &Model, cx: &mut Context) {
    let (mut fingerprints, mut last_site) = (Fingerprints::new(model), None);
    let is_parked = model.parked();
    let root = &cx.config.root;
    let projects_running = LazyCell::new(|| model.projects_running(root));
    for test in model.authored_tests() {
        let is_another_turn = last_site.replace(test.site) == Some(test.site);
        let does_something = test.body.is_some_and(|body| body.function.node.calls().len() > 0);
        if is_another_turn || !does_something || test.is_setup() || is_parked(test) {
            continue;
        }
        if let Some((fingerprint, clues)) = fingerprints.of_test(test) {
            // A configuration is evaluated once for a run, so its projects can be told apart by their addresses.
            let projects: Vec<_> = projects_running(test).into_iter().map(std::ptr::from_ref).collect();
            let identity = format!("{:x}", FxBuildHasher.hash_one((fingerprint, projects)));
            cx.mark(identity, test.anchor(), test.title_text()).clues = clues;
        }
    }
}

/// Within a file, the first is the original. Across files each is reported, because a commit may contain either.
fn judge(own: &Mark, twins: &[&Mark], cx: &mut Context) {
    let is_later =
        |other: &Mark| Arc::ptr_eq(&other.place.source, &own.place.source) && other.place.span >= own.place.span;
    let mut others = twins.iter().filter(|other| !is_later(other)).take(MAX_RELATED).peekable();
    let Some(first) = others.peek() else { return };
    let message = format!(
        "This test does just what `{}` does, under the same set-up, so it adds time and no cover. Make it do what its title says, or delete one.",
        excerpt(&first.label)
    );
    let finding = cx.report(own.place.clone(), message);
    others.for_each(|other| _ = finding.relate(other.place.clone(), "the same test"));
}
