use crate::model::{Carrier, KeyConvention, Model};
use crate::rules::{Check, Context, Level, Options, Rule, rule};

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

fn check(model: &Model, cx: &mut Context) {
    let convention = convention(cx.rules);
    let project = convention.projects.first().map_or("KEY", String::as_str);
    let key = if convention.pattern.is_some() { "KEY".to_owned() } else { format!("{project}-1") };
    let advice = match convention.carriers.first() {
        Some(Carrier::Tag) => format!("Tag it `@{key}`"),
        Some(Carrier::Annotation) => "Give it a `test_key` annotation".to_owned(),
        Some(Carrier::Title) | None => format!("Start its title with the key, as in `{key} | …`"),
    };
    for test in model.authored_tests().filter(|test| !test.is_setup() && model.keys(test, convention).is_empty()) {
        if model.may_hide_key(test, convention) {
            cx.warn(test.anchor(), "This test's title or details cannot be computed, so its Xray key cannot be checked. Build them from constants or literal data.");
        } else {
            cx.report(
                test.anchor(),
                format!("This test has no Xray key, so its result reaches no test in Xray. {advice}."),
            );
        }
    }
}
