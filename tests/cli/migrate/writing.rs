//! What happens to `pwlint.json`.

use super::{SPEC, expect, migrate};
use crate::project::{Project, succeeds};

const ESLINT: &str = r#"{
  "rules": { "playwright/no-nth-methods": "warn", "playwright/no-wait-for-timeout": "warn" },
  "overrides": [{ "files": "e2e/**", "rules": { "playwright/no-nth-methods": "off", "playwright/no-conditional-expect": "off" } }]
}"#;

#[test]
fn an_existing_file_keeps_all_it_has_and_a_second_run_changes_nothing() {
    let before = "\u{feff}// Ours.\r\n{\r\n\t\"rules\": {\r\n\t\t\"no-nth-methods\": \"error\", // Agreed.\r\n\t},\r\n\t\"overrides\": [\r\n\t\t{ \"files\": [\"e2e/pay\"], \"rules\": { \"no-guarded-assertion\": \"error\" } },\r\n\t],\r\n}\r\n";
    let (project, run) = migrate(&[(".eslintrc.json", ESLINT), ("pwlint.json", before)]);
    let after = project.read("pwlint.json");
    assert!(before.split_inclusive('\n').all(|line| after.contains(line)), "{after}");
    assert_eq!(after.matches('\n').count(), after.matches("\r\n").count());
    assert!(run.stdout.contains(r#"`no-nth`: ESLint has "warn", but pwlint.json has "error""#), "{}", run.stdout);
    expect(
        &project,
        &[
            ("e2e/a.ts", "no-nth", "error"),
            ("e2e/a.ts", "no-fixed-wait", "warn"),
            ("e2e/a.ts", "no-guarded-assertion", "off"),
            ("e2e/pay/a.ts", "no-guarded-assertion", "error"),
        ],
    );
    assert!(project.run(&["migrate"]).stdout.contains("Nothing to change."));
    assert_eq!(project.read("pwlint.json"), after);
}

#[test]
fn a_dry_run_shows_what_a_run_then_writes_and_check_obeys() {
    let project = Project::new(&[("lint/old.json", ESLINT), ("a.spec.ts", SPEC)]);
    let shown = project.run(&["migrate", "--from", "lint/old.json", "--dry-run"]).stdout;
    assert!(!project.has("pwlint.json"));
    project.run(&["migrate", "--from", "lint/old.json"]);
    assert!(project.read("pwlint.json").lines().all(|line| shown.contains(&format!("+{line}\n"))), "{shown}");
    let report = project.run(&["--only", "no-fixed-wait", "--format", "json"]).json();
    assert_eq!(report["findings"][0]["severity"], "warning");
}

#[test]
fn a_configuration_above_is_seen_from_the_suite() {
    let project = Project::new(&[(".eslintrc.json", ESLINT), ("e2e/a.spec.ts", SPEC)]);
    succeeds(project.run_in("e2e", &["migrate"]));
    let written: serde_json::Value = serde_json::from_str(&project.read("e2e/pwlint.json")).unwrap();
    assert_eq!(written["rules"]["no-nth"], "off");
}

#[test]
fn bad_input_is_an_error_and_nothing_is_written() {
    let doubling: String = (1..40).map(|at| format!("const a{at} = [a{0}, a{0}];", at - 1)).collect();
    for (files, expected) in [
        (vec![], "found no ESLint configuration"),
        (vec![("eslint.config.js", "export default [\n{ rules: ];")], "eslint.config.js:2"),
        (vec![("eslint.config.js", "const config = [];")], "exports no configuration"),
        (
            vec![("eslint.config.js", &format!("const a0 = []; {doubling} export default a39;"))],
            "more than 200000 values",
        ),
        (vec![(".eslintrc.yml", "rules: [")], ".eslintrc.yml:"),
        (vec![(".eslintrc.json", "[]")], "Expected ESLint's settings"),
        (vec![(".eslintrc.json", r#"{ "extends": "./.eslintrc.json" }"#)], "extends itself"),
        (vec![(".eslintrc.json", ESLINT), ("pwlint.json", "{ \"rules\": ")], "pwlint.json:1"),
    ] {
        let project = Project::new(&files);
        let before = std::fs::read(project.root().join("pwlint.json")).ok();
        let run = project.run(&["migrate"]);
        assert!(run.status == 2 && run.stderr.contains(expected), "{expected}: {}", run.stderr);
        assert_eq!(std::fs::read(project.root().join("pwlint.json")).ok(), before);
    }
}

#[test]
fn a_pattern_that_is_ignored_twice_is_written_once() {
    let eslint = r#"{ "ignorePatterns": ["old"], "rules": { "playwright/no-eval": "off" } }"#;
    let (project, _) = migrate(&[(".eslintrc.json", eslint), (".eslintignore", "old\n")]);
    assert_eq!(project.read("pwlint.json").matches("**/old").count(), 1);
}
