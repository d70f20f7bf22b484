//! Jira's REST API: version 3 on Cloud, version 2 on Data Center. Every request is a read.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::BATCH;
use super::credentials::Deployment;
use super::http::{Client, Refusal, if_present, if_provided};
use crate::sync::issue::{CustomFields, Found, Issue, names_in};
use crate::sync::{JiraSettings, Key};

/// Up to this many keys that a batch left out are asked for one by one.
const FEW: usize = 10;
const MOST_PAGES: usize = 1000;

pub struct Jira<'a> {
    pub client: Client,
    pub deployment: Deployment,
    settings: &'a JiraSettings,
    /// `None` if the site does not list its fields. Then each reply brings them all, with their names.
    custom: Option<CustomFields>,
    /// Whether anything has shown that the address is Jira's. At a wrong one, every issue would look missing.
    is_recognised: bool,
}

struct Batch {
    issues: Vec<Issue>,
    /// Unless it is, a key's absence says nothing about the issue.
    is_complete: bool,
}

impl<'a> Jira<'a> {
    pub fn connect(client: Client, deployment: Deployment, settings: &'a JiraSettings) -> Result<Self> {
        let mut jira = Self { client, deployment, settings, custom: None, is_recognised: false };
        // Elsewhere, bad credentials can look like missing issues.
        jira.is_recognised = jira.get_if_allowed("myself")?.is_some();
        if let Some(Value::Array(fields)) = jira.get_if_allowed("field")? {
            let name = |field: &Value| Some((field["id"].as_str()?.to_owned(), field["name"].as_str()?.to_owned()));
            jira.custom = Some(CustomFields::find(&fields.iter().filter_map(name).collect(), settings)?);
        }
        Ok(jira)
    }

    fn get_if_allowed(&self, resource: &str) -> Result<Option<Value>> {
        let reply = self.client.get(&self.path(resource), &[]);
        // A good token that lacks the scope for a resource gets 401 too.
        if Refusal::of(&reply).is_some_and(|refusal| refusal.reason.contains("scope does not match")) {
            return Ok(None);
        }
        if_present(reply)
    }

    fn path(&self, resource: &str) -> String {
        format!("/rest/api/{}/{resource}", if self.deployment == Deployment::Cloud { 3 } else { 2 })
    }

    fn fields(&self) -> Vec<&str> {
        self.custom.as_ref().map_or(vec!["*all"], CustomFields::to_request)
    }

    fn get(&self, resource: &str, query: &[(&str, &str)]) -> Result<Value> {
        let fields = self.fields().join(",");
        let names = self.custom.is_none().then_some(("expand", "names"));
        let query: Vec<_> = query.iter().copied().chain([("fields", &*fields)]).chain(names).collect();
        self.client.get(&self.path(resource), &query)
    }

    fn read(&self, issue: &Value, reply: &Value) -> Result<Issue> {
        let issue = match &self.custom {
            Some(custom) => Issue::read(issue, custom, self.settings),
            None => {
                let names = names_in(if issue["names"].is_object() { issue } else { reply });
                Issue::read(issue, &CustomFields::find(&names, self.settings)?, self.settings)
            }
        };
        issue.context("Jira's reply cannot be used")
    }

    fn read_all(&self, reply: &Value) -> Result<Vec<Issue>> {
        let issues = reply["issues"].as_array().context("Jira's reply has no list of issues")?;
        issues.iter().map(|issue| self.read(issue, reply)).collect()
    }

    pub fn fetch(&self, keys: &BTreeSet<Key>, found: &mut Found) -> Result<()> {
        let keys: Vec<_> = keys.iter().collect();
        self.client.progress.inc_length(keys.len() as u64);
        let (mut absent, mut unanswered, mut is_recognised) = (Vec::new(), Vec::new(), self.is_recognised);
        for keys in keys.chunks(BATCH) {
            let batch = self.batch(keys)?;
            is_recognised |= batch.is_complete;
            found.add(batch.issues);
            let left_out = keys.iter().copied().filter(|key| !found.issues.contains_key(key));
            if batch.is_complete { &mut absent } else { &mut unanswered }.extend(left_out);
            self.client.progress.inc(keys.len() as u64);
        }
        if absent.len() <= FEW {
            unanswered.append(&mut absent);
        }
        let (first, others) = unanswered.split_at(unanswered.len().min(FEW));
        self.fetch_singly(first, found)?;
        ensure!(
            is_recognised || first.is_empty() || !found.issues.is_empty(),
            "found neither Jira's REST API nor {} at this address. Check JIRA_BASE_URL. Data Center takes JIRA_PAT, \
             and Cloud JIRA_EMAIL with JIRA_API_TOKEN",
            first[0]
        );
        self.fetch_singly(others, found)?;
        absent.chunks(BATCH).try_for_each(|keys| self.find_moved(keys, found))
    }

    /// A batch leaves out what is missing, and gives what has moved under its new key without naming the old one.
    fn find_moved(&self, keys: &[&Key], found: &mut Found) -> Result<()> {
        let Batch { issues, is_complete: true } = self.batch(keys)? else { return self.fetch_singly(keys, found) };
        if issues.is_empty() {
            return Ok(());
        }
        if let Some(renamed) = renamed_project(keys, &issues) {
            found.moved.extend(renamed);
            found.add(issues);
            return Ok(());
        }
        if issues.len() * 4 >= keys.len() {
            return self.fetch_singly(keys, found);
        }
        keys.chunks(keys.len().div_ceil(2)).try_for_each(|half| self.find_moved(half, found))
    }

    fn fetch_singly(&self, keys: &[&Key], found: &mut Found) -> Result<()> {
        for &key in keys {
            let Some(reply) = if_present(self.get(&format!("issue/{key}"), &[]))? else { continue };
            let issue = self.read(&reply, &reply)?;
            if issue.key != *key {
                found.moved.insert(key.clone(), issue.key.clone());
            }
            found.add([issue]);
        }
        Ok(())
    }

    fn batch(&self, keys: &[&Key]) -> Result<Batch> {
        if self.deployment == Deployment::DataCenter {
            let issues = self.search_keys(keys)?;
            return Ok(Batch { is_complete: issues.is_some(), issues: issues.unwrap_or_default() });
        }
        let mut request = json!({"issueIdsOrKeys": keys, "fields": self.fields()});
        if self.custom.is_none() {
            request["expand"] = json!(["names"]);
        }
        let Some(reply) = if_provided(self.client.post(&self.path("issue/bulkfetch"), &request))? else {
            return Ok(Batch { issues: Vec::new(), is_complete: false });
        };
        Ok(Batch {
            issues: self.read_all(&reply)?,
            is_complete: reply["issueErrors"].as_array().is_none_or(Vec::is_empty),
        })
    }

    /// `None` if the search was refused.
    fn search_keys(&self, keys: &[&Key]) -> Result<Option<Vec<Issue>>> {
        if keys.is_empty() {
            return Ok(Some(Vec::new()));
        }
        let jql = format!("key in ({})", Key::join(keys.iter().copied(), ","));
        let issues = self.pages(&[("jql", &jql), ("validateQuery", "false")]);
        let Some(Refusal { status: 400, reason, .. }) = Refusal::of(&issues) else { return if_provided(issues) };
        // A server that validates all the same names the keys that it does not know.
        let known: Vec<_> = keys.iter().copied().filter(|key| !reason.contains(&format!("'{key}'"))).collect();
        if known.len() < keys.len() { self.search_keys(&known) } else { Ok(None) }
    }

    pub fn search(&self, jql: &str) -> Result<Vec<Issue>> {
        let issues = self.pages(&[("jql", jql)])?;
        self.client.progress.inc_length(issues.len() as u64);
        self.client.progress.inc(issues.len() as u64);
        Ok(issues)
    }

    pub fn children(&self, epics: &[&Key]) -> Result<Vec<Issue>> {
        let field = if self.deployment == Deployment::Cloud { "parent" } else { "\"Epic Link\"" };
        if let [epic] = epics {
            return self
                .search(&format!("{field} = {epic}"))
                .with_context(|| format!("cannot list the children of {epic}"));
        }
        let children = self.search(&format!("{field} in ({})", Key::join(epics.iter().copied(), ",")));
        if Refusal::of(&children).is_none_or(|refusal| refusal.status != 400) {
            return children;
        }
        // One epic that Jira objects to spoils the whole query. This finds out which.
        let each = epics.chunks(1).map(|epic| self.children(epic)).collect::<Result<Vec<_>>>()?;
        Ok(each.into_iter().flatten().collect())
    }

    fn pages(&self, query: &[(&str, &str)]) -> Result<Vec<Issue>> {
        let (resource, cursor_name) = match self.deployment {
            Deployment::Cloud => ("search/jql", "nextPageToken"),
            Deployment::DataCenter => ("search", "startAt"),
        };
        let size = BATCH.to_string();
        let (mut issues, mut seen) = (Vec::new(), BTreeSet::new());
        let mut cursor: Option<String> = None;
        for _ in 0..MOST_PAGES {
            let paging = [("maxResults", &*size)].into_iter().chain(cursor.as_deref().map(|it| (cursor_name, it)));
            let reply = self.get(resource, &query.iter().copied().chain(paging).collect::<Vec<_>>())?;
            let page = self.read_all(&reply)?;
            let (seen_before, is_empty) = (seen.len(), page.is_empty());
            seen.extend(page.iter().map(|issue| issue.key.clone()));
            issues.extend(page);
            // Either may give fewer issues than were asked for, and Cloud even none, before the last page.
            let next = match self.deployment {
                Deployment::Cloud => reply["nextPageToken"]
                    .as_str()
                    .filter(|token| !token.is_empty() && reply["isLast"] != true)
                    .map(str::to_owned),
                Deployment::DataCenter => (!is_empty
                    && reply["total"].as_u64().is_none_or(|total| total > issues.len() as u64))
                .then(|| issues.len().to_string()),
            };
            if next.is_none() {
                return Ok(issues);
            }
            ensure!(
                next != cursor && (is_empty || seen.len() > seen_before),
                "Jira keeps sending the same page of results"
            );
            cursor = next;
        }
        anyhow::bail!("the query has more than {MOST_PAGES} pages of results. Narrow it")
    }
}

/// A project that gets a new key keeps its numbers. Many keys that all match by number are taken for that.
fn renamed_project(keys: &[&Key], issues: &[Issue]) -> Option<Vec<(Key, Key)>> {
    let (old, new) = (keys.first()?.project(), issues.first()?.key.project());
    let pair = |issue: &Issue| {
        let former = keys.iter().find(|key| key.project() == old && key.number() == issue.key.number())?;
        (issue.key.project() == new).then(|| ((*former).clone(), issue.key.clone()))
    };
    issues.iter().map(pair).collect::<Option<Vec<_>>>().filter(|pairs| old != new && pairs.len() > FEW)
}
