//! Playwright's own configurations, evaluated like any other module, and the tests that their projects run.

mod assignment;
mod discovery;
mod environment;
mod importing;
mod patterns;
mod project;
mod way;
mod written;

use std::cell::OnceCell;
use std::path::Path;

pub use assignment::{Exclusion, Placed};
pub use environment::Throttle;
pub use project::Project;

use super::{Call, Model, Summary};
use crate::facts::File;
use crate::resolve::{Value, Verb};

/// In the order that Playwright tries them.
const DEFAULT_NAMES: [&str; 6] = [
    "playwright.config.ts",
    "playwright.config.js",
    "playwright.config.mts",
    "playwright.config.mjs",
    "playwright.config.cts",
    "playwright.config.cjs",
];

/// What the configurations say of one file. Several rules ask.
#[derive(Default)]
pub(super) struct Configured<'a> {
    offers: OnceCell<Vec<assignment::Offer<'a>>>,
    test_id_attributes: OnceCell<Option<Vec<&'a str>>>,
}

impl<'a> Model<'a> {
    /// What the nearest `playwright.config` above this file exports.
    pub fn playwright_config(&self) -> Option<Value<'a>> {
        self.export(self.default_configuration()?.root(), "default")
    }

    /// Whether something holds of that export. The answer to each `question` is worked out once for all files.
    pub fn playwright_config_says(&self, question: Summary, holds: impl FnOnce(Value<'a>) -> bool) -> bool {
        self.default_configuration().map(File::root).is_some_and(|root| {
            let answer = || Vec::from_iter(self.export(root, "default").is_some_and(holds).then_some(root));
            !self.summary(question, root, answer).is_empty()
        })
    }

    /// The attributes that `getByTestId` may look at in this file, or `None` if they cannot be known.
    pub fn test_id_attributes(&self, root: &Path) -> Option<&[&'a str]> {
        self.configured.test_id_attributes.get_or_init(|| self.find_test_id_attributes(root)).as_deref()
    }

    fn find_test_id_attributes(&self, root: &Path) -> Option<Vec<&'a str>> {
        let set_by = |call: &Call<'a>| match call.runner() {
            Some(runner) if runner.verb == Verb::Use => {
                Some(self.member(self.argument(call.expr, 0), "testIdAttribute")).filter(|it| it.text().is_some())
            }
            _ => (call.node().first().name() == "setTestIdAttribute").then(|| self.argument(call.expr, 0)),
        };
        let mut lists = self.calls().iter().filter_map(set_by).map(Value::as_str).collect::<Option<Vec<_>>>()?;
        let near: Vec<_> = self.configurations_near(root).collect();
        let configurations = if near.is_empty() { self.all_configurations(root).iter().collect() } else { near };
        for project in configurations.into_iter().flat_map(|it| &it.projects) {
            lists.extend(project.test_id_attributes.as_ref()?.iter().map(String::as_str));
        }
        let mut attributes: Vec<_> = lists.iter().flat_map(|list| list.split(',')).map(str::trim).collect();
        attributes.extend(attributes.is_empty().then_some(project::TEST_ID_ATTRIBUTE));
        attributes.sort_unstable();
        attributes.dedup();
        Some(attributes)
    }
}
