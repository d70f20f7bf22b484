//! The file `KEY.md`: writing it, and telling one that `sync` wrote from one that a person wrote or changed.

use std::collections::BTreeSet;
use std::fmt::Write;

use anyhow::{Result, ensure};
use saphyr::{LoadableYamlNode, Yaml};
use sha2::{Digest, Sha256};

use super::issue::Issue;
use super::text::{escape, normalized, to_markdown};
use super::{Key, criteria};

const VERSION: i64 = 1;
const GENERATOR: &str = "pwlint sync";

pub struct Ticket {
    pub text: String,
    /// A hash of all that came from Jira.
    pub revision: String,
}

/// Holds no time, status or address, so that the file changes only when the requirement does.
pub fn render(issue: &Issue, former_keys: &BTreeSet<Key>) -> Result<Ticket> {
    let parts = criteria::split(issue)?;
    let criteria = to_markdown(&parts.criteria);
    let sections = [
        format!("# {}: {}", issue.key, escape(&issue.summary).replace(" #", " \\#")),
        to_markdown(&parts.description),
        if criteria.is_empty() { criteria } else { format!("## Acceptance criteria\n\n{criteria}") },
    ];
    let body = sections.into_iter().filter(|section| !section.is_empty()).collect::<Vec<_>>().join("\n\n");

    let mut facts = format!("key: {}\n", issue.key);
    if !issue.issue_type.is_empty() {
        writeln!(facts, "type: {}", serde_json::Value::from(&*issue.issue_type))?;
    }
    if let Some(parent) = &issue.parent {
        writeln!(facts, "parent: {parent}")?;
    }
    if !former_keys.is_empty() {
        writeln!(facts, "formerly: [{}]", Key::join(former_keys, ", "))?;
    }
    let (revision, checksum) = (hash(&format!("{facts}{body}")), checksum(&body));
    let hashes = format!("revision: \"{revision}\"\nchecksum: \"{checksum}\"\n");
    Ok(Ticket {
        text: format!("---\ngenerator: {GENERATOR}\nversion: {VERSION}\n{facts}{hashes}---\n\n{body}\n"),
        revision,
    })
}

/// What a file's front matter says, if `sync` wrote it.
pub struct Stamp {
    pub revision: String,
    pub former_keys: BTreeSet<Key>,
    pub is_edited: bool,
}

pub fn stamp(text: &str) -> Result<Option<Stamp>> {
    let parts = text.strip_prefix("---").and_then(|rest| rest.split_once("\n---"));
    let Some((front, body)) = parts.filter(|(front, _)| front.contains(GENERATOR)) else { return Ok(None) };
    let documents = Yaml::load_from_str(front).unwrap_or_default();
    let field = |name: &str| documents.first()?.as_mapping_get(name);
    let text_of = |name: &str| field(name).and_then(Yaml::as_str);
    if text_of("generator") != Some(GENERATOR) {
        return Ok(None);
    }
    ensure!(field("version").and_then(Yaml::as_integer) <= Some(VERSION), "a newer pwlint wrote it. Upgrade pwlint");
    let former_keys = field("formerly").and_then(Yaml::as_sequence).into_iter().flatten();
    Ok(Some(Stamp {
        revision: text_of("revision").unwrap_or_default().to_owned(),
        former_keys: former_keys.filter_map(|key| Key::parse(key.as_str()?)).collect(),
        is_edited: [body, &normalized(body)].iter().all(|body| text_of("checksum") != Some(&checksum(body))),
    }))
}

/// Leaves out what formatters such as Prettier change: white space, escapes, bullets and rules.
fn checksum(body: &str) -> String {
    hash(&body.replace(|character: char| character.is_whitespace() || "\\*_-|".contains(character), ""))
}

fn hash(text: &str) -> String {
    Sha256::digest(text).iter().take(8).map(|byte| format!("{byte:02x}")).collect()
}
