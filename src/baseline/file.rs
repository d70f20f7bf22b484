//! `pwlint-baseline.json`. It is sorted and has one finding on each line, so that branches merge.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;

use super::{ByFile, Entry};
use crate::config::Invalid;
use crate::finding::Place;
use crate::source::Source;

const VERSION: u64 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    version: u64,
    findings: ByFile,
}

#[derive(Deserialize)]
struct AnyVersion {
    version: u64,
}

pub fn parse(source: Source) -> Result<ByFile, Invalid> {
    let text = source.text();
    let (line, message) = match serde_json::from_str(text) {
        Ok(File { version: VERSION, findings }) => return Ok(findings),
        _ if serde_json::from_str(text).is_ok_and(|AnyVersion { version }| version > VERSION) => {
            let at = text.find("\"version\"").unwrap_or(0);
            (source.line(at as u32), "This baseline is from a newer pwlint. Upgrade pwlint to read it.".to_owned())
        }
        Ok(File { version, .. }) => (1, damaged(&format!("there is no version {version}"))),
        Err(_) if text.contains("\n<<<<<<<") => {
            let at = text.find("\n<<<<<<<").unwrap_or(0) + 1;
            let remedy = "Keep the lines of both sides, then run `pwlint check --prune-baseline`.";
            (source.line(at as u32), format!("This baseline has a merge conflict. {remedy}"))
        }
        Err(error) => (error.line() as u32, damaged(&error.to_string())),
    };
    let span = source.line_span(line);
    Err(Invalid { place: Place::new(&Arc::new(source), span), message })
}

fn damaged(cause: &str) -> String {
    format!("This baseline is damaged: {cause}. Restore it from version control, or delete it and record a new one.")
}

pub fn render(files: &ByFile) -> String {
    let mut files: BTreeMap<_, Vec<_>> = (files.iter())
        .filter(|(_, entries)| !entries.is_empty())
        .map(|(name, entries)| (name, entries.iter().map(Entry::as_str).collect()))
        .collect();
    files.values_mut().for_each(|entries| entries.sort_unstable());
    format!("{:#}\n", serde_json::json!({ "version": VERSION, "findings": files }))
}
