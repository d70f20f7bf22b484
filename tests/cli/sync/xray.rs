//! The Xray record, and what `check` and `trace` make of it.

use serde_json::{Value, json};

use super::server::{Reply, Server};
use super::site::{DEPLOYMENTS, Deployment, Issue, Site};
use super::{command, files, names, run, succeeds, sync};
use crate::project::Project;

/// Version 1 of the record. Every later release must read it.
const RECORD: &str = include_str!("../../../fixtures/sync/xray.json");

fn suite(keys: impl IntoIterator<Item = impl std::fmt::Display>) -> Project {
    let tests: String = keys.into_iter().map(|key| format!("test('{key} | works', async () => {{}});\n")).collect();
    Project::new(&[("a.spec.ts", &format!("import {{ test }} from '@playwright/test';\n{tests}"))])
}

pub fn library(deployment: Deployment) -> (Project, Server) {
    let issues = [
        Issue::test("LIB-1", "/Loans/Borrowing", &["*Saved* shows", "The list grows"]),
        Issue::test("SHELF-9", "/", &[]).moved_from("LIB-3"),
        Issue::story("LIB-100"),
    ];
    (suite(["LIB-1", "LIB-2", "LIB-3", "LIB-100"]), Server::start(Site::new(deployment, issues)))
}

fn entries(project: &Project) -> Value {
    project.read("tickets/xray.json").parse::<Value>().unwrap()["keys"].take()
}

#[test]
fn each_deployment_gives_the_same_record() {
    for (deployment, has_xray_fields) in
        [(Deployment::Cloud, false), (Deployment::DataCenter, false), (Deployment::DataCenter, true)]
    {
        let (project, server) = library(deployment);
        server.site().has_xray_fields = has_xray_fields;
        let warning = "LIB-2 (missing or hidden), LIB-3 (now SHELF-9), LIB-100 (Story)";
        assert!(succeeds(sync(&project, &server, &[])).stderr.contains(warning));
        assert_eq!(project.read("tickets/xray.json"), RECORD, "{deployment:?}");
        assert_eq!(names(&project), ["LIB-100.md", "xray.json"]);
        succeeds(sync(&project, &server, &["--check"]));

        server.site().issues[0].expected = vec!["Stored"];
        assert_eq!(sync(&project, &server, &["--check"]).status, 1);
    }
}

#[test]
fn check_holds_the_suite_against_the_record() {
    let project = suite(["LIB-1", "LIB-2", "LIB-3", "LIB-100", "LIB-101"]);
    project.write("tickets/xray.json", format!("\u{feff}{}", RECORD.replace('\n', "\r\n")));
    let arguments = ["--only", "unknown-xray-key", "--format", "json"];
    let report = project.run(&arguments).json();
    let expected =
        [("error", "does not exist"), ("error", "Write `SHELF-9`"), ("error", "Story"), ("warning", "pwlint sync")];
    assert_eq!(report["findings"].as_array().unwrap().len(), expected.len());
    for (finding, (severity, words)) in report["findings"].as_array().unwrap().iter().zip(expected) {
        assert!(finding["severity"] == severity && finding["message"].as_str().unwrap().contains(words), "{finding}");
    }
    let related = &report["findings"][0]["related"][0];
    assert!(RECORD.lines().nth(related["line"].as_u64().unwrap() as usize - 1).unwrap().contains("\"LIB-2\""));

    project.write("tickets/xray.json", &RECORD[..50]);
    assert_eq!(project.run(&arguments).status, 2);
}

#[test]
fn a_run_that_cannot_ask_xray_keeps_what_was_known() {
    let (project, server) = library(Deployment::Cloud);
    succeeds(sync(&project, &server, &[]));
    let before = files(&project);
    let without_xray =
        run(command(&project, &server, &[]).env_remove("XRAY_CLIENT_ID").env_remove("XRAY_CLIENT_SECRET"));
    assert!(succeeds(without_xray).stderr.contains("are not set"));
    assert_eq!(files(&project), before);

    server.site().deployment = Deployment::DataCenter;
    server.answer("raven", Reply::new(404, "<html>Not found</html>"));
    assert!(succeeds(sync(&project, &server, &[])).stderr.contains("not installed"));
    assert_eq!(files(&project), before);
}

#[test]
fn naming_a_key_leaves_the_other_entries_and_a_refresh_drops_the_dead() {
    let (project, server) = library(Deployment::Cloud);
    project.write("tickets/xray.json", RECORD);
    server.site().issues.push(Issue::test("LIB-2", "/Loans", &[]));
    succeeds(sync(&project, &server, &["LIB-2"]));
    assert_eq!(
        (&entries(&project)["LIB-2"]["is"], &entries(&project)["LIB-3"]["is"]),
        (&json!("test"), &json!("moved"))
    );
    project.write("a.spec.ts", "");
    succeeds(sync(&project, &server, &[]));
    assert_eq!(Vec::from_iter(entries(&project).as_object().unwrap().keys()), ["LIB-1", "LIB-2", "SHELF-9"]);
}

#[test]
fn a_renamed_issue_type() {
    for (deployment, config) in
        [(Deployment::Cloud, "{}"), (Deployment::DataCenter, r#"{"xray": {"testTypes": ["Prüfung"]}}"#)]
    {
        let server =
            Server::start(Site::new(deployment, [Issue { kind: "Prüfung", ..Issue::test("A-1", "/Loans", &[]) }]));
        let project = suite(["A-1"]);
        project.write("pwlint.json", config);
        succeeds(sync(&project, &server, &[]));
        assert_eq!(entries(&project)["A-1"]["folder"], "/Loans");
    }
}

#[test]
fn steps_are_fetched_singly_where_the_list_lacks_them() {
    let (project, server) = library(Deployment::DataCenter);
    server.fault(|request, reply| match request.path.strip_prefix("/rest/raven/1.0/api/") {
        Some("test") => Reply::new(200, json!([{"key": "LIB-1", "type": "Manual"}])),
        _ => reply,
    });
    succeeds(sync(&project, &server, &[]));
    assert_eq!(entries(&project)["LIB-1"]["steps"][1]["expected"], "The list grows");
}

#[test]
fn a_folder_s_path_may_be_given_as_its_parent_s() {
    let (project, server) = library(Deployment::DataCenter);
    server.fault(|request, reply| {
        let body = reply.body.replace("\"/Loans\"", "\"\"").replace("/Loans/Borrowing", "/Loans");
        if request.path.ends_with("/folders") { Reply { body, ..reply } } else { reply }
    });
    succeeds(sync(&project, &server, &[]));
    assert_eq!(project.read("tickets/xray.json"), RECORD);
}

#[test]
fn groups_and_annotations_name_tickets() {
    let spec = "import { test } from '@playwright/test';
        test.describe('[A-1] Loans on IE-11', { tag: '@A-2' }, () => {
          test('works', { annotation: { type: 'requirements', description: 'A-3,A-4' } }, async () => {});
        });";
    let project = Project::new(&[("a.spec.ts", spec)]);
    let server = Server::start(Site::new(Deployment::Cloud, ["A-1", "A-2", "A-3", "A-4", "A-5"].map(Issue::story)));
    succeeds(sync(&project, &server, &[]));
    assert_eq!(names(&project), ["A-1.md", "A-2.md", "A-3.md", "A-4.md"]);
}

fn requests_for_a_thousand_keys(deployment: Deployment, issue: impl Fn(usize) -> Option<Issue>) -> (Value, usize) {
    let project = suite((1..=1000).map(|number| format!("A-{number}")));
    let server = Server::start(Site { page_size: 100, ..Site::new(deployment, (1..=1000).filter_map(issue)) });
    succeeds(sync(&project, &server, &[]));
    (entries(&project), server.take_log().len())
}

#[test]
fn a_thousand_keys_take_tens_of_requests() {
    for deployment in DEPLOYMENTS {
        let test = |key: String, number: usize| Issue::test(&key, &format!("/Area/Part {}", number % 8), &["Done"]);
        let (entries, requests) = requests_for_a_thousand_keys(deployment, |it| Some(test(format!("A-{it}"), it)));
        assert!(requests < 50, "{deployment:?}: {requests}");
        assert!((1..=1000).all(|it| entries[format!("A-{it}")]["folder"] == format!("/Area/Part {}", it % 8)));

        let (entries, requests) = requests_for_a_thousand_keys(deployment, |number| match number {
            500 => Some(test("B-1".into(), number).moved_from("A-500")),
            _ => (number % 3 == 0).then(|| test(format!("A-{number}"), number)),
        });
        assert!(requests < 70, "{deployment:?}: {requests}");
        assert_eq!((&entries["A-499"]["is"], &entries["A-500"]["to"]), (&json!("missing"), &json!("B-1")));

        let renamed = |number| Some(test(format!("B-{number}"), number).moved_from(&format!("A-{number}")));
        let (entries, requests) = requests_for_a_thousand_keys(deployment, renamed);
        assert!(requests < 70, "{deployment:?}: {requests}");
        assert_eq!(entries["A-777"]["to"], "B-777");
    }
}
