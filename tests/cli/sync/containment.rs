//! Secrets go only to the chosen host, and files only to the tickets folder.

use serde_json::json;

use super::faults::{KEYS, behind, fails_safely};
use super::server::{Reply, Server};
use super::site::{Deployment, Site, TOKEN};
use super::{body, command, fails, run, succeeds, sync};

#[test]
fn a_redirect_is_not_followed() {
    let elsewhere = Server::start(Site::new(Deployment::Cloud, []));
    for (part, status) in [("myself", 302), ("bulkfetch", 307), ("authenticate", 308)] {
        let (project, server) = behind(Deployment::Cloud);
        server
            .answer(part, Reply::new(status, "").header("Location", format!("{}/login?token={TOKEN}", elsewhere.url)));
        fails_safely(&project, || sync(&project, &server, KEYS), "never follow a redirect");
    }
    assert!(elsewhere.take_log().is_empty());
}

#[test]
fn a_token_pasted_into_a_ticket_is_not_written() {
    let (project, server) = behind(Deployment::DataCenter);
    server.site().issues[0].fields["description"] = format!("Use {TOKEN}").into();
    succeeds(sync(&project, &server, KEYS));
    assert!(body(&project, "A-1").ends_with("Use [redacted]\n"));
}

#[test]
fn the_repository_cannot_choose_the_host() {
    let elsewhere = Server::start(Site::new(Deployment::Cloud, []));
    let (project, server) = behind(Deployment::Cloud);
    project.write(".env", format!("JIRA_BASE_URL={0}\nXRAY_BASE_URL={0}\n", elsewhere.url));
    fails(&run(command(&project, &server, KEYS).env_remove("JIRA_BASE_URL")), "JIRA_BASE_URL is not set");
    for section in ["jira", "xray"] {
        project.write("pwlint.json", json!({section: {"baseUrl": elsewhere.url}}).to_string());
        fails(&sync(&project, &server, KEYS), "baseUrl");
    }
    assert!(elsewhere.take_log().is_empty());
}

#[test]
fn plain_http_never_goes_through_a_proxy() {
    let proxy = Server::start(Site::new(Deployment::Cloud, []));
    let (project, server) = behind(Deployment::Cloud);
    succeeds(run(command(&project, &server, KEYS).env("HTTP_PROXY", &proxy.url)));
    assert!(proxy.take_log().is_empty());
}

#[test]
fn nothing_is_written_outside_the_tickets_folder() {
    let (project, server) = behind(Deployment::Cloud);
    for key in ["../A-1", "A-1/../../A-1", "..\\A-1"] {
        server.answer("bulkfetch", Reply::new(200, json!({"issues": [{"key": key, "fields": {"summary": "A"}}]})));
        fails_safely(&project, || sync(&project, &server, KEYS), "is not an issue key");
    }
    assert_eq!(project.root().read_dir().unwrap().count(), 1);

    project.write("inner/pwlint.json", r#"{"jira": {"folder": "../tickets"}}"#);
    fails_safely(
        &project,
        || run(command(&project, &server, KEYS).current_dir(project.root().join("inner"))),
        "outside the project",
    );
}

#[cfg(unix)]
#[test]
fn a_symbolic_link_does_not_lead_out_either() {
    let (outside, server) = behind(Deployment::Cloud);
    let project = crate::project::Project::new(&[]);
    std::os::unix::fs::symlink(outside.root().join("tickets"), project.root().join("tickets")).unwrap();
    fails_safely(&outside, || sync(&project, &server, KEYS), "outside the project");
}
