//! Playwright's own configuration, evaluated like any other module.

use std::path::Path;

use super::Model;
use crate::resolve::Value;

impl<'a> Model<'a> {
    /// What the nearest `playwright.config` above this file exports.
    pub fn playwright_config(&self) -> Option<Value<'a>> {
        self.file.path().ancestors().skip(1).find_map(|folder| {
            let names = ["ts", "js", "mts", "mjs", "cts", "cjs"].map(|it| format!("playwright.config.{it}"));
            names.iter().find_map(|name| self.playwright_config_at(&folder.join(name)))
        })
    }

    pub fn playwright_config_at(&self, path: &Path) -> Option<Value<'a>> {
        self.export(self.suite.file(path).ok()?.root(), "default")
    }
}
