use serde_json::{Value, json};

use super::{PLAN, TICKET, each, library, trace};
use crate::project::Project;

const FILE: &str = "pwlint-approvals.json";

/// As the first release writes it. Every later one must take it for the same approval.
const VERSION_1: &str = r#"{
  "version": 1,
  "plans": {
    "plans/borrow.md": {
      "plan": "e2af9943dfafdc9414eff760",
      "criteria": {
        "LIB-100 AC-1": "cf70e805c44d71ade62bb579"
      }
    }
  }
}
"#;

fn approved() -> Project {
    let project = library();
    project.write(FILE, VERSION_1);
    project
}

fn faults(project: &Project) -> Vec<String> {
    trace(project, &["--only", "stale-approval,unapproved-plan"]).findings()
}

#[test]
fn an_approval_is_written_as_fingerprints() {
    let project = library();
    assert_eq!(faults(&project), [""; 0]);
    let run = project.run(&["trace", "--approve", "plans/borrow.md"]);
    let mut written: Value = serde_json::from_str(&project.read(FILE)).unwrap();
    let tickets = written["plans"]["plans/borrow.md"].as_object_mut().unwrap().remove("tickets").unwrap();
    assert_eq!((run.status, written), (0, serde_json::from_str(VERSION_1).unwrap()));
    assert_eq!(tickets["LIB-100"].as_str().map(str::len), Some(24));
    assert!(run.stderr.contains("1 value against its ticket"), "{}", run.stderr);
}

/// Which sentences are criteria is part of an approval, so a reader that learns more must not add to them.
#[test]
fn what_the_first_release_approved_is_still_approved_in_every_shape_of_document() {
    let stored = crate::node::checkout().join("fixtures/approved");
    let project = Project::new(&[]);
    for path in ["tickets", "plans"].iter().flat_map(|it| stored.join(it).read_dir().unwrap()) {
        let path = path.unwrap().path();
        project.write(path.strip_prefix(&stored).unwrap().to_str().unwrap(), std::fs::read(&path).unwrap());
    }
    project.write(FILE, std::fs::read(stored.join(FILE)).unwrap());
    let standings = each(&trace(&project, &[]).json()["plans"], |it| it["approval"].clone());
    assert_eq!(standings, json!(["approved", "approved", "approved", "approved"]));
}

#[test]
fn criteria_that_another_version_has_read_otherwise_are_no_change_while_the_ticket_is_the_same() {
    let project = library();
    project.run(&["trace", "--approve", "plans/borrow.md"]);
    project.write(FILE, project.read(FILE).replace("LIB-100 AC-1", "LIB-100 AC-9"));
    assert_eq!(faults(&project), [""; 0]);
    project.write("tickets/LIB-100.md", TICKET.replace("After", "Before"));
    assert_eq!(faults(&project), ["plans/borrow.md:1 stale-approval"]);
}

#[test]
fn reformatting_and_moving_are_no_change() {
    let project = approved();
    let plan = PLAN.replace("- The", "*   The").replace("**", "__").replace("\"My loans\" is", "“My\n    loans”  is");
    std::fs::remove_file(project.root().join("plans/borrow.md")).unwrap();
    project
        .write("plans/moved.md", format!("\u{feff}---\nowner: qa\n---\n<!-- tidy -->\n{plan}").replace('\n', "\r\n"));
    project.write("tickets/LIB-100.md", TICKET.replace("- AC-1:", "1. **AC-1:**").replace("return", "renew"));
    assert_eq!(faults(&project), [""; 0]);
}

#[test]
fn a_change_to_the_plan_or_a_covered_criterion_needs_a_new_approval() {
    for (path, text, changed) in [
        ("plans/borrow.md", PLAN.replace("My loans", "Your loans"), "changes in the plan."),
        ("tickets/LIB-100.md", TICKET.replace("After", "Before"), "changes in LIB-100 AC-1."),
        ("tickets/LIB-100.md", TICKET.replace("AC-1", "AC-3"), "LIB-100 AC-1"),
    ] {
        let project = approved();
        project.write(path, text);
        assert_eq!(faults(&project), ["plans/borrow.md:1 stale-approval"]);
        assert!(trace(&project, &[]).stdout.contains(changed), "{changed}");
        project.run(&["trace", "--approve", "plans/borrow.md"]);
        assert_eq!(faults(&project), [""; 0]);
    }
}

#[test]
fn a_plan_needs_an_approval_once_it_has_tests() {
    let project = approved();
    project.write("plans/holds.md", "# Holds\n\n## LIB-121: Hold\n\nExpected: it is held\n");
    assert_eq!(faults(&project), [""; 0]);
    project
        .write("tests/holds.spec.ts", "import { test } from '@playwright/test';\ntest('LIB-121 | holds', () => {});");
    assert_eq!(faults(&project), ["plans/holds.md:1 unapproved-plan"]);
}

#[test]
fn a_failed_approval_changes_nothing() {
    for (stored, plan, reason) in [
        (VERSION_1, "plans/none.md", "there is no plan at"),
        (VERSION_1, "tickets/LIB-100.md", "is not among the plans"),
        ("<<<<<<< ours\n{}", "plans/borrow.md", "cannot read pwlint-approvals.json"),
        (r#"{"version": 2, "signed": []}"#, "plans/borrow.md", "Upgrade pwlint"),
    ] {
        let project = library();
        project.write(FILE, stored);
        let run = project.run(&["trace", "--approve", "plans/borrow.md", plan]);
        assert!(run.status == 2 && run.stderr.contains(reason), "{}", run.stderr);
        assert_eq!(project.read(FILE), stored);
    }
}
