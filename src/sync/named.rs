//! The Jira keys that a project's plans and tests name.

use std::collections::BTreeSet;

use anyhow::Result;

use super::Key;
use crate::config::Config;

#[derive(Default)]
pub struct Named {
    /// Keys that tests carry as their own.
    pub tests: BTreeSet<Key>,
    pub planned_tickets: BTreeSet<Key>,
    /// Keys on groups and in `requirements` annotations. `SHA-256` looks like one, so these need not exist.
    pub tested_tickets: BTreeSet<Key>,
}

impl Named {
    pub fn find(_config: &Config) -> Result<Self> {
        Ok(Self::default())
    }
}
