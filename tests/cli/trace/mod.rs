//! `pwlint trace` as a command. What its rules report is in `fixtures/cases/trace`.

mod approvals;
mod inputs;
mod page;

use serde_json::{Value, json};

use crate::project::{Project, Run};

const TICKET: &str = "\
# LIB-100: Borrow a book

## Acceptance criteria

- AC-1: After borrowing, the member sees \"Your loan has been confirmed\".
- AC-2: A member can return a book.
";

const PLAN: &str = "\
# Borrowing

**Source:** LIB-100

## LIB-101: Borrow a book

**Covers:** AC-1

**Expected:**

- The notice reads \"Loan created\"
- The heading \"My loans\" is shown
";

const SPEC: &str = "\
import { expect, test } from '@playwright/test';

test('LIB-101 | borrows a book', async ({ page }) => {
  await page.getByLabel('Note').fill('For the holidays');
  await page.getByRole('button').click();
  await expect(page.getByRole('status')).toHaveText('Loan created');
  await expect(page.getByRole('heading')).toHaveText('My loans');
  await expect(page.getByRole('cell')).toHaveText('For the holidays');
  await expect(page.getByRole('link')).toHaveText('Borrow a book');
  await expect(page.getByRole('banner')).toHaveText(await page.title());
  await expect(page.getByRole('contentinfo')).toHaveText('Open on Sundays');
  await expect(page.getByRole('note')).toHaveText(process.env.BRANCH);
});
";

const UNLINKED: &str = "import { test } from '@playwright/test';\n\ntest('stands alone', async () => {});\n";

fn library() -> Project {
    Project::new(&[("tickets/LIB-100.md", TICKET), ("plans/borrow.md", PLAN), ("tests/borrow.spec.ts", SPEC)])
}

fn trace(project: &Project, args: &[&str]) -> Run {
    project.run(&[&["trace", "--format", "json"], args].concat())
}

fn each(list: &Value, field: impl Fn(&Value) -> Value) -> Value {
    list.as_array().unwrap().iter().map(field).collect()
}

#[test]
fn a_contradiction_quotes_both_values_and_points_at_every_layer() {
    let run = trace(&library(), &["--only", "test-contradicts-ticket"]);
    assert_eq!((run.status, run.findings()), (1, vec!["tests/borrow.spec.ts:6 test-contradicts-ticket".to_owned()]));
    let finding = &run.json()["findings"][0];
    assert_eq!(
        finding["message"],
        "LIB-100 AC-1 demands \"Your loan has been confirmed\", but this test asserts \"Loan created\". \
         Assert the ticket's value, let the test fail, and report the difference as a possible bug."
    );
    assert_eq!(
        each(&finding["related"], |it| json!([it["path"], it["line"], it["column"]])),
        json!([["tickets/LIB-100.md", 5, 43], ["plans/borrow.md", 11, 21], ["tests/borrow.spec.ts", 6, 53]])
    );
}

#[test]
fn json_holds_each_link_with_how_it_was_made_and_each_value_with_its_origin() {
    let report = trace(&library(), &[]).json();
    assert_eq!(report["plans"][0]["links"], json!([{ "ticket": 0, "by": "source-line" }]));
    assert_eq!(
        report["tests"][0]["links"],
        json!([
            { "plan": 0, "scenario": 0, "by": "key" },
            { "ticket": 0, "by": "plan" },
            { "ticket": 0, "criterion": 0, "by": "covers" },
        ])
    );
    assert_eq!(
        each(&report["tests"][0]["assertions"], |it| it["values"][0]["origin"].clone()),
        json!(["against-ticket", "plan-only", "own-input", "ticket", "computed", "nowhere", "unresolved"])
    );
    assert_eq!(report["tickets"][0]["criteria"][0]["demands"][0]["proof"], "contradicted");
}

#[test]
fn the_summary_says_what_could_not_be_compared() {
    let project = library();
    project.write("tests/alone.spec.ts", UNLINKED);
    project.write("tickets/LIB-200.md", "# LIB-200: Think about fines\n\nWe talked about it on Monday.\n");
    project.write("plans/own.md", "# Own\n\n## Acceptance criteria\n\n- It rates\n\n## TC-1 Rate\n\nExpected: stars\n");
    let text = project.run(&["trace"]).stdout;
    for note in [
        "No criteria were recognised in tickets/LIB-200.md.",
        "Standing as its own source, with criteria but no ticket: plans/own.md.",
        "1 test could not be linked to a plan or a ticket.",
    ] {
        assert!(text.contains(note), "{text}");
    }
    let summary = &trace(&project, &[]).json()["summary"];
    assert_eq!([&summary["ticketsWithoutCriteria"], &summary["unlinkedTests"]], [1, 1]);
}

#[test]
fn a_test_without_a_link_is_warned_of_what_it_resembles_and_stays_unlinked() {
    let spec = "import { expect, test } from '@playwright/test';\n\ntest('after borrowing, the member sees a notice', async ({ page }) => {\n  await expect(page.getByRole('status')).toContainText('loan has been');\n});\n";
    let project = Project::new(&[("tickets/LIB-100.md", TICKET), ("tests/desk.spec.ts", spec)]);
    let run = trace(&project, &[]);
    assert_eq!(run.findings(), ["tests/desk.spec.ts:4 test-contradicts-ticket"]);
    let report = run.json();
    assert_eq!(report["findings"][0]["severity"], "warning");
    assert_eq!([&report["summary"]["unlinkedTests"], &report["summary"]["testedCriteria"]], [1, 0]);
    assert_eq!(report["tests"][0]["links"], json!([]));
    assert_eq!(report["tests"][0]["resembles"][1], json!({ "ticket": 0, "criterion": 0, "by": "wording" }));
    assert!(report["notes"].to_string().contains("Criteria were guessed for 1 of these."), "{}", report["notes"]);
}

#[test]
fn a_second_test_that_may_be_in_another_situation_is_a_warning() {
    let test = |title: &str, notice: &str| {
        format!(
            "test('LIB-100 AC-1 {title}', async ({{ page }}) => {{\n  await expect(page.getByRole('status')).toHaveText('{notice}');\n}});\n"
        )
    };
    let severity = |tests: &[String]| {
        let spec = format!("import {{ expect, test }} from '@playwright/test';\n{}", tests.concat());
        let project = Project::new(&[("tickets/LIB-100.md", TICKET), ("tests/desk.spec.ts", &spec)]);
        each(&trace(&project, &["--only", "test-contradicts-ticket"]).json()["findings"], |it| it["severity"].clone())
    };
    let (faithful, other) = (test("borrowing", "Your loan has been confirmed"), test("at the van", "Enjoy the ride"));
    assert_eq!(severity(std::slice::from_ref(&other)), json!(["error"]));
    assert_eq!(severity(&[faithful.clone(), other]), json!(["warning"]));
    assert_eq!(severity(&[faithful, test("at the van", "Your loan has been")]), json!(["error"]));
}

#[test]
fn step_definitions_without_a_traced_feature_are_pointed_out() {
    let steps = "import { createBdd } from 'playwright-bdd';\n\ncreateBdd().Then('it is lent', async () => {});\n";
    let feature = "Feature: Lending\n  Scenario: Lend\n    Then it is lent\n";
    let project =
        Project::new(&[("tickets/LIB-100.md", TICKET), ("steps/lend.ts", steps), ("features/lend.feature", feature)]);
    let note = "The suite defines Gherkin steps, but no feature is traced.";
    assert!(project.run(&["trace"]).stdout.contains(note));
    assert!(!project.run(&["trace", "--plans", "features"]).stdout.contains(note));
}

#[test]
fn plans_are_traced_before_any_test_is_written() {
    let project = Project::new(&[("tickets/LIB-100.md", TICKET), ("plans/borrow.md", PLAN)]);
    assert_eq!(
        trace(&project, &[]).findings(),
        ["plans/borrow.md:11 plan-contradicts-ticket", "tickets/LIB-100.md:6 uncovered-criterion"]
    );
}

#[test]
fn a_named_ticket_is_only_a_warning_while_there_are_none() {
    let run = trace(&Project::new(&[("plans/borrow.md", PLAN)]), &[]);
    assert_eq!((run.status, run.findings()), (0, vec!["plans/borrow.md:3 broken-link".to_owned()]));
    assert!(run.stdout.contains("pwlint sync LIB-100"));
}

#[test]
fn a_path_narrows_the_findings_but_not_what_is_read() {
    let project = library();
    project.write("tests/other.spec.ts", SPEC);
    assert_eq!(
        trace(&project, &["tests/other.spec.ts"]).findings().last().unwrap(),
        "tests/other.spec.ts:6 test-contradicts-ticket"
    );
    assert!(!trace(&project, &["tests/other.spec.ts"]).findings().iter().any(|it| it.starts_with("tests/borrow")));
}

#[test]
fn findings_are_suppressed_in_markdown_and_in_code() {
    let project = library();
    let comment = "<!-- pwlint-disable-next-line plan-contradicts-ticket -- agreed with the desk -->\n- The notice";
    project.write("plans/borrow.md", PLAN.replace("- The notice", comment));
    let comment = "'Loan created'); // pwlint-disable-line test-contradicts-ticket -- agreed with the desk";
    project.write("tests/borrow.spec.ts", SPEC.replace("'Loan created');", comment));
    project.write("tickets/LIB-100.md", format!("<!-- pwlint-disable-next-line broken-link -- old -->\n{TICKET}"));
    assert_eq!(
        trace(&project, &[]).findings(),
        ["tickets/LIB-100.md:1 unused-suppression", "tickets/LIB-100.md:7 uncovered-criterion"]
    );
}

#[test]
fn a_linked_test_is_followed_to_its_end_however_much_it_does() {
    let project = library();
    let helpers = "const tap = (page) => page.getByRole('button').click();\n\
        const check = (page) => expect(page.getByRole('status')).toHaveText('Loan created');\n";
    let body = format!("{}  await check(page);\n", "  await tap(page);".repeat(500));
    let test = format!("test('LIB-101 | borrows a book', async ({{ page }}) => {{\n{body}}});\n");
    project
        .write("tests/borrow.spec.ts", format!("import {{ expect, test }} from '@playwright/test';\n{helpers}{test}"));
    let run = project.run(&["trace", "--format", "concise", "--only", "test-contradicts-ticket"]);
    assert!(run.status == 1 && run.stdout.starts_with("tests/borrow.spec.ts:5:"), "{}", run.stdout);
}

#[test]
fn helpers_that_try_again_after_a_failure_are_followed_once() {
    let project = library();
    let retried = |at| {
        format!(
            "async function go{at}(page) {{ try {{ await go{0}(page); }} catch {{ await go{0}(page); }} }}\n",
            at + 1
        )
    };
    let helpers = (0..6).map(retried).collect::<String>()
        + "const go6 = (page) => expect(page.getByRole('status')).toHaveText('Loan created');\n";
    let test = "test('LIB-101 | borrows a book', async ({ page }) => { await go0(page); });\n";
    project
        .write("tests/borrow.spec.ts", format!("import {{ expect, test }} from '@playwright/test';\n{helpers}{test}"));
    assert_eq!(trace(&project, &[]).json()["tests"][0]["assertions"].as_array().unwrap().len(), 1);
}

#[test]
fn a_described_page_is_an_error_only_where_its_criterion_is_named() {
    let ticket = "# LIB-100\n\n## Acceptance criteria\n\n- AC-1: Cancelling a loan returns to the basket page.\n";
    let test = |title, url| format!("test('LIB-100 {title}', ({{ page }}) => expect(page).toHaveURL('{url}'));\n");
    let spec = [test("AC-1", "/basket"), test("AC-1 again", "/home"), test("cancelling a loan", "/home")].concat();
    let spec = format!("import {{ expect, test }} from '@playwright/test';\n{spec}");
    let report = trace(&Project::new(&[("tickets/LIB-100.md", ticket), ("a.spec.ts", &spec)]), &[]).json();
    assert_eq!(
        each(&report["findings"], |it| json!([it["line"], it["severity"]])),
        json!([[3, "error"], [4, "warning"]])
    );
}

#[test]
fn the_demo_has_one_contradiction() {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_pwlint"));
    command.args(["trace", "--format", "json"]).current_dir(crate::node::checkout().join("fixtures/demo"));
    assert_eq!(Run::from(command.output().unwrap()).findings(), ["tests/borrow.spec.ts:8 test-contradicts-ticket"]);
}
