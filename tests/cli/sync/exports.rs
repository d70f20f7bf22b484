//! `--from`, which needs no credentials.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use unicode_normalization::UnicodeNormalization;

use super::tickets::{ADF, TICKET, WIKI};
use super::{body, fails, files, names, offline, run, succeeds};
use crate::project::{Project, Run};
use crate::samples::utf16;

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
        utf16(&csv("\t")),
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

/// The tickets folder that these rows give.
fn synced(rows: &[Vec<String>]) -> BTreeMap<String, String> {
    let mut table = csv::Writer::from_writer(Vec::new());
    rows.iter().for_each(|row| table.write_record(row).unwrap());
    let (project, run) = import(table.into_inner().unwrap(), &[]);
    succeeds(run);
    files(&project)
}

fn rows<const N: usize>(cells: &[[&str; N]], edit: impl Fn(&str) -> String) -> Vec<Vec<String>> {
    cells.iter().map(|row| row.map(&edit).to_vec()).collect()
}

#[test]
fn decomposed_accents_and_non_breaking_spaces_change_nothing() {
    let steps = r#"[{"fields": {"Action": "Go to the café", "Expected Result": "It is open"}}]"#;
    let cells = [
        [
            "Issue key",
            "Summary",
            "Issue Type",
            "Description",
            "Critères d'acceptation",
            "Manual Test Steps",
            "Test Repository Path",
        ],
        ["A-1", "At the café", "Récit", "A *café* sells\nh2. Critères d'acceptation\n* thé vert", "Du café", "", ""],
        ["A-2", "The café opens", "Xray Test", "", "", steps, "Le café"],
    ];
    let clean = synced(&rows(&cells, str::to_owned));
    assert!(clean["A-1.md"].ends_with("## Acceptance criteria\n\n- thé vert\n\nDu café\n"), "{clean:?}");
    assert!(clean["xray.json"].contains("It is open"), "{clean:?}");
    assert_eq!(synced(&rows(&cells, |cell| cell.nfd().collect())), clean);
    assert_eq!(synced(&rows(&cells, |cell| cell.replace(' ', "\u{a0}"))), clean);
}

#[test]
fn the_order_of_columns_changes_nothing_even_where_a_custom_field_has_a_built_in_name() {
    let cells = [
        [
            "Issue key",
            "Key",
            "Summary",
            "Description",
            "Custom field (Description)",
            "Acceptance Criteria",
            "Checklist",
        ],
        ["A-1", "B-2", "Loans", "The story", "Of the build", "It lends", "* [x] It reminds"],
    ];
    let mut rows = rows(&cells, str::to_owned);
    let clean = synced(&rows);
    assert!(
        clean["A-1.md"].ends_with("The story\n\n## Acceptance criteria\n\nIt lends\n\n- [x] It reminds\n"),
        "{clean:?}"
    );
    rows.iter_mut().for_each(|row| row.reverse());
    assert_eq!(synced(&rows), clean);
}

#[test]
fn a_ticket_whose_accents_an_editor_decomposed_is_not_edited() {
    let (project, _) = import(CSV, &[]);
    project.write("tickets/LIB-2.md", project.read("tickets/LIB-2.md").nfd().collect::<String>());
    assert_eq!(succeeds(run(&mut offline(&project, &["--from", "Jira export"]))).stdout, "");
}

#[test]
fn what_the_first_release_synced_is_still_up_to_date() {
    let project = Project::copy_of("released/0.1.0");
    let before = files(&project);
    let sync = || succeeds(run(&mut offline(&project, &["--from", "export.csv"])));
    assert!(sync().stderr.contains("3 tickets and 1 test key: up to date"));
    assert_eq!(files(&project), before);

    // A change in Jira reaches them, and all else that they held stays.
    let edit = |text: &str| text.replace("Five is", "Six is").replace("Pay a fine", "Settle a fine");
    project.write("export.csv", edit(&project.read("export.csv")));
    assert_eq!(sync().stdout, "updated tickets/LIB-100.md\nupdated tickets/xray.json\n");
    assert!(project.read("tickets/LIB-100.md").contains("formerly: [OLD-7]"));
    let record = edit(&before["xray.json"]).replace('\u{a0}', " ").nfc().collect::<String>();
    assert_eq!(project.read("tickets/xray.json"), record);
}
