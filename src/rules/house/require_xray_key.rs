use std::cell::OnceCell;

use crate::model::{Carrier, KeyConvention, Model, Test};
use crate::playwright::has_spec_name;
use crate::rules::{Check, Context, Level, Options, Rule, excerpt, rule};

pub static RULE: Rule = rule! {
    name: "require-xray-key",
    summary: "Give every test its own Xray key.",
    default: Level::Error,
    check: Check::File(check),
    options: Options::of::<KeyConvention>(),
};

/// The team's convention. It is this rule's options, and holds for everything that reads keys.
pub fn convention(rules: &crate::config::RuleSet) -> &KeyConvention {
    rules.options(&RULE)
}

fn check<'a>(model: &Model<'a>, cx: &mut Context) {
    let convention = convention(cx.rules);
    let project = convention.projects.first().map_or("KEY", String::as_str);
    let key = if convention.pattern.is_some() { "KEY".to_owned() } else { format!("{project}-1") };
    let advice = match convention.carriers.first() {
        Some(Carrier::Tag) => format!("Tag it `@{key}`"),
        Some(Carrier::Annotation) => "Give it a `test_key` annotation".to_owned(),
        Some(Carrier::Title) | None => format!("Start its title with the key, as in `{key} | …`"),
    };
    let (root, projects_running) = (&cx.config.root, OnceCell::new());
    // A file that Playwright would not run by its name alone may belong to a set-up project.
    let is_spec = has_spec_name(model.file.path());
    let prepares = |test: &Test<'a>| {
        let projects = projects_running.get_or_init(|| model.projects_running(root))(test);
        let is_setup = |name: String| {
            ["setup", "teardown", "cleanup", "seed", "login", "auth"].iter().any(|word| name.contains(word))
        };
        !projects.is_empty() && projects.iter().all(|project| is_setup(project.name.to_ascii_lowercase()))
    };
    let each_title = model.authored_tests().flat_map(|test| test.title.forms().map(|title| Test { title, ..*test }));
    for test in each_title.filter(|test| !test.is_setup() && model.keys(test, convention).is_empty()) {
        if !is_spec && prepares(&test) {
            continue;
        } else if model.may_hide_key(&test, convention) {
            cx.warn(test.anchor(), "This test's title or details cannot be computed, so its Xray key cannot be checked. Build them from constants or literal data.");
        } else if let Some(word) =
            look_alike(&test).filter(|_| convention.pattern.is_none() && convention.projects.is_empty())
        {
            cx.report(test.anchor(), format!("This test has no Xray key: `{}` is no Jira key. {advice}, or set this rule's `pattern` if your keys look like that.", excerpt(word)));
        } else {
            cx.report(
                test.anchor(),
                format!("This test has no Xray key, so its result reaches no test in Xray. {advice}."),
            );
        }
    }
}

/// The title's first word, if it is shaped like some team's key: `PMM-T12`, `#0012`.
fn look_alike<'a>(test: &Test<'a>) -> Option<&'a str> {
    let word = test.title.text()?.value.split([' ', ':', ']']).next()?.trim_start_matches('[');
    let is_shaped = word.ends_with(|last: char| last.is_ascii_digit()) && !word.contains(char::is_lowercase);
    (is_shaped && word.starts_with(|first: char| first == '#' || first.is_ascii_uppercase())).then_some(word)
}
