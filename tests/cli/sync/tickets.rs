//! The ticket files, and which issues get one.

use serde_json::{Value, json};

use super::server::{Reply, Server};
use super::site::{DEPLOYMENTS, Deployment, Issue, Site};
use super::{body, command, fails, files, names, run, succeeds, sync};
use crate::project::Project;

pub const WIKI: &str = include_str!("../../../fixtures/sync/description.wiki");
pub const ADF: &str = include_str!("../../../fixtures/sync/description.adf.json");
pub const RARE_NODES: &str = include_str!("../../../fixtures/sync/rare-nodes.adf.json");
/// Version 1 of the file. Every later release must take it for its own.
pub const TICKET: &str = include_str!("../../../fixtures/sync/LIB-100.md");

pub fn described(deployment: Deployment) -> Issue {
    let description = if deployment == Deployment::Cloud { ADF.parse().unwrap() } else { Value::from(WIKI) };
    Issue::story("LIB-100").with("description", description)
}

fn serve(deployment: Deployment, issues: impl IntoIterator<Item = Issue>) -> (Project, Server) {
    (Project::new(&[]), Server::start(Site::new(deployment, issues)))
}

#[test]
fn both_deployments_give_the_same_file() {
    for deployment in DEPLOYMENTS {
        let (project, server) = serve(deployment, [described(deployment)]);
        assert_eq!(succeeds(sync(&project, &server, &["lib-100"])).stdout, "created tickets/LIB-100.md\n");
        assert_eq!(project.read("tickets/LIB-100.md"), TICKET, "{deployment:?}");
        assert_eq!(succeeds(sync(&project, &server, &["https://jira.test/browse/LIB-100?a=b"])).stdout, "");
        assert_eq!(project.read("tickets/LIB-100.md"), TICKET);
    }
}

#[test]
fn rarer_nodes_keep_their_text() {
    let (project, server) =
        serve(Deployment::Cloud, [Issue::story("A-1").with("description", RARE_NODES.parse::<Value>().unwrap())]);
    succeeds(sync(&project, &server, &["A-1"]));
    let expected = [
        "# A-1: Summary of A-1",
        "@Librarian 😄 2026-03-01 READY https://library.example/a",
        "\\# \\<b>not\\</b> \\*markup\\*",
        "> **More**\n>\n> - [ ] outer\n>   - [x] inner",
        "| A | B | C |\n| --- | --- | --- |\n| tall | wide |  |\n|  | b | c |",
        "4. fourth\n\nleft\n\nright\n\n(attachment: shot.png)\n",
    ];
    assert_eq!(body(&project, "A-1"), expected.join("\n\n"));
}

#[test]
fn criteria_come_from_fields_and_checklists() {
    let okapya = json!([{"name": "Loans", "isHeader": true}, {"name": "*Five* at most", "checked": true}]);
    let paragraph = json!({"type": "doc", "content": [{"type": "paragraph", "content": [{"type": "text", "text": "* [open] One"}]}]});
    let cases = [
        ("customfield_1", json!("# One\n# Two"), "1. One\n2. Two"),
        ("customfield_1", okapya, "### Loans\n\n- [x] **Five** at most"),
        ("customfield_2", json!("--- Loans\n* [x] One\n* [ ] Two"), "### Loans\n\n- [x] One\n- [ ] Two"),
        ("customfield_2", json!("# Loans\n+ One\n- Two"), "### Loans\n\n- [x] One\n- [ ] Two"),
        ("customfield_2", paragraph, "- [ ] One"),
    ];
    for (field, value, criteria) in cases {
        let (project, server) = serve(Deployment::Cloud, [Issue::story("A-1").with(field, value)]);
        succeeds(sync(&project, &server, &["A-1"]));
        assert_eq!(body(&project, "A-1"), format!("# A-1: Summary of A-1\n\n## Acceptance criteria\n\n{criteria}\n"));
    }
}

#[test]
fn the_configuration_names_another_field_and_folder() {
    let (project, server) = serve(Deployment::DataCenter, [Issue::story("A-1").with("customfield_4", "It works")]);
    project.write("pwlint.json", r#"{"jira": {"criteriaFields": ["done when"], "folder": "docs/stories"}}"#);
    succeeds(sync(&project, &server, &["A-1"]));
    assert!(project.read("docs/stories/A-1.md").ends_with("## Acceptance criteria\n\nIt works\n"));
    project.write("pwlint.json", r#"{"jira": {"criteriaFields": ["Done If"]}}"#);
    fails(&sync(&project, &server, &["A-1"]), "no field \"Done If\"");
}

#[test]
fn optional_resources_may_be_absent() {
    for deployment in DEPLOYMENTS {
        for absent in [&["/myself", "/field"][..], &["/field", "/bulkfetch", "/search"]] {
            let (project, server) = serve(deployment, [Issue::story("A-1").with("customfield_1", "It works")]);
            server.fault(move |request, reply| {
                if absent.iter().any(|end| request.path.ends_with(end)) { Reply::new(404, "") } else { reply }
            });
            succeeds(run(command(&project, &server, &["A-1"]).env("JIRA_BASE_URL", format!("{}/jira/", server.url))));
            assert!(body(&project, "A-1").ends_with("It works\n"));
            assert!(server.take_log().iter().all(|(request, _)| request.path.starts_with("/jira/rest/")));
        }
    }
}

#[test]
fn epics_bring_their_children_over_several_pages() {
    for deployment in DEPLOYMENTS {
        let child = |number, epic| Issue { epic: Some(epic), ..Issue::story(&format!("A-{number}")) };
        let others = [Issue::new("E-1", "Epic"), Issue::new("E-2", "Epic"), child(200, "E-2"), Issue::story("B-1")];
        let (project, server) = serve(deployment, (1..=120).map(|number| child(number, "E-1")).chain(others));
        succeeds(sync(&project, &server, &["E-1"]));
        assert_eq!(names(&project).len(), 121);
        assert!(project.read("tickets/A-120.md").contains("\nparent: E-1\n"));
        succeeds(sync(&project, &server, &["E-1", "E-2"]));
        assert_eq!(names(&project).len(), 123);
    }
}

#[test]
fn a_query_selects() {
    for deployment in DEPLOYMENTS {
        let (project, server) = serve(deployment, ["A-1", "A-2", "A-3", "B-1"].map(Issue::story));
        server.site().page_size = 2;
        succeeds(sync(&project, &server, &["--jql", "project = A"]));
        assert_eq!(names(&project), ["A-1.md", "A-2.md", "A-3.md"]);
        fails(&sync(&project, &server, &["--jql", "project = C"]), "matches no issue");
        fails(&sync(&project, &server, &["--jql", "sprnt = 1"]), "Field 'sprnt' does not exist");
    }
}

#[test]
fn check_writes_nothing_and_fails_when_jira_has_moved_on() {
    let (project, server) = serve(Deployment::DataCenter, [described(Deployment::DataCenter)]);
    assert_eq!(sync(&project, &server, &["--check", "LIB-100"]).status, 1);
    assert!(!project.has("tickets"));
    project.write("tickets/LIB-100.md", TICKET);
    succeeds(sync(&project, &server, &["--check"]));

    server.site().issues[0].fields["description"] = WIKI.replace("21 days", "-21 days").into();
    let run = sync(&project, &server, &["--check"]);
    assert_eq!(run.status, 1);
    assert!(run.stdout.contains("\n-2. A loan lasts 21 days.\n+2. A loan lasts -21 days.\n"), "{}", run.stdout);
    assert_eq!(project.read("tickets/LIB-100.md"), TICKET);
    assert_eq!(succeeds(sync(&project, &server, &[])).stdout, "updated tickets/LIB-100.md\n");
}

#[test]
fn a_reformatted_ticket_is_unchanged() {
    let (project, server) = serve(Deployment::Cloud, [described(Deployment::Cloud)]);
    let reformatted =
        format!("\u{feff}{}", TICKET.replace("| --- |", "| ----- |").replace("\n- ", "\n* ").replace('\n', "\r\n"));
    project.write("tickets/LIB-100.md", &reformatted);
    succeeds(sync(&project, &server, &["--check"]));
    succeeds(sync(&project, &server, &[]));
    assert_eq!(project.read("tickets/LIB-100.md"), reformatted);
}

#[test]
fn a_ticket_written_by_hand_is_never_overwritten() {
    let (project, server) = serve(Deployment::Cloud, ["A-1", "A-2", "A-3"].map(Issue::story));
    project.write("tickets/A-1.md", "---\nkey: A-1\nversion: 1\n---\n# Mine, not pwlint sync's\n");
    project.write("tickets/a-2.md", "Mine too");
    let before = files(&project);
    fails(&sync(&project, &server, &["A-1", "A-2", "--force"]), "tickets/A-1.md, tickets/A-2.md: written by hand");
    assert!(succeeds(sync(&project, &server, &["--jql", "project = A"])).stderr.contains("written by hand"));
    let mut after = files(&project);
    assert!(after.remove("A-3.md").is_some());
    assert_eq!(after, before);
}

#[test]
fn an_edit_to_a_synced_ticket_is_discarded_only_by_force() {
    let (project, server) = serve(Deployment::Cloud, [described(Deployment::Cloud)]);
    let edited = TICKET.replace("21 days", "14 days");
    project.write("tickets/LIB-100.md", &edited);
    assert_eq!(sync(&project, &server, &["--check"]).status, 1);
    fails(&sync(&project, &server, &[]), "edited by hand");
    assert_eq!(project.read("tickets/LIB-100.md"), edited);
    succeeds(sync(&project, &server, &["--force"]));
    assert_eq!(project.read("tickets/LIB-100.md"), TICKET);

    project.write("tickets/LIB-100.md", TICKET.replace("version: 1", "version: 2"));
    fails(&sync(&project, &server, &["--force"]), "Upgrade pwlint");
}

#[test]
fn a_moved_ticket_takes_its_new_name_and_remembers_the_old() {
    for deployment in DEPLOYMENTS {
        let (project, server) = serve(deployment, [Issue::story("A-1")]);
        succeeds(sync(&project, &server, &["A-1"]));
        server.site().issues = vec![Issue::story("B-7").moved_from("A-1")];
        assert!(succeeds(sync(&project, &server, &[])).stderr.contains("A-1 has moved to B-7"));
        assert_eq!(names(&project), ["B-7.md"]);
        assert!(project.read("tickets/B-7.md").contains("\nformerly: [A-1]\n"));
        succeeds(sync(&project, &server, &["--check"]));
    }
}

#[test]
fn with_nothing_named_there_is_nothing_to_ask() {
    let (project, server) = serve(Deployment::Cloud, []);
    fails(&sync(&project, &server, &[]), "no plan, test or ticket names a Jira key");
    fails(&sync(&project, &server, &["../A-1"]), "not an issue key");
    assert!(server.take_log().is_empty());
}
