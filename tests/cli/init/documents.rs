//! Tickets and plans: where `init` finds them, and the trace that it wires for them.

use serde_json::{Value, json};

use super::survey::configuration;
use super::{XPATH, init, repository};

const TICKET: &str = "# LIB-1 Shelves\n\n## Acceptance criteria\n\n1. The shelf shows \"Three books\".\n";
const PLAN: &str =
    "# Shelves\n\n#### 1.1. The shelf opens\n\n**Steps:**\n1. Open it\n   - expect: \"Three books\" is shown\n";

#[test]
fn tickets_and_plans_are_found_and_traced_everywhere() {
    let project = repository(&[
        ("tests/shelf.spec.ts", &format!("// spec: notes/shelf.md\n{XPATH}")),
        ("notes/shelf.md", PLAN),
        ("docs/user-stories/LIB-1.md", TICKET),
        ("specs/LIB-1.md", PLAN),
    ]);
    let expected = json!({ "tickets": ["docs/user-stories"], "plans": ["notes/shelf.md", "specs"] });
    assert_eq!(configuration(&project)["trace"], expected);
    for path in ["package.json", ".husky/pre-commit", ".github/workflows/pwlint.yml"] {
        assert!(project.read(path).contains("pwlint check --trace"), "{path}");
    }
    init(&project, &["--yes"]);
    assert_eq!(project.run(&["check", "--trace"]).status, 0);
}

#[test]
fn folders_that_only_share_the_name_are_not_traced() {
    let project = repository(&[
        ("specs/shelf.spec.ts", XPATH),
        ("specs/README.md", "# Specs\n\nPlans go here.\n"),
        ("requirements/base.txt", "django==5.0\n"),
        ("docs/plans/roadmap.md", "# Roadmap\n\n## Spring\n\nMove to the new host.\n"),
    ]);
    assert_eq!(configuration(&project)["trace"], Value::Null);
    assert!(!project.read("package.json").contains("--trace"));
}

#[test]
fn among_design_documents_only_the_test_plan_is_named() {
    let design = "# Shelf storage\n\n## Migration\n\n- The table `shelves` has 3 columns\n- The log says \"Done\"\n";
    let project = repository(&[
        ("tests/shelf.spec.ts", XPATH),
        ("docs/specs/storage.md", design),
        ("docs/specs/cache.md", design),
        ("docs/specs/shelf.md", PLAN),
    ]);
    assert_eq!(configuration(&project)["trace"]["plans"], json!(["docs/specs/shelf.md"]));
}

#[test]
fn a_design_that_reads_like_a_test_is_left_to_the_user_with_its_source() {
    let design = "# Shelf storage\n\n## Migration\n\n- The table `shelves` has 3 columns\n- The log says \"Done\"\n";
    let roadmap =
        "# Roadmap\n\nSource: docs/review.md\n\n## UX-1: Wider shelves\n\n**Expected:** \"Shelves\" is shown\n";
    let project = repository(&[
        ("tests/shelf.spec.ts", XPATH),
        ("docs/specs/storage.md", design),
        ("docs/specs/roadmap.md", roadmap),
        ("docs/review.md", TICKET),
    ]);
    let said = init(&project, &[]);
    assert!(said.contains("Left out 1 document in folders of designs, such as docs/specs/roadmap.md"), "{said}");
    assert_eq!(configuration(&project)["trace"], Value::Null);
    assert!(!project.read("package.json").contains("--trace"));
}

#[test]
fn a_later_run_adds_the_trace_once_there_are_tickets() {
    let project = repository(&[("tests/shelf.spec.ts", XPATH)]);
    init(&project, &[]);
    let wired = ["package.json", ".husky/pre-commit", ".github/workflows/pwlint.yml"];
    let before = wired.map(|path| project.read(path));
    project.write("tickets/LIB-1.md", TICKET);
    init(&project, &[]);
    assert_eq!(
        wired.map(|path| project.read(path)),
        before.map(|it| it.replace("pwlint check", "pwlint check --trace"))
    );
}

#[test]
fn errors_of_the_trace_are_not_baselined_in_silence() {
    let broken_link = format!("// spec: specs/gone.md\n{XPATH}");
    let project =
        repository(&[("tests/shelf.spec.ts", &broken_link), ("specs/LIB-1.md", PLAN), ("tickets/LIB-1.md", TICKET)]);
    assert!(init(&project, &["--yes"]).contains("Read the 1 error of `pwlint trace --no-baseline`"));
    assert_eq!(project.run(&["check", "--trace"]).status, 0);
}
