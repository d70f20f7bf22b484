//! `pwlint hook`.

use std::fs::File;

use serde_json::json;

use crate::project::{Project, Run, run};
use crate::samples::{NTH, PLAN, TICKET, XPATH, spec};

fn send(project: &Project, event: &str) -> Run {
    project.write("event", event);
    run(project.command(&["hook"]).stdin(File::open(project.root().join("event")).unwrap()))
}

fn edit(project: &Project, path: &str) -> Run {
    let input = json!({ "file_path": project.root().join(path), "old_string": "a", "new_string": "b" });
    let event =
        json!({ "hook_event_name": "PostToolUse", "cwd": project.root(), "tool_name": "Edit", "tool_input": input });
    send(project, &event.to_string())
}

#[test]
fn errors_reach_the_agent_on_stderr_with_status_2() {
    let project = Project::new(&[("e2e/a.spec.ts", &spec(1, &[XPATH])), ("e2e/b.spec.ts", &spec(2, &[NTH]))]);
    let run = edit(&project, "e2e/a.spec.ts");
    assert_eq!((run.status, run.stdout.as_str()), (2, ""));
    assert!(run.stderr.starts_with("pwlint has 1 finding:\ne2e/a.spec.ts:4:22: error no-xpath: "), "{}", run.stderr);
}

#[test]
fn an_edited_plan_is_traced() {
    let project = Project::new(&[TICKET, PLAN, ("README.md", "# Loans\n")]);
    let run = edit(&project, PLAN.0);
    assert!(run.status == 2 && run.stderr.contains("error plan-contradicts-ticket"), "{}", run.stderr);
    assert!(run.stderr.contains("\n  tickets/LIB-100.md:5: "), "{}", run.stderr);
    assert_eq!(edit(&project, "README.md").status, 0);
}

#[test]
fn warnings_reach_the_agent_as_context_by_the_configuration_nearest_to_the_file() {
    let config = r#"{ "rules": { "no-nth": "warn" } }"#;
    let run = edit(&Project::new(&[("e2e/pwlint.json", config), ("e2e/a.spec.ts", &spec(1, &[NTH]))]), "e2e/a.spec.ts");
    let output = &run.json()["hookSpecificOutput"];
    assert_eq!((run.status, &output["hookEventName"]), (0, &"PostToolUse".into()));
    assert!(output["additionalContext"].as_str().unwrap().contains("e2e/a.spec.ts:4:31: warning no-nth"), "{output}");
}

#[test]
fn it_is_silent_when_there_is_nothing_new_to_say() {
    let project =
        Project::new(&[("a.spec.ts", &spec(1, &[XPATH])), ("README.md", "# Loans\n"), ("app.ts", "let a;\n")]);
    project.run(&["--update-baseline"]);
    let edits = ["a.spec.ts", "README.md", "app.ts", "deleted.spec.ts"].map(|path| edit(&project, path));
    for run in
        edits.into_iter().chain([send(&project, r#"{ "tool_name": "Bash", "tool_input": { "command": "ls" } }"#)])
    {
        assert_eq!((run.status, run.stdout + &run.stderr), (0, String::new()));
    }
}

#[test]
fn feedback_stays_within_what_the_agent_is_shown() {
    let run = edit(&Project::new(&[("a.spec.ts", &spec(1, &[XPATH; 500]))]), "a.spec.ts");
    assert!(run.stderr.len() < 10_000 && run.stderr.contains("And 480 more"), "{}", run.stderr);
}

#[test]
fn input_that_is_no_event_is_an_error() {
    let run = send(&Project::new(&[]), "a.spec.ts");
    assert!(run.status == 2 && run.stderr.contains("PostToolUse event"), "{}", run.stderr);
}
