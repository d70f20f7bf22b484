//! Fetching Jira tickets and Xray tests into files.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::rules::Rule;

pub static RULES: &[&Rule] = &[];

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct JiraSettings {}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct XraySettings {}
