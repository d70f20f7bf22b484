//! `xray.json`: what Jira and Xray said about each test key when it was last synced.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, bail, ensure};
use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Key;
use crate::config::Config;
use crate::finding::Place;
use crate::source::{Files, Source, Span, relative};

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
    spans: OnceLock<FxHashMap<String, Spans>>,
}

struct Spans {
    key: Span,
    /// For each step, the inside of the strings `action` and `expected`.
    steps: Vec<[Option<Span>; 2]>,
}

/// A Test with manual steps, which `trace` reads as a scenario.
pub struct ManualTest<'a> {
    pub key: &'a Key,
    pub summary: &'a str,
    pub span: Span,
    pub steps: Vec<ManualStep<'a>>,
}

pub struct ManualStep<'a> {
    pub action: Option<Passage<'a>>,
    pub expected: Option<Passage<'a>>,
}

/// Markdown that is stored as a JSON string.
pub struct Passage<'a> {
    pub text: &'a str,
    pub span: Span,
    written: &'a str,
}

impl Passage<'_> {
    /// Where a range of `text` is in the file, whose escapes make it longer.
    pub fn span_of(&self, range: Range<usize>) -> Span {
        let written_length = |text: &str| {
            text.chars().fold(0, |at, character| match self.written.as_bytes()[at..] {
                [b'\\', b'u', ..] => at + 6 * character.len_utf16(),
                [b'\\', ..] => at + 2,
                _ => at + character.len_utf8(),
            })
        };
        let offset = |end: usize| self.span.start + written_length(&self.text[..end]) as u32;
        Span::new(offset(range.start), offset(range.end))
    }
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

    pub fn place(&self, key: &Key) -> Place {
        Place::new(&self.source, self.spans().get(key.as_str()).map_or(Span::default(), |spans| spans.key))
    }

    pub fn manual_tests(&self) -> impl Iterator<Item = ManualTest<'_>> {
        self.entries.iter().filter_map(|(key, entry)| {
            let Entry::Test(test) = entry else { return None };
            let spans = self.spans().get(key.as_str()).filter(|_| !test.steps.is_empty())?;
            let passage =
                |text, span: Option<Span>| span.map(|span| Passage { text, span, written: self.source.slice(span) });
            let steps = test.steps.iter().zip(&spans.steps).map(|(step, &[action, expected])| ManualStep {
                action: passage(&step.action, action),
                expected: passage(&step.expected, expected),
            });
            Some(ManualTest { key, summary: &test.summary, span: spans.key, steps: steps.collect() })
        })
    }

    fn spans(&self) -> &FxHashMap<String, Spans> {
        self.spans.get_or_init(|| {
            let parsed = jsonc_parser::parse_to_ast(self.source.text(), &Default::default(), &Default::default());
            let root = parsed.ok().and_then(|parsed| parsed.value);
            let keys = root.as_ref().and_then(|root| root.as_object()?.get_object("keys"));
            let entries = keys.into_iter().flat_map(|keys| &keys.properties);
            entries.map(|entry| (entry.name.as_str().to_owned(), spans_of(entry))).collect()
        })
    }
}

fn spans_of(entry: &ast::ObjectProp) -> Spans {
    let inside_quotes = |range: jsonc_parser::common::Range| Span::from(range.start + 1..range.end - 1);
    let steps = entry.value.as_object().and_then(|test| test.get_array("steps"));
    let parts = |step: &ast::Value| {
        ["action", "expected"].map(|part| Some(inside_quotes(step.as_object()?.get_string(part)?.range)))
    };
    Spans {
        key: inside_quotes(entry.name.range()),
        steps: steps.into_iter().flat_map(|steps| &steps.elements).map(parts).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> anyhow::Result<Record> {
        Record::parse(Source::decode("xray.json".into(), text.as_bytes()))
    }

    #[test]
    fn a_range_of_an_expected_result_is_found_behind_escapes() {
        let step = r#"{"action": "Go", "expected": "\ud83d\ude00 é\n\"Saved\" shows"}"#;
        let record =
            parse(&format!(r#"{{"version": 1, "keys": {{"A-1": {{"is": "test", "steps": [{step}]}}}}}}"#)).unwrap();
        let test = record.manual_tests().next().unwrap();
        let expected = test.steps[0].expected.as_ref().unwrap();
        let start = expected.text.find("Saved").unwrap();
        assert_eq!(record.source.slice(expected.span_of(start..start + 5)), "Saved");
        assert_eq!(record.source.slice(test.span), "A-1");
    }

    #[test]
    fn a_newer_version_is_refused_whatever_its_shape() {
        for text in [r#"{"version": 2, "keys": {}}"#, r#"{"version": 2, "tests": []}"#] {
            assert!(parse(text).err().unwrap().to_string().contains("Upgrade"));
        }
    }
}
