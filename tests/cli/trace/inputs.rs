use std::collections::BTreeSet;

use serde_json::json;

use super::{PLAN, SPEC, TICKET, each, library, trace};
use crate::project::Project;

fn messages(project: &Project, args: &[&str]) -> BTreeSet<String> {
    let report = trace(project, args).json();
    report["findings"].as_array().unwrap().iter().map(|it| it["message"].to_string()).collect()
}

#[test]
fn no_tickets_and_no_plans_is_a_failure_that_says_where_it_looked() {
    let project = Project::new(&[("tests/borrow.spec.ts", SPEC), ("specs/README.md", "# Plans go here\n")]);
    for (args, place) in [(&[][..], "user-stories/"), (&["--tickets", "stories/*.md"], "stories/*.md")] {
        let run = trace(&project, args);
        assert!(run.status == 2 && run.stderr.contains(place) && run.stdout.is_empty(), "{}", run.stderr);
    }
}

#[test]
fn options_and_configuration_replace_the_usual_folders() {
    let project = Project::new(&[
        ("docs/my stories/LIB-100.md", TICKET),
        ("qa/prêt.md", PLAN),
        ("tests/borrow.spec.ts", SPEC),
        ("tickets/LIB-100.md", "# LIB-100: An old copy\n"),
    ]);
    let expected = messages(&library(), &[]);
    assert_eq!(messages(&project, &["--tickets", "docs/**/*.md", "--plans", "none", "--plans", "qa"]), expected);
    project.write("pwlint.json", r#"{ "trace": { "tickets": ["docs"], "plans": ["qa/*.md"] } }"#);
    assert_eq!(messages(&project, &[]), expected);
}

#[test]
fn documents_read_the_same_however_they_were_saved() {
    let expected = messages(&library(), &[]);
    let variants: [fn(&str) -> Vec<u8>; 8] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("---\ntitle: \"Loan created\"\ntags: [a]\n---\n{text}").into(),
        |text| format!("{text}\n## Notes\n\n{}A pasted \0 breaks the form.\n", "Seen on staging. ".repeat(20)).into(),
        |text| format!("Exported on Monday\n\n{text}").into(),
        |text| text.replace("## ", "h2. ").replace("# ", "h1. ").replace("**", "*").replace("\n- ", "\n# ").into(),
    ];
    for (number, save) in variants.iter().enumerate() {
        let project = library();
        project.write("tickets/LIB-100.md", save(TICKET));
        project.write("plans/borrow.md", save(PLAN));
        assert_eq!(messages(&project, &[]), expected, "variant {number}");
    }
}

#[test]
fn a_value_with_invalid_bytes_contradicts_nothing() {
    let project = library();
    let ticket = TICKET.replace("Your loan has been confirmed", "Loan cr#ated for you");
    let bytes = ticket.match_indices("cr#").fold(ticket.clone().into_bytes(), |mut bytes, (at, _)| {
        bytes[at + 2] = 0xE9;
        bytes
    });
    project.write("tickets/LIB-100.md", bytes);
    let run = trace(&project, &[]);
    assert_eq!(run.findings(), ["tickets/LIB-100.md:6 uncovered-criterion"]);
    assert!(run.stdout.contains("Not valid UTF-8, so values may be missed: tickets/LIB-100.md."));
}

#[test]
fn a_document_past_a_limit_fails_the_run_and_the_others_are_still_traced() {
    for (path, text, reason) in [
        ("plans/deep.md", format!("{}x", "> ".repeat(50_000)), "plans/deep.md:1: it nests more than 100 levels"),
        ("plans/huge.md", "word ".repeat(1 << 20), "larger than 4 MiB"),
        (
            "plans/wide.md",
            format!("## TC-1: All\n\n**Expected:**\n{}", "- \"Lent\" is shown\n".repeat(10_001)),
            "more than 10000 values",
        ),
        ("plans/long.feature", "# note\n".repeat(10_001), "more than 10000 lines"),
        (
            "plans/bad.feature",
            "Feature: A\n  Scenario: B\n    Given c\n    what\n".into(),
            "bad.feature:4: the Gherkin",
        ),
        ("tickets/image.md", "\0\0".into(), "it is not text"),
    ] {
        let project = library();
        project.write(path, text);
        let run = trace(&project, &[]);
        assert!(run.status == 2 && run.stderr.contains(reason), "{}", run.stderr);
        assert_eq!(run.findings().len(), 3);
    }
}

#[test]
fn a_sentence_demands_what_it_requires_and_nothing_else() {
    let sentences = [
        (r#"When I click "Save" and then "Confirm", I see "Done"."#, json!(["\"Done\""])),
        (
            r#"If it is wrong, the error 'We can't find it' is shown on the "Loans" page."#,
            json!(["\"We can't find it\""]),
        ),
        (r#"Clicking "Cancel" returns the member to `/loans`."#, json!(["\"/loans\""])),
        ("The member goes to /loans and sees 3 books within 2 seconds.", json!(["3 books"])),
        ("Deleting twice gives 404 or 410, not 500.", json!(["404 or 410"])),
        ("The member sees the message Your card was renewed.", json!(["\"Your card was renewed\""])),
        (r#"It returns 201 with `{"kind": "loan", "message": "Lent", "id": 7}`."#, json!(["201", "\"Lent\""])),
        (r#"The label changes from "Follow" to "Following"."#, json!(["\"Following\""])),
        (r#"It currently shows "Error 42" but should show "Try later"."#, json!(["\"Try later\""])),
        (r#"An error like "Bad input" is shown, and no "Admin" link is visible."#, json!([])),
        ("Members with 3 overdue books get at most 1 loan.", json!([])),
        (r#"Signing in shows "Hello" under the "Account" tab."#, json!(["\"Hello\""])),
        (r#"The "Total" field reads "4.50" and the "Paid" message displays."#, json!(["\"4.50\"", "\"Paid\""])),
    ];
    let criteria: Vec<String> = sentences.iter().map(|it| format!("- {}\n", it.0)).collect();
    let project = Project::new(&[("tickets/LIB-1.md", &format!("## Acceptance criteria\n\n{}", criteria.concat()))]);
    let report = trace(&project, &[]).json();
    for (at, (sentence, expected)) in sentences.iter().enumerate() {
        let demands = &report["tickets"][0]["criteria"][at]["demands"];
        assert_eq!(&each(demands, |it| it["value"].clone()), expected, "{sentence}");
    }
}
