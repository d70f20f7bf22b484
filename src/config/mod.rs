//! `pwlint.json` and the selection of rules.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::finding::Severity;
use crate::rules::{self, Level, ParsedOptions, Rule};
use crate::source::EntryKind;

/// The configuration of one run, with `--only` applied.
pub struct Config {
    /// The folder of `pwlint.json`, or the working folder without one. Globs and paths start here.
    pub root: PathBuf,
    pub trace: crate::trace::Settings,
    pub jira: crate::sync::JiraSettings,
    pub xray: crate::sync::XraySettings,
    pub api: ApiSettings,
    pub test_ids: TestIdSettings,
    rules: Arc<RuleSet>,
}

#[derive(Default)]
pub struct ApiSettings {
    /// OpenAPI documents.
    pub openapi: Vec<String>,
    /// JSON Schema files by route, such as `GET /api/loans/{id}`.
    pub schemas: std::collections::BTreeMap<String, String>,
}

#[derive(Default)]
pub struct TestIdSettings {
    /// Globs of the application's source and its page maps.
    pub sources: Vec<String>,
}

/// The rules as they apply to one file.
pub struct RuleSet {
    /// The rules that run.
    pub active: Vec<(&'static Rule, Severity)>,
    options: Vec<(&'static Rule, ParsedOptions)>,
}

impl RuleSet {
    pub fn severity(&self, rule: &Rule) -> Option<Severity> {
        self.active.iter().find(|(active, _)| *active == rule).map(|&(_, severity)| severity)
    }

    /// A rule's options, whether or not it runs.
    pub fn options<T: 'static>(&self, rule: &Rule) -> &T {
        let found = self.options.iter().find(|(owner, _)| *owner == rule);
        found.and_then(|(_, options)| options.downcast_ref()).expect("the rule declares options of this type")
    }
}

impl Config {
    pub fn defaults(root: PathBuf) -> Self {
        let severity = |rule: &Rule| match rule.default {
            Level::Off => None,
            Level::Warning => Some(Severity::Warning),
            Level::Error => Some(Severity::Error),
        };
        let active = rules::all().filter_map(|rule| Some((rule, severity(rule)?))).collect();
        let options = rules::all().filter_map(|rule| Some((rule, (rule.options?.default)()))).collect();
        Self {
            root,
            trace: Default::default(),
            jira: Default::default(),
            xray: Default::default(),
            api: Default::default(),
            test_ids: Default::default(),
            rules: Arc::new(RuleSet { active, options }),
        }
    }

    pub fn rules_for(&self, _path: &Path) -> Arc<RuleSet> {
        Arc::clone(&self.rules)
    }

    /// Whether the rule runs on any file.
    pub fn may_run(&self, rule: &Rule) -> bool {
        self.rules.severity(rule).is_some()
    }

    /// Whether the configuration leaves this file, or everything in this folder, out.
    pub fn ignores(&self, _path: &Path, _kind: EntryKind) -> bool {
        false
    }
}
