//! Suppression comments, ours and ESLint's.

mod fuzz;

use crate::project::{NONE, Project, check};
use crate::samples::{NTH, PLAN, TICKET, XPATH, spec};

/// The findings in a test with these lines, each as `line rule`. The first line is number 4.
fn findings(only: &str, lines: &[&str]) -> Vec<String> {
    let project = Project::new(&[("a.spec.ts", &spec(1, lines))]);
    check(&project, &["--only", only]).iter().map(|finding| finding.replace("a.spec.ts:", "")).collect()
}

#[test]
fn each_form_covers_its_place_and_its_rules() {
    let both = "await page.locator('//a').first().click();";
    let trailing = format!("{XPATH} // pwlint-disable-line no-xpath -- legacy");
    assert_eq!(findings("house", &["// pwlint-disable-next-line no-xpath -- legacy", XPATH, XPATH]), ["6 no-xpath"]);
    assert_eq!(findings("house", &[&trailing, XPATH]), ["5 no-xpath"]);
    assert_eq!(findings("house", &[XPATH, "/* pwlint-disable-file no-xpath -- legacy */", both]), ["6 no-nth"]);
    assert_eq!(findings("house", &["/* pwlint-disable-next-line no-xpath,", "no-nth -- legacy */", both]), NONE);
    assert_eq!(findings("house", &["// pwlint-disable-next-line no-nth-methods -- sorted", NTH]), NONE);
}

#[test]
fn directives_can_be_stacked() {
    let lines = ["// pwlint-disable-next-line no-xpath -- legacy", "// @ts-expect-error", XPATH];
    assert_eq!(findings("house", &lines), NONE);
}

#[test]
fn a_faulty_comment_is_an_error_and_suppresses_nothing() {
    for (comment, message) in [
        ("// pwlint-disable-next-line no-xpath", "no reason"),
        ("/* pwlint-disable-next-line no-xpath -- */", "no reason"),
        ("// pwlint-disable-next-line no-xpath because of the grid", "no reason"),
        ("// pwlint-disable-next-line -- legacy", "names no rule"),
        ("// pwlint-disable-next-line no-xpth -- legacy", "Did you mean `no-xpath`?"),
        ("// pwlint-disable-nextline no-xpath -- legacy", "pwlint-disable-next-line"),
        ("/* pwlint-disable no-xpath -- legacy */", "pwlint-disable-file"),
        ("// pwlint-disable-file unused-suppression -- noise", "cannot be suppressed"),
    ] {
        let run = Project::new(&[("a.spec.ts", &spec(1, &[comment, XPATH]))]).run(&["--only=no-xpath", "-f", "json"]);
        assert_eq!(run.findings(), ["a.spec.ts:4 invalid-suppression", "a.spec.ts:5 no-xpath"], "{comment}");
        assert!(run.stdout.contains(message), "{comment}: {}", run.stdout);
    }
}

#[test]
fn a_suppression_is_unused_only_if_its_rule_ran() {
    let lines = ["// pwlint-disable-next-line no-xpath, no-nth -- legacy", XPATH];
    assert_eq!(findings("house", &lines), ["4 unused-suppression"]);
    assert_eq!(findings("no-xpath", &lines), NONE);
}

#[test]
fn a_markdown_comment_covers_the_next_line_with_text() {
    let comment = "<!-- pwlint-disable-next-line plan-contradicts-ticket -- agreed with the product owner -->\n\n";
    for (before, expected) in [("**Expected", 0), ("**Covers", 2)] {
        let project = Project::new(&[TICKET, (PLAN.0, &PLAN.1.replace(before, &format!("{comment}{before}")))]);
        let findings = project.run(&["trace", "--only", "plan-contradicts-ticket", "--format", "json"]).findings();
        assert_eq!(findings.len(), expected, "{findings:?}");
    }
}

#[test]
fn a_trace_rule_has_not_run_in_check() {
    assert_eq!(
        findings("all", &["// pwlint-disable-file test-contradicts-ticket -- agreed"])
            .iter()
            .find(|it| it.contains("suppression")),
        None
    );
}

#[test]
fn text_that_only_looks_like_a_directive_is_none() {
    let lines = ["console.log('// pwlint-disable-file no-xpath -- legacy');", "// See pwlint-disable-line.", XPATH];
    assert_eq!(findings("house", &lines), ["6 no-xpath"]);
}

#[test]
fn eslint_comments_on_playwright_rules_keep_working() {
    let trailing = format!("{NTH} // eslint-disable-line no-console, playwright/no-nth-methods -- sorted");
    let next = "// eslint-disable-next-line playwright/no-nth-methods";
    assert_eq!(findings("house", &[next, NTH, &trailing, NTH, next]), ["7 no-nth"]);
    for enable in ["/* eslint-enable */", "/* eslint-enable playwright/no-nth-methods */"] {
        let lines = [NTH, "/* eslint-disable playwright/no-nth-methods */", NTH, XPATH, enable, NTH];
        assert_eq!(findings("house", &lines), ["4 no-nth", "7 no-xpath", "9 no-nth"]);
    }
}

#[test]
fn other_eslint_comments_hide_nothing() {
    let lines = ["/* eslint-disable */", "// eslint-disable-next-line no-nth, playwright/unheard-of", NTH];
    assert_eq!(findings("house", &lines), ["6 no-nth"]);
}

#[test]
fn absurd_comments_get_short_findings() {
    let long = format!("// pwlint-disable-file {} -- why", "x".repeat(100_000));
    let lines = [vec![&*long], vec!["// pwlint-disable-file no-xpth -- why"; 5000]].concat();
    let report = Project::new(&[("a.spec.ts", &spec(1, &lines))]).run(&["--only=no-xpath", "-f", "json"]).json();
    let messages: Vec<_> =
        report["findings"].as_array().unwrap().iter().filter_map(|it| it["message"].as_str()).collect();
    assert_eq!(messages.len(), 5001);
    assert!(messages.iter().all(|it| it.starts_with("There is no rule") && it.len() < 200));
}
