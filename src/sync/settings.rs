//! The `jira` and `xray` sections of the configuration.
//!
//! Neither holds an address: a repository must not be able to choose where credentials are sent.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;

use crate::source::normalize;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct JiraSettings {
    /// The folder that `pwlint sync` writes to. It must lie inside the project.
    pub folder: String,
    /// The custom fields that hold acceptance criteria, by name or as `customfield_10042`.
    /// By default, those named like "Acceptance criteria" or "Checklist".
    pub criteria_fields: Vec<String>,
    /// The issue types that bring their children.
    pub epic_types: Vec<String>,
}

impl Default for JiraSettings {
    fn default() -> Self {
        Self { folder: "tickets".into(), criteria_fields: Vec::new(), epic_types: vec!["Epic".into()] }
    }
}

impl JiraSettings {
    pub fn folder_in(&self, root: &Path) -> PathBuf {
        normalize(&root.join(&self.folder))
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct XraySettings {
    /// The issue types that are Xray Tests.
    pub test_types: Vec<String>,
}

impl Default for XraySettings {
    fn default() -> Self {
        Self { test_types: vec!["Test".into(), "Xray Test".into()] }
    }
}
