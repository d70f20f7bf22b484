//! `--from`, which needs no credentials.

use serde_json::{Value, json};

use super::tickets::{ADF, TICKET, WIKI};
use super::{body, fails, names, offline, run, succeeds};
use crate::project::{Project, Run};

const CSV: &str = include_str!("../../../fixtures/sync/export.csv");

fn import(content: impl AsRef<[u8]>, keys: &[&str]) -> (Project, Run) {
    let project = Project::new(&[]);
    project.write("Jira export", content);
    let run = run(&mut offline(&project, &[&["--from", "Jira export"], keys].concat()));
    (project, run)
}

#[test]
fn each_form_gives_the_file_that_the_server_would() {
    let summary = "Summary of LIB-100";
    let issue = |description| json!({"key": "LIB-100", "fields": {"summary": summary, "issuetype": {"name": "Story"}, "description": description}});
    let csv = |delimiter: &str| {
        let row = [summary, "LIB-100", "Story", &format!("\"{}\"", WIKI.replace('"', "\"\""))];
        format!("{}\n{}\n", ["Summary", "Issue key", "Issue Type", "Description"].join(delimiter), row.join(delimiter))
    };
    let backup = json!({"projects": [{"issues": [{"key": "LIB-100", "summary": summary, "issueType": "Story", "description": WIKI}]}]});
    let forms = [
        csv(",").into_bytes(),
        format!("\u{feff}sep=;\n{};;;\n", csv(";")).replace('\n', "\r\n").into_bytes(),
        format!("\u{feff}{}", csv("\t")).encode_utf16().flat_map(u16::to_le_bytes).collect(),
        issue(Value::from(WIKI)).to_string().into_bytes(),
        json!([issue(ADF.parse().unwrap())]).to_string().into_bytes(),
        format!("{}\n{}", json!({"issues": []}), json!({"issues": [issue(Value::from(WIKI))]})).into_bytes(),
        backup.to_string().into_bytes(),
    ];
    for form in forms {
        let (project, run) = import(form, &[]);
        succeeds(run);
        assert_eq!(project.read("tickets/LIB-100.md"), TICKET);
    }
}

#[test]
fn repeated_columns_custom_fields_and_tests() {
    let (project, run) = import(CSV, &[]);
    succeeds(run);
    assert_eq!(names(&project), ["LIB-1.md", "LIB-2.md", "LIB-3.md", "xray.json"]);
    assert_eq!(
        body(&project, "LIB-2"),
        "# LIB-2: Borrow, then return\n\n- In the café too\n\n## Acceptance criteria\n\n- [ ] Shows \"Saved\"\n- [ ] Sends a receipt\n"
    );
    let expected = json!({"is": "test", "summary": "Borrowing works", "folder": "/Loans", "steps": [{"action": "Borrow", "expected": "Saved"}]});
    assert_eq!(project.read("tickets/xray.json").parse::<Value>().unwrap()["keys"]["LIB-4"], expected);
}

#[test]
fn keys_select_from_an_export() {
    let (project, run) = import(CSV, &["LIB-1", "LIB-9"]);
    fails(&run, "LIB-9: not in the export");
    assert_eq!(names(&project), ["LIB-1.md", "LIB-2.md"]);
}

#[test]
fn custom_fields_in_json_need_their_names() {
    let mut export = json!({"issues": [{"key": "A-1", "fields": {"summary": "A", "customfield_7": "It works"}}]});
    assert!(import(export.to_string(), &[]).1.stderr.contains("expand=names"));
    export["names"] = json!({"customfield_7": "Acceptance Criteria"});
    assert!(body(&import(export.to_string(), &[]).0, "A-1").ends_with("It works\n"));
}

#[test]
fn a_bad_export_writes_nothing() {
    let cases: [(&[u8], &str); 8] = [
        (b"", "no columns"),
        (b"Issue key,Summary\n", "no issues"),
        (b"Issue key,Summary\nA-1,One\n../A-2,Two\n", "line 3"),
        (b"Issue key,Summary\nA-1,One, and more\n", "more values"),
        (b"Issue key,Summary\nA-1,\"One is \"\"cut", "incomplete"),
        (b"Issue key,Summary\nA-1,Caf\xe9\n", "not UTF-8"),
        (b"{\"issues\": [", "not valid JSON"),
        (b"<rss/>", "XML"),
    ];
    for (content, words) in cases {
        let (project, run) = import(content, &[]);
        fails(&run, words);
        assert!(names(&project).is_empty());
    }
}
