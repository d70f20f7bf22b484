//! Each fault gives one message and exit status 2, leaves the files as they were, and shows no secret.

use std::time::{Duration, SystemTime};

use serde_json::json;

use super::server::{Delivery, Reply, Server};
use super::site::{DEPLOYMENTS, Deployment, Issue, Site, TOKEN, XRAY_SECRET, XRAY_TOKEN};
use super::{body, command, fails, files, names, offline, run, succeeds, sync};
use crate::project::{Project, Run};

pub const KEYS: &[&str] = &["A-1", "A-2"];

/// A synced project whose story has changed in Jira since.
pub fn behind(deployment: Deployment) -> (Project, Server) {
    let server = Server::start(Site::new(deployment, [Issue::story("A-1"), Issue::test("A-2", "/Loans", &["Done"])]));
    let project = Project::new(&[]);
    succeeds(sync(&project, &server, KEYS));
    server.site().issues[0].fields["summary"] = "Changed".into();
    server.take_log();
    (project, server)
}

#[track_caller]
pub fn fails_safely(project: &Project, run: impl FnOnce() -> Run, words: &str) {
    let before = files(project);
    let run = run();
    fails(&run, words);
    assert_eq!(run.stderr.lines().count(), 1, "{}", run.stderr);
    assert!(![TOKEN, XRAY_SECRET, XRAY_TOKEN].iter().any(|secret| run.stderr.contains(secret)), "{}", run.stderr);
    assert_eq!((files(project), run.stdout), (before, String::new()));
}

/// Spoils Jira's issues and Xray's tests in turn, on each deployment.
fn everywhere(spoil: impl Fn(Reply) -> Reply + Copy + Send + 'static, words: &str) {
    let places = [
        (Deployment::Cloud, "bulkfetch"),
        (Deployment::Cloud, "graphql"),
        (Deployment::DataCenter, "search"),
        (Deployment::DataCenter, "raven"),
    ];
    std::thread::scope(|scope| {
        for (deployment, part) in places {
            scope.spawn(move || {
                let (project, server) = behind(deployment);
                server.fault(move |request, reply| if request.path.contains(part) { spoil(reply) } else { reply });
                fails_safely(&project, || sync(&project, &server, KEYS), words);
                assert!(server.take_log().iter().filter(|(request, _)| request.path.contains(part)).count() <= 5);
            });
        }
    });
}

#[test]
fn bad_credentials() {
    for (deployment, variable) in [
        (Deployment::Cloud, "JIRA_API_TOKEN"),
        (Deployment::Cloud, "XRAY_CLIENT_SECRET"),
        (Deployment::DataCenter, "JIRA_PAT"),
    ] {
        let (project, server) = behind(deployment);
        fails_safely(&project, || run(command(&project, &server, KEYS).env(variable, "expired-token")), variable);
    }
}

#[test]
fn bad_credentials_that_are_served_as_anonymous() {
    let (project, server) = behind(Deployment::Cloud);
    server.fault(|_, reply| reply.header("X-Seraph-LoginReason", "AUTHENTICATED_FAILED"));
    fails_safely(&project, || sync(&project, &server, KEYS), "refused the credentials");
}

#[test]
fn incomplete_or_ambiguous_settings() {
    let (project, server) = behind(Deployment::Cloud);
    fails(&run(&mut offline(&project, KEYS)), "JIRA_BASE_URL is not set");
    for (variable, value, words) in [
        ("JIRA_EMAIL", "", "set JIRA_EMAIL and JIRA_API_TOKEN"),
        ("JIRA_PAT", "another", "both JIRA_API_TOKEN and JIRA_PAT"),
        ("XRAY_CLIENT_ID", "", "set both XRAY_CLIENT_ID"),
        ("JIRA_API_TOKEN", &format!("{TOKEN}\nmore"), "line break"),
        ("JIRA_BASE_URL", TOKEN, "https://"),
        ("JIRA_BASE_URL", &server.url.replace("//", &format!("//me:{TOKEN}@")), "no user, password"),
    ] {
        fails_safely(&project, || run(command(&project, &server, KEYS).env(variable, value)), words);
    }
    assert!(server.take_log().is_empty());
}

#[test]
fn a_missing_or_hidden_issue_keeps_its_file_and_holds_up_no_other() {
    for deployment in DEPLOYMENTS {
        let (project, server) = behind(deployment);
        let gone = server.site().issues.remove(0);
        fails_safely(&project, || sync(&project, &server, &[]), "A-1: not found in Jira");
        server.site().issues.push(gone);
        fails(&sync(&project, &server, &["A-1", "A-9"]), "A-9: not found in Jira");
        assert_eq!(body(&project, "A-1"), "# A-1: Changed\n");
    }
}

#[test]
fn a_wrong_address_or_a_barred_account_does_not_make_every_key_missing() {
    for deployment in DEPLOYMENTS {
        for (status, words) in [(404, "Check JIRA_BASE_URL"), (403, "403 Forbidden")] {
            let (project, server) = behind(deployment);
            server.answer("/", Reply::new(status, "<html></html>"));
            fails_safely(&project, || sync(&project, &server, &[]), words);
        }
    }
}

#[test]
fn an_issue_that_a_batch_failed_to_load_is_not_called_missing() {
    let (project, server) = behind(Deployment::Cloud);
    server.answer(
        "bulkfetch",
        Reply::new(200, json!({"issues": [], "issueErrors": [{"id": "10001", "errorMessage": "Try again"}]})),
    );
    assert_eq!(succeeds(sync(&project, &server, KEYS)).stdout, "updated tickets/A-1.md\n");
}

#[test]
fn a_search_that_insists_on_validating_is_asked_again_without_the_unknown_key() {
    let (project, server) = behind(Deployment::DataCenter);
    server.fault(|request, reply| match request.query.get("jql") {
        Some(jql) if jql.contains("A-9") => {
            Reply::new(400, json!({"errorMessages": ["An issue with key 'A-9' does not exist."]}))
        }
        _ => reply,
    });
    fails(&sync(&project, &server, &["A-1", "A-9"]), "A-9: not found in Jira");
    assert!(
        server.take_log().iter().any(|(request, _)| request.query.get("jql").is_some_and(|jql| jql == "key in (A-1)"))
    );
}

#[test]
fn retry_after_is_honoured_as_seconds_and_as_a_date() {
    let in_three_seconds: fn() -> String = || httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(3));
    for (status, value) in [(503, in_three_seconds), (429, || "1".to_owned())] {
        let (project, server) = behind(Deployment::Cloud);
        let mut is_first = true;
        server.fault(move |_, reply| {
            if std::mem::take(&mut is_first) { Reply::new(status, "").header("Retry-After", value()) } else { reply }
        });
        succeeds(sync(&project, &server, KEYS));
        let log = server.take_log();
        assert!(log[1].0.time - log[0].0.time >= Duration::from_secs(1));
    }
}

#[test]
fn a_rate_limit_that_does_not_lift() {
    everywhere(|_| Reply::new(429, ""), "429 Too Many Requests");
    everywhere(|_| Reply::new(429, "").header("Retry-After", 86_400), "wait 86400 seconds");
}

#[test]
fn a_server_error_that_repeats_the_token() {
    everywhere(
        |_| Reply::new(500, json!({"message": format!("bad {TOKEN}\u{1b}\n")})),
        ": bad [redacted]. Gave up after 5",
    );
}

#[test]
fn a_login_page() {
    everywhere(|_| Reply::new(200, "\n<!DOCTYPE html><title>Log in</title>"), "login page");
}

#[test]
fn a_connection_cut_in_mid_reply() {
    everywhere(|reply| Reply { delivery: Delivery::Half, ..reply }, "was cut before its reply was complete");
}

#[test]
fn json_of_another_shape_or_of_absurd_depth() {
    everywhere(|_| Reply::new(200, "{}"), "reply has no list");
    everywhere(|_| Reply::new(200, "[".repeat(50_000)), "recursion limit");
}

#[test]
fn a_server_that_never_answers() {
    let (project, server) = behind(Deployment::Cloud);
    server.fault(|_, reply| Reply { delivery: Delivery::Never, ..reply });
    fails_safely(&project, || sync(&project, &server, &["--timeout", "1"]), "timed out");
}

#[test]
fn paging_that_never_ends() {
    let page =
        json!({"issues": [{"key": "A-1", "fields": {"summary": "A"}}], "nextPageToken": "again", "total": 1_000_000});
    for deployment in DEPLOYMENTS {
        let (project, server) = behind(deployment);
        server.answer("search", Reply::new(200, &page));
        fails_safely(&project, || sync(&project, &server, &["--jql", "project = A"]), "same page");
    }
}

#[test]
fn xray_s_own_errors() {
    let (project, server) = behind(Deployment::Cloud);
    server.answer(
        "graphql",
        Reply::new(200, json!({"data": null, "errors": [{"message": format!("{XRAY_TOKEN} expired")}]})),
    );
    fails_safely(&project, || sync(&project, &server, KEYS), "[redacted] expired");
    let (project, server) = behind(Deployment::DataCenter);
    server.answer("raven", Reply::new(401, ""));
    fails_safely(&project, || sync(&project, &server, KEYS), "licence");
}

#[test]
fn a_damaged_record_is_not_replaced() {
    let (project, server) = behind(Deployment::Cloud);
    project.write("tickets/xray.json", "<<<<<<< HEAD");
    fails_safely(&project, || sync(&project, &server, KEYS), "tickets/xray.json");
    assert_eq!(names(&project), ["A-1.md", "A-2.md", "xray.json"]);
}
