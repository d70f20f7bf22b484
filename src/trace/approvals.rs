//! `pwlint-approvals.json`: what each plan and its criteria said when a person signed the plan off.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::io::ErrorKind;
use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;

use super::documents::Criterion;
use super::links::Part;
use super::project::Project;
use super::values::words::is_word_character;
use crate::check::Job;
use crate::source::{relative, write_atomically};

pub const FILE_NAME: &str = "pwlint-approvals.json";
const VERSION: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
pub struct Approvals {
    version: u32,
    /// By path from the project's root.
    plans: BTreeMap<String, Approval>,
}

#[derive(Serialize, Deserialize)]
struct Approval {
    plan: String,
    /// By ticket and id. Criteria without ids count together, under their ticket's name.
    criteria: BTreeMap<String, String>,
    /// The whole text of each ticket, by its name. While those are as they were, it does not matter that a later
    /// version finds other criteria in them.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    tickets: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Standing {
    /// No plan of the project has been approved.
    NotInUse,
    Unapproved,
    Approved,
    Stale {
        is_plan_changed: bool,
        /// Those that were changed, added or removed, and where each is now.
        criteria: Vec<(String, Option<Part>)>,
    },
}

impl Approvals {
    pub fn path(job: Job) -> PathBuf {
        job.config.root.join(FILE_NAME)
    }

    pub fn load(job: Job) -> anyhow::Result<Self> {
        let source = match job.files.source(&Self::path(job)) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self::default()),
            source => source.with_context(|| format!("cannot read {FILE_NAME}"))?,
        };
        let version =
            serde_json::from_str::<serde_json::Value>(source.text()).ok().and_then(|it| it["version"].as_u64());
        ensure!(version <= Some(VERSION.into()), "a newer pwlint wrote {FILE_NAME}. Upgrade pwlint");
        match serde_json::from_str(source.text()) {
            Ok(approvals) => Ok(approvals),
            Err(error) => bail!("cannot read {FILE_NAME}: {error}. Mend it, or restore it from version control"),
        }
    }

    /// Returns how many criteria the approval takes in.
    pub fn approve(&mut self, job: Job, project: &Project, plan: usize) -> usize {
        let document = &project.library.plans[plan].document;
        let (print, covered) = (fingerprint(&document.text), covered(project, plan));
        // The entry of a plan that was moved goes with it.
        self.plans.retain(|path, it| it.plan != print || job.files.kind(&job.config.root.join(path)).is_some());
        let count = covered.values().map(Vec::len).sum();
        let criteria = covered.into_iter().map(|(name, parts)| (name, of_criteria(project, &parts))).collect();
        self.plans.insert(
            relative(document.path(), &job.config.root),
            Approval { plan: print, criteria, tickets: of_tickets(project, plan) },
        );
        count
    }

    pub fn save(mut self, job: Job) -> anyhow::Result<()> {
        self.version = VERSION;
        let text = serde_json::to_string_pretty(&self)? + "\n";
        write_atomically(&Self::path(job), text.as_bytes()).with_context(|| format!("cannot write {FILE_NAME}"))
    }

    /// For each plan of the project.
    pub fn standings(&self, job: Job, project: &Project) -> Vec<Standing> {
        let is_gone = |path: &String| job.files.kind(&job.config.root.join(path)).is_none();
        let moved: BTreeMap<&str, &Approval> =
            self.plans.iter().filter(|it| is_gone(it.0)).map(|it| (&*it.1.plan, it.1)).collect();
        let standing = |(at, plan): (usize, &super::documents::Plan)| {
            if self.plans.is_empty() || plan.is_record {
                return Standing::NotInUse;
            }
            let print = fingerprint(&plan.document.text);
            let approval = self.plans.get(&relative(plan.document.path(), &job.config.root));
            let Some(approval) = approval.or(moved.get(&*print).copied()) else { return Standing::Unapproved };
            if approval.plan == print && !approval.tickets.is_empty() && approval.tickets == of_tickets(project, at) {
                return Standing::Approved;
            }
            let covered = covered(project, at);
            let changed = covered
                .iter()
                .filter(|(name, parts)| approval.criteria.get(*name) != Some(&of_criteria(project, parts)));
            let removed =
                approval.criteria.keys().filter(|name| !covered.contains_key(*name)).map(|name| (name.clone(), None));
            let criteria: Vec<_> = changed.map(|(name, parts)| (name.clone(), Some(parts[0]))).chain(removed).collect();
            match (approval.plan != print, criteria) {
                (false, criteria) if criteria.is_empty() => Standing::Approved,
                (is_plan_changed, criteria) => Standing::Stale { is_plan_changed, criteria },
            }
        };
        project.library.plans.iter().enumerate().map(standing).collect()
    }
}

/// The criteria that a plan's scenarios answer to.
fn covered(project: &Project, plan: usize) -> BTreeMap<String, Vec<Part>> {
    let mut covered: BTreeMap<String, Vec<Part>> = BTreeMap::new();
    let linked = &project.links.plans[plan];
    for &(index, _) in &linked.tickets {
        let ticket = &project.library.tickets[index];
        let covers = || linked.scenarios.iter().filter(|it| it.tickets.iter().any(|it| it.0 == index));
        let is_whole = covers().any(|it| it.is_whole(index, ticket));
        let named: Vec<Part> = covers().flat_map(|it| &it.criteria).map(|it| it.0).collect();
        for (at, criterion) in ticket.criteria.iter().enumerate().filter(|_| !ticket.is_plan) {
            if is_whole || criterion.is_general || named.contains(&(index, at)) {
                let id = criterion.id.as_ref().map(|it| format!(" {}", it.canonical())).unwrap_or_default();
                covered.entry(format!("{}{id}", ticket.name())).or_default().push((index, at));
            }
        }
    }
    covered
}

/// Indentation and the level of a heading count here, since they can make a criterion of what was none.
fn of_tickets(project: &Project, plan: usize) -> BTreeMap<String, String> {
    let mut lines: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    let tickets = project.links.plans[plan].tickets.iter().map(|it| &project.library.tickets[it.0]);
    for ticket in tickets.filter(|it| !it.is_plan) {
        lines.entry(ticket.name().to_owned()).or_default().extend(ticket.document.source().text().lines());
    }
    lines.into_iter().map(|(name, lines)| (name, digest(&lines.join("\n")))).collect()
}

fn of_criteria(project: &Project, parts: &[Part]) -> String {
    let criteria = parts.iter().map(|&part| project.criterion(part));
    fingerprint(&criteria.flat_map(|it: &Criterion| &it.statements).map(|it| &*it.text).collect::<Vec<_>>().join("\n"))
}

/// The same for a text however it is wrapped, indented, quoted or ruled. Stored files depend on this.
fn fingerprint(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut is_apart = false;
    for character in text.nfkc() {
        if character.is_whitespace() || "\"'`“”‘’„«»「」|".contains(character) {
            is_apart = true;
            continue;
        }
        if std::mem::take(&mut is_apart) && is_word_character(character) && plain.ends_with(is_word_character) {
            plain.push(' ');
        }
        plain.push(character);
    }
    digest(&plain)
}

fn digest(text: &str) -> String {
    Sha256::digest(text)[..12].iter().fold(String::new(), |mut hex, byte| {
        let _ = write!(hex, "{byte:02x}");
        hex
    })
}
