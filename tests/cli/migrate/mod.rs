//! `pwlint migrate`.

mod formats;
mod writing;

use pwlint::config::Config;
use pwlint::finding::Severity;
use pwlint::rules;
use pwlint::source::Disk;

use crate::project::{Project, Run, succeeds};

const SPEC: &str =
    "import { test } from '@playwright/test';\ntest('a', async ({ page }) => { await page.waitForTimeout(1); });\n";

fn migrate(files: &[(&str, &str)]) -> (Project, Run) {
    let project = Project::new(files);
    let run = succeeds(project.run(&["migrate"]));
    (project, run)
}

/// What applies to a file by the written configuration: a level and any options, or `ignored`.
fn setting(project: &Project, path: &str, rule: &str) -> String {
    let (config, path) = (Config::load(&Disk, project.root()).unwrap(), project.root().join(path));
    if config.ignores(&path, pwlint::source::EntryKind::File) {
        return "ignored".into();
    }
    let (set, rule) = (config.rules_for(&path), rules::named(rule)[0]);
    let level = set.severity(rule).map_or("off", |it| if it == Severity::Error { "error" } else { "warn" });
    set.written_options(rule).map_or(level.into(), |options| format!("{level} {options}"))
}

#[track_caller]
fn expect(project: &Project, expected: &[(&str, &str, &str)]) {
    for (path, rule, expected) in expected {
        assert_eq!(setting(project, path, rule), *expected, "{rule} on {path} by\n{}", project.read("pwlint.json"));
    }
}
