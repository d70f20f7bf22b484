//! `pwlint-baseline.json`. It is sorted and has one finding on each line, so that branches merge.

use std::collections::BTreeMap;
use std::sync::Arc;

use jsonc_parser::errors::ParseError;
use serde::Deserialize;
use serde::de::DeserializeOwned;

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

/// Commas may be missing or spare, as they are after someone has kept both sides of a merge conflict.
fn read<T: DeserializeOwned>(text: &str) -> Result<T, ParseError> {
    jsonc_parser::parse_to_serde_value(text, &Default::default())
}

pub fn parse(source: Source) -> Result<ByFile, Invalid> {
    let text = source.text();
    let version_at = || text.find("\"version\"").unwrap_or(0);
    let (at, message) = match read(text) {
        Ok(File { version: VERSION, findings }) => return Ok(findings),
        _ if read(text).is_ok_and(|AnyVersion { version }| version > VERSION) => {
            (version_at(), "This baseline is from a newer pwlint. Upgrade pwlint to read it.".to_owned())
        }
        Ok(File { version, .. }) => (version_at(), damaged(&format!("there is no version {version}"))),
        Err(error) => match text.find("\n<<<<<<<") {
            Some(at) => {
                let remedy = "Keep the lines of both sides, then run `pwlint check --prune-baseline`.";
                (at + 1, format!("This baseline has a merge conflict. {remedy}"))
            }
            None => (error.range().start, damaged(&error.kind().to_string())),
        },
    };
    let span = source.line_span(source.line(at as u32));
    Err(Invalid { place: Place::new(&Arc::new(source), span), message })
}

fn damaged(cause: &str) -> String {
    format!("This baseline is damaged ({cause}). Restore it from version control, or delete it and record a new one.")
}

pub fn render(files: &ByFile) -> String {
    let mut files: BTreeMap<_, Vec<_>> = (files.iter())
        .filter(|(_, entries)| !entries.is_empty())
        .map(|(name, entries)| (name, entries.iter().map(Entry::as_str).collect()))
        .collect();
    files.values_mut().for_each(|entries| entries.sort_unstable());
    format!("{:#}\n", serde_json::json!({ "version": VERSION, "findings": files }))
}
