//! The provenance pass: tickets, plans and tests, and whether they agree.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::rules::Rule;

pub static RULES: &[&Rule] = &[];

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Settings {
    pub tickets: Option<Vec<String>>,
    pub plans: Option<Vec<String>>,
}
