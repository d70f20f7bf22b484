//! Xray Cloud's GraphQL API.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::BATCH;
use super::credentials::XrayCredentials;
use super::http::{Client, Refusal, reason_in};
use crate::sync::Key;
use crate::sync::steps::{self, Details, folder_path};

pub const ADVICE: &str = "Check XRAY_CLIENT_ID and XRAY_CLIENT_SECRET";

const QUERY: &str = r#"query($jql: String, $limit: Int!, $start: Int) {
  getTests(jql: $jql, limit: $limit, start: $start) {
    total
    results { jira(fields: ["key"]) folder { path } steps { action data result } }
  }
}"#;

/// Those of the keys that are Tests. All must exist, because JQL refuses a key that does not.
pub fn tests(client: Client, credentials: &XrayCredentials, keys: &[&Key]) -> Result<BTreeMap<Key, Details>> {
    let client = sign_in(client, credentials)?;
    let mut tests = BTreeMap::new();
    // Xray refuses a query that matches more than 100 issues.
    for batch in keys.chunks(BATCH) {
        let jql = format!("key in ({})", Key::join(batch.iter().copied(), ","));
        let mut start = 0;
        while start < batch.len() {
            let variables = json!({"jql": jql, "limit": BATCH, "start": start});
            let reply = client.post("/api/v2/graphql", &json!({"query": QUERY, "variables": variables}))?;
            let errors = reason_in(Some(&reply), &[]);
            ensure!(errors.is_empty(), "Xray could not list the tests: {}", client.quote(&errors));
            let page = &reply["data"]["getTests"];
            let results = page["results"].as_array().context("Xray's reply has no list of tests")?;
            for test in results {
                let (key, details) = read(test).context("Xray's reply cannot be used")?;
                tests.insert(key, details);
            }
            start += results.len();
            if results.is_empty() || page["total"].as_u64().is_none_or(|total| total <= start as u64) {
                break;
            }
        }
        client.progress.inc(batch.len() as u64);
    }
    Ok(tests)
}

fn sign_in(mut client: Client, credentials: &XrayCredentials) -> Result<Client> {
    let request = json!({"client_id": credentials.client_id, "client_secret": credentials.client_secret});
    let reply = client.post("/api/v2/authenticate", &request);
    if Refusal::of(&reply).is_some_and(|refusal| refusal.status == 400) {
        bail!("{}. {ADVICE}", reply.unwrap_err());
    }
    let reply = reply?;
    let token =
        reply.as_str().filter(|token| !token.is_empty()).context("Xray's reply to signing in holds no token")?;
    client.secrets.0.push(token.to_owned());
    Ok(client.authorized(format!("Bearer {token}")))
}

fn read(test: &Value) -> Result<(Key, Details)> {
    let key = test["jira"]["key"].as_str().context("a test has no key")?;
    let key = Key::try_from(key.to_owned()).map_err(anyhow::Error::msg)?;
    let folder = folder_path(test["folder"]["path"].as_str().unwrap_or_default());
    let steps = steps::read(test).with_context(|| format!("a step of {key}"))?.unwrap_or_default();
    Ok((key, Details { folder: Some(folder), steps: Some(steps) }))
}
