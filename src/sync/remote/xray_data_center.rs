//! Xray Data Center's REST API, for what its custom fields in Jira did not tell. It takes Jira's credentials.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail};
use serde_json::Value;

use super::BATCH;
use super::http::{Client, Refusal, if_present};
use crate::sync::Key;
use crate::sync::steps::{self, Details, folder_path};

const ROOT_FOLDER: i64 = -1;

/// Fills in what it can. Without Xray, or without the permission to browse it, that is nothing.
pub fn complete(client: &Client, tests: &mut BTreeMap<Key, Details>) -> Result<()> {
    let lacking = |lacks: fn(&Details) -> bool| -> BTreeSet<Key> {
        tests.iter().filter(|(_, details)| lacks(details)).map(|(key, _)| key.clone()).collect()
    };
    let (without_steps, without_folder) = (lacking(|it| it.steps.is_none()), lacking(|it| it.folder.is_none()));
    for batch in Vec::from_iter(&without_steps).chunks(BATCH) {
        add_steps(client, batch, tests)?;
        client.progress.inc(batch.len() as u64);
    }
    for keys in Vec::from_iter(&without_folder).chunk_by(|left, right| left.project() == right.project()) {
        add_folders(client, keys, tests)?;
    }
    Ok(())
}

fn get(client: &Client, resource: &str, query: &[(&str, &str)]) -> Result<Option<Value>> {
    let reply = client.get(&format!("/rest/raven/1.0/api/{resource}"), query);
    if Refusal::of(&reply).is_some_and(|refusal| refusal.status == 401) {
        bail!("Xray answered 401 Unauthorized although Jira took the token. Its licence is probably not valid");
    }
    if_present(reply)
}

fn add_steps(client: &Client, keys: &[&Key], tests: &mut BTreeMap<Key, Details>) -> Result<()> {
    let Some(reply) = get(client, "test", &[("keys", &Key::join(keys.iter().copied(), ";"))])? else { return Ok(()) };
    for test in reply.as_array().context("Xray's reply has no list of tests")? {
        let Some(key) = key_of(test) else { continue };
        let Some(details) = tests.get_mut(&key) else { continue };
        let read = |value: &Value| steps::read(value).with_context(|| format!("cannot read a step of {key}"));
        details.steps = read(if test["definition"].is_null() { test } else { &test["definition"] })?;
        if details.steps.is_none() && test["type"] == "Manual" {
            details.steps = read(&get(client, &format!("test/{key}/step"), &[])?.unwrap_or_default())?;
        }
        details.steps.get_or_insert_default();
    }
    Ok(())
}

/// No resource gives a test's folder, so the project's folders are listed until each test has turned up.
fn add_folders(client: &Client, keys: &[&Key], tests: &mut BTreeMap<Key, Details>) -> Result<()> {
    let repository = format!("testrepository/{}/folders", keys[0].project());
    let tree = get(client, &repository, &[]);
    // A project that Xray objects to must not hold up the tickets. The caller warns of the folders that it lacks.
    if Refusal::of(&tree).is_some_and(|refusal| refusal.status == 400) {
        return Ok(());
    }
    let Some(tree) = tree? else { return Ok(()) };
    let mut folders = Vec::new();
    flatten(&tree, "/", &mut folders);
    let mut unplaced: BTreeSet<&Key> = keys.iter().copied().collect();
    for Folder { id, path, size } in folders {
        if unplaced.is_empty() {
            break;
        }
        let Some(held) = list(client, &format!("{repository}/{id}/tests"), size)? else { return Ok(()) };
        for key in held.iter().filter(|key| unplaced.remove(*key)) {
            tests.entry(key.clone()).or_default().folder = Some(path.clone());
        }
    }
    for key in unplaced {
        tests.entry(key.clone()).or_default().folder = Some(folder_path(""));
    }
    Ok(())
}

struct Folder {
    id: i64,
    path: String,
    size: Option<u64>,
}

/// The folders that may hold tests, each after its subfolders.
fn flatten(node: &Value, above: &str, folders: &mut Vec<Folder>) {
    let id = node["id"].as_i64().or_else(|| node["id"].as_str()?.parse().ok()).filter(|&id| id != ROOT_FOLDER);
    let name = id.and(node["name"].as_str()).unwrap_or_default();
    // `testRepositoryPath` is documented as the folder's own. Where it is the parent's, the name completes it.
    let given = id.and(node["testRepositoryPath"].as_str()).map(folder_path).filter(|path| path != above);
    let path = given.unwrap_or_else(|| folder_path(&format!("{above}/{name}")));
    for child in node.as_array().or(node["folders"].as_array()).into_iter().flatten() {
        flatten(child, &path, folders);
    }
    let size = node["testCount"].as_u64();
    folders.extend(id.filter(|_| size != Some(0)).map(|id| Folder { id, path, size }));
}

fn list(client: &Client, resource: &str, size: Option<u64>) -> Result<Option<BTreeSet<Key>>> {
    let mut keys = BTreeSet::new();
    for page in 1.. {
        let query = [("page", &*page.to_string()), ("limit", &*BATCH.to_string())];
        let Some(reply) = get(client, resource, &query)? else { return Ok(None) };
        let tests = reply.as_array().or(reply["tests"].as_array()).context("Xray's reply has no list of tests")?;
        let before = keys.len();
        keys.extend(tests.iter().filter_map(key_of));
        let has_more = size.or(reply["total"].as_u64()).map_or(tests.len() >= BATCH, |size| size > keys.len() as u64);
        if !has_more || keys.len() == before {
            break;
        }
    }
    Ok(Some(keys))
}

fn key_of(test: &Value) -> Option<Key> {
    Key::parse(test["key"].as_str()?)
}
