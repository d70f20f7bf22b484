use crate::model::Model;
use crate::model::playwright_config::{Exclusion, Placed};
use crate::rules::{Check, Context, Level, Rule, excerpt, rule};

pub static RULE: Rule = rule! {
    name: "no-orphan-test",
    summary: "Put every test where a project runs it.",
    default: Level::Error,
    check: Check::File(check),
};

fn check(model: &Model, cx: &mut Context) {
    // A seed is a template for agents, and is kept out of runs on purpose.
    if model.file.path().file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"seed.")) {
        return;
    }
    for Placed { test, at, verdict: (project, exclusion) } in model.orphans(&cx.config.root) {
        let remedy = match exclusion {
            Exclusion::TestDir => "The file is outside every `testDir`: move it, or add a project for its folder",
            Exclusion::TestMatch => "No `testMatch` fits the file: rename it, or widen the pattern",
            Exclusion::TestIgnore => "`testIgnore` leaves the file out: take it back in, or delete it",
            Exclusion::Grep => "No `grep` matches its title or tags: give it a tag that a project selects",
            Exclusion::GrepInvert => "`grepInvert` leaves it out: add a project for it, or park it with test.fixme",
        };
        let title = test.title_text();
        let message = format!("No project runs `{}`, so it can never fail. {remedy}.", excerpt(&title));
        cx.report(at, message).relate(project.place.clone(), "the project that comes closest");
    }
}
