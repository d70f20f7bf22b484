//! `xray.json`: what Jira and Xray said about each test key when it was last synced.

mod places;

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, bail, ensure};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub use places::{ManualStep, ManualTest, Passage};

use super::Key;
use crate::config::Config;
use crate::source::{Files, Source, relative};

const VERSION: u32 = 1;

pub type Entries = BTreeMap<Key, Entry>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "is", rename_all = "camelCase")]
pub enum Entry {
    Test(Test),
    /// An issue of another type, such as a Story.
    Other {
        #[serde(rename = "type")]
        issue_type: String,
    },
    Moved {
        to: Key,
    },
    /// Jira does not tell an issue that never existed from a deleted or a hidden one.
    Missing,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Test {
    pub summary: String,
    /// The path in the Test Repository, such as `/Loans/Borrowing`. `None` if Xray was never asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<Step>,
}

/// A manual step. Each part is Markdown.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Step {
    pub action: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub data: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub expected: String,
}

#[derive(Serialize, Deserialize)]
struct Stored<Keys> {
    version: u32,
    keys: Keys,
}

pub struct Record {
    pub source: Arc<Source>,
    pub entries: Entries,
    /// Only findings and `trace` need these.
    spans: OnceLock<FxHashMap<String, places::Spans>>,
}

impl Record {
    pub fn path(config: &Config) -> PathBuf {
        config.jira.folder_in(&config.root).join("xray.json")
    }

    /// `None` where the project has no record.
    pub fn load(config: &Config, files: &dyn Files) -> anyhow::Result<Option<Self>> {
        let path = Self::path(config);
        let record = match files.source(&path) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(None),
            Err(error) => Err(error.into()),
            Ok(source) => Self::parse(source),
        };
        record.map(Some).with_context(|| format!("cannot read the Xray record {}", relative(&path, &config.root)))
    }

    fn parse(source: Source) -> anyhow::Result<Self> {
        let stored = serde_json::from_str::<Stored<Entries>>(source.text());
        let version = match &stored {
            Ok(stored) => Some(stored.version),
            Err(_) => serde_json::from_str::<serde_json::Value>(source.text())
                .ok()
                .and_then(|value| value["version"].as_u64()?.try_into().ok()),
        };
        ensure!(version <= Some(VERSION), "a newer pwlint wrote it. Upgrade pwlint");
        match stored {
            Ok(stored) => Ok(Self { source: Arc::new(source), entries: stored.keys, spans: OnceLock::new() }),
            Err(error) => bail!("{error}. Restore the file, or delete it and run `pwlint sync`"),
        }
    }

    pub fn render(entries: &Entries) -> String {
        serde_json::to_string_pretty(&Stored { version: VERSION, keys: entries }).expect("keys are strings") + "\n"
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_newer_version_is_refused_whatever_its_shape() {
        for text in [r#"{"version": 2, "keys": {}}"#, r#"{"version": 2, "tests": []}"#] {
            let record = Record::parse(Source::decode("xray.json".into(), text.as_bytes()));
            assert!(record.err().unwrap().to_string().contains("Upgrade"));
        }
    }
}
