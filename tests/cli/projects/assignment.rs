//! Which projects run a test, against what Playwright itself lists.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::node;
use crate::project::{Project, run};

const SPEC: &str = "import { test } from '@playwright/test';
test('plain', () => {});
test('in the title @smoke', () => {});
test('declared', { tag: ['@smoke', '@slow'] }, () => {});
test.describe('loans', { tag: '@api' }, () => {
  test('inherited', () => {});
  test.describe(() => {
    test(`nested ${1 + 1}`, { tag: '@slow' }, () => {});
  });
});
";

const FILES: [&str; 8] = [
    "top.spec.ts",
    "e2e/a.spec.ts",
    "e2e/B.Test.mjs",
    "e2e/c.e2e.ts",
    "e2e/auth.setup.ts",
    "e2e/api/d.spec.js",
    "e2e/old/e.spec.ts",
    "e2e/.hidden/f.spec.tsx",
];

/// The arguments of `defineConfig`. All projects run in the same way, so that any two make a double run.
const CONFIGURATIONS: [&str; 9] = [
    "{}",
    "{ testDir: './e2e', testIgnore: ['old/**', /hidden/] }",
    "{ testDir: path.join(__dirname, 'e2e'), testMatch: ['*.e2e.ts', 'api/*.{js,ts}', './a.spec.ts'] }",
    "{ grep: /@smoke/, grepInvert: /@slow/,
       projects: [{ name: 'a' }, { name: 'b', grep: [/@api/, /@smoke/] }, { name: 'c', testDir: 'e2e/api', grepInvert: [] }] }",
    "{ testDir: 'e2e', tag: '@all',
       projects: [{ name: 'a', grep: /^a api.d.spec.js @all loans @api nested 2 @slow$/ }, { name: 'b', grep: /(?=.*@SLOW)(?=.*@api)/i }] }",
    "{ use: devices['Desktop Chrome'],
       projects: [{ name: 'setup', testMatch: /.*\\.setup\\.ts/ }, { name: 'a', testMatch: 'e2e/*', dependencies: ['setup'] }] }",
    "{ projects: ['api', 'old', '.'].map((name) => ({ name, testDir: `e2e/${name}`, grep: new RegExp('@' + 'slow') })) }",
    "{ testDir: 'e2e', projects: [{ name: 'a', grep: /@smoke/ }, { name: 'b', grep: /@api/ }] },
     { testIgnore: '**/old/*', projects: [{ name: 'a', testMatch: '*.@(e2e|spec).+(j|t)s' }, { name: 'c', grep: /@slow/ }] }",
    "{ testIgnore: 'e2e', projects: [{ name: 'a', testMatch: '**/?.[!t]*' }, { name: 'b', testMatch: 'E2E/**/*.spec.?(m)ts' }] }",
];

/// How many projects run each test, by `path:line`.
fn count(suite: &Value, root: &str, counts: &mut BTreeMap<String, usize>) {
    for spec in suite["specs"].as_array().into_iter().flatten() {
        let place = format!("{root}{}:{}", spec["file"].as_str().unwrap(), spec["line"]);
        *counts.get_mut(&place).unwrap() += spec["tests"].as_array().unwrap().len();
    }
    suite["suites"].as_array().into_iter().flatten().for_each(|inner| count(inner, root, counts));
}

#[test]
fn projects_get_the_tests_that_playwright_lists() {
    for configuration in CONFIGURATIONS {
        // `NODE_PATH` does not apply to an ES module, so that one takes `test` from a CommonJS file.
        let project = Project::new(&FILES.map(|path| (path, SPEC)));
        project.write(
            "e2e/B.Test.mjs",
            SPEC.replace("import { test } from '@playwright/test'", "import { test } from '../runner.cjs'"),
        );
        project.write("runner.cjs", "exports.test = require('@playwright/test').test;");
        let imports = "import { defineConfig, devices } from '@playwright/test';\nimport path from 'path';";
        project.write("playwright.config.ts", format!("{imports}\nexport default defineConfig({configuration});"));

        let mut playwright = node::node();
        playwright.arg(node::modules().join("@playwright/test/cli.js")).args(["test", "--list", "--reporter=json"]);
        let listed = run(playwright.current_dir(project.root())).json();
        assert_eq!(listed["errors"], Value::Array(Vec::new()), "{configuration}");
        let places = FILES.iter().flat_map(|path| [2, 3, 4, 6, 8].map(|line| (format!("{path}:{line}"), 0)));
        let mut counts = places.collect();
        let root = if listed["config"]["rootDir"].as_str().unwrap().ends_with("e2e") { "e2e/" } else { "" };
        count(&listed, root, &mut counts);
        assert!(counts.values().any(|&runs| runs > 0), "{configuration}");

        let faults = counts.iter().filter(|(_, runs)| **runs != 1);
        let expected: Vec<_> = faults
            .map(|(place, &runs)| format!("{place} {}", if runs == 0 { "no-orphan-test" } else { "no-double-run" }))
            .collect();
        let mut found = project.run(&["--only", "no-orphan-test,no-double-run", "--format", "json"]).findings();
        found.sort();
        assert_eq!(found, expected, "{configuration}");
    }
}

#[test]
fn one_file_is_judged_as_in_the_whole_suite() {
    let project = Project::new(&[
        ("playwright.config.js", "module.exports = { testDir: 'e2e', grep: /@smoke/ };"),
        ("tools/ci/playwright.api.config.js", "module.exports = { testDir: '../../e2e', grep: /@api/ };"),
        ("e2e/a.spec.ts", SPEC),
    ]);
    for path in [".", "e2e/a.spec.ts"] {
        let run = project.run(&[path, "--only", "no-orphan-test", "--format", "json"]);
        assert_eq!(run.findings(), ["e2e/a.spec.ts:2 no-orphan-test"]);
    }
}
