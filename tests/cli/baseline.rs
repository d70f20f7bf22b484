//! The baseline.

use std::fs;

use crate::project::{NONE, Project, check, succeeds};
use crate::samples::{NTH, ONE_OF_EACH, PLAN, TICKET, XPATH, spec};

const FILE: &str = "pwlint-baseline.json";

fn recorded(files: &[(&str, &str)]) -> Project {
    let project = Project::new(files);
    succeeds(project.run(&["check", "--update-baseline"]));
    project
}

fn two_files() -> Project {
    recorded(&[("e2e/a.spec.ts", &spec(1, &[XPATH, NTH])), ("e2e/b.spec.ts", &spec(2, &[XPATH]))])
}

/// The entries, each as `path rule`.
fn entries(project: &Project) -> Vec<String> {
    let file: serde_json::Value = serde_json::from_str(&project.read(FILE)).unwrap();
    let mut all = Vec::new();
    for (path, entries) in file["findings"].as_object().unwrap() {
        let rules = entries.as_array().unwrap().iter().map(|entry| entry.as_str().unwrap().split(' ').next().unwrap());
        all.extend(rules.map(|rule| format!("{path} {rule}")));
    }
    all
}

#[test]
fn recorded_findings_are_counted_and_not_reported() {
    let project = two_files();
    assert_eq!(entries(&project), ["e2e/a.spec.ts no-nth", "e2e/a.spec.ts no-xpath", "e2e/b.spec.ts no-xpath"]);
    let run = project.run(&["--format", "json"]);
    assert_eq!((run.status, run.findings().len(), &run.json()["summary"]["baselined"]), (0, 0, &3.into()));
    assert!(project.run(&[]).stdout.contains("The baseline hides 3 findings."));
    assert_eq!(project.run(&["--format", "sarif"]).json()["runs"][0]["results"], serde_json::json!([]));
    assert_eq!(check(&project, &["--no-baseline"]).len(), 3);

    succeeds(project.run_in("e2e", &[]));
}

#[test]
fn entries_survive_moved_lines_and_reformatting() {
    let project = two_files();
    let before = project.read(FILE);
    let wrapped =
        ["await page", ".getByRole(", "\"row\",", ")", ".first()", ".click()", "await page.locator(`//a`).click()"];
    project.write("e2e/a.spec.ts", format!("// Loans.\n\n{}", spec(1, &wrapped)).replace('\n', "\r\n"));
    assert_eq!(check(&project, &[]), NONE);
    project.run(&["--update-baseline"]);
    assert_eq!(project.read(FILE), before);
}

#[test]
fn a_copy_is_new_and_it_is_the_copy_that_is_reported() {
    let project = two_files();
    let copy = spec(3, &[XPATH]);
    project.write("e2e/b.spec.ts", format!("{copy}{}", spec(2, &[XPATH]).split_once('\n').unwrap().1));
    project.write("e2e/c.spec.ts", spec(4, &[XPATH]));
    assert_eq!(check(&project, &[]), ["e2e/b.spec.ts:4 no-xpath", "e2e/c.spec.ts:4 no-xpath"]);
}

#[test]
fn a_fix_does_not_pay_for_another_fault() {
    let project = two_files();
    project.write("e2e/a.spec.ts", spec(1, &[&XPATH.replace("//a", "//b"), &NTH.replace("row", "cell")]));
    assert_eq!(check(&project, &[]), ["e2e/a.spec.ts:4 no-xpath", "e2e/a.spec.ts:5 no-nth"]);
}

#[test]
fn fixed_entries_are_reported_and_pruning_adds_nothing() {
    let project = two_files();
    project.write("e2e/a.spec.ts", spec(1, &[NTH]));
    fs::remove_file(project.root().join("e2e/b.spec.ts")).unwrap();
    let run = project.run(&[]);
    assert_eq!(run.status, 0);
    assert!(
        run.stdout.contains("Fixed 2 findings") && run.stdout.contains("e2e/b.spec.ts: no-xpath"),
        "{}",
        run.stdout
    );

    project.write("e2e/a.spec.ts", spec(1, &[NTH, NTH]));
    assert_eq!(project.run(&["--prune-baseline"]).status, 1);
    assert_eq!(entries(&project), ["e2e/a.spec.ts no-nth"]);
}

#[test]
fn a_run_on_some_files_or_rules_keeps_the_other_entries() {
    for write in ["--update-baseline", "--prune-baseline"] {
        let project = two_files();
        project.write("e2e/a.spec.ts", spec(1, &[]));
        project.write("e2e/b.spec.ts", spec(2, &[]));
        project.run(&[write, "e2e/a.spec.ts", "--only", "no-xpath"]);
        assert_eq!(entries(&project), ["e2e/a.spec.ts no-nth", "e2e/b.spec.ts no-xpath"]);
    }
}

#[test]
fn check_and_trace_share_the_file_and_keep_each_others_entries() {
    let project = Project::new(&[TICKET, PLAN, ("a.spec.ts", &spec(1, &[XPATH]))]);
    for command in ["trace", "check", "trace"] {
        assert_eq!(project.run(&[command, ONE_OF_EACH, "--update-baseline"]).status, 0);
    }
    assert_eq!(entries(&project), ["a.spec.ts no-xpath", "plans/LIB-100.md plan-contradicts-ticket"]);
    project.write(PLAN.0, PLAN.1.replace("**Expected:** ", "\n__Expected:__\n"));
    assert_eq!(check(&project, &[ONE_OF_EACH, "--trace"]), NONE);
}

#[test]
fn entries_follow_a_file_that_is_renamed_or_moved() {
    let project = two_files();
    fs::rename(project.root().join("e2e/b.spec.ts"), project.root().join("e2e/renamed.spec.ts")).unwrap();
    fs::remove_file(project.root().join("e2e/a.spec.ts")).unwrap();
    project.write("moved/a.spec.ts", spec(1, &[NTH]));
    assert_eq!(check(&project, &[]), NONE);
    project.run(&["--prune-baseline"]);
    assert_eq!(entries(&project), ["e2e/renamed.spec.ts no-xpath", "moved/a.spec.ts no-nth"]);
}

#[test]
fn a_syntax_error_is_never_accepted_and_fixes_nothing() {
    let project = two_files();
    let before = project.read(FILE);
    project.write("e2e/a.spec.ts", spec(1, &["await page.goto("]));
    for write in ["--update-baseline", "--prune-baseline"] {
        let run = project.run(&[write, "--format", "json"]);
        assert_eq!((run.status, &run.json()["findings"][0]["rule"]), (1, &"syntax-error".into()));
        assert_eq!(project.read(FILE), before);
    }
}

#[test]
fn what_the_first_release_recorded_still_matches() {
    let project = Project::copy_of("released/0.1.0");
    let only = "--only=house,unknown-xray-key,test-contradicts-ticket,plan-contradicts-ticket";
    let run = project.run(&["check", "--trace", only, "--format", "json"]);
    assert_eq!(run.findings(), NONE);
    assert_eq!((entries(&project).len(), &run.json()["summary"]["baselined"]), (15, &15.into()));
}

#[test]
fn the_commas_that_a_merge_leaves_do_no_harm() {
    let project = two_files();
    let tidy = project.read(FILE);
    project.write(FILE, tidy.replace("\"\n", "\",,\n").replace("\",\n", "\"\n").replace(",,", ","));
    assert_ne!(project.read(FILE), tidy);
    assert_eq!(check(&project, &[]), NONE);
}

#[test]
fn a_damaged_or_newer_baseline_is_an_error_and_stays() {
    for (text, cause) in [
        ("", "damaged"),
        (r#"{ "version": 1, "findings": { "a.ts": ["#, "damaged"),
        (r#"{ "version": 1, "findings": { "a.ts": ["no-xpath"] } }"#, "damaged"),
        (r#"{ "version": 1 }"#, "damaged"),
        ("{\n<<<<<<< HEAD\n}", "merge conflict"),
        (r#"{ "version": 2, "debts": [] }"#, "newer pwlint"),
    ] {
        let project = Project::new(&[("a.spec.ts", &spec(1, &[XPATH])), (FILE, text)]);
        for arguments in [&["check"][..], &["--update-baseline"], &["--prune-baseline"]] {
            let run = project.run(arguments);
            assert!(run.status == 2 && run.stderr.contains(cause), "{text}: {}", run.stderr);
            assert_eq!(project.read(FILE), text);
        }
    }
}
