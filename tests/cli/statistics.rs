//! `--statistics`.

use serde_json::json;

use crate::project::Project;
use crate::samples::{ONE_OF_EACH, PLAN, TICKET, XPATH, spec};

fn suite() -> Project {
    let support = "export const SELECTORS = { table: { row: '.row' } };
export const sleep = (ms) => new Promise((done) => setTimeout(done, ms));
export const click = (page, selector) => page.locator(selector).click();
export class Shelf {
  static TITLE = '//h1';
}";
    let spec = "import { test } from '@playwright/test';
import { SELECTORS, Shelf, click, sleep } from '../support';
test('a', async ({ page }) => {
  await sleep(1);
  await sleep(2);
  await sleep(3);
  await click(page, SELECTORS.table.row);
  await page.locator(SELECTORS.table.row).click();
  await click(page, Shelf.TITLE);
  await click(page, '.own');
});";
    Project::new(&[("support.ts", support), ("e2e/a.spec.ts", spec)])
}

const ARGUMENTS: [&str; 4] = ["check", "--statistics", "--only", "no-xpath,no-class-selector,no-fixed-wait"];

#[test]
fn causes_are_the_declarations_whose_change_removes_findings() {
    let report = suite().run(&[&ARGUMENTS[..], &["--format", "json"]].concat()).json();
    let cause = |name, kind, line, findings, rule: &str| json!({ "name": name, "kind": kind, "path": "support.ts", "line": line, "findings": findings, "rules": { rule: findings } });
    let expected = [
        cause("sleep", "helper", 2, 3, "no-fixed-wait"),
        cause("SELECTORS.table.row", "constant", 1, 2, "no-class-selector"),
        cause("Shelf.TITLE", "page object", 5, 1, "no-xpath"),
    ];
    assert_eq!(report["statistics"]["causes"], json!(expected));
    assert_eq!(report["statistics"]["folders"], json!([{ "name": "e2e", "findings": 7, "errors": 7, "warnings": 0 }]));
    assert_eq!(
        report["statistics"]["rules"][2],
        json!({ "name": "no-xpath", "findings": 1, "errors": 1, "warnings": 0 })
    );
}

#[test]
fn people_get_the_counts_and_the_same_exit_status() {
    let run = suite().run(&ARGUMENTS);
    assert_eq!(run.status, 1);
    for line in ["  1  error    no-xpath", "  7  e2e", "  3  sleep, helper at support.ts:2 (no-fixed-wait)"] {
        assert!(run.stdout.lines().any(|it| it == line), "{line}\n{}", run.stdout);
    }
    assert_eq!(suite().run(&["--statistics", "--format", "sarif"]).status, 2);
}

#[test]
fn statistics_cover_both_passes() {
    let project = Project::new(&[TICKET, PLAN, ("a.spec.ts", &spec(1, &[XPATH]))]);
    let report = project.run(&["check", "--trace", "--statistics", ONE_OF_EACH, "--format", "json"]).json();
    assert_eq!(report["statistics"]["rules"].as_array().map(Vec::len), Some(2), "{report}");
}
