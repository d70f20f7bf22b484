//! Playwright's own configurations, evaluated like any other module, and the tests that their projects run.

mod assignment;
mod discovery;
mod environment;
mod patterns;
mod project;
mod way;
mod written;

use std::path::Path;

pub use assignment::{Exclusion, Placed};
pub use environment::Throttle;
pub use project::Project;

use super::Model;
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

impl<'a> Model<'a> {
    /// What the nearest `playwright.config` above this file exports.
    pub fn playwright_config(&self) -> Option<Value<'a>> {
        let mut folders = self.file.path().ancestors().skip(1);
        folders.find_map(|folder| DEFAULT_NAMES.iter().find_map(|name| self.playwright_config_at(&folder.join(name))))
    }

    pub fn playwright_config_at(&self, path: &Path) -> Option<Value<'a>> {
        self.export(self.suite.file(path).ok()?.root(), "default")
    }

    /// The attributes that `getByTestId` may look at in this file, or `None` if they cannot be known.
    pub fn test_id_attributes(&self, root: &Path) -> Option<Vec<&'a str>> {
        let set_here = self.calls().iter().filter_map(|call| match call.runner() {
            Some(runner) if runner.verb == Verb::Use => {
                Some(self.member(self.argument(call.expr, 0), "testIdAttribute")).filter(|it| it.text().is_some())
            }
            _ => (call.node().first().name() == "setTestIdAttribute").then(|| self.argument(call.expr, 0)),
        });
        let mut lists = set_here.map(Value::as_str).collect::<Option<Vec<_>>>()?;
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
