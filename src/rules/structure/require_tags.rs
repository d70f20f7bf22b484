use crate::facts::Kind;
use crate::model::Model;
use crate::rules::{Check, Context, Rule, rule};

pub static RULE: Rule = rule! {
    name: "require-tags",
    summary: "Give every test a tag.",
    check: Check::File(check),
    replaces: &["require-tags"],
};

fn check(model: &Model, cx: &mut Context) {
    for test in model.tests().filter(|test| model.tags(test).is_empty() && !test.is_setup()) {
        let levels = || test.groups().map(|group| (group.title, group.details)).chain([(test.title, test.details)]);
        // Details that cannot be computed are there for their tags, as a rule.
        if levels().any(|(_, details)| model.one_or_many(model.member(details, "tag")).next().is_some()) {
            continue;
        }
        // A helper that brings its own body is the place for its tags too.
        let brings_body =
            model.owns(test.call.node) && test.body.is_some_and(|it| test.call.node.contains(it.function.node));
        let place = if brings_body && !test.site.arguments().any(|it| it.is(Kind::Function)) {
            test.call.node
        } else {
            test.own_site()
        }
        .first();
        if levels().flat_map(|(title, _)| title.forms()).any(|title| !title.is_nullish() && title.as_str().is_none()) {
            cx.warn(place, "No tag can be seen on this test, but its title cannot be computed in full. Give it a tag in its details: { tag: '@…' }.");
        } else {
            cx.report(place, "This test has no tag, so runs that choose by tag leave it out. Give it or its group one: { tag: '@…' }.");
        }
    }
}
