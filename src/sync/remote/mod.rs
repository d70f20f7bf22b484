//! The only code in pwlint that uses the network.

mod credentials;
mod http;
mod jira;
mod secrets;
mod xray_cloud;
mod xray_data_center;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::issue::Found;
use super::steps::Details;
use super::{JiraSettings, Key};
use credentials::{Credentials, Deployment, XrayCredentials};
use http::Client;
use jira::Jira;
use secrets::Secrets;

/// The most that Jira's bulk fetch and Xray's queries take at once.
const BATCH: usize = 100;

/// A Jira site with its Xray.
pub struct Site<'a> {
    jira: Jira<'a>,
    xray_cloud: Option<XrayCredentials>,
    timeout: Duration,
}

impl<'a> Site<'a> {
    pub fn connect(settings: &'a JiraSettings, timeout: Duration) -> Result<Self> {
        let Credentials { deployment, jira_url, authorization, xray_cloud, secrets } = Credentials::from_environment()?;
        let advice = match deployment {
            Deployment::Cloud => "Check JIRA_EMAIL and JIRA_API_TOKEN",
            Deployment::DataCenter => "Check JIRA_PAT",
        };
        let client = Client::new("Jira", advice, jira_url, Secrets(secrets), timeout, progress_bar());
        Ok(Self { jira: Jira::connect(client.authorized(authorization), deployment, settings)?, xray_cloud, timeout })
    }

    /// The issues of these keys and of the query, with the children of the epics among them.
    pub fn find(&self, keys: &BTreeSet<Key>, jql: Option<&str>) -> Result<Found> {
        let mut found = Found::default();
        self.jira.fetch(keys, &mut found)?;
        if let Some(jql) = jql {
            found.add(self.jira.search(jql)?);
        }
        let mut expanded = BTreeSet::new();
        loop {
            let epics = found.issues.values().filter(|issue| issue.is_epic && expanded.insert(issue.key.clone()));
            let epics: Vec<Key> = epics.map(|epic| epic.key.clone()).collect();
            if epics.is_empty() {
                return Ok(found);
            }
            for batch in Vec::from_iter(&epics).chunks(BATCH) {
                found.add(self.jira.children(batch)?);
            }
        }
    }

    /// Xray Cloud says itself which of the `candidates` are Tests. Elsewhere the issue type does, and so
    /// `by_type` is completed.
    pub fn tests(
        &self,
        candidates: &[&Key],
        mut by_type: BTreeMap<Key, Details>,
        notes: &mut Vec<String>,
    ) -> Result<BTreeMap<Key, Details>> {
        let jira = &self.jira.client;
        jira.progress.set_prefix("Xray");
        jira.progress.set_position(0);
        jira.progress.set_length(candidates.len() as u64);
        if let Some(credentials) = self.xray_cloud.as_ref().filter(|_| !candidates.is_empty()) {
            let (url, secrets) = (credentials.url.clone(), jira.secrets.clone());
            let client = Client::new("Xray", xray_cloud::ADVICE, url, secrets, self.timeout, jira.progress.clone());
            return xray_cloud::tests(client, credentials, candidates);
        }
        let reason = if self.jira.deployment == Deployment::DataCenter {
            xray_data_center::complete(jira, &mut by_type)?;
            "Xray is not installed or not set up for the project, or this user may not browse it"
        } else {
            "XRAY_CLIENT_ID and XRAY_CLIENT_SECRET are not set"
        };
        if by_type.values().any(|details| details.folder.is_none() || details.steps.is_none()) {
            notes.push(format!("the tests' folders or steps were not fetched: {reason}"));
        }
        Ok(by_type)
    }
}

/// It is drawn only on a terminal.
fn progress_bar() -> ProgressBar {
    let style =
        ProgressStyle::with_template("{spinner} {prefix} {bar:30} {pos}/{len} {msg}").expect("the template is valid");
    let bar = ProgressBar::new(0).with_style(style).with_prefix("Jira").with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(Duration::from_millis(100));
    bar
}
