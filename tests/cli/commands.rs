//! The commands and their exit statuses.

use std::process::Stdio;

use pwlint::rules;
use serde_json::json;

use crate::project::{Project, check};
use crate::samples::{CONTRADICTION, NTH, ONE_OF_EACH, PLAN, TICKET, XPATH, spec};

#[test]
fn check_is_the_default_command() {
    let project = Project::new(&[("good.spec.ts", &spec(1, &[])), ("e2e/bad.spec.ts", &spec(2, &[XPATH]))]);
    for arguments in [&[][..], &["check"], &["e2e"], &["./e2e/../e2e/bad.spec.ts", "e2e"]] {
        let run = project.run(&[arguments, &["--format", "json", "--only", "house"]].concat());
        assert_eq!((run.status, run.findings()), (1, vec!["e2e/bad.spec.ts:4 no-xpath".into()]), "{arguments:?}");
    }
    assert_eq!(project.run(&["good.spec.ts"]).status, 0);
}

#[test]
fn a_run_that_cannot_do_its_job_exits_with_2() {
    let project = Project::new(&[("app/main.ts", "export const one = 1;\n"), ("a.spec.ts", &spec(1, &[]))]);
    for (arguments, cause) in [
        (&["app"][..], "no Playwright code"),
        (&["list", "app"], "no Playwright code"),
        (&["a.spec.ts", "missing.spec.ts"], "missing.spec.ts"),
        (&["--only", "no-xpth"], "Did you mean `no-xpath`?"),
        (&["--only", ","], "at least one rule"),
        (&["--format", "html"], "only `pwlint trace`"),
        (&["--config", "missing.json"], "missing.json"),
        (&["--output", "app"], "cannot write app"),
        (&["--sarif", "a.spec.ts"], "would overwrite a.spec.ts"),
        (&["list", "--output", "a.spec.ts"], "would overwrite a.spec.ts"),
        (&["rules", "--output", "a.spec.ts"], "would overwrite a.spec.ts"),
        (&["chek"], "Did you mean `pwlint check`?"),
        (&["explain", "xpath"], "Did you mean `no-xpath`?"),
    ] {
        let run = project.run(arguments);
        assert_eq!((run.status, run.stdout.as_str()), (2, ""), "{arguments:?}");
        assert!(run.stderr.contains(cause), "{arguments:?}: {}", run.stderr);
    }
}

#[test]
fn paths_from_lint_staged_just_work() {
    let project = Project::new(&[
        ("pwlint.json", r#"{ "ignore": ["old"] }"#),
        ("README.md", "# Loans\n"),
        ("app.ts", "export const one = 1;\n"),
        ("old/a.spec.ts", &spec(1, &[XPATH])),
        ("new é/b.spec.ts", &spec(2, &[XPATH])),
    ]);
    let paths = ["README.md", "app.ts", "old/a.spec.ts", "new é/b.spec.ts"].map(|path| project.root().join(path));
    let paths = paths.each_ref().map(|path| path.to_str().unwrap());
    assert_eq!(project.run(&paths[..3]).status, 0);
    assert_eq!(check(&project, &paths), ["new é/b.spec.ts:4 no-xpath"]);
}

#[cfg(unix)]
#[test]
fn a_path_through_a_link_to_the_project_is_the_same_file() {
    let project = Project::new(&[("a.spec.ts", &spec(1, &[XPATH]))]);
    let elsewhere = Project::new(&[]);
    std::os::unix::fs::symlink(project.root(), elsewhere.root().join("link")).unwrap();
    let path = elsewhere.root().join("link/a.spec.ts");
    assert_eq!(check(&project, &[path.to_str().unwrap()]), ["a.spec.ts:4 no-xpath"]);
}

#[test]
fn only_runs_exactly_the_named_rules_on_or_off() {
    let config = r#"{ "rules": { "no-nth": "off" } }"#;
    let project = Project::new(&[("pwlint.json", config), ("a.spec.ts", &spec(1, &[XPATH, NTH]))]);
    for only in ["no-nth", "no-nth-methods", "playwright/no-nth-methods"] {
        assert_eq!(check(&project, &["--only", only]), ["a.spec.ts:5 no-nth"]);
    }
    for only in [&["--only", "house"][..], &["--only", "no-nth, no-xpath"], &["--only", "no-nth", "--only", "no-xpath"]]
    {
        assert_eq!(check(&project, only), ["a.spec.ts:4 no-xpath", "a.spec.ts:5 no-nth"]);
    }
}

#[test]
fn each_command_runs_its_own_rules_and_check_can_run_both() {
    let project = Project::new(&[TICKET, PLAN, ("a.spec.ts", &spec(1, &[XPATH, "// pwlint-disable-line no-nth"]))]);
    let (xpath, comment) = ("a.spec.ts:4 no-xpath", "a.spec.ts:5 invalid-suppression");
    assert_eq!(check(&project, &[ONE_OF_EACH]), [xpath, comment]);
    assert_eq!(project.run(&["trace", ONE_OF_EACH, "-f", "json"]).findings(), [comment, CONTRADICTION]);
    assert_eq!(check(&project, &[ONE_OF_EACH, "--trace"]), [xpath, comment, CONTRADICTION]);
    assert_eq!(project.run(&["check", "--only", "broken-link"]).status, 2);
}

#[test]
fn warnings_fail_only_past_the_limit() {
    let config = r#"{ "rules": { "no-nth": "warn" } }"#;
    let project = Project::new(&[("pwlint.json", config), ("a.spec.ts", &spec(1, &[NTH, NTH]))]);
    let status = |limit: &[&str]| project.run(&[&["--only", "no-nth"], limit].concat()).status;
    assert_eq!([status(&[]), status(&["--max-warnings", "2"]), status(&["--max-warnings", "1"])], [0, 0, 1]);
}

#[test]
fn a_closed_pipe_ends_quietly_with_the_true_status() {
    let project = Project::new(&[("a.spec.ts", &spec(1, &[XPATH]))]);
    for format in ["pretty", "json"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = project.command(&["--format", format]).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(1), Vec::new()));
    }
}

#[test]
fn list_gives_each_test_with_its_keys() {
    let project = Project::new(&[("e2e/a.spec.ts", &spec(7, &[XPATH]))]);
    let test = json!({ "title": "LIB-7 | shows the loans", "path": "e2e/a.spec.ts", "line": 3, "tags": [], "keys": ["LIB-7"] });
    assert_eq!(project.run(&["list", "--format", "json"]).json(), json!({ "tests": [test] }));
    assert_eq!(project.run(&["list"]).stdout, "e2e/a.spec.ts\n     3  LIB-7 | shows the loans\n\n1 test in 1 file.\n");

    project.write("e2e/b.spec.ts", spec(8, &["await page.goto("]));
    let run = project.run(&["list", "--format", "concise"]);
    assert_eq!((run.status, run.stdout.as_str()), (1, "e2e/a.spec.ts:3: LIB-7 | shows the loans\n"));
    assert!(run.stderr.contains("e2e/b.spec.ts"), "{}", run.stderr);
}

#[test]
fn rules_and_explain_describe_the_rules() {
    let config = r#"{ "rules": { "no-nth": "off", "require-xray-key": ["warn", { "projects": ["LIB"] }] } }"#;
    let project = Project::new(&[("pwlint.json", config)]);
    let listed = project.run(&["rules", "--format", "json"]).json();
    let listed = listed["rules"].as_array().unwrap();
    assert_eq!(listed.len(), rules::all().count());
    let nth = listed.iter().find(|rule| rule["name"] == "no-nth").unwrap();
    assert_eq!([&nth["default"], &nth["level"], &nth["replaces"][0]], ["error", "off", "no-nth-methods"]);

    let rulebook = project.run(&["rules", "--format", "markdown"]).stdout;
    assert!(rulebook.contains("`no-xpath`") && !rulebook.contains("`no-nth`"), "{rulebook}");
    assert!(rulebook.contains(r#"{"projects":["LIB"]}"#), "{rulebook}");
    assert!(project.run(&["explain", "no-nth-methods"]).stdout.starts_with(rules::named("no-nth")[0].page));
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(Project::new(&[]).run(&["completions", shell]).stdout.contains("update-baseline"), "{shell}");
    }
}
