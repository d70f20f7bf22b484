//! Compares what was gathered with the folder. Nothing is written here, so a fault leaves every file as it was.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};

use super::folder::{Change, Folder};
use super::gather::Gathered;
use super::issue::Issue;
use super::named::Named;
use super::record::{Entries, Entry, Record, Test};
use super::text::normalized;
use super::{Key, Request, ticket};
use crate::config::Config;
use crate::source::relative;

const MOST_KEYS_SHOWN: usize = 20;

#[derive(Default)]
pub struct Update {
    pub changes: Vec<Change>,
    /// How many tickets and test keys were compared.
    pub tickets: usize,
    pub test_keys: usize,
    pub notes: Vec<String>,
    /// What was asked for and could not be done. The changes are sound all the same.
    pub failures: Vec<String>,
}

pub struct Comparison<'a> {
    pub config: &'a Config,
    pub request: &'a Request,
    pub named: &'a Named,
    pub folder: &'a Folder,
    pub gathered: &'a Gathered,
}

impl Comparison<'_> {
    pub fn tickets(&self, update: &mut Update) -> Result<()> {
        let Self { request, folder, gathered, .. } = self;
        let mut former_keys = BTreeMap::<&Key, BTreeSet<Key>>::new();
        for (old, new) in &gathered.found.moved {
            former_keys.entry(new).or_default().insert(old.clone());
        }
        let (mut handwritten, mut edited) = (BTreeSet::new(), BTreeSet::new());
        if request.is_refresh() {
            handwritten.extend(folder.tickets.keys().filter(|key| folder.is_handwritten(key)).cloned());
        }
        for (key, issue) in &gathered.found.issues {
            let former = former_keys.remove(key).unwrap_or_default();
            let names = || std::iter::once(key).chain(&former);
            // A Test is no requirement, so it gets a file only when somebody asked for that.
            if gathered.tests.contains_key(key)
                && !names().any(|it| request.keys.contains(it) || folder.stamp(it).is_some())
            {
                continue;
            }
            let is_edited =
                |key: &&Key| !request.replaces_edits && folder.stamp(key).is_some_and(|stamp| stamp.is_edited);
            if folder.is_handwritten(key) {
                handwritten.insert(key.clone());
            } else if let Some(key) = names().find(is_edited) {
                edited.insert(key.clone());
            } else {
                self.ticket(issue, &former, update).with_context(|| format!("cannot read {key}"))?;
            }
        }

        let (refused, skipped): (BTreeSet<_>, BTreeSet<_>) =
            handwritten.into_iter().partition(|key| request.keys.contains(key));
        let by_hand = "written by hand, so not overwritten";
        update.notes.extend(self.files(&skipped).map(|files| format!("{files}: {by_hand}")));
        update.failures.extend(
            self.files(&refused).map(|files| format!("{files}: {by_hand}. Move or delete it to get Jira's text")),
        );
        update.failures.extend(self.files(&edited).map(|files| {
            format!("{files}: edited by hand since the last sync, so not overwritten. Make the change in Jira; --force discards it here")
        }));
        let missing = gathered.required.iter().filter(|key| gathered.found.get(key).is_none());
        let problem = if request.export.is_some() {
            "not in the export"
        } else {
            "not found in Jira (missing, or hidden from this account)"
        };
        update.failures.extend(listed(missing.map(Key::to_string)).map(|keys| format!("{keys}: {problem}")));
        if request.jql.is_some() && gathered.found.issues.is_empty() {
            update.failures.push("the query matches no issue that this account can see".into());
        }
        Ok(())
    }

    fn ticket(&self, issue: &Issue, moved_from: &BTreeSet<Key>, update: &mut Update) -> Result<()> {
        let (folder, key) = (self.folder, &issue.key);
        let remembered =
            moved_from.iter().chain([key]).filter_map(|key| folder.stamp(key)).flat_map(|stamp| &stamp.former_keys);
        let former_keys = moved_from.iter().chain(remembered).filter(|it| *it != key).cloned().collect();
        let ticket = ticket::render(&issue.normalized(), &former_keys)?;
        // Version 0.1.0 kept look-alike characters, and the files that it wrote are still up to date.
        let is_current = |revision: &str| {
            revision == ticket.revision || ticket::render(issue, &former_keys).is_ok_and(|it| it.revision == revision)
        };
        let change = |key: &Key, new| Change {
            path: folder.ticket_path(key),
            old: folder.tickets.get(key).map(|file| file.text.clone()),
            new,
        };
        update.tickets += 1;
        if folder.stamp(key).is_none_or(|stamp| stamp.is_edited || !is_current(&stamp.revision)) {
            update.changes.push(change(key, Some(ticket.text)));
        }
        for old in moved_from {
            update.notes.push(format!("{old} has moved to {key}"));
            update.changes.extend(folder.stamp(old).map(|_| change(old, None)));
        }
        Ok(())
    }

    pub fn record(&self, update: &mut Update) {
        let Self { request, named, folder, gathered, .. } = self;
        let found = &gathered.found;
        // An export is a selection: that a key is not in it proves nothing.
        let looked_for = gathered.asked.iter().filter(|_| request.export.is_none());
        let used = looked_for.chain(found.issues.keys()).filter(|key| named.tests.contains(key));
        let fresh: Entries = used.chain(gathered.tests.keys()).map(|key| (key.clone(), self.entry(key))).collect();
        update.test_keys = fresh.len();

        let unusable =
            fresh.iter().filter(|(_, entry)| !matches!(entry, Entry::Test(_))).map(|(key, entry)| match entry {
                Entry::Moved { to } => format!("{key} (now {to})"),
                Entry::Other { issue_type } => format!("{key} ({issue_type})"),
                _ => format!("{key} (missing or hidden)"),
            });
        update.notes.extend(listed(unusable).map(|keys| format!("keys in the suite that name no Xray Test: {keys}")));

        let mut entries = if request.is_refresh() { Entries::new() } else { folder.entries().clone() };
        entries.extend(fresh);
        let new = Record::render(&entries);
        if normalized(&new) != normalized(&Record::render(folder.entries())) {
            let old = folder.record.as_ref().map(|record| record.source.text().to_owned());
            update.changes.push(Change { path: Record::path(self.config), old, new: Some(new) });
        }
    }

    fn entry(&self, key: &Key) -> Entry {
        let found = &self.gathered.found;
        if let Some(to) = found.moved.get(key) {
            return Entry::Moved { to: to.clone() };
        }
        let Some(issue) = found.get(key) else { return Entry::Missing };
        let Some(details) = self.gathered.tests.get(key) else {
            return Entry::Other { issue_type: normalized(&issue.issue_type) };
        };
        // A run that could not ask Xray keeps what an earlier one learnt.
        let earlier =
            if let Some(Entry::Test(test)) = self.folder.entries().get(key) { test.clone() } else { Test::default() };
        Entry::Test(Test {
            summary: normalized(&issue.summary),
            folder: details.folder.clone().or(earlier.folder),
            steps: details.steps.clone().unwrap_or(earlier.steps),
        })
    }

    fn files(&self, keys: &BTreeSet<Key>) -> Option<String> {
        listed(keys.iter().map(|key| relative(&self.folder.ticket_path(key), &self.config.root)))
    }
}

fn listed(mut names: impl Iterator<Item = String>) -> Option<String> {
    let shown = names.by_ref().take(MOST_KEYS_SHOWN).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => (!shown.is_empty()).then_some(shown),
        others => Some(format!("{shown} and {others} more")),
    }
}
