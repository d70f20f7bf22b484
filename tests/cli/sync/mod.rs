//! `pwlint sync` against servers on loopback. No test can reach another host.

mod containment;
mod exports;
mod faults;
mod schemas;
mod server;
mod site;
mod tickets;
#[cfg(target_os = "linux")]
mod tls;
mod trace;
mod xray;

use std::collections::BTreeMap;
use std::process::Command;

use crate::project::{Project, Run, run, succeeds};
use server::Server;
use site::{Deployment, EMAIL, TOKEN, XRAY_ID, XRAY_SECRET};

/// `pwlint sync` with none of the developer's own credentials or proxies.
fn offline(project: &Project, args: &[&str]) -> Command {
    let mut command = project.command(&[&["sync"], args].concat());
    for (name, _) in std::env::vars_os() {
        let upper = name.to_string_lossy().to_uppercase();
        if upper.starts_with("JIRA_") || upper.starts_with("XRAY_") || upper.ends_with("_PROXY") {
            command.env_remove(name);
        }
    }
    command
}

fn command(project: &Project, server: &Server, args: &[&str]) -> Command {
    let mut command = offline(project, args);
    command.env("JIRA_BASE_URL", &server.url).env("XRAY_BASE_URL", &server.url);
    match server.site().deployment {
        Deployment::Cloud => command
            .envs([("JIRA_EMAIL", EMAIL), ("JIRA_API_TOKEN", TOKEN)])
            .envs([("XRAY_CLIENT_ID", XRAY_ID), ("XRAY_CLIENT_SECRET", XRAY_SECRET)]),
        Deployment::DataCenter => command.env("JIRA_PAT", TOKEN),
    };
    command
}

fn sync(project: &Project, server: &Server, args: &[&str]) -> Run {
    run(&mut command(project, server, args))
}

/// Exit status 2, with one message that holds these words.
#[track_caller]
fn fails(run: &Run, words: &str) {
    assert_eq!((run.status, run.stderr.matches("error:").count()), (2, 1), "{}", run.stderr);
    assert!(run.stderr.contains(words), "{}", run.stderr);
}

/// The files of the tickets folder, by name.
fn files(project: &Project) -> BTreeMap<String, String> {
    let entries = project.root().join("tickets").read_dir().into_iter().flatten().map(Result::unwrap);
    entries.map(|it| (it.file_name().into_string().unwrap(), std::fs::read_to_string(it.path()).unwrap())).collect()
}

fn names(project: &Project) -> Vec<String> {
    files(project).into_keys().collect()
}

fn body(project: &Project, key: &str) -> String {
    project.read(&format!("tickets/{key}.md")).split_once("---\n\n").unwrap().1.to_owned()
}
