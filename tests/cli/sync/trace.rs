//! From Jira to a finding: `sync`, and then `trace` and `check` without the network.

use super::server::Server;
use super::site::{DEPLOYMENTS, Deployment, Issue, Site};
use super::tickets::{WIKI, described};
use super::{names, succeeds, sync};
use crate::project::Project;

const PLAN: &str = "\
# Borrowing

**Source:** LIB-100
**Xray folder:** /Loans

#### LIB-101: A member borrows a book

**Covers:** AC-1
**Expected:**

- \"Your loan has been confirmed!\" is visible
";

fn spec(message: &str) -> String {
    format!(
        "import {{ test, expect }} from '@playwright/test';
test('LIB-101 | a member borrows a book', async ({{ page }}) => {{
  await expect(page.getByRole('status')).toHaveText('{message}');
}});"
    )
}

fn findings(project: &Project, command: &str, rules: &str) -> Vec<String> {
    project.run(&[command, "--only", rules, "--format", "json"]).findings()
}

const CONTRADICTIONS: &str = "test-contradicts-ticket,plan-contradicts-ticket,broken-link";

#[test]
fn a_test_that_departs_from_the_synced_ticket_is_caught() {
    for deployment in DEPLOYMENTS {
        let server =
            Server::start(Site::new(deployment, [described(deployment), Issue::test("LIB-101", "/Search", &[])]));
        let project = Project::new(&[("plans/borrow.md", PLAN), ("a.spec.ts", &spec("Your loan has been confirmed!"))]);
        succeeds(sync(&project, &server, &[]));
        assert_eq!(names(&project), ["LIB-100.md", "xray.json"]);
        assert_eq!(findings(&project, "trace", CONTRADICTIONS), [""; 0]);
        assert_eq!(findings(&project, "check", "valid-xray-folder"), ["a.spec.ts:2 valid-xray-folder"]);

        // The wording that the ticket has struck out.
        project.write("a.spec.ts", spec("Loan saved"));
        assert_eq!(findings(&project, "trace", CONTRADICTIONS), ["a.spec.ts:3 test-contradicts-ticket"]);
    }
}

#[test]
fn a_requirement_that_changes_in_jira_turns_plan_and_test_red() {
    let server = Server::start(Site::new(Deployment::DataCenter, [described(Deployment::DataCenter)]));
    let project = Project::new(&[("plans/borrow.md", PLAN), ("a.spec.ts", &spec("Your loan has been confirmed!"))]);
    succeeds(sync(&project, &server, &[]));
    let changed = WIKI.replace("has been confirmed", "is ready to collect");
    server.site().issues = vec![Issue::story("SHELF-1").moved_from("LIB-100").with("description", changed)];
    succeeds(sync(&project, &server, &[]));
    let expected = ["a.spec.ts:3 test-contradicts-ticket", "plans/borrow.md:11 plan-contradicts-ticket"];
    assert_eq!(findings(&project, "trace", CONTRADICTIONS), expected);
}

#[test]
fn manual_steps_are_a_scenario() {
    for deployment in DEPLOYMENTS {
        let test = Issue::test("LIB-101", "/Loans", &["The message \"Your loan has been confirmed!\" is shown"]);
        let server = Server::start(Site::new(deployment, [test]));
        let project = Project::new(&[("a.spec.ts", &spec("Loan confirmed"))]);
        succeeds(sync(&project, &server, &[]));
        assert_eq!(findings(&project, "trace", "test-departs-from-plan"), ["a.spec.ts:3 test-departs-from-plan"]);
    }
}
