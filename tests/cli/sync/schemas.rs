//! Holds what pwlint sends, and what the test servers answer, against the published schemas. See `schemas.mjs`.

use serde_json::{Value, json};

use super::site::{Deployment, Issue};
use super::tickets::{RARE_NODES, described};
use super::xray::library;
use super::{run, succeeds, sync};
use crate::node;
use crate::project::Project;

fn violations(exchanges: &Value) -> Vec<String> {
    let project = Project::new(&[("exchanges.json", &exchanges.to_string())]);
    let script = node::checkout().join("tests/cli/sync/schemas.mjs");
    let checked = succeeds(run(node::node().arg(script).arg(project.root().join("exchanges.json"))));
    checked.stdout.lines().map(str::to_owned).collect()
}

#[test]
fn cloud_exchanges_agree_with_the_published_schemas() {
    let (project, server) = library(Deployment::Cloud);
    let rare = Issue::story("LIB-200").with("description", RARE_NODES.parse::<Value>().unwrap());
    server.site().issues.splice(2.., [described(Deployment::Cloud), rare]);
    server.site().page_size = 1;
    succeeds(sync(&project, &server, &[]));
    succeeds(sync(&project, &server, &["--jql", "project = LIB"]));
    let exchanges = Value::from_iter(server.take_log().iter().filter(|(_, reply)| reply.status == 200).map(|(request, reply)| {
        let reply: Value = reply.body.parse().unwrap();
        json!({"method": request.method, "path": request.path, "query": request.query, "body": request.body, "reply": reply})
    }));
    assert_eq!(violations(&exchanges), [""; 0]);

    // The check can fail: each of these slips is noticed.
    let slips = [
        ("issueIdsOrKeys", "issueKeys"),
        ("maxResults", "pageSize"),
        ("\"taskItem\"", "\"task\""),
        ("action data", "step data"),
        ("$limit: Int!", "$limit: Int"),
    ];
    let spoilt = slips.iter().fold(exchanges.to_string(), |text, (right, wrong)| text.replace(right, wrong));
    let found = violations(&spoilt.parse().unwrap()).join("\n");
    for words in ["issueIdsOrKeys", "pageSize", "not valid ADF", "no field step", "limit must be Int!"] {
        assert!(found.contains(words), "{words}\n{found}");
    }
}
