//! The demo suite, against the real Playwright and TypeScript.

use serde_json::Value;

use crate::node;
use crate::project::{Project, Run, fixtures, run, succeeds};

/// A test's file, line, title and tags.
type Listed = (String, u64, String, Vec<String>);

fn pwlint(args: &[&str]) -> Run {
    Project::copy_of("demo").run(args)
}

/// Runs in the checkout, where the demo's imports are installed.
fn tool(script: &str, args: &[&str]) -> Run {
    succeeds(run(node::node().arg(node::modules().join(script)).args(args).current_dir(fixtures().join("demo"))))
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn listed(path: String, test: &Value) -> Listed {
    let mut tags: Vec<_> =
        items(&test["tags"]).map(|tag| tag.as_str().unwrap().trim_start_matches('@').into()).collect();
    tags.sort();
    (path, test["line"].as_u64().unwrap(), test["title"].as_str().unwrap().into(), tags)
}

fn playwright_tests(suite: &Value) -> Vec<Listed> {
    let own = items(&suite["specs"]).map(|test| listed(format!("tests/{}", test["file"].as_str().unwrap()), test));
    own.chain(items(&suite["suites"]).flat_map(playwright_tests)).collect()
}

#[test]
fn list_agrees_with_playwright() {
    let mut expected =
        playwright_tests(&tool("@playwright/test/cli.js", &["test", "--list", "--reporter=json"]).json());
    let ours = pwlint(&["list", "--format", "json"]).json();
    let mut found: Vec<_> = items(&ours["tests"]).map(|it| listed(it["path"].as_str().unwrap().into(), it)).collect();
    expected.sort();
    found.sort();
    assert_eq!(expected.len(), 13);
    assert_eq!(found, expected);
}

#[test]
fn the_suite_passes_the_strict_type_check() {
    assert_eq!(tool("typescript/bin/tsc", &["--project", "."]).stdout, "");
}

#[test]
fn house_rules_find_the_planted_faults() {
    let run = pwlint(&["check", "--only", "house", "--format", "concise"]);
    assert_eq!(run.status, 1, "{}", run.stderr);
    insta::assert_snapshot!(run.stdout);
}
