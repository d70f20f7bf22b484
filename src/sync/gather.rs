//! Decides which issues a run is about, and gets them from the site or from an export.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::folder::Folder;
use super::issue::{Found, Issue, is_among};
use super::named::Named;
use super::record::Entry;
use super::remote::Site;
use super::steps::Details;
use super::{Key, Request, export};
use crate::config::Config;
use crate::source::{Disk, Files};

pub struct Gathered {
    pub found: Found,
    /// The issues that are Xray Tests.
    pub tests: BTreeMap<Key, Details>,
    /// The tickets without which the run has failed.
    pub required: BTreeSet<Key>,
    /// The keys that were looked for.
    pub asked: BTreeSet<Key>,
}

pub fn gather(
    config: &Config,
    request: &Request,
    named: &Named,
    folder: &Folder,
    notes: &mut Vec<String>,
) -> Result<Gathered> {
    let (mut required, mut asked) = (request.keys.clone(), request.keys.clone());
    if request.is_refresh() {
        let wanted = |key: &&Key| !folder.is_handwritten(key);
        let in_plans = named.in_plans(config)?;
        let planned = in_plans.tickets.iter().filter(wanted).filter(|key| !named.tests.contains(key));
        required = folder.synced_keys().into_iter().chain(planned.cloned()).collect();
        let recorded = folder.entries().iter().filter(|(_, entry)| matches!(entry, Entry::Test(_))).map(|(key, _)| key);
        let others =
            named.tests.iter().chain(recorded).chain(named.tested_tickets.union(&in_plans.scenarios).filter(wanted));
        asked = required.iter().chain(others).cloned().collect();
        ensure!(
            !asked.is_empty() || !folder.tickets.is_empty(),
            "no plan, test or ticket names a Jira key. Name one, as in `pwlint sync LIB-100`, or use --jql"
        );
    }
    let (site, found) = match &request.export {
        Some(path) => (None, from_export(path, config, &asked, notes)?),
        None => {
            let site = Site::connect(&config.jira, request.timeout)?;
            let found = site.find(&asked, request.jql.as_deref())?;
            (Some(site), found)
        }
    };

    let has_test_type = |issue: &&Issue| is_among(&issue.issue_type, &config.xray.test_types);
    let mut tests = BTreeMap::new();
    for issue in found.issues.values().filter(has_test_type) {
        let details = Details::in_fields(issue).with_context(|| format!("cannot read a step of {}", issue.key))?;
        tests.insert(issue.key.clone(), details);
    }
    if let Some(site) = site {
        let used = named.tests.iter().filter_map(|key| found.get(key));
        let candidates: BTreeSet<_> =
            used.chain(found.issues.values().filter(has_test_type)).map(|it| &it.key).collect();
        tests = site.tests(&Vec::from_iter(candidates), tests, notes)?;
    }
    Ok(Gathered { found, tests, required, asked })
}

/// The issues of these keys with their children, or without keys, all.
fn from_export(path: &Path, config: &Config, keys: &BTreeSet<Key>, notes: &mut Vec<String>) -> Result<Found> {
    let mut read = || export::read(&Disk.source(path)?, &config.jira, notes);
    let mut found = Found::default();
    found.add(read().with_context(|| format!("cannot read {}", path.display()))?);
    if !keys.is_empty() {
        let epics: BTreeSet<_> = keys.iter().filter(|key| found.get(key).is_some_and(|issue| issue.is_epic)).collect();
        found
            .issues
            .retain(|key, issue| keys.contains(key) || issue.parent.as_ref().is_some_and(|it| epics.contains(it)));
    }
    Ok(found)
}
