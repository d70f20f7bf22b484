use super::reporters::{Kind, Reporter, reporters};
use super::{place_of, record, relate_origin};
use crate::model::{Carrier, Key, Model, Test};
use crate::playwright::selector::HOLE;
use crate::resolve::Value;
use crate::rules::house::require_xray_key::convention;
use crate::rules::{Check, Context, Level, Rule, excerpt, rule};
use crate::source::has_word;

pub static RULE: Rule = rule! {
    name: "unreported-xray-key",
    summary: "Put each Xray key where the reporter reads it.",
    default: Level::Error,
    check: Check::File(check),
};

fn check(model: &Model, cx: &mut Context) {
    if model.authored_tests().next().is_none() {
        return;
    }
    let reporters = reporters(model);
    let has = |kind| reporters.iter().any(|reporter| reporter.kind == kind);
    let Some(main) = reporters.first().filter(|main| main.kind <= Kind::Junit && !has(Kind::CustomForXray)) else {
        return;
    };
    if main.kind == Kind::Junit && (has(Kind::Custom) || !feeds_xray(model, main, cx)) {
        return;
    }
    // Beside a reporter that is made for Xray, `junit` serves something else unless it says otherwise.
    let reads_annotations = has(Kind::Annotations)
        || main.kind == Kind::Junit
        || reporters.iter().any(|it| it.kind == Kind::Junit && is_set_up_for_xray(model, it));

    for test in model.authored_tests() {
        let keys = model.keys(test, convention(cx.rules));
        if keys.is_empty() || reads_annotations && may_be_annotated(model, test) {
            continue;
        }
        let is_read = |key: &Key| has(Kind::Titles) && title_may_give(test, key.key);
        // Once the result has somewhere to go, a tag or an annotation may name something else, such as the story.
        let is_reported = keys.iter().any(is_read);
        let Some(key) = keys.iter().find(|key| !is_read(key) && (!is_reported || key.carrier == Carrier::Title)) else {
            continue;
        };
        let (place, message) = (place_of(test, key), message(main.kind, test, key));
        let hangs_on_junit = main.kind == Kind::Junit || has(Kind::Junit) && key.carrier == Carrier::Annotation;
        let finding = if hangs_on_junit { cx.warn(place, message) } else { cx.report(place, message) };
        relate_origin(finding, test, key);
        finding.relate(main.name, "the reporter is set here");
    }
}

fn feeds_xray<'a>(model: &Model<'a>, junit: &Reporter<'a>, cx: &mut Context) -> bool {
    is_set_up_for_xray(model, junit)
        || junit.name.file().source.text().to_lowercase().contains("xray")
        || has_word(model.file.source.text(), "test_key")
        || record(model, cx).is_some()
}

/// Before Xray had a reporter of its own, it documented this option for the built-in one.
fn is_set_up_for_xray<'a>(model: &Model<'a>, junit: &Reporter<'a>) -> bool {
    let option = |name| model.member(junit.options, name);
    option("embedAnnotationsAsProperties").truth() == Some(true)
        || option("outputFile").text().is_some_and(|file| file.value.to_lowercase().contains("xray"))
}

/// What `playwright-xray` takes for the key. It neither trims nor splits it.
fn taken_from(title: &str) -> Option<&str> {
    title.split_once(" | ").map(|(key, _)| key)
}

fn title_may_give(test: &Test, key: &str) -> bool {
    test.title.forms().any(|title| {
        let Some(title) = title.text() else { return true };
        match title.value.split_once(HOLE) {
            Some((known, _)) if taken_from(known).is_none() => format!("{key} | ").starts_with(known),
            _ => taken_from(title.value) == Some(key),
        }
    })
}

/// Groups, hooks and fixtures annotate a test too. Some suites copy the key from the title that way.
fn may_be_annotated<'a>(model: &Model<'a>, test: &Test<'a>) -> bool {
    let inherited = test.groups().flat_map(|group| model.declared_annotations(group.details));
    let by_hooks = model
        .hooks_of(test)
        .flat_map(|hook| model.annotations(&Test { body: hook.body, details: Value::Undefined, ..*test }));
    let mut annotations = model.annotations(test).into_iter().chain(inherited).chain(by_hooks);
    let may_be_key =
        |kind: Value| !kind.is_nullish() && kind.as_str().is_none_or(|kind| matches!(kind, "test_key" | "test_id"));
    annotations.any(|annotation| annotation.kind.forms().any(may_be_key))
        || test.runner.extensions.iter().any(|fixtures| {
            let code = fixtures.node.code();
            code.contains("auto:") && model.may_annotate(fixtures.node.file())
        })
}

fn message(reporter: Kind, test: &Test, key: &Key) -> String {
    let name = key.key;
    let carrier = match key.carrier {
        Carrier::Title => "the title",
        Carrier::Tag => "a tag",
        Carrier::Annotation => "an annotation",
    };
    let annotate = format!("the annotation `{{ type: 'test_key', description: '{name}' }}`");
    let title = test.title_text();
    match (reporter, key.carrier, taken_from(&title)) {
        (Kind::Titles, Carrier::Title, Some(taken)) => format!(
            "playwright-xray takes all of `{}` for the key, so no result reaches `{name}`. Start the title with one bare key, as in `{name} | …`.",
            excerpt(taken)
        ),
        (Kind::Titles, Carrier::Title, None) => format!(
            "playwright-xray drops a test whose title has no ` | ` after the key, so no result reaches `{name}`. Start the title with `{name} | `."
        ),
        (Kind::Titles, ..) => format!(
            "`{name}` is in {carrier}, which playwright-xray never reads, so no result reaches it. Start the title with `{name} | `."
        ),
        (Kind::Nothing, ..) => format!(
            "Xray's JUnit reporter writes no key without `embedAnnotationsAsProperties: true`, so no result reaches `{name}`. Set that option{}.",
            if key.carrier == Carrier::Annotation { String::new() } else { format!(", and add {annotate}") }
        ),
        _ => format!(
            "`{name}` is in {carrier}, but Xray reads only annotations from a JUnit report, so the import creates a stray Test instead. Add {annotate}."
        ),
    }
}
